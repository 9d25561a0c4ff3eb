import type { Event } from './event.ts';

/** A fact that some formats do not hold. It is shown as unknown, never as zero. */
export type Fact =
  | 'inputTokens'
  | 'outputTokens'
  | 'cacheReadTokens'
  | 'cacheWriteTokens'
  | 'toolUses'
  | 'toolResults'
  | 'models'
  | 'times'
  | 'branches'
  | 'declines'
  | 'interrupts';

/** What later stages may know of a session's origin. They show these names and never branch on them. */
export interface Origin {
  /** The `--from` name. */
  from: string;
  sourceType: string;
  /** The program's name, for people. */
  agent: string;
  notRecorded: Fact[];
  /** Whether `cd` and variables set in one shell call still hold in the next. */
  shellKeeps: { cwd: boolean; variables: boolean };
  /**
   * Of two tellings of one conversation the nearer is kept: 0 is the agent's full record, 1 a thinner one of its own,
   * 2 another program's copy, and 3 a copy without the session's id. Absent where files are joined record by record.
   */
  distance?: 0 | 1 | 2 | 3;
}

interface Conversation {
  /** Files with the same id are parts of one session. A subagent has its parent's. */
  id: string;
  file: string;
  origin: Origin;
  title?: string;
  cwd?: string;
  branch?: string;
  commit?: string;
  clientVersion?: string;
  forkedFrom?: string;
  events: Event[];
}

/** One conversation as one file holds it. */
export interface Transcript extends Conversation {
  /** Tells this part from the session's others, and stays the same when the file is moved or compressed. */
  part: string;
  /** What `part` was while its opening was still being written. A file that was saved then adds nothing. */
  earlierParts?: string[];
  subagent?: true;
  /** The point in another part that this one goes on from; `null` starts from nothing. */
  base?: { part: string; position: number } | null;
  /** When the file was begun. It places a part that has no event. */
  begunTs?: number;
  /** It holds only what its file has lost. */
  isRest?: true;
  /** Of a rest: how many events stood before it, and when the file last held it. */
  cut?: { index: number; ts: number };
  /** Where the top of its file was cut off: the part that the rest would be alone, and how many of its prompts are torn. */
  alias?: { part: string; tornTurns: number };
  /** It holds only what came after the erasure of this time. */
  erasedUntil?: number;
  /** Its file is no longer there. */
  isGone?: true;
}

/** A whole session: its parts and subagents joined, and what it copied from other sessions left out. */
export interface Session extends Conversation {
  files: string[];
  firstTs?: number;
  lastTs?: number;
}

/** Input that was skipped. It never quotes the transcript. */
export interface Warning {
  file: string;
  line?: number;
  message: string;
}
