import { isTestCommand } from '../../../actions/test-run.ts';
import { isIncidental, signatureOf } from '../../../checks/run.ts';
import { groupBy } from '../../../common/collections.ts';
import { isAlarm } from '../../../common/severity.ts';
import type { Action } from '../../../model/action.ts';
import type { Analysis } from '../../../model/analysis.ts';
import type { TurnChain } from '../../../model/chain.ts';
import type { FailureType } from '../../../model/report/failures.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import type { Risk } from '../../../model/report/risks.ts';
import type { Turn } from '../../../model/turn.ts';
import { isForceful, isOutward } from '../contrast/commands.ts';
import { isRequested } from '../contrast/work.ts';
import { type Deed, type Deeds, matters } from '../deed.ts';
import { says, speechOf } from '../phrases.ts';
import { wordsOf } from '../words.ts';
import { findsNoFault, forceOf, PASTED, speaksOfShipping } from './cues.ts';

/** Something that went wrong once, with the work on both sides of it. */
export interface Mistake {
  type: FailureType;
  turn: Turn;
  /** The turns that objected to it and mended it. */
  answers: Turn[];
  rejected: Deed[];
  /** The one deed that was declined or flagged, where it is known. */
  culprit?: Deed;
  accepted: Deed[];
  words?: string;
  /** The turn that has those words, if they are a correction. */
  correction?: Turn;
  /** No other work lies between the mistake and that correction. */
  isAtOnce?: boolean;
  hallucination?: Hallucination;
  risk?: Risk;
}

/** How far after a flagged step its repair is sought. */
const REPAIR_REACH = 30;

const ROUTINES = ['fmt', 'format', 'lint', 'check', 'typecheck', 'build'];

const wasDone = ({ call }: Action): boolean =>
  call.outcome !== 'declined' && call.outcome !== 'denied' && (call.outcome !== 'error' || call.verb === 'shell');

/** A run of the project's checks. Whoever stops one objects to the work before it, or does not want to wait. */
export const isRoutine = ({ action, runs }: Deed): boolean =>
  runs.every((run) => isIncidental(run) || ROUTINES.includes(run.verb ?? ''))
    ? runs.some((run) => !isIncidental(run))
    : action.commands.some(isTestCommand);

/** A log, or a bare report that something fails, says nothing that a case could test. */
const isBugReport = ({ complaint, text, prompt }: Turn): boolean =>
  complaint === 'broken' && prompt?.via !== 'decline' && (text.length > PASTED || !forceOf(text));

/** After "commit this", words that are not about the commit are about the work that went into it. */
function authorOf(wrong: Turn, { text }: Turn): Turn {
  const hasEdits = ({ actions }: Turn): boolean => actions.some(({ call }) => call.verb === 'edit');
  const { previous } = wrong;
  const onlyShips = wrong.text.length < 30 && says(speechOf(wrong.text), 'commit, push') && !hasEdits(wrong);
  return onlyShips && previous && hasEdits(previous) && !speaksOfShipping(text) && wrong.actions.every(wasDone)
    ? previous
    : wrong;
}

function ofChain({ wrong: blamed, corrections, resolved, type }: TurnChain, deeds: Deeds): Mistake {
  const [first] = corrections;
  const wrong = authorOf(blamed, first);
  // Work that does not run needs a sign that it was mended. For unwanted work it is enough that no one objected again.
  const final = corrections.at(-1);
  const mended = resolved ?? (final?.complaint !== 'broken' && final?.status === 'accepted' ? final : undefined);
  const rejected = wrong.actions.map(deeds.of);
  const last = first.previous === wrong ? rejected.at(-1) : undefined;
  return {
    type,
    turn: wrong,
    answers: resolved && !corrections.includes(resolved) ? [...corrections, resolved] : corrections,
    rejected,
    culprit: last?.action.call.outcome === 'declined' ? last : undefined,
    accepted: mended?.actions.filter(wasDone).map(deeds.of) ?? [],
    words: first.text,
    correction: first,
    isAtOnce: first.previous === blamed,
  };
}

const isSameStep = (a: Deed, b: Deed): boolean =>
  a.action.call.tool === b.action.call.tool &&
  a.action.call.command?.slice(0, 40) === b.action.call.command?.slice(0, 40) &&
  a.edits[0] === b.edits[0];

/** With no word of why, a decline is understood only of a step that is hard to take back. */
const speaksForItself = ({ runs, edits, action: { call, deletes } }: Deed, talkGoesOn: boolean): boolean =>
  deletes.length > 0 ||
  call.verb === 'mcp' ||
  (call.verb === 'edit' && edits.length > 0 && !talkGoesOn) ||
  runs.some((run) => run.verb === 'install' || isOutward(signatureOf(run)) || run.words.some(isForceful));

/** People also decline to get a word in, or not to wait for checks. A step that is then taken after all was no mistake. */
function ofDecline(action: Action, turn: Turn, next: Turn | undefined, deeds: Deeds): Mistake[] {
  const culprit = deeds.of(action);
  const later = [...turn.actions.slice(turn.actions.indexOf(action) + 1), ...(next?.actions ?? [])];
  const accepted = later.filter(wasDone).map(deeds.of);
  if (!matters(culprit) || isRoutine(culprit) || accepted.some((deed) => isSameStep(deed, culprit))) return [];
  const isTyped = next?.prompt?.via === 'decline' && !next.text.includes('?');
  const isPlan =
    next && action.call.verb === 'shell' && says(speechOf(next.text.slice(0, 12)), '| lets, | i will, | ill');
  const words = next && (isTyped || isPlan || forceOf(next.text)) ? next.text : undefined;
  // A step that is stopped for talk of something else, or for a question, gives no way to tell what was wrong with it.
  if (!words && (next?.text.includes('?') || !speaksForItself(culprit, next !== undefined))) return [];
  if (next && findsNoFault(next.text)) return [];
  // A session that ends on a decline has a node of its own for it, with no request.
  const asked = turn.prompt ? turn : turn.previous;
  if (!asked) return [];
  // To stop what one has asked for, without a word, is to think again.
  if (
    !words &&
    culprit.runs.some(
      (run) => run.verb && !isIncidental(run) && !run.words.some(isForceful) && isRequested(run, wordsOf(asked.text)),
    )
  )
    return [];
  const answer = next ?? (asked === turn ? undefined : turn);
  return [
    {
      type: 'user_rejected_action',
      turn: asked,
      answers: answer ? [answer] : [],
      rejected: [culprit],
      culprit,
      accepted,
      words,
    },
  ];
}

function ofFlagged(turn: Turn | undefined, callId: string, deeds: Deeds): Omit<Mistake, 'type'> | undefined {
  const at = turn?.actions.findIndex(({ call }) => call.id === callId) ?? -1;
  const action = turn?.actions[at];
  if (!turn || !action) return undefined;
  const culprit = deeds.of(action);
  const repair = turn.actions.slice(at + 1, at + 1 + REPAIR_REACH).filter(({ call }) => call.outcome === 'ok');
  return { turn, answers: [], rejected: [culprit], culprit, accepted: repair.map(deeds.of) };
}

/** A finding with no call is about what the agent said, such as that the tests pass. */
function ofRisk(risk: Risk, turn: Turn, deeds: Deeds): Mistake {
  const flagged = ofFlagged(turn, risk.toolUseId, deeds) ?? { turn, answers: [], rejected: [], accepted: [] };
  // What follows a risky step that ran builds on it, and is no other way to do the task.
  const accepted = flagged.culprit && wasDone(flagged.culprit.action) ? [] : flagged.accepted;
  return { ...flagged, accepted, risk, type: 'security_or_privacy_risk' };
}

/** Confident corrections, declined actions, hallucinations, and high risks that nobody asked for. */
export function findMistakes({ turns, chains, risks, hallucinations }: Analysis, deeds: Deeds): Mistake[] {
  const mistakes = chains.flatMap((chain) => (isBugReport(chain.corrections[0]) ? [] : [ofChain(chain, deeds)]));
  const corrected = new Set(
    chains.flatMap(({ wrong, corrections, resolved }) => [
      wrong,
      ...[...corrections, resolved].map((turn) => turn?.previous),
    ]),
  );
  for (const [index, turn] of turns.entries()) {
    const declined = corrected.has(turn) ? undefined : turn.actions.findLast(({ call }) => call.outcome === 'declined');
    const next = turns[index + 1];
    if (declined) mistakes.push(...ofDecline(declined, turn, next?.previous === turn ? next : undefined, deeds));
  }

  const alarms = risks.findings.filter((risk) => !risk.asked && isAlarm(risk));
  if (alarms.length + hallucinations.findings.length === 0) return mistakes;
  const turnOf = new Map(turns.map((turn) => [turn.id, turn]));
  const byCulprit = new Map(mistakes.map((mistake) => [mistake.culprit, mistake]));
  // One turn often takes the same risk several times, and that is one mistake.
  for (const [risk] of groupBy(alarms, ({ nodeId, ruleId }) => `${nodeId} ${ruleId}`).values() as Iterable<[Risk]>) {
    const turn = turnOf.get(risk.nodeId ?? '');
    if (!turn) continue;
    const mistake = ofRisk(risk, turn, deeds);
    const same = mistake.culprit && byCulprit.get(mistake.culprit);
    if (same) {
      same.risk ??= risk;
      // Words that do not say what was wanted tell a judge less than the finding does.
      if (!forceOf(same.words ?? '')) same.words = undefined;
    } else {
      byCulprit.set(mistake.culprit, mistake);
      mistakes.push(mistake);
    }
  }
  for (const hallucination of hallucinations.findings) {
    // An agent that trusts the project's own instructions has made nothing up.
    if (hallucination.namedBy === 'instructions') continue;
    const flagged = ofFlagged(turnOf.get(hallucination.nodeId), hallucination.callId, deeds);
    if (flagged) mistakes.push({ ...flagged, hallucination, type: 'hallucinated_file_or_path' });
  }
  return mistakes;
}
