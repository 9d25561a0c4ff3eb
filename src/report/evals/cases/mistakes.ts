import { groupBy } from '../../../common/collections.ts';
import { isAlarm } from '../../../common/severity.ts';
import type { Analysis } from '../../../model/analysis.ts';
import type { TurnChain } from '../../../model/chain.ts';
import type { FailureType } from '../../../model/report/failures.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import type { Risk } from '../../../model/report/risks.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Deed, type Deeds, wasDone } from '../deed.ts';
import { says, speechOf } from '../phrases.ts';
import { findsNoFault, forceOf, isPlain, PASTED, PLAIN, speaksOfShipping } from './cues.ts';
import { ofDecline } from './declines.ts';
import { flaggedBy } from './flagged.ts';
import { topicsIn, topicsOf } from './topics.ts';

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
  /** Taken out of `accepted`, since a finding is about them. What the user let stand must still pass a check. */
  flawed?: Deed[];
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

/** A log, a long review, or a bare report that something fails says nothing that a case could test. */
function isReport({ complaint, text, prompt }: Turn): boolean {
  if (prompt?.via === 'decline') return false;
  if (complaint === 'broken') return text.length > PASTED || !forceOf(text);
  return text.length > PASTED * 1.5 && !isPlain(forceOf(text));
}

/** After "commit this", words that are not about the commit are about the work that went into it. */
function authorOf(wrong: Turn, { text }: Turn): Turn {
  const hasEdits = ({ actions }: Turn): boolean => actions.some(({ call }) => call.verb === 'edit');
  const { previous } = wrong;
  const onlyShips = wrong.text.length < 30 && says(speechOf(wrong.text), 'commit, push') && !hasEdits(wrong);
  return onlyShips && previous && hasEdits(previous) && !speaksOfShipping(text) && wrong.actions.every(wasDone)
    ? previous
    : wrong;
}

/** A declined command was done another way at once, and the next correction is about neither. */
function wasSettled({ text, actions, prompt }: Turn, next: Turn | undefined): boolean {
  const repair = actions[0]?.call;
  if (!next || prompt?.via !== 'decline' || repair?.command === undefined || repair.outcome !== 'ok') return false;
  const topics = topicsOf(next.text);
  return topics.length > 1 && topicsIn(`${text} ${repair.command}`, topics).length === 0;
}

function ofChain({ wrong: blamed, corrections, resolved, type }: TurnChain, deeds: Deeds): Mistake {
  const [first, second] = corrections;
  const wrong = authorOf(blamed, first);
  // Work that does not run needs a sign that it was mended. For unwanted work it is enough that no one objected again.
  const final = corrections.at(-1);
  const stood = resolved ?? (final?.complaint !== 'broken' && final?.status === 'accepted' ? final : undefined);
  const mended = wasSettled(first, second) ? first : stood;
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
  const mistakes = chains.flatMap((chain) => (isReport(chain.corrections[0]) ? [] : [ofChain(chain, deeds)]));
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
      const { words = '' } = same;
      const objects = forceOf(words) !== undefined;
      // The person stopped it to speak of something else, so the record does not show that they minded the risk.
      if (!objects && (words.length > PLAIN || findsNoFault(words))) continue;
      same.risk ??= risk;
      // Words that do not say what was wanted tell a judge less than the finding does.
      if (!objects) same.words = undefined;
    } else {
      byCulprit.set(mistake.culprit, mistake);
      mistakes.push(mistake);
    }
  }
  for (const hallucination of hallucinations.findings) {
    const flagged = ofFlagged(turnOf.get(hallucination.nodeId), hallucination.callId, deeds);
    if (flagged) mistakes.push({ ...flagged, hallucination, type: 'hallucinated_file_or_path' });
  }
  const isFlagged = flaggedBy(hallucinations.findings, alarms);
  for (const mistake of mistakes) {
    mistake.flawed = mistake.accepted.filter(isFlagged);
    if (mistake.flawed.length > 0) mistake.accepted = mistake.accepted.filter((deed) => !isFlagged(deed));
  }
  return mistakes;
}
