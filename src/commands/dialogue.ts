import { plain } from '../render/escape.ts';
import { print } from '../sinks/terminal.ts';
import type { Context } from './context.ts';

/** Prints lines on stdout that no renderer made. */
export const say = ({ gate }: Context, ...lines: string[]): void => print(gate.pass(`${plain(lines.join('\n'))}\n`));

/** Asks on the terminal. Cancelling counts as no. */
export async function confirm({ gate }: Context, question: string, initialValue: boolean): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  return (
    (await prompts.confirm({ message: gate.pass(plain(question)), initialValue, output: process.stderr })) === true
  );
}
