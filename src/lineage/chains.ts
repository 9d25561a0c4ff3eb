import { NONE } from '../common/collections.ts';
import type { TurnChain } from '../model/chain.ts';
import type { FailureType } from '../model/report/failures.ts';
import type { Turn } from '../model/turn.ts';
import { Authorship, changesOf } from './authorship.ts';
import { blame } from './blame.ts';
import { commits } from './undoing.ts';
import { bySession, changedFiles, isSilent, lastTestRun, says, tookEffect, wasStopped } from './work.ts';

/** How many other turns, such as questions and pasted logs, may lie within one problem. */
const REACH = 3;
const EDITS_READ = 6;
const ALIKE = 0.5;
const FOLLOW_UP_LENGTH = 240;

const wordsOf = ({ text }: Turn): Set<string> =>
  new Set(
    text
      .slice(0, 600)
      .toLowerCase()
      .match(/[^\s\d!-@[-^`{-~]{4,}/g),
  );

/** The same error or complaint, pasted or typed again. */
function repeats(turn: Turn, earlier: Turn): boolean {
  const [now, then] = [wordsOf(turn), wordsOf(earlier)];
  const shared = [...now].filter((word) => then.has(word)).length;
  return shared >= 3 && shared >= ALIKE * Math.max(now.size, then.size);
}

const isUnanswered = (turn: Turn): boolean => isSilent(turn) || (changedFiles(turn).size === 0 && wasStopped(turn));

/** Why a correction belongs to the problem that `last` raised, if it does. */
function linkOf(turn: Turn, last: Turn, between: Turn[], rewritten: Turn[]): 'again' | 'further' | undefined {
  if (between.length > REACH) return undefined;
  const movedOn = between.some((other) => other.kind === 'scope-change' || says(other, 'works'));
  // "Still broken" after a rollback is a problem of its own.
  const isOtherProblem = turn.complaint === 'broken' && last.complaint === 'unwanted' && last.reverts.length > 0;
  if (isOtherProblem || says(turn, 'works')) return undefined;
  if (repeats(turn, last) || (says(turn, 'still') && !movedOn)) return 'again';
  if (between.length > 0) return undefined;
  if (says(turn, 'said') || says(turn, 'unasked') || turn.reverts.includes(last)) return 'further';
  // The agent had not answered yet, so it meets both at once.
  if (isSilent(last)) return 'further';
  // "Also…" opens a new point, even in the same lines, and so does a pasted review.
  if (says(turn, 'add') || says(turn, 'review')) return undefined;
  if (says(turn, 'no') || (rewritten.includes(last) && turn.text.length <= FOLLOW_UP_LENGTH)) return 'further';
  // Nothing was mended yet: the person stopped the agent again, or says more about what is broken.
  return changedFiles(last).size === 0 && (wasStopped(last) || last.complaint === 'broken') ? 'further' : undefined;
}

/** The turn that settled a problem: the first, from its last correction on, whose work stood. */
function resolutionOf(wrong: Turn, last: Turn, following: Turn[]): Turn | undefined {
  const sequel = [last];
  for (const turn of following) {
    if (turn.kind !== 'direction' && turn.kind !== 'question') break;
    sequel.push(turn);
  }
  const isBroken = last.complaint === 'broken';
  const stands = (turn: Turn): boolean => turn.status === 'accepted' && lastTestRun(turn)?.result !== 'failed';
  // What a generator or a formatter changed shows only in the commit.
  if ((changedFiles(last).size > 0 || last.actions.some(commits)) && stands(last)) return last;
  const confirmed = following.findIndex((turn) => says(turn, 'works'));
  if (confirmed >= 0 && confirmed < sequel.length) return sequel[confirmed];
  // An objection to a plan, an answer or a command is met without an edit.
  const isMet = !isUnanswered(last) && (last.actions.some(tookEffect) || changedFiles(wrong).size === 0);
  if (isMet && (!isBroken || following[0]?.kind === 'checkpoint') && stands(last)) return last;
  const mend = sequel
    .slice(1)
    .find((turn) => changedFiles(turn).size > 0 || (!isBroken && turn.actions.some(tookEffect)));
  if (mend && stands(mend)) return mend;
  return lastTestRun(last)?.result === 'passed' && last.status === 'accepted' ? last : undefined;
}

function typeOf({ failureType, complaint, reverts, prompt }: Turn): FailureType {
  if (failureType) return failureType;
  if (reverts.length > 0) return 'abandoned_path';
  if (prompt?.via === 'decline') return 'user_rejected_action';
  return complaint === 'broken' ? 'defect' : 'misunderstood_goal';
}

function chainsOfSession(turns: Turn[]): TurnChain[] {
  const authorship = new Authorship();
  const ends = new Map<TurnChain, number>();
  let open: TurnChain | undefined;
  for (const [index, turn] of turns.entries()) {
    if (turn.previous) authorship.record(turn.previous);
    if (turn.kind !== 'correction') continue;
    const rewritten = authorship.authorsRewrittenBy(changesOf(turn, EDITS_READ));
    const end = (open && ends.get(open)) ?? 0;
    const last = turns[end] as Turn;
    const link = open && linkOf(turn, last, turns.slice(end + 1, Math.min(index, end + REACH + 2)), rewritten);
    if (open && link) {
      open.corrections.push(turn);
      open.confidence = Math.max(open.confidence, turn.confidence);
      const isRelapse = link === 'again' && turn.complaint === 'broken' && open.corrections[0].complaint === 'broken';
      if (isRelapse && last.actions.some(tookEffect)) open.type = 'repeated_failed_fix';
    } else {
      const wrong = blame(turn, rewritten, authorship);
      if (!wrong) continue;
      open = { wrong, corrections: [turn], type: typeOf(turn), confidence: turn.confidence };
    }
    ends.set(open, index);
  }
  for (const [chain, end] of ends)
    chain.resolved = resolutionOf(chain.wrong, turns[end] as Turn, turns.slice(end + 1, end + 1 + REACH));
  return [...ends.keys()];
}

/** One chain for each problem that a person raised, in the order of their first corrections. */
export function findChains(turns: Turn[]): TurnChain[] {
  return Array.from(bySession(turns), ([, own]) => {
    const last = own.findLastIndex(({ kind }) => kind === 'correction');
    return last < 0 ? NONE : chainsOfSession(own.slice(0, last + 1 + REACH));
  }).flat();
}
