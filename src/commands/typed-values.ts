import type { Command } from 'commander';
import { homeFolder } from '../sources/machine.ts';

/** `--path` is sought in transcripts, whose `~` may be another home. */
const NAMES_A_PLACE = /^(?!--path ).* <(?:file|folder|path|key)(?:\.\.\.)?>$/;

/** No shell does this for `--out=~/x` or a workflow's input, and Windows' shells never do. */
export const withHome = (path: string): string => path.replace(/^~(?=[\\/]|$)/, homeFolder);

/** Refuses a value that is empty, as after an unset variable, and writes out `~` in paths. */
export function checkTypedValues(_program: Command, command: Command): void {
  if (command.args.includes('')) command.error('error: an argument is empty. Give it a value, or leave it out.');
  for (const option of command.options) {
    const name = option.attributeName();
    const given: unknown = command.getOptionValue(name);
    const values = [given].flat().filter((value) => typeof value === 'string');
    if (values.some((value) => value.trim() === ''))
      command.error(`error: ${option.long} is empty. Give it a value, or leave it out.`);
    if (!values.some((value) => value[0] === '~' || value === '-') || !NAMES_A_PLACE.test(option.flags)) continue;
    if (values.includes('-'))
      command.error(`error: ${option.long} takes a path, not "-". For a stream, use --stdin or /dev/stdout.`);
    command.setOptionValueWithSource(name, typeof given === 'string' ? withHome(given) : values.map(withHome), 'cli');
  }
}
