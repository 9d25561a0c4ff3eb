import { join } from 'node:path';
import { isGlobalId, shortHash } from '../common/ids.ts';
import { fieldsOf, parseJson } from '../common/json.ts';
import { resolvePath } from '../common/paths.ts';
import { BUILD } from '../common/version.ts';
import type { SecretRef } from '../model/gate.ts';
import type { Discovery } from '../model/project.ts';
import type { Transcript, Warning } from '../model/session.ts';
import type { CommandTable } from '../model/shell-history.ts';
import { readText } from '../sources/folders.ts';
import { stampOf } from '../sources/stamp.ts';
import { indexFolder } from './derived.ts';
import { entryName, type Masked } from './entry.ts';
import type { History } from './history.ts';
import { writePrivateFiles } from './private-file.ts';

// Commands are a small part of an entry, so queries keep a copy of them apart. It can always be made again.

const VERSION = 1;

export interface Indexed {
  tables: CommandTable[];
  /** The passwords that the transcript gave away, to find them in a log. */
  secrets: SecretRef[];
  warnings: Warning[];
}

function tableOf({ id: session, file, origin, cwd = '', events, subagent, isGone }: Transcript): CommandTable {
  // A subagent's work adds to its parent's, whichever source gave that.
  const distance = subagent ? undefined : (origin.distance ?? 0);
  const table: CommandTable & Required<Omit<CommandTable, 'distance' | 'isGone'>> = {
    ...{ agent: origin.agent, session, file, source: 'transcript', cwd, distance, isGone },
    ...{ commands: [], times: [], lines: [], outcomes: [], keys: [], exitCodes: {}, cwds: {} },
  };
  for (const call of events) {
    if (call.kind !== 'call' || !call.command) continue;
    const row = table.commands.push(call.command) - 1;
    table.times.push(call.ts ?? 0);
    table.lines.push(call.line);
    table.outcomes.push(call.outcome);
    table.keys.push(Number.parseInt(shortHash(isGlobalId(call.id) ? call.id : `${session} ${call.id}`), 16));
    if (call.exitCode !== undefined) table.exitCodes[row] = call.exitCode;
    if (call.cwd !== undefined) table.cwds[row] = resolvePath(cwd, call.cwd);
  }
  return table;
}

export const indexOf = ({
  transcripts,
  secrets,
  warnings,
}: Pick<Masked, 'transcripts' | 'secrets' | 'warnings'>): Indexed => ({
  tables: transcripts.map(tableOf),
  secrets: secrets.filter(({ echo }) => echo),
  warnings,
});

/** The commands of a project's whole history, which is brought up to date on the way. */
export async function indexHistory(history: History, discoveries: Discovery[]): Promise<Indexed[]> {
  const { store } = history.owner;
  const decided = ['erased.json', 'redactions.json'].map((name) => stampOf(join(store, name)));
  const found: Indexed[] = [];

  async function add(name: string, source: string, read: () => Promise<Masked | undefined>): Promise<void> {
    const path = join(indexFolder(store), name);
    const stamp = `${VERSION} ${BUILD} ${decided} ${stampOf(source)}`;
    const stored = fieldsOf(parseJson(readText(path) ?? ''));
    if (stored.stamp === stamp) return void found.push(stored as unknown as Indexed);
    const failures = history.warnings.length;
    const masked = await read();
    if (!masked) return;
    const indexed = indexOf(masked);
    found.push(indexed);
    if (history.warnings.length === failures)
      history.save(() => writePrivateFiles([{ path, content: JSON.stringify({ stamp, ...indexed }) }]));
  }

  const claimed = new Set<string>();
  for (const { from, files } of discoveries) {
    for (const source of files) {
      claimed.add(entryName(source));
      await add(entryName(source), source, () => history.update(source, from));
    }
  }
  for (const name of history.names())
    if (!claimed.has(name)) await add(name, join(history.folder, name), async () => history.orphan(name));
  return found;
}
