import type { Findings, References } from '../analysis.ts';
import type { Cost } from './cost.ts';
import type { EvalCase } from './evals.ts';
import type { Chain, Failure } from './failures.ts';
import type { Hold } from './holds.ts';
import type { Lesson, Memory, Standing } from './lessons.ts';
import type { Risk } from './risks.ts';
import type { Node, SessionSummary, Stats } from './tree.ts';

/** All that any artifact shows. It is plain JSON, and no key in it is text from a transcript: the gate reads values. */
export interface Report {
  project: { name: string; generatedAt: string; sourceType: string };
  stats: Stats;
  cost: Cost;
  sessions: SessionSummary[];
  nodes: Node[];

  failures: Failure[];
  chains: Chain[];
  /** Best first. */
  lessons: Lesson[];
  memory: Memory;
  standing: Standing | null;

  evals: EvalCase[];
  holds: Hold[];

  hallucinations: References;

  risks: Findings<Risk>;
  /** The packages that the agent installed by name. Only for the security report. */
  installed?: string[];

  /** Input that was skipped, as sentences. */
  warnings: string[];
}
