import type { Check, EvalCase } from '../../../model/report/evals.ts';
import type { Deed } from '../deed.ts';
import type { Words } from '../words.ts';

/** The two sides of a mistake, and what the user said before and between them. */
export interface Contrast {
  rejected: Deed[];
  /** The deed that was declined or flagged. It needs no words to point at it. */
  culprit?: Deed;
  accepted: Deed[];
  /** All of the turn in which the mistake was made. */
  turn: Deed[];
  /** That turn's last reply, and its plan. */
  reply: string;
  /** The person said "go ahead" in that turn. */
  wasUrged: boolean;
  words: Words;
  request: Words;
}

/** Checks that may tell the sides apart. They count only once they are proved. */
export interface Proposal {
  checks: Check[];
  scope: EvalCase['scope'];
  /** Where the mistake was a step too many: that step, and the requested work beside it, which is the accepted step. */
  extra?: { step: Deed; work: Deed };
}

export type Proposer = (contrast: Contrast) => Iterable<Proposal>;
