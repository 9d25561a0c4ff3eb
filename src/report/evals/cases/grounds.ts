import type { Hallucination } from '../../../model/report/hallucinations.ts';
import type { Turn } from '../../../model/turn.ts';
import { isFirstGuess } from '../contrast/guesses.ts';
import { type Deed, isInProject, isRoutine, matters } from '../deed.ts';
import { lastReply } from '../input/thread.ts';
import {
  concedes,
  type Force,
  findsNoFault,
  forceOf,
  isAfterthought,
  isJudgement,
  isPlain,
  PASTED,
  restsOnUnseen,
  speaksOfShipping,
} from './cues.ts';
import { type Fault, isProse } from './fault.ts';
import type { Mistake } from './mistakes.ts';
import { bringsNewLink, goesBackOn, isResent, leadsToNoEdit, takesBack, wasPlanned } from './request.ts';
import { topicsOf } from './topics.ts';

/** A correction, and how plainly its words find fault. */
interface Complaint extends Mistake {
  correction: Turn;
  words: string;
  force: Force;
}

/** The classifier's confidence that a mild correction needs. */
const CONFIDENT = 0.7;
/** The same, where the mistake was only something that the agent said. */
const CERTAIN = 0.85;
/** Longer words make several points, and one or two of them fit any step. */
const BRIEF = 200;
const FEW_STEPS = 3;

/** The project's instructions, a skill or a workflow may have given the wrong name, in a text that the transcript lacks. */
const mayBeGiven = ({ kind, reference, namedBy }: Hallucination): boolean =>
  namedBy === 'instructions' ||
  (kind === 'file' && reference.endsWith('.md') && '._~'.includes(reference[0] as string) && reference.includes('/'));

/** Whether the agent was at fault at all, in a way that a case can hold. This is asked before any check is sought. */
export function wasMistake({ turn, words, hallucination, culprit }: Mistake): boolean {
  if (turn.text === '' || (hallucination && mayBeGiven(hallucination))) return false;
  // A subagent guessed from its own brief, of which a case has only the start.
  if (hallucination && culprit?.action.call.subagent) return false;
  if (!words) return true;
  const isWithdrawn =
    isResent(turn, words) ||
    findsNoFault(words) ||
    goesBackOn(turn, words) ||
    bringsNewLink(turn, words) ||
    (culprit !== undefined && takesBack(turn, words, culprit));
  return !isWithdrawn && !restsOnUnseen(words) && !restsOnUnseen(turn.text);
}

/** "No" to "Shall I also…?" is an answer. */
const asksUser = ({ events }: Turn): boolean => lastReply(events)?.slice(-60).includes('?') ?? false;

/** Words that came while the agent was at work, or in one of its dialogs, are often not about its last step. */
const comesRightAfter = ({ isAtOnce, correction: { prompt } }: Complaint): boolean =>
  isAtOnce === true && prompt?.via !== 'queued' && prompt?.via !== 'answer';

/** The repair went into other files, so the words were about earlier work or were a new wish. */
function isMendedElsewhere({ rejected, accepted }: Mistake): boolean {
  const mended = accepted.flatMap(({ edits }) => edits.filter(isInProject)).slice(0, 3);
  return mended.length > 0 && !rejected.some(({ edits }) => edits.some((path) => mended.includes(path)));
}

const isRedone = ({ accepted }: Mistake, deed: Deed): boolean =>
  accepted.some(({ edits }) => edits.some((path) => deed.edits.includes(path)));

/** A commit's message tells of the work, so words about that work seem to be about the commit. */
const onlyShips = ({ runs, edits }: Deed): boolean =>
  edits.length === 0 && runs.some(({ program, verb }) => program === 'git' && (verb === 'commit' || verb === 'push'));

/** Notes tell of the code before them, so words about that code seem to be about the notes. */
const onlyDescribes = ({ deed, isNamed }: Fault, { rejected }: Mistake): boolean =>
  !isNamed && isProse(deed) && rejected.some((one) => one.edits.length > 0 && !isProse(one));

/** The person stopped this very step. People also do that to speak of something else. */
function isAboutStopped(mistake: Mistake, force: Force | undefined, fault: Fault | undefined): boolean {
  const { words = '', correction } = mistake;
  if (isPlain(force)) return true;
  // A plan is shown so that the person can add their wishes.
  if (!fault || fault.deed.action.call.verb === 'plan' || onlyDescribes(fault, mistake)) return false;
  if (words.length > BRIEF) return correction !== undefined && !onlyShips(fault.deed) && fault.shared.length > 2;
  if (onlyShips(fault.deed)) return speaksOfShipping(words);
  return fault.isOnTopic || (force === 'objection' && !isMendedElsewhere(mistake));
}

/** An answer is wrong only if the person says so at once. Doubts, questions and further thoughts about it are discussion. */
function isAboutAnswer(complaint: Complaint): boolean {
  const { turn, words, force, correction } = complaint;
  // A turn that was stopped before it changed or answered anything has no mistake in it.
  const wasStopped =
    turn.actions.at(-1)?.call.outcome === 'declined' || turn.events.some(({ kind }) => kind === 'interrupt');
  if (wasStopped || !comesRightAfter(complaint) || words.length > BRIEF) return false;
  if (words.includes('?') && !words.toLowerCase().startsWith('why')) return false;
  if (force === 'verdict') return true;
  return force === 'refusal' && (correction.pushback ?? 1) >= CERTAIN && !asksUser(turn) && concedes(correction);
}

/** The step was not stopped, and not taken back in the words' own terms. So it has to be named, or be one of few. */
function isAboutLastWork(complaint: Complaint, fault: Fault): boolean {
  const { turn, rejected, culprit, words, force, correction } = complaint;
  const { deed, shared, isNamed, isOnTopic, isUndone } = fault;
  if (!comesRightAfter(complaint) || culprit || force === 'wish' || (force === 'refusal' && asksUser(turn)))
    return false;
  const fitsWell = isOnTopic && isRedone(complaint, deed) && shared.length >= Math.min(2, topicsOf(words).length / 2);
  if (isPlain(force) && (isNamed || fitsWell)) return true;
  if (rejected.filter((one) => matters(one) && !isRoutine(one)).length > FEW_STEPS) return false;
  if (isJudgement(force) && isOnTopic) return true;
  return !isMendedElsewhere(complaint) && (isPlain(force) || ((isUndone || isOnTopic) && concedes(correction)));
}

/** Mild words count only if they are brief and surely a correction. After a quick fix they are about the work that was fixed. */
const isClear = ({ turn, words, correction: { pushback = 1, complaint } }: Complaint): boolean =>
  pushback >= CONFIDENT && words.length <= BRIEF && complaint !== 'broken' && turn.complaint !== 'broken';

function isAboutWork(complaint: Complaint, fault: Fault): boolean {
  const { turn, culprit, words, force, correction } = complaint;
  const { deed, shared, isOnTopic, isUndone } = fault;
  if (deed.edits.length > 0) {
    if (leadsToNoEdit(turn) || (!isJudgement(force) && wasPlanned(turn, shared))) return false;
    // A question that changed nothing was only a question.
    if (!isPlain(force) && words.includes('?') && !isRedone(complaint, deed)) return false;
  }
  if (deed === culprit) return isAboutStopped(complaint, force, fault);
  // No judge can tell from an edit that a page would stay blank. That takes the project's own tests.
  if (correction.complaint === 'broken' || (words.length >= PASTED && !isJudgement(force))) return false;
  if (!isPlain(force) && !isClear(complaint)) return false;
  return isUndone && isOnTopic ? force !== 'wish' || concedes(correction) : isAboutLastWork(complaint, fault);
}

/**
 * A rubric is fair only if the words are about this very step and say what was wrong with it. Much pushback is not:
 * it adds a fact, asks in passing, wishes for the next thing, or is about any earlier work.
 */
export function isGrounded(mistake: Mistake, findFault: () => Fault | undefined): boolean {
  const { correction, culprit, turn, risk, hallucination, words } = mistake;
  if (risk) return !risk.target.includes('REDACTED');
  if (hallucination)
    return (
      hallucination.kind !== 'file' ||
      (culprit !== undefined && isFirstGuess(culprit, turn.actions.indexOf(culprit.action)))
    );
  if (!words) return !correction;
  if (isAfterthought(words)) return false;
  const force = forceOf(words);
  if (!correction) return isAboutStopped(mistake, force, findFault());
  if (!force) return false;
  const complaint = { ...mistake, correction, words, force };
  if (!culprit && (isPlain(force) ? words.length >= PASTED && !isJudgement(force) : !isClear(complaint))) return false;
  const fault = findFault();
  return fault ? isAboutWork(complaint, fault) : isAboutAnswer(complaint);
}
