import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { sumBy } from '../common/collections.ts';
import { SteerlogError } from '../common/errors.ts';
import { type Cursor, GLANCE_BYTES, type Input } from '../model/format.ts';
import { entriesOf, isPlainFile, MAX_TEXT_BYTES } from './folders.ts';

/** The longest real lines hold a few screenshots, some tens of megabytes. */
const MAX_LINE_BYTES = 256 * 2 ** 20;

const CHUNK_BYTES = 2 ** 17;
const HEAD_BYTES = 2 ** 16;
const SMALL_FILE_BYTES = 2 ** 15;
const NEWLINE = 10;
const START: Cursor = { offset: 0, line: 0, checksum: 0 };

/** Fills `into` from a position in the input, and returns how many bytes it got. */
type Pull = (into: Buffer, position: number) => number;
type Open = <Result>(use: (pull: Pull) => Result) => Result;

let sharedChunk: Buffer | undefined;

function splitLines(
  name: string,
  pull: Pull,
  visit: (bytes: Buffer, line: number) => void,
  from: Cursor,
): Cursor | undefined {
  let buffer = sharedChunk ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const chunk = buffer;
  sharedChunk = undefined;
  let { offset, line, checksum } = from;
  let filled = 0;
  for (let got = pull(buffer, offset); got > 0; got = pull(buffer.subarray(filled), offset + filled)) {
    const data = buffer.subarray(0, filled + got);
    let start = 0;
    for (let end = data.indexOf(NEWLINE, filled); end >= 0; end = data.indexOf(NEWLINE, start)) {
      visit(data.subarray(start, end), ++line);
      start = end + 1;
    }
    if (start > 0) checksum = crc32(data.subarray(0, start), checksum);
    offset += start;
    filled = data.length - start;
    if (filled >= MAX_LINE_BYTES) {
      throw new SteerlogError(`${name}:${line + 1} is longer than the limit of 256 MiB for a line. Remove that line.`);
    }
    if (filled === buffer.length) buffer = Buffer.allocUnsafeSlow(buffer.length * 4);
    data.copy(buffer, 0, start);
  }
  if (filled > 0) visit(buffer.subarray(0, filled), line + 1);
  sharedChunk = chunk;
  return filled > 0 ? undefined : { offset, line, checksum };
}

function checksumOfStart(pull: Pull, length: number): number | undefined {
  const buffer = Buffer.allocUnsafe(Math.min(length, CHUNK_BYTES));
  let checksum = 0;
  for (let offset = 0; offset < length; ) {
    const got = pull(buffer.subarray(0, length - offset), offset);
    if (got === 0) return undefined;
    checksum = crc32(buffer.subarray(0, got), checksum);
    offset += got;
  }
  return checksum;
}

function eachChunk(pull: Pull, visit: (bytes: Buffer) => void): void {
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  for (let offset = 0, got = pull(buffer, 0); got > 0; got = pull(buffer, offset)) {
    visit(buffer.subarray(0, got));
    offset += got;
  }
}

/** A fresh buffer for each of a thousand small files would cost more than reading them. */
const headBuffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** As much of the input's start as `buffer` takes. */
function fill(buffer: Buffer, pull: Pull): Buffer {
  let filled = 0;
  for (let got = 1; got > 0 && filled < buffer.length; filled += got) got = pull(buffer.subarray(filled), filled);
  return buffer.subarray(0, filled);
}

function inputOf(name: string, open: Open, size: () => number): Input {
  /** Telling the format looks at the start several times, and that is often all of a file. */
  let kept = { bytes: 0, isWhole: false, text: '' };
  function head(bytes = HEAD_BYTES): string {
    if (bytes <= kept.bytes || kept.isWhole) return kept.text.slice(0, bytes);
    const asked = Math.max(bytes, GLANCE_BYTES);
    const buffer = asked <= CHUNK_BYTES ? headBuffer.subarray(0, asked) : Buffer.allocUnsafe(asked);
    const start = open((pull) => fill(buffer, pull));
    const decoded = start.toString();
    const text = decoded[0] === '\uFEFF' ? decoded.slice(1) : decoded;
    if (asked <= HEAD_BYTES) kept = { bytes: asked, isWhole: start.length < asked, text };
    return text.slice(0, bytes);
  }
  return {
    name,
    head,
    text: () => {
      if (kept.isWhole) return kept.text;
      const bytes = size();
      if (bytes > MAX_TEXT_BYTES)
        throw new SteerlogError(`${name} is larger than the limit of 500 MiB for its format. Split it.`);
      return head(bytes);
    },
    chunks: (visit) => open((pull) => eachChunk(pull, visit)),
    lines: (visit, from = START) => open((pull) => splitLines(name, pull, visit, from)),
    continues: ({ offset, checksum }) => open((pull) => checksumOfStart(pull, offset)) === checksum,
  };
}

const pullOf =
  (bytes: Buffer): Pull =>
  (into, position) =>
    position < bytes.length ? bytes.copy(into, 0, position) : 0;

export const bytesInput = (name: string, bytes: Buffer): Input =>
  inputOf(
    name,
    (use) => use(pullOf(bytes)),
    () => bytes.length,
  );

const pullFrom =
  (descriptor: number): Pull =>
  (into, position) =>
    readSync(descriptor, into, 0, into.length, position);

/** A file that is open already, as standard input is after `< file`. */
export const descriptorInput = (name: string, descriptor: number): Input =>
  inputOf(
    name,
    (use) => use(pullFrom(descriptor)),
    () => fstatSync(descriptor).size,
  );

/** The small file that was opened last. Telling its format and reading it would otherwise open it several times. */
const held = {
  buffer: Buffer.allocUnsafeSlow(SMALL_FILE_BYTES),
  length: 0,
  owner: undefined as Open | undefined,
  users: 0,
};

function useHeld<Result>(use: (pull: Pull) => Result): Result {
  held.users++;
  try {
    return use(pullOf(held.buffer.subarray(0, held.length)));
  } finally {
    held.users--;
  }
}

export function fileInput(path: string, name = path): Input {
  let isLarge = false;
  const open: Open = (use) => {
    if (held.owner === open) return useHeld(use);
    const descriptor = openSync(path, 'r');
    try {
      if (isLarge || held.users > 0) return use(pullFrom(descriptor));
      held.owner = undefined;
      held.length = fill(held.buffer, pullFrom(descriptor)).length;
      isLarge = held.length === SMALL_FILE_BYTES;
      if (isLarge) return use(pullFrom(descriptor));
      held.owner = open;
      return useHeld(use);
    } finally {
      closeSync(descriptor);
    }
  };
  const beside = (relative: string): Input | undefined => {
    const neighbour = join(dirname(path), relative);
    return isPlainFile(neighbour) ? fileInput(neighbour) : undefined;
  };
  return {
    ...inputOf(name, open, () => (held.owner === open ? held.length : statSync(path).size)),
    beside,
    namesBeside: (folder) => entriesOf(join(dirname(path), folder)).map((entry) => entry.name),
    changedAt: () => Math.round(statSync(path).mtimeMs),
  };
}

/** Reads a stream that can only go forward. Each use starts it again. */
export function streamInput(name: string, chunks: () => Iterator<Uint8Array> & Iterable<Uint8Array>): Input {
  const open: Open = (use) => {
    const stream = chunks();
    let rest: Uint8Array = new Uint8Array();
    try {
      return use((into) => {
        while (rest.length === 0) {
          const next = stream.next();
          if (next.done) return 0;
          rest = next.value;
        }
        const part = rest.subarray(0, into.length);
        into.set(part);
        rest = rest.subarray(part.length);
        return part.length;
      });
    } finally {
      stream.return?.();
    }
  };
  const size = (): number => sumBy(chunks(), ({ length }) => length);
  return { ...inputOf(name, open, size), continues: () => false };
}
