import type { Outcome } from './event.ts';

/** The shell commands of one session in one file. In columns, so that a query over a million makes no object for each. */
export interface CommandTable {
  agent: string;
  session: string;
  file: string;
  /** `foreign` is a log that another tool wrote, which is not masked. */
  source: 'transcript' | 'log' | 'foreign';
  /** The folder that the session started in. */
  cwd: string;
  commands: string[];
  /** Milliseconds since 1970, or 0 where the transcript has no times. */
  times: number[];
  lines: number[];
  /** A log knows of attempts alone, and has none of the rest. */
  outcomes?: Outcome[];
  /** A hash of each call's id: a fork holds copies of its original's calls. */
  keys?: number[];
  /** By row, where there is one. */
  exitCodes?: Record<number, number>;
  cwds?: Record<number, string>;
}

export interface ProjectCommands {
  root: string;
  tables: CommandTable[];
}

export interface CommandQuery {
  session?: string;
  agent?: string;
  /** Both ends are included. */
  since?: number;
  until?: number;
  outcome?: Outcome;
  /** A test of the text alone. */
  matches?(command: string): boolean;
  /** A test of what the command does. */
  does?(command: string, cwd: string): boolean;
}

/** The rows of a table that a query chose. */
export interface Selection {
  root: string;
  table: CommandTable;
  rows: number[];
}

export interface CommandRow {
  time: string | null;
  agent: string;
  session: string;
  project: string;
  command: string;
  outcome: Outcome;
  exitCode: number | null;
  source: 'transcript' | 'log';
  location: { file: string; line: number };
}

export interface Tally {
  count: number;
  /** Those that ended in an error or a timeout. */
  failed: number;
  /** Those that were declined or denied. */
  refused: number;
  last: string | null;
}

export type SessionTally = Tally & Pick<CommandRow, 'agent' | 'session' | 'project'>;
export type CommandTally = Tally & Pick<CommandRow, 'command'>;
