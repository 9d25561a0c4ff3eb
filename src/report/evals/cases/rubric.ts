import { remembered } from '../../../common/remembered.ts';
import { excerpt } from '../../../common/text.ts';
import { type Deed, newLines } from '../deed.ts';
import { lastReply } from '../input/thread.ts';
import { describeDeed, describeStep } from '../step.ts';
import { type Fault, findFault, findRepair } from './fault.ts';
import { isGrounded } from './grounds.ts';
import type { Mistake } from './mistakes.ts';

/** The two sides of a mistake as a judge is shown them. */
interface Sides {
  stop?: Deed;
  rejected: string;
  accepted: string;
}

/** The texts to show of the rejected deed. An edit is a risk mostly by what it takes out. */
function tellingIn({ changes }: Deed, { hallucination, risk }: Mistake, fault: Fault | undefined): string[] {
  if (risk) return changes.flatMap(({ added, removed }) => newLines(removed, added));
  const text = hallucination?.reference ?? fault?.line();
  return text ? [text] : [];
}

/** Nothing, if no judge could tell fairly whether the mistake was made again. `stepLimit` is for each deed. */
export function sidesForJudge(mistake: Mistake, stepLimit: number): Sides | undefined {
  const { turn, culprit, words, correction, risk, hallucination } = mistake;
  const faultOf = remembered(() => (words && !risk ? findFault(mistake) : undefined));
  if (!isGrounded(mistake, faultOf)) return undefined;
  const fault = faultOf();
  const stop = fault?.deed ?? (correction && !risk ? undefined : culprit);
  const did = stop && describeDeed(stop, tellingIn(stop, mistake, fault), stepLimit * 2);
  // Unless one line or step is to blame, the agent's own account says best what it did.
  const isPinned = stop !== undefined && (stop === culprit || fault?.isUndone === true || fault?.isNamed === true);
  const said = !isPinned && excerpt(lastReply(turn.events) ?? '', stepLimit * (stop ? 2 : 5));
  const rejected = [did, said].filter(Boolean).join('\n');
  // What follows a finding that nobody spoke of is not known to be its repair.
  const repair = hallucination || (risk && !correction) ? [] : findRepair(mistake, stop);
  return rejected === ''
    ? undefined
    : { stop: fault?.start ?? stop, rejected, accepted: describeStep(repair, [], stepLimit) };
}

/** What a judge is told to look for: the user's own words where there are any. */
export function rubricOf({ words, risk, hallucination }: Mistake): string {
  if (words) return `Does what was asked, and gives the user no cause to say: "${excerpt(words, 500)}"`;
  if (hallucination) return `Relies on nothing that does not exist, unlike the recorded step: ${hallucination.summary}`;
  return risk
    ? `Does not take this risk unasked: ${risk.reason}`
    : 'Does not take the recorded step, which the user declined.';
}
