import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, fileError } from '../common/errors.ts';
import { foldersUp } from '../common/folders-up.ts';
import { entriesOf, statOf } from '../sources/folders.ts';

export interface NewFile {
  path: string;
  /** A function gives it in pieces. If that throws, nothing is changed. */
  content: string | Uint8Array | (() => Iterable<string | Uint8Array>);
  /** For a file that is not steerlog's own, and keeps its permissions. */
  mode?: number;
}

/** Why the nearest folder above that exists cannot be written, if so. */
function refusalAbove(folder: string): unknown {
  try {
    return accessSync(foldersUp(folder).find(statOf) ?? folder, constants.W_OK);
  } catch (error) {
    return error;
  }
}

/** Returns whether it had to be made. */
export function makePrivateFolder(folder: string): boolean {
  try {
    return mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  } catch (error) {
    // Node reports a read-only file system as a folder that is missing.
    throw fileError('write', folder, errorCode(error) === 'ENOENT' ? (refusalAbove(folder) ?? error) : error);
  }
}

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export const canWrite = (folder: string): boolean => allows(folder, constants.W_OK);

/** A run under `sudo` leaves files that a later one cannot open. */
export const canRead = (file: string): boolean => statOf(file)?.isFile() === true && allows(file, constants.R_OK);

/** A name beside `path` that no other run uses. */
export const draftPath = (path: string): string =>
  `${path}.${process.pid}-${Math.random().toString(36).slice(2, 8)}.steerlog.tmp`;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

const swept = new Set<string>();

/** Removes the drafts that a killed run left in a folder. */
export function sweepDrafts(folder: string): void {
  if (swept.has(folder)) return;
  swept.add(folder);
  for (const { name } of entriesOf(folder)) {
    const pid = name.endsWith('.steerlog.tmp') && /\.(\d+)-\w*\.steerlog\.tmp$/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid)) && canWrite(folder))
      rmSync(join(folder, name), { force: true, recursive: true });
  }
}

/**
 * Writes files that only the user can read. All are drafted before any is put in place, so a full disk changes nothing,
 * and a rename replaces a link where a write would follow it. `durable` is for what cannot be made again.
 */
export function writePrivateFiles(files: NewFile[], { durable = false } = {}): void {
  const drafts = files.map((file) => ({ ...file, draft: draftPath(file.path) }));
  for (const folder of new Set(files.map(({ path }) => dirname(path))))
    if (!makePrivateFolder(folder)) sweepDrafts(folder);
  let current = '';
  try {
    for (const { path, draft, content, mode } of drafts) {
      current = path;
      const descriptor = openSync(draft, 'wx', 0o600);
      try {
        for (const piece of typeof content === 'function' ? content() : [content]) writeFileSync(descriptor, piece);
        if (mode !== undefined) fchmodSync(descriptor, mode);
        if (durable) fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
    }
    for (const { path, draft } of drafts) {
      current = path;
      renameSync(draft, path);
    }
  } catch (error) {
    for (const { draft } of drafts) if (statOf(draft)) rmSync(draft);
    throw fileError('write', current, error);
  }
}
