import { createReadStream, fstatSync, readFileSync } from 'node:fs';
import { SteerlogError } from '../common/errors.ts';
import type { Input } from '../model/format.ts';
import { statOf } from './folders.ts';
import { bytesInput, descriptorInput, fileInput } from './input.ts';
import { splitSource } from './stamp.ts';

// Magic numbers, as `head` decodes them.
const ZSTD = '(\uFFFD/\uFFFD';
const ZIP = /^PK[^ -~]{2}/;
const SQLITE = 'SQLite format 3\0';

const MAX_PIPE_BYTES = 2 ** 30;

/** Where the bytes are: a path, an open file, or memory. */
export type Bytes = string | number | Buffer;

async function unwrap(input: Input, bytes: Bytes, conversation?: string): Promise<Input> {
  const magic = input.head(SQLITE.length);
  if (magic.startsWith(ZSTD))
    return (await import('./zstd.ts')).zstdInput(input.name, Buffer.isBuffer(bytes) ? bytes : readFileSync(bytes));
  if (ZIP.test(magic)) return (await import('./zip.ts')).zipInput(input.name, bytes);
  if (magic !== SQLITE) return input;
  if (typeof bytes !== 'string')
    throw new SteerlogError(`${input.name} is a SQLite store, which cannot be read from a pipe. Name it with --file.`);
  const store = await (await import('./sqlite.ts')).openStore(bytes);
  return { ...input, store: { ...store, conversation } };
}

/** A pipe cannot be read twice, so it is held in memory. */
export async function openPipe(name: string, pipe: AsyncIterable<Buffer>): Promise<Input> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of pipe) {
    size += chunk.length;
    if (size > MAX_PIPE_BYTES)
      throw new SteerlogError(
        `${name} is longer than the limit of 1 GiB for a pipe. Save it, and name it with --file.`,
      );
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  return unwrap(bytesInput(name, bytes), bytes);
}

/** `source` is a path, or `path#id` for one conversation of a SQLite store. `isFile` spares asking again. */
export async function openFile(source: string, isFile = false): Promise<Input> {
  const [path, conversation] = splitSource(source);
  // As in `--file <(…)`.
  if (!isFile && statOf(path)?.isFIFO()) return openPipe(path, createReadStream(path));
  return unwrap(fileInput(path, source), path, conversation);
}

export async function openStdin(): Promise<Input> {
  if (fstatSync(0).isFile()) return unwrap(descriptorInput('stdin', 0), 0);
  return openPipe('stdin', process.stdin);
}
