import type { Transcript } from './session.ts';

/** The first look at an input. Most JSON tells its format in its first keys. */
export const GLANCE_BYTES = 2 ** 11;

/** How far a file was read. The checksum covers those bytes, so a rewrite is told from an append. */
export interface Cursor {
  offset: number;
  line: number;
  checksum: number;
}

/** Runs a SELECT. Each row is an object, by column name. */
export type Query = (sql: string, ...values: string[]) => Record<string, unknown>[];

/** A SQLite store that holds many conversations. */
export interface Store {
  /** The one conversation to read, where the source names one. */
  conversation?: string;
  read<Result>(use: (query: Query) => Result): Result;
}

/** A file or standard input, as a reader sees it. */
export interface Input {
  name: string;
  /** The first bytes as text: enough to tell the format. */
  head(bytes?: number): string;
  text(): string;
  /** Streams all of the bytes. Each chunk is valid only during the visit. */
  chunks(visit: (bytes: Buffer) => void): void | Promise<void>;
  /**
   * Streams the lines after `from`. The bytes are valid only during the visit.
   * Returns no cursor when the input ends in mid-line, or cannot be read from an offset.
   */
  lines(visit: (bytes: Buffer, line: number) => void, from?: Cursor): Cursor | undefined;
  /** Whether the bytes before the cursor are still those that were read. */
  continues(cursor: Cursor): boolean;
  /** A file that the agent keeps near this one, by its path from this one's folder. */
  beside?(path: string): Input | undefined;
  /** The names in a folder near this file, in order. */
  namesBeside?(folder: string): string[];
  /** When the file was last written, in milliseconds since 1970. */
  changedAt?(): number;
  store?: Store;
  /** Lets the reader of a whole account's export drop, as it goes, the conversations that the user did not ask for. */
  wants?(transcript: Transcript): boolean;
}

/** What a reader needs to go on when its file has grown. `state` is JSON and holds no transcript text. */
export interface Bookmark {
  cursor: Cursor;
  state: unknown;
}

export interface Reading {
  transcripts: Transcript[];
  bookmark?: Bookmark;
}

export interface ReadContext {
  /** The user named the format. */
  named?: boolean;
  /** Names a line that was skipped. */
  skip(line: number, cause: string): void;
  /** Counts a record of a type that the reader does not know. */
  unknown(type: unknown): void;
  /** An earlier reading of the same, since grown, input. */
  earlier?: Required<Reading>;
}

export type Reader = (input: Input, context: ReadContext) => Reading | Promise<Reading>;

/** The keys of a JSON record as dotted paths, arrays left out, each with its first value if that is a short string. */
export type Outline = ReadonlyMap<string, string>;

export interface Format {
  /** The `--from` name. Several formats may share one. */
  from: string;
  /** Tells it by one JSON record. */
  json?(record: Outline): boolean;
  /** A record that is cut short can pass `json` and yet be another format's. */
  isVague?: true;
  /** Tells it by the start of a text. */
  text?: RegExp;
  /** Tells a SQLite store by any of these tables. */
  tables?: string[];
  load(): Promise<Reader>;
}
