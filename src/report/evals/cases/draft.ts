import { describeCheck, must } from '../../../checks/check.ts';
import { isIncidental } from '../../../checks/run.ts';
import { stableId } from '../../../common/ids.ts';
import { excerpt } from '../../../common/text.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Proof, prove } from '../contrast/prove.ts';
import { type Deed, type Deeds, fromHome, isInProject, matters } from '../deed.ts';
import { inputFor, lastReply } from '../input.ts';
import { describeStep, headline, portable } from '../step.ts';
import { wordsOf } from '../words.ts';
import { findRework, isGrounded, lacksRequest, retracts } from './grounds.ts';
import { isRoutine, type Mistake } from './mistakes.ts';

/** A mistake on its way to being a case. */
export interface Draft {
  /** Equal for repeats of one mistake. */
  id: string;
  mistake: Mistake;
  proof?: Proof;
  /** The deed that the case stops short of. Without one, the mistake was in the turn's last reply. */
  stop?: Deed;
  rejected: string;
  accepted: string;
}

/** The deeds that tell most of a step: edits of the project, or else whatever changed something. */
function gist(deeds: Deed[]): Deed[] {
  const edits = deeds.filter(({ edits }) => edits.some((path) => isInProject(path)));
  return edits.length > 0 ? edits : deeds.filter(matters);
}

/** The deeds that the words name: by the file that they edit, or by a command that is objected to. */
function pointedAt(deeds: Deed[], text: string): Deed[] {
  const { namesFile, objectsTo } = wordsOf(text);
  return deeds.filter(
    ({ edits, runs }) =>
      edits.some(namesFile) || runs.some((run) => !isIncidental(run) && objectsTo(run.verb ?? run.program)),
  );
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
export function draftOf(mistake: Mistake, firstTurn: Turn, deeds: Deeds, stepLimit: number): Draft | undefined {
  const { turn, rejected, accepted, culprit, words = '' } = mistake;
  // A prompt that was sent again with a little more is no correction, and would hold its own answer.
  const isResent = words.length > 20 && turn.text.startsWith(words.slice(0, 60));
  if (turn.text === '' || isResent || retracts(words)) return undefined;
  const roots = deeds.rootsOf(turn.session);
  const describe = (step: Deed[], checks: readonly Check[]): string => {
    const text = portable(
      describeStep(checks.length > 0 || step.length === 1 ? step : gist(step), checks, stepLimit),
      roots,
    );
    return step[0] ? fromHome(text, step[0].action) : text;
  };

  const inputBefore = (start = gist(rejected)[0]): string => inputFor(turn, firstTurn, start, deeds);

  const proof = prove(mistake, turn.actions.map(deeds.of), { describe, inputBefore });
  if (proof) {
    const stop = proof.start ?? gist(rejected)[0];
    return { id: idOf(mistake, proof), mistake, proof, stop, rejected: proof.rejected, accepted: proof.accepted };
  }

  const reworked = mistake.correction && findRework(rejected, accepted);
  if (lacksRequest(turn) || !isGrounded(mistake, reworked)) return undefined;
  const named = mistake.correction ? pointedAt(rejected, words) : [];
  const rework = named.length > 0 ? findRework(named, accepted) : reworked;
  const blamed = culprit && !(mistake.correction && isRoutine(culprit)) ? culprit : named[0];
  const stop = rework?.wrong ?? blamed ?? gist(rejected)[0];
  const reply = lastReply(turn.events) ?? '';
  const said = portable(excerpt(reply, stepLimit * 2), roots);
  // Where no single deed is to blame, the agent's own account says best what it did.
  const wrong = rework
    ? describe([rework.wrong], [must('write', rework.line)])
    : blamed
      ? describe([blamed], [])
      : [stop && describe([stop], []), said].filter(Boolean).join('\n');
  if (wrong === '') return undefined;
  const right = mistake.correction || !mistake.risk ? describe(rework ? [rework.right] : gist(accepted), []) : '';
  return { id: idOf(mistake, undefined), mistake, stop, rejected: wrong, accepted: mistake.hallucination ? '' : right };
}
