import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { SteerlogError } from '../common/errors.ts';
import { canRead, sweepDrafts, writePrivateFiles } from '../history/private-file.ts';
import type { Cleared } from '../model/gate.ts';
import type { Pieces } from '../render/pieces.ts';
import { entriesOf } from '../sources/folders.ts';

export interface ClearedFile {
  path: string;
  /** Bytes are a picture that was drawn from cleared text. */
  text: Cleared | Pieces<Cleared> | Uint8Array;
}

export function* bytesOf({ text }: ClearedFile): Iterable<Uint8Array> {
  for (const piece of typeof text === 'function' ? text() : [text])
    yield typeof piece === 'string' ? Buffer.from(piece) : piece;
}

function entryAt(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // The write that follows names the cause.
    return undefined;
  }
}

/** A clone can plant a link that leads out of the project. Links outside it are the user's own. */
export function refuseLinks(folder: string, projectRoot: string): void {
  for (let path = folder; path.startsWith(projectRoot + sep); path = dirname(path)) {
    if (entryAt(path)?.isSymbolicLink()) {
      throw new SteerlogError(
        `${path} is a link, and steerlog does not write through links. Remove it, or name another place with --out-dir.`,
      );
    }
  }
}

function isUnchanged(file: ClearedFile): boolean {
  const { path, text } = file;
  const entry = entryAt(path);
  if (!entry?.isFile() || (typeof text !== 'function' && entry.size !== Buffer.byteLength(text))) return false;
  if (!canRead(path)) return false;
  const descriptor = openSync(path, 'r');
  try {
    let left = Number(entry.size);
    for (const bytes of bytesOf(file)) {
      const stored = Buffer.allocUnsafe(bytes.length);
      if (readSync(descriptor, stored) < bytes.length || !stored.equals(bytes)) return false;
      left -= bytes.length;
    }
    return left === 0;
  } finally {
    closeSync(descriptor);
  }
}

/** Writes all of the files or none. `ownFolder` is kept out of git if it is new or empty. */
export function writeFiles(files: ClearedFile[], projectRoot: string, ownFolder?: string): void {
  for (const folder of new Set(files.map(({ path }) => dirname(path)))) refuseLinks(folder, projectRoot);
  if (ownFolder && ownFolder !== projectRoot) {
    sweepDrafts(ownFolder);
    if (entriesOf(ownFolder).length === 0) writePrivateFiles([{ path: join(ownFolder, '.gitignore'), content: '*\n' }]);
  }
  writePrivateFiles(files.filter((file) => !isUnchanged(file)).map(({ path, text }) => ({ path, content: text })));
}
