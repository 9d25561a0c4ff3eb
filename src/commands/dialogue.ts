import { EXIT, SteerlogError } from '../common/errors.ts';
import { plain } from '../render/escape.ts';
import { isTerminal, print } from '../sinks/terminal.ts';
import type { Context } from './context.ts';

/** Prints lines on stdout that no renderer made. */
export const say = ({ gate }: Context, ...lines: string[]): void => print(gate.pass(`${plain(lines.join('\n'))}\n`));

interface Question {
  text: string;
  initialValue: boolean;
  /** What a no leaves, as in "Nothing was erased". */
  otherwise: string;
}

/** Asks on the terminal. Cancelling counts as no, and with no terminal only `--yes` goes on. */
export async function confirm({ gate }: Context, { text, initialValue, otherwise }: Question): Promise<boolean> {
  if (!isTerminal('stdin') || !isTerminal('stderr'))
    throw new SteerlogError(`${otherwise}, since there is no terminal to ask in. Add --yes to go ahead.`, EXIT.usage);
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message: gate.pass(plain(text)), initialValue, output: process.stderr })) === true;
}
