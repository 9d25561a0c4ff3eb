import type { Import } from './import.ts';

/** Asked, attempted and done are three facts. A timeout may have done its work; a decline or denial did not. */
export type Outcome = 'ok' | 'error' | 'declined' | 'denied' | 'interrupted' | 'timeout' | 'unknown';

/** What a tool does, whatever its agent calls it. */
export type Verb =
  'shell' | 'read' | 'edit' | 'search' | 'fetch' | 'web-search' | 'subagent' | 'mcp' | 'plan' | 'ask' | 'other';

interface Recorded {
  /** An id of 16 or more characters is the same in every copy of the record; a shorter one holds in its session only. */
  id: string;
  line: number;
  /** Milliseconds since 1970. */
  ts?: number;
  /** Set when the event is not in its session's main file. */
  file?: string;
  subagent?: true;
}

/** Words that a person gave the agent. */
export interface Prompt extends Recorded {
  kind: 'prompt';
  text: string;
  via: 'typed' | 'slash' | 'queued' | 'decline' | 'answer';
  /** The id of the transcript record, where `id` had to differ from it. */
  recordId?: string;
  /** Its place in the file, for a later file that continues from a point in this one. */
  position?: number;
  branch?: string;
}

export interface Reply extends Recorded {
  kind: 'reply';
  /** The start and the end. */
  text: string;
  /** Where no `Usage` names it. */
  model?: string;
}

export interface Change {
  path: string;
  /** `write` gives the whole file, new or not. */
  op: 'write' | 'edit' | 'delete';
  added?: string;
  removed?: string;
  movedTo?: string;
  /** What `added` imports and `removed` did not, and the reverse. */
  imports?: Import[];
  droppedImports?: Import[];
}

/** A tool call together with its result, paired by id. */
export interface Call extends Recorded {
  kind: 'call';
  tool: string;
  verb: Verb;
  /** The client took it from the text of a reply. It was done, but is not counted as a tool call. */
  implied?: true;
  model?: string;
  /** Set when it differs from the session's. */
  cwd?: string;
  command?: string;
  /** It asked to run outside the agent's sandbox. */
  unsandboxed?: true;
  dialect?: 'powershell' | 'cmd';
  path?: string;
  pattern?: string;
  url?: string;
  changes?: Change[];
  /** The arguments of a tool that has no field above, as bounded JSON. */
  input?: string;
  outcome: Outcome;
  exitCode?: number;
  /** The start and the end of the result. */
  output?: string;
  /** The lines of a shell result that say that something is absent. */
  missing?: string[];
  /** A part of the result that reads like an order to the agent. */
  orders?: string;
  resultLine?: number;
  endTs?: number;
}

/** A person stopped the agent. */
export interface Interrupt extends Recorded {
  kind: 'interrupt';
  callId?: string;
}

export interface Refusal extends Recorded {
  kind: 'refusal';
  text: string;
}

/** A request to the model that failed for good, as with a spent quota or a lost connection. */
export interface ApiError extends Recorded {
  kind: 'api-error';
  text: string;
}

/** One API response. `input` leaves out cached tokens. */
export interface Usage extends Recorded {
  kind: 'usage';
  model?: string;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was cached for an hour, at a higher price. */
  cacheWriteHour?: number;
  /** It ran in fast mode, at a higher price. */
  fast?: true;
  /** Blocks of reasoning in the response. */
  thinking?: number;
}

export interface Compaction extends Recorded {
  kind: 'compaction';
}

/** The conversation goes on after the prompt `to`, or from nothing. Prompts off the final path are abandoned. */
export interface Rewind extends Recorded {
  kind: 'rewind';
  to: string | null;
}

export type Event = Prompt | Reply | Call | Interrupt | Refusal | ApiError | Usage | Compaction | Rewind;
