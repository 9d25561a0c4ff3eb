import type { Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { statOf } from './folders.ts';

const CONVERSATION_IN_STORE = /^(.+\.(?:vsc)?db)#([\w.:-]+)$/;
const STORE = /\.(?:vsc)?db$/;

export function splitSource(source: string): [path: string, conversation?: string] {
  const [, path = source, conversation] = CONVERSATION_IN_STORE.exec(source) ?? [];
  return [path, conversation];
}

/** The file that holds a source. */
export const pathOf = (source: string): string => splitSource(source)[0];

/** In OpenCode's `storage/`, a session's messages are files in a folder of their own. */
function messageFolderOf(path: string): Stats | undefined {
  const name = path.endsWith('.json') ? basename(path, '.json') : '';
  return name.startsWith('ses_') ? statOf(join(path, '../../../message', name)) : undefined;
}

/** Changes whenever the source may have. A running program's latest writes to SQLite are in the WAL alone. */
export function stampOf(source: string): string {
  const path = pathOf(source);
  const stat = statOf(path);
  const stamp = `${stat?.size}:${stat?.mtimeMs}:${stat?.ctimeMs}`;
  const log = STORE.test(path) ? statOf(`${path}-wal`) : messageFolderOf(path);
  return log ? `${stamp}:${log.size}:${log.mtimeMs}` : stamp;
}

/** The stamp to keep with a reading. It is still `known` when only a store's other conversations have changed. */
export async function stampSince(source: string, known = ''): Promise<string> {
  const stamp = stampOf(source);
  const [path, conversation] = splitSource(source);
  if (conversation === undefined) return stamp;
  if (known.startsWith(`${stamp} `)) return known;
  const revision = await (await import('./revision.ts')).revisionOf(path, conversation);
  if (revision === undefined) return stamp;
  return known.endsWith(` ${revision}`) ? known : `${stamp} ${revision}`;
}
