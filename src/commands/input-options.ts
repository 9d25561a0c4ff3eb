import { type Command, InvalidArgumentError, Option } from 'commander';
import { unique } from '../common/collections.ts';
import { FORMATS } from '../formats/index.ts';
import { DIR_OPTION } from './dir-option.ts';

/** The flags that choose which sessions a command looks at. */
export interface InputOptions {
  file?: string[];
  stdin?: boolean;
  from?: string;
  dir?: string;
  /** Milliseconds since 1970. */
  since?: number;
  session?: string;
  last?: boolean;
  history?: boolean;
  quiet?: boolean;
  /** No flag: the library runs in its caller's process, whose collector is not ours to tune. */
  sharesProcess?: boolean;
}

/** A day or a time, in local time unless it names a zone. */
export function parseTime(text: string): number {
  const [, day, time] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/.exec(text.trim()) ?? [];
  const ts = Date.parse(`${day}T${time ?? '00:00'}`);
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(ts) || new Date(`${day}T00:00Z`).toJSON()?.slice(0, 10) !== day) {
    throw new InvalidArgumentError('Give a real date as YYYY-MM-DD, with HH:MM after it if you like.');
  }
  return ts;
}

export function addInputOptions(command: Command): Command {
  return command
    .optionsGroup('Input:')
    .option('--file <path...>', 'read these files or folders, and keep nothing of them in the history')
    .addOption(new Option('--stdin', 'read one transcript from standard input').conflicts('file'))
    .addOption(
      new Option('--from <format>', 'the format to read (default: detect)').choices(
        unique(FORMATS.map(({ from }) => from)),
      ),
    )
    .option(...DIR_OPTION)
    .option('--since <date>', 'only sessions active since this day, as YYYY-MM-DD', parseTime)
    .option('--session <id>', 'only the session whose id starts with this, or whose title has it')
    .option('--last', 'only the latest session')
    .option('--no-history', 'read the transcripts on disk alone, and store nothing')
    .option('--quiet', 'no progress or notes on stderr')
    .optionsGroup('Options:');
}
