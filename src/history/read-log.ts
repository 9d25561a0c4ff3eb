import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../common/errors.ts';
import { fromOneLine, shortId } from '../common/log-line.ts';
import type { CommandTable } from '../model/shell-history.ts';
import { entriesOf, statOf } from '../sources/folders.ts';
import { refuseHugeLog, sessionLogs, sharedLog } from './command-log.ts';

const START = /\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] \[[\w.-]{1,40}\] /y;
const SHORT = /\[[\w-]{1,8}\] /y;
const AGENT_AT = '[YYYY-MM-DD HH:MM:SS] ['.length;

type Origin = Pick<CommandTable, 'source' | 'cwd'>;

const twoDigits = (text: string, at: number): number => text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - 528;

/** One character for each byte. Most lines are ASCII, and only the others are worth decoding. */
function readLog(file: string): string {
  refuseHugeLog(file);
  try {
    return readFileSync(file, 'latin1')
      .replace(/^\xEF\xBB\xBF/, '')
      .replaceAll('\r\n', '\n');
  } catch (error) {
    throw fileError('read', file, error);
  }
}

/** Gives the parts of a log as text, when asked for them in order. */
function decoderOf(log: string): (start: number, end: number) => string {
  const beyondAscii = /[\x80-\xff]/g;
  let next = -1;
  return (start, end) => {
    if (next < start) {
      beyondAscii.lastIndex = start;
      next = beyondAscii.test(log) ? beyondAscii.lastIndex - 1 : log.length;
    }
    const part = log.slice(start, end);
    return next < end ? fromOneLine(Buffer.from(part, 'latin1').toString()) : part;
  };
}

/**
 * `session` is given for a session's own log; each line of a shared one names its session. A log mostly repeats the
 * `expected` commands of its transcript, and taking those strings again spares a million new ones.
 */
export function parseLog(file: string, origin: Origin, session?: string, expected: string[] = []): CommandTable[] {
  const text = readLog(file);
  const decode = decoderOf(text);
  const tables = new Map<string, CommandTable>();
  let table: CommandTable | undefined;
  let [names, hour, hourStart] = ['', '', 0];
  for (let start = 0, line = 1, end = 0; start < text.length; start = end + 1, line++) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    START.lastIndex = start;
    let commandAt = START.test(text) ? START.lastIndex : 0;
    const agentEnd = commandAt - 2;
    if (commandAt && session === undefined) {
      SHORT.lastIndex = commandAt;
      commandAt = SHORT.test(text) ? SHORT.lastIndex : 0;
    }
    if (!commandAt) {
      // Coograph lets a command run over several lines.
      if (table) table.commands[table.commands.length - 1] += `\n${decode(start, end)}`;
      continue;
    }
    if (!table || !text.startsWith(names, start + AGENT_AT)) {
      names = text.slice(start + AGENT_AT, commandAt);
      const agent = text.slice(start + AGENT_AT, agentEnd);
      const id = session ?? text.slice(agentEnd + 3, commandAt - 2);
      table = tables.get(names) ?? { ...origin, agent, session: id, file, commands: [], times: [], lines: [] };
      tables.set(names, table);
    }
    if (hour === '' || !text.startsWith(hour, start + 1)) {
      hour = text.slice(start + 1, start + 14);
      hourStart = Date.parse(`${hour.replace(' ', 'T')}:00`);
    }
    const command = decode(commandAt, end);
    const twin = expected[table.commands.length];
    table.commands.push(twin === command ? twin : command);
    table.times.push(hourStart + twoDigits(text, start + 15) * 60_000 + twoDigits(text, start + 18) * 1000 || 0);
    table.lines.push(line);
  }
  return [...tables.values()];
}

/** The sessions' own logs come first, since they have the whole id. The shared log adds the sessions that have none. */
export function readLogFolder(folder: string, origin: Origin, transcripts: CommandTable[] = []): CommandTable[] {
  const expected = new Map(transcripts.map(({ session, commands }) => [session, commands]));
  const tables: CommandTable[] = [];
  let expectedBytes = 0;
  for (const entry of entriesOf(sessionLogs(folder))) {
    if (!entry.name.endsWith('.log') || !entry.isFile()) continue;
    const file = join(sessionLogs(folder), entry.name);
    const session = entry.name.slice(0, -'.log'.length);
    expectedBytes += statOf(file)?.size ?? 0;
    for (const table of parseLog(file, origin, session, expected.get(session))) {
      tables.push(table);
      expectedBytes += table.commands.length * `[${shortId(session)}] `.length;
    }
  }
  const shared = statOf(sharedLog(folder));
  if (!shared?.isFile() || shared.size === expectedBytes) return tables;
  const known = new Set(tables.map(({ session }) => shortId(session)));
  return tables.concat(parseLog(sharedLog(folder), origin).filter(({ session }) => !known.has(session)));
}
