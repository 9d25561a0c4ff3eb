import { groupBy, sumBy } from '../../common/collections.ts';
import { fileId, shortId } from '../../common/log-line.ts';
import type { CommandQuery, CommandTable, ProjectCommands, Selection } from '../../model/shell-history.ts';
import { HOOKED_AGENTS } from '../../sources/hooked-agents.ts';

export type Mask = (commands: string[]) => string[];

/** A log and a transcript name the same agent differently. */
export const agentOf = ({ agent }: CommandTable): string =>
  HOOKED_AGENTS.find(({ logName }) => logName === agent)?.name ?? agent;

const squeezed = (name: string): string => name.toLowerCase().replace(/\W|cli$/g, '');

function isOfSession({ session, source }: CommandTable, wanted: string): boolean {
  if (source === 'transcript') return session.startsWith(wanted);
  // A shared log has only the first 8 characters.
  return session.startsWith(fileId(wanted)) || (session.length === 8 && fileId(wanted).startsWith(session));
}

export const isSearched = (table: CommandTable, { session, agent }: CommandQuery): boolean =>
  (session === undefined || isOfSession(table, session)) &&
  (agent === undefined || squeezed(agentOf(table)).includes(squeezed(agent)));

function rowsOf(table: CommandTable, query: CommandQuery): number[] {
  const { since, until = Infinity, outcome, matches, does } = query;
  if (!isSearched(table, query)) return [];
  const { commands, times, outcomes, cwds } = table;
  const earliest = since ?? (until === Infinity ? 0 : 1);
  const rows: number[] = [];
  for (let row = 0; row < commands.length; row++) {
    const [command, ts] = [commands[row] as string, times[row] as number];
    if (ts < earliest || ts > until || (outcome && (outcomes?.[row] ?? 'unknown') !== outcome)) continue;
    if ((!matches || matches(command)) && (!does || does(command, cwds?.[row] ?? table.cwd))) rows.push(row);
  }
  return rows;
}

function maskRows({ commands }: CommandTable, rows: number[], mask: Mask): void {
  const masked = mask(rows.map((row) => commands[row] as string));
  for (const [index, row] of rows.entries()) commands[row] = masked[index] as string;
}

/** The rows of a log that tell of a command which the better sources do not have. Each of theirs answers for one row. */
function unmatchedRows(log: CommandTable, better: CommandTable[], mask: Mask): Set<number> {
  const known = better.length === 1 ? (better[0] as CommandTable).commands : better.flatMap(({ commands }) => commands);
  let same = 0;
  while (same < known.length && known[same] === log.commands[same]) same++;
  const rest = Array.from({ length: log.commands.length - same }, (_, index) => same + index);
  if (rest.length === 0) return new Set();
  maskRows(log, rest, mask);
  const left = groupBy(known.slice(same), (command) => command.trim());
  const unmatched = rest.filter((row) => left.get((log.commands[row] as string).trim())?.pop() === undefined);
  // One call of Codex's code mode runs several commands, and its hook logs each.
  const scripts = [...left.values()].flat().filter((command) => command.includes('\n'));
  const lines = groupBy(scripts.join('\n').split('\n'), (line) => line);
  const isInScript = (command: string): boolean =>
    command.split('\n').every((line) => lines.get(line)?.pop() !== undefined);
  return new Set(unmatched.filter((row) => !isInScript(log.commands[row] as string)));
}

/** Sorting finds the few repeated keys far sooner than a set of all of them would. */
function dropCopies(selections: Selection[]): void {
  const transcripts = selections.filter(({ table }) => table.keys);
  const keys = new Float64Array(sumBy(transcripts, ({ rows }) => rows.length));
  let count = 0;
  for (const { table, rows } of transcripts) for (const row of rows) keys[count++] = table.keys?.[row] as number;
  const repeated = new Set(keys.sort().filter((key, index) => key === keys[index + 1]));
  if (repeated.size === 0) return;
  const seen = new Set<string>();
  // An original ends before its fork does.
  for (const selection of transcripts.sort((a, b) => (a.table.times.at(-1) ?? 0) - (b.table.times.at(-1) ?? 0))) {
    const { keys: own = [], commands } = selection.table;
    selection.rows = selection.rows.filter((row) => {
      if (!repeated.has(own[row] as number)) return true;
      return seen.size < seen.add(`${own[row]} ${commands[row]}`).size;
    });
  }
}

const RANK = { transcript: 0, log: 1, foreign: 2 };

/** The commands that a query asks for. One that a transcript and a log both hold is taken once, with its outcome. */
export function selectCommands({ root, tables }: ProjectCommands, query: CommandQuery, mask: Mask): Selection[] {
  const byShortId = groupBy(tables, ({ session }) => shortId(session));
  const selections = tables.map((table): Selection => {
    if (table.source === 'transcript') return { root, table, rows: rowsOf(table, query) };
    const related = (byShortId.get(table.session.slice(0, 8)) ?? []).filter(
      ({ session, source }) =>
        RANK[source] < RANK[table.source] && (table.session.length === 8 || fileId(session) === table.session),
    );
    const unmatched = Array.from(groupBy(related, ({ source }) => source).values(), (better) =>
      unmatchedRows(table, better, mask),
    );
    let rows = unmatched.some(({ size }) => size === 0) ? [] : rowsOf(table, query);
    for (const own of unmatched) rows = rows.filter((row) => own.has(row));
    if (related.length > 0 && related.every(({ session }) => session === related[0]?.session))
      table.session = related[0]?.session as string;
    if (table.source === 'foreign' && query.matches) {
      // Or a search could spell out a secret, one letter at a time.
      maskRows(table, rows, mask);
      rows = rows.filter((row) => query.matches?.(table.commands[row] as string));
    }
    return { root, table, rows };
  });
  dropCopies(selections);
  return selections.filter(({ rows }) => rows.length > 0);
}
