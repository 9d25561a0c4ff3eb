import type { Outcome } from './event.ts';
import type { Severity } from './report/risks.ts';
import type { NodeKind } from './report/tree.ts';

// A session as tracing backends see one: turns, in which a model responds and calls tools.
// Times are milliseconds since 1970. A record without one takes that of the record before it.

export interface FleetFinding {
  id: string;
  ruleId: string;
  /** A hallucination has none. */
  severity?: Severity;
  target: string;
}

export interface FleetCall {
  id: string;
  tool: string;
  start: number;
  end: number;
  outcome: Outcome;
  exitCode?: number;
  /** What was called on: a command, a path, a pattern or a URL. */
  arguments: Record<string, string>;
  hosts: readonly string[];
  result?: string;
  findings: FleetFinding[];
}

export interface FleetResponse {
  id: string;
  start: number;
  end: number;
  model?: string;
  /** Where the model's name tells it. */
  provider?: string;
  /** `input` includes cached tokens, as all three formats count. */
  tokens?: { input: number; output: number; cacheRead: number; cacheWrite: number };
  text?: string;
  calls: FleetCall[];
  subagent?: true;
}

export interface FleetTurn {
  id: string;
  start: number;
  end: number;
  prompt?: string;
  kind?: NodeKind;
  isAbandoned: boolean;
  responses: FleetResponse[];
}

export interface FleetSession {
  id: string;
  agent: string;
  /** As in `claude-code`. */
  agentType: string;
  version?: string;
  provider: string;
  cwd?: string;
  branch?: string;
  commit?: string;
  /** 0 where the transcript has no times. */
  start: number;
  end: number;
  turns: FleetTurn[];
}

/** Whose sessions these are. */
export interface FleetOrigin {
  user: string;
  host: string;
  project: string;
  repository?: string;
  /** From `OTEL_RESOURCE_ATTRIBUTES`. */
  attributes: [key: string, value: string][];
}

export interface Fleet {
  origin: FleetOrigin;
  sessions: FleetSession[];
}
