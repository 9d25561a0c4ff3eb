import { describeCheck } from '../../../checks/check.ts';
import { stableId } from '../../../common/ids.ts';
import { remembered } from '../../../common/remembered.ts';
import { excerpt } from '../../../common/text.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Proof, prove } from '../contrast/prove.ts';
import { type Deed, type Deeds, fromHome, isInProject, matters, nameOf } from '../deed.ts';
import { inputFor, lastReply, type Moment } from '../input.ts';
import { matcherOf } from '../match.ts';
import { describeDeed, describeStep, headline, portable } from '../step.ts';
import { aimOf } from './aim.ts';
import { findFault, findRepair, topicsIn, topicsOf } from './fault.ts';
import { isGrounded, isMeant, lacksRequest, mayBeGiven } from './grounds.ts';
import type { Mistake } from './mistakes.ts';

/** A mistake on its way to being a case. */
export interface Draft {
  /** Equal for repeats of one mistake. */
  id: string;
  mistake: Mistake;
  proof?: Proof;
  /** The deed that the case stops short of. Without one, the mistake was in the turn's last reply. */
  stop?: Deed;
  input: () => string;
  rejected: string;
  accepted: string;
}

/** The deeds that tell most of a step: edits of the project, or else whatever changed something. */
function gist(deeds: Deed[]): Deed[] {
  const edits = deeds.filter(({ edits }) => edits.some((path) => isInProject(path)));
  return edits.length > 0 ? edits : deeds.filter(matters);
}

function spoilersOf({ hallucination, words = '', turn }: Mistake, checks: readonly Check[]): string[] {
  const named = hallucination
    ? [hallucination.reference, hallucination.replacement ?? hallucination.reference].map(nameOf)
    : checks.flatMap(({ must, kind, value }) => (must && kind === 'edit' ? [] : value.split(' ').slice(-1)));
  const topics = topicsOf(words);
  const asked = topicsIn(turn.text, topics);
  return [...named.map((name) => name.toLowerCase()), ...topics.filter((topic) => !asked.includes(topic))];
}

/** After a wrong guess, a look at the right place is the answer, however often the agent had been there. */
function giveAwayOf({ hallucination }: Mistake, checks: readonly Check[]): Moment['givesAway'] {
  const due = hallucination?.kind === 'file' ? checks.find(({ must, kind }) => must && kind !== 'edit') : undefined;
  if (!due) return () => false;
  const matches = matcherOf(due);
  return (deed, line) => matches(deed) || line.includes(due.value.replace(/\/$/, ''));
}

export function idOf({ turn, words, risk, hallucination, culprit }: Mistake, proof: Proof | undefined): string {
  const forbidden = proof?.checks.filter((check) => !check.must) ?? [];
  if (proof?.scope === 'any') return stableId('eval', ...forbidden.map(describeCheck));
  if (hallucination) return stableId('eval', hallucination.id);
  if (risk && !words) return stableId('eval', risk.ruleId, risk.target);
  const fault = proof?.checks.map(describeCheck).join() ?? words?.slice(0, 300) ?? (culprit ? headline(culprit) : '');
  return stableId('eval', turn.text.slice(0, 300), fault);
}

/** Nothing, if the record does not show the mistake well enough for a fair case. `stepLimit` is for each deed. */
export function draftOf(mistake: Mistake, first: Turn, deeds: Deeds, stepLimit: number): Draft | undefined {
  const { turn, rejected, culprit, hallucination, correction } = mistake;
  if (!isMeant(mistake) || (hallucination && mayBeGiven(hallucination))) return undefined;
  const shareable = (text: string): string => {
    const relative = portable(text, deeds.rootsOf(turn.session));
    return turn.actions[0] ? fromHome(relative, turn.actions[0]) : relative;
  };
  const describe = (step: Deed[], checks: readonly Check[]): string => shareable(describeStep(step, checks, stepLimit));
  const inputBefore = (stop: Deed | undefined, checks: readonly Check[]): string =>
    inputFor(
      {
        turn,
        first,
        stop,
        aim: aimOf(mistake, checks),
        spoilers: spoilersOf(mistake, checks),
        isSlip: hallucination !== undefined,
        givesAway: giveAwayOf(mistake, checks),
      },
      deeds,
    );

  const [start] = gist(rejected);
  const proof = prove(mistake, turn.actions.map(deeds.of), {
    describe: (step, checks) => describe(checks.length > 0 ? step : gist(step), checks),
    inputBefore: (stop, checks) => inputBefore(stop ?? start, checks),
  });
  // To commit or to push is a task in itself.
  if (lacksRequest(turn) && (hallucination || !aimOf(mistake, proof?.checks ?? []))) return undefined;
  if (proof) {
    const { input, rejected, accepted } = proof;
    return {
      id: idOf(mistake, proof),
      mistake,
      proof,
      stop: proof.start ?? start,
      input: () => input,
      rejected,
      accepted,
    };
  }

  const faultOf = remembered(() => (mistake.words && !mistake.risk ? findFault(mistake) : undefined));
  if (!isGrounded(mistake, faultOf)) return undefined;
  const fault = faultOf();
  const stop = fault?.deed ?? (correction && !mistake.risk ? undefined : culprit);
  const did = stop && describeDeed(stop, [fault?.line ?? hallucination?.reference ?? ''], stepLimit * 2);
  // Unless one line or step is to blame, the agent's own account says best what it did.
  const isPinned = stop !== undefined && (stop === culprit || fault?.undoneBy !== undefined || fault?.isNamed === true);
  const said = !isPinned && excerpt(lastReply(turn.events) ?? '', stepLimit * (stop ? 2 : 5));
  const wrong = shareable([did, said].filter(Boolean).join('\n'));
  if (wrong === '') return undefined;
  const input = remembered(() => inputBefore(stop, []));
  // The agent had just been shown the right name, or was given the wrong one.
  if (
    hallucination &&
    [hallucination.replacement, hallucination.reference].some((name) => name && input().includes(name))
  )
    return undefined;
  return {
    id: idOf(mistake, undefined),
    mistake,
    stop,
    input,
    rejected: wrong,
    accepted: describe(
      hallucination || (mistake.risk && !correction) ? [] : findRepair(mistake, fault?.deed ?? culprit),
      [],
    ),
  };
}
