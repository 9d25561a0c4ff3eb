import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileError, SteerlogError } from '../common/errors.ts';
import { withLineFeeds } from '../common/text.ts';
import { canRead, sweepDrafts, writePrivateFiles } from '../history/private-file.ts';
import type { Cleared } from '../model/gate.ts';
import type { Pieces } from '../render/pieces.ts';
import { entriesOf } from '../sources/folders.ts';
import { fileInput } from '../sources/input.ts';
import { writeToStream } from './terminal.ts';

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

/** Enough for a heading's first words, or a JSON document's first key. */
const TELLING_BYTES = 12;

/** Whether the file that is there starts as the new one does. */
export function startsAlike(file: ClearedFile): boolean {
  let start = Buffer.alloc(0);
  for (const bytes of bytesOf(file)) {
    start = Buffer.concat([start, bytes.subarray(0, TELLING_BYTES - start.length)]);
    if (start.length === TELLING_BYTES) break;
  }
  if (start.length < TELLING_BYTES || !canRead(file.path)) return false;
  return withLineFeeds(fileInput(file.path).head(TELLING_BYTES * 2)).startsWith(start.toString());
}

/** The open stream that `/dev/stdout` names, or the `/dev/fd/63` of a shell's `>(…)`. */
function descriptorOf(path: string): number | undefined {
  if (!path.startsWith('/dev/')) return undefined;
  const [, name] = /^\/dev\/(?:std|fd\/)(out|err|\d+)$/.exec(path) ?? [];
  return name === undefined ? undefined : name === 'out' ? 1 : name === 'err' ? 2 : Number(name);
}

/** Such a place is written to. A rename would replace it, and root may do that to `/dev/null`. */
export const isStream = (path: string): boolean =>
  descriptorOf(path) !== undefined || entryAt(path)?.isCharacterDevice() === true;

function writeStream(file: ClearedFile): void {
  const { path } = file;
  const given = descriptorOf(path);
  try {
    const descriptor = given ?? openSync(path, 'w');
    for (const bytes of bytesOf(file)) writeToStream(descriptor, path, bytes);
    if (given === undefined) closeSync(descriptor);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** Writes all of the files or none, and then the streams. `ownFolder` is kept out of git if it is new or empty. */
export function writeFiles(files: ClearedFile[], projectRoot: string, ownFolder?: string): void {
  for (const folder of new Set(files.map(({ path }) => dirname(path)))) refuseLinks(folder, projectRoot);
  if (ownFolder && ownFolder !== projectRoot) {
    sweepDrafts(ownFolder);
    if (entriesOf(ownFolder).length === 0) writePrivateFiles([{ path: join(ownFolder, '.gitignore'), content: '*\n' }]);
  }
  // Nobody reads a pipe that lies among the artifacts.
  const isNamedPipe = (path: string): boolean =>
    !(ownFolder && path.startsWith(ownFolder + sep)) && entryAt(path)?.isFIFO() === true;
  const streams = files.filter(({ path }) => isStream(path) || isNamedPipe(path));
  const changed = files.filter((file) => !streams.includes(file) && !isUnchanged(file));
  writePrivateFiles(changed.map(({ path, text }) => ({ path, content: text })));
  for (const stream of streams) writeStream(stream);
}
