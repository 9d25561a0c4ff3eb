import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { shortHash } from '../common/ids.ts';
import { fieldsOf, parseJson } from '../common/json.ts';
import type { Read } from '../formats/read.ts';
import type { Bookmark } from '../model/format.ts';
import type { SecretRef } from '../model/gate.ts';
import { entriesOf } from '../sources/folders.ts';
import { writePrivateFiles } from './private-file.ts';
import { refuseNewer } from './store.ts';

const VERSION = 1;
const NEWLINE = Buffer.from('\n');

export const entryFolder = (store: string): string => join(store, 'sessions');
export const entryName = (source: string): string => `${shortHash(source)}.jsonl`;
export const entryNames = (store: string): string[] =>
  entriesOf(entryFolder(store)).flatMap(({ name }) => (name.endsWith('.jsonl') ? [name] : []));

/** What was read from one input, masked. */
export interface Masked extends Read {
  secrets: SecretRef[];
  /** Of the entry that holds it, if one does. */
  checksum?: number;
}

export interface EntryHeader {
  /** The transcript's path, masked. Where that hides a part of it, the entry is found only by its name. */
  source: string;
  /** Its size and times when it was read. */
  stamp: string;
  /** The build that read it. Another build reads it again while it exists. */
  reader: string;
  /** The secrets that the user chose to keep, and that are therefore not masked. */
  kept: string[];
}

export interface Entry extends EntryHeader {
  content: Masked;
  /** Parsed only when the transcript has grown. */
  loadBookmark(): Bookmark | undefined;
}

/** An entry is three lines of JSON: the header, the content, and the reader's bookmark. Returns its checksum. */
export function writeEntry(path: string, header: EntryHeader, read: Masked, durable = false): number {
  const { source, stamp, reader, kept } = header;
  const { bookmark, checksum: _former, ...content } = read;
  // Apart, since one letter beyond Latin-1 in the content would make the bookmark slow to encode too.
  const lines = [content, bookmark ?? null].flatMap((value) => [Buffer.from(JSON.stringify(value)), NEWLINE]);
  const checksum = lines.reduce((sum, bytes) => crc32(bytes, sum), 0);
  const head = `${JSON.stringify({ version: VERSION, source, stamp, reader, kept, checksum })}\n`;
  writePrivateFiles([{ path, content: () => [head, ...lines] }], { durable });
  return checksum;
}

/** Gives nothing for a damaged entry. */
export function readEntry(path: string): Entry | undefined {
  const bytes = readFileSync(path);
  const bodyStart = bytes.indexOf(10) + 1;
  const header = fieldsOf(parseJson(bytes.toString('utf8', 0, bodyStart)));
  refuseNewer(path, header.version, VERSION);
  const isWhole =
    typeof header.source === 'string' &&
    Array.isArray(header.kept) &&
    header.checksum === crc32(bytes.subarray(bodyStart));
  if (!isWhole) return undefined;
  const contentEnd = bytes.indexOf(10, bodyStart);
  return {
    ...(header as unknown as EntryHeader),
    content: { ...JSON.parse(bytes.toString('utf8', bodyStart, contentEnd)), checksum: header.checksum },
    loadBookmark: () => JSON.parse(bytes.toString('utf8', contentEnd)) ?? undefined,
  };
}
