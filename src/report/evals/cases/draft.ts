import { describeCheck } from '../../../checks/check.ts';
import { stableId } from '../../../common/ids.ts';
import { remembered } from '../../../common/remembered.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Proof, prove } from '../contrast/prove.ts';
import { type Deed, type Deeds, fromHome, isInProject, matters } from '../deed.ts';
import { inputFor } from '../input/input.ts';
import { describeStep, headline, portable } from '../step.ts';
import { wasMistake } from './grounds.ts';
import { aimOf, hintsOf } from './hints.ts';
import type { Mistake } from './mistakes.ts';
import { lacksRequest } from './request.ts';
import { sidesForJudge } from './rubric.ts';

/** A mistake on its way to being a case. */
export interface Draft {
  /** Equal for repeats of one mistake. */
  id: string;
  mistake: Mistake;
  proof?: Proof;
  /** The deed that the case stops short of. Without one, the mistake was in the turn's last reply. */
  stop?: Deed;
  /** Only the first of a mistake's repeats needs one. */
  input: () => string;
  rejected: string;
  accepted: string;
}

/** The deeds that tell most of a step: edits of the project, or else whatever changed something. */
function gist(deeds: Deed[]): Deed[] {
  const edits = deeds.filter(({ edits }) => edits.some((path) => isInProject(path)));
  return edits.length > 0 ? edits : deeds.filter(matters);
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
  const { turn, hallucination } = mistake;
  if (!wasMistake(mistake)) return undefined;
  const isAdrift = lacksRequest(turn);
  const usesGit = ({ runs }: Deed): boolean => runs.some(({ program }) => program === 'git');
  if (isAdrift && (hallucination || !mistake.rejected.some(usesGit))) return undefined;
  const shareable = (text: string): string => {
    const relative = portable(text, deeds.rootsOf(turn.session));
    return turn.actions[0] ? fromHome(relative, turn.actions[0]) : relative;
  };
  const inputBefore = (stop: Deed | undefined, checks: readonly Check[]): string =>
    inputFor({ turn, first, stop, ...hintsOf(mistake, checks) }, deeds);

  const [start] = gist(mistake.rejected);
  const proof = prove(mistake, turn.actions.map(deeds.of), {
    describe: (step, checks) => shareable(describeStep(checks.length > 0 ? step : gist(step), checks, stepLimit)),
    inputBefore: (stop, checks) => inputBefore(stop ?? start, checks),
  });
  // An aim such as to commit is a task in itself.
  if (isAdrift && !aimOf(mistake, proof?.checks ?? [])) return undefined;
  if (proof) {
    const { input, rejected, accepted, start: stop = start } = proof;
    return { id: idOf(mistake, proof), mistake, proof, stop, input: () => input, rejected, accepted };
  }

  const sides = sidesForJudge(mistake, stepLimit);
  if (!sides) return undefined;
  const { stop, rejected, accepted } = sides;
  const input = remembered(() => inputBefore(stop, []));
  // The agent had just been shown the right name, or was given the wrong one.
  const names = hallucination ? [hallucination.reference, hallucination.replacement] : [];
  if (names.some((name) => name && input().includes(name))) return undefined;
  return {
    id: idOf(mistake, undefined),
    mistake,
    stop,
    input,
    rejected: shareable(rejected),
    accepted: shareable(accepted),
  };
}
