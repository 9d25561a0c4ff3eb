import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { sumBy, unique } from '../../common/collections.ts';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { normalizePath } from '../../common/paths.ts';
import { formatCount, plural } from '../../common/text.ts';
import type { Outcome } from '../../model/event.ts';
import type { Redacted } from '../../model/gate.ts';
import type { CommandQuery, Selection } from '../../model/shell-history.ts';
import { json } from '../../render/escape.ts';
import { renderCommands, renderCommandTallies, renderSessionTallies } from '../../render/shell-history.ts';
import { countOf, listCommands, tallyCommands, tallySessions } from '../../report/shell-history/answers.ts';
import { agentOf, isSearched, selectCommands } from '../../report/shell-history/select.ts';
import { print } from '../../sinks/terminal.ts';
import { type Context, openContext } from '../context.ts';
import { DIR_OPTION } from '../dir-option.ts';
import { parseTime } from '../input-options.ts';
import { contacting, holds, installing, installingFromManifest, matching, touching } from './filters.ts';
import { gatherCommands, type SourceOptions } from './gather.ts';

interface Options extends SourceOptions, Omit<CommandQuery, 'matches' | 'does'> {
  dir?: string;
  quiet?: boolean;
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  path?: string;
  host?: string;
  installed?: string;
  manifestInstalls?: boolean;
  bySession?: boolean;
  top?: boolean;
  limit?: number;
  json?: boolean;
}

const OUTCOMES: Outcome[] = ['ok', 'error', 'declined', 'denied', 'interrupted', 'timeout', 'unknown'];
const TOP = 20;

/** The last moment of the day, minute or second that was named. */
function parseEnd(text: string): number {
  const start = parseTime(text);
  const parts = /[T ](\d\d:\d\d(?::\d\d(?:\.)?)?)/.exec(text.trim())?.[1];
  if (parts === undefined) return new Date(start).setHours(23, 59, 59, 999);
  return start + (parts.endsWith('.') ? 0 : parts.length > 5 ? 999 : 59_999);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

async function queryOf({ machine }: Context, pattern: string | undefined, options: Options): Promise<CommandQuery> {
  const { since, until, path, host, installed, manifestInstalls, ignoreCase } = options;
  if (since !== undefined && until !== undefined && since > until)
    throw new SteerlogError('--since is later than --until. Swap them.', EXIT.usage);
  const absolute = (given: string): string =>
    normalizePath(resolve(machine.cwd, given.replace(/^~(?=\/|$)/, machine.home)));
  const tests = [
    path && touching(absolute(path), normalizePath(machine.home)),
    host && contacting(host),
    installed && installing(installed),
    manifestInstalls && installingFromManifest(),
  ].flatMap((test) => test || []);
  return {
    ...options,
    matches: pattern ? await (options.fixedStrings ? holds : matching)(pattern, ignoreCase) : undefined,
    does: tests.length > 0 ? (command, cwd) => tests.every((test) => test(command, cwd)) : undefined,
  };
}

function answer({ gate }: Context, found: Selection[], options: Options): void {
  const { limit, allProjects = false } = options;
  function show<Row>(rows: Row[], render: (rows: Redacted<Row[]>, withProject: boolean) => string): void {
    const redacted = gate.redact(rows);
    if (options.json) print(gate.clear('The list of commands', json(redacted)));
    else if (rows.length > 0) print(gate.clear('The list of commands', render(redacted, allProjects)));
  }
  if (options.bySession) show(tallySessions(found).slice(0, limit), renderSessionTallies);
  else if (options.top) show(tallyCommands(found, limit ?? TOP), renderCommandTallies);
  else show(listCommands(found, limit), renderCommands);
}

async function query(pattern: string | undefined, options: Options): Promise<void> {
  const context = openContext(options);
  const asked = await queryOf(context, pattern, options);
  const projects = await gatherCommands(context, options);
  const tables = projects.flatMap((project) => project.tables);
  if (!tables.some(({ commands }) => commands.length > 0)) {
    const where = options.allProjects
      ? 'on this machine'
      : options.file || options.log
        ? 'in that input'
        : `for ${context.project.root}`;
    const advice = '`steerlog doctor` says where sessions were sought; `steerlog hooks install` logs them from now on.';
    throw new SteerlogError(`No shell command is on record ${where}. ${advice}`, EXIT.nothingToTrace);
  }
  const select = (wanted: CommandQuery): Selection[] =>
    projects.flatMap((project) => selectCommands(project, wanted, project.mask));
  const found = select(asked);
  answer(context, found, options);

  const total = countOf(found);
  const searched = new Set(tables.flatMap((table) => (isSearched(table, asked) ? [table.session] : [])));
  if (total === 0 && searched.size === 0)
    context.warn(
      `Nothing was searched: no session fits --session or --agent. The agents on record are ${unique(tables.map(agentOf)).join(', ')}.`,
    );
  else if (total === 0) context.note(`No command matches, in ${plural(searched.size, 'session')}.`);
  else if (!options.top && !options.bySession && total > (options.limit ?? total))
    context.note(`These are the latest of ${formatCount(total)}.`);
  const isWindow = options.since !== undefined || options.until !== undefined;
  const undated = isWindow ? sumBy(tables, ({ times }) => (times[0] === 0 ? times.length : 0)) : 0;
  if (undated > 0) context.warn(`Not checked, for want of a time: ${plural(undated, 'command')}.`);
  const indirect = options.installed ? countOf(select({ ...asked, does: installingFromManifest() })) : 0;
  if (indirect > 0)
    context.note(
      `${plural(indirect, 'install')} from a manifest or lock file could have brought it in unnamed. List them with --manifest-installs.`,
    );
}

export function define(command: Command): void {
  command
    .argument('[pattern]', 'a regular expression, as for grep -E')
    .optionsGroup('Which commands:')
    .option('-F, --fixed-strings', 'the pattern is plain text')
    .option('-i, --ignore-case', 'the pattern matches in any case')
    .option('--session <id>', 'of the sessions whose ids start with this')
    .option('--agent <name>', 'of this agent')
    .option('--since <time>', 'from this day or time on, as YYYY-MM-DD [HH:MM[:SS]]', parseTime)
    .option('--until <time>', 'up to and including this day or time', parseEnd)
    .addOption(new Option('--outcome <outcome>', 'that ended so').choices(OUTCOMES))
    .option('--path <path>', 'that touch this file, or anything in this folder')
    .option('--host <host>', 'that name this host or a subdomain as the one to contact')
    .option('--installed <package>', 'that install this package, as NAME or NAME@VERSION')
    .option('--manifest-installs', 'that install what a manifest or lock file lists')
    .optionsGroup('Answer:')
    .option('--by-session', 'the sessions that ran them, by count')
    .addOption(new Option('--top', `the ${TOP} most frequent`).conflicts('bySession'))
    .option('--limit <count>', 'only this many: the latest, or the highest counts', parseCount)
    .option('--json', 'print JSON')
    .optionsGroup('Input:')
    .addOption(new Option('--all-projects', 'every project on this machine').conflicts(['file', 'log']))
    .option(...DIR_OPTION)
    .option('--file <path...>', 'these transcripts alone')
    .option('--log <path...>', "these command logs alone, or folders such as Coograph's")
    .option('--quiet', 'no notes on stderr')
    .optionsGroup('Options:')
    .action(query);
}
