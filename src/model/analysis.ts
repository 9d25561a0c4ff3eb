import type { Action } from './action.ts';
import type { TurnChain } from './chain.ts';
import type { Project } from './project.ts';
import type { Hallucination } from './report/hallucinations.ts';
import type { Risk } from './report/risks.ts';
import type { Session, Warning } from './session.ts';
import type { Teaching } from './teaching.ts';
import type { Turn } from './turn.ts';
import type { Worktree } from './worktree.ts';

/** The sessions, understood. This is what the rules look at. */
export interface Story {
  project: Project;
  worktree: Worktree;
  sessions: Session[];
  /** Every action, by session and in order; also those of sessions that have no prompt. */
  actions: Action[];
  turns: Turn[];
  warnings: Warning[];
}

/**
 * Gives what `work` gives, from an earlier run if it can. The result must be plain JSON, and follow from the session's
 * events and `grounds` alone.
 */
export type Recall = <Result>(session: Session, stage: string, grounds: unknown, work: () => Result) => Result;

export interface Findings<Finding> {
  findings: Finding[];
  /** Sentences that say what could not be checked, so that silence does not look like a clean result. */
  notChecked: string[];
}

export interface References extends Findings<Hallucination> {
  /** Whether any session ran in this folder, so that its files and manifests had a say. */
  usedWorktree: boolean;
  manifestSeen: boolean;
}

export interface Analysis extends Story {
  teaching: Teaching;
  chains: TurnChain[];
  risks: Findings<Risk>;
  hallucinations: References;
}
