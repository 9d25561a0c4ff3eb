import { linkSync, renameSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { errorCode, SteerlogError } from '../common/errors.ts';
import { shortHash } from '../common/ids.ts';
import { type Fields, isFields, parseJson } from '../common/json.ts';
import { rewriteStrings } from '../common/rewrite.ts';
import type { Machine, Project } from '../model/project.ts';
import { findTokens } from '../secrets/find.ts';
import { readText, statOf } from '../sources/folders.ts';
import { canWrite, draftPath, writePrivateFiles } from './private-file.ts';

/** steerlog's folder in the user's state folder. Nothing in a project can move it. */
export function stateFolder({ env, home, platform }: Machine): string {
  if (env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME)) return join(env.XDG_STATE_HOME, 'steerlog');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', 'steerlog');
  if (platform === 'win32') return join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'steerlog');
  return join(home, '.local', 'state', 'steerlog');
}

const SHORTEST_TOKEN = 16;
export const HIDDEN = '[REDACTED:';

/** A project's own path as it is stored. The hash of a token cannot be guessed back, and keeps two paths apart. */
export function withoutTokens(path: string): string {
  if (path.split('/').every(({ length }) => length < SHORTEST_TOKEN)) return path;
  return rewriteStrings(path, (text) =>
    findTokens(text).map(({ start, end }) => ({ start, end, text: `${HIDDEN}${shortHash(text.slice(start, end))}]` })),
  );
}

/** One store for each repository; its worktrees share it. One that bears a token in its name is renamed. */
export function storeFolder(machine: Machine, { name, mainRoot }: Project): string {
  const folderFor = (label: string): string =>
    join(stateFolder(machine), 'projects', `${label.replace(/[^\w.-]/g, '_').slice(0, 40)}-${shortHash(mainRoot)}`);
  const [bare, store] = [folderFor(name), folderFor(withoutTokens(name))];
  if (bare === store || !statOf(bare) || statOf(store)) return store;
  if (!canWrite(dirname(store))) return bare;
  renameSync(bare, store);
  return store;
}

export function refuseNewer(path: string, found: unknown, known: number): void {
  if (typeof found !== 'number' || found <= known) return;
  throw new SteerlogError(
    `${path} has format version ${found}, and this steerlog knows ${known}. It was left as it is. Upgrade steerlog.`,
  );
}

/** A small JSON file of the store. A damaged one is never written over, unless it can be made again. */
export function readStored(path: string, version: number, { canBeMadeAgain = false } = {}): Fields | undefined {
  if (!statOf(path)) return undefined;
  const text = readText(path);
  if (text === undefined && !canBeMadeAgain)
    throw new SteerlogError(`Cannot read ${path}. Check that it is a file, and its owner and mode.`);
  const stored = parseJson(text ?? '');
  if (!isFields(stored) && canBeMadeAgain) return undefined;
  if (!isFields(stored)) throw new SteerlogError(`${path} is damaged. Mend it, or delete it to start afresh.`);
  refuseNewer(path, stored.version, version);
  return stored;
}

export function writeStored(path: string, version: number, fields: Fields, { canBeMadeAgain = false } = {}): void {
  const content = `${JSON.stringify({ version, ...fields }, null, 2)}\n`;
  writePrivateFiles([{ path, content }], { durable: !canBeMadeAgain });
}

function loadKey(path: string): string {
  const stored = readText(path);
  if (stored) return stored;
  const key = process.getBuiltinModule('node:crypto').randomBytes(32).toString('hex');
  const draft = draftPath(path);
  try {
    writePrivateFiles([{ path: draft, content: key }], { durable: true });
    if (stored === '') rmSync(path, { force: true });
    // A link fails if another run was first, where a rename would replace that run's key.
    linkSync(draft, path);
    return key;
  } catch (error) {
    // Where nothing can be stored, a key for this run alone masks just as well.
    return (errorCode(error) === 'EEXIST' && readText(path)) || key;
  } finally {
    if (readText(draft) !== undefined) rmSync(draft);
  }
}

/** HMAC-SHA-256 under the user's own key, which is made when the first secret is met. */
export function keyedHasher(machine: Machine): (value: string) => string {
  let key: string | undefined;
  return (value) => {
    key ??= loadKey(join(stateFolder(machine), 'key'));
    return process.getBuiltinModule('node:crypto').createHmac('sha256', key).update(value).digest('hex');
  };
}
