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
  /** The person said "go ahead" in that turn. */
  wasUrged: boolean;
  words: Words;
  request: Words;
}

/** Checks that may tell the sides apart. They count only once they are proved. */
export interface Proposal {
  checks: Check[];
  scope: EvalCase['scope'];
  /** Where the checks are about only a part of each side: those parts. The case stops short of the first rejected deed. */
  sides?: Pick<Contrast, 'rejected' | 'accepted'>;
}

export type Proposer = (contrast: Contrast) => Iterable<Proposal>;

/** For a step too many: the work is right alone, and wrong together with that step. */
export const withoutStep = (step: Deed, work: Deed, { turn }: Contrast): Proposal['sides'] => ({
  rejected: turn.filter((deed) => deed === step || deed === work),
  accepted: [work],
});
