import { isNudge } from '../../../lineage/nudge.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import type { Turn } from '../../../model/turn.ts';
import { isFirstGuess } from '../contrast/guesses.ts';
import { type Deed, isInProject, matters } from '../deed.ts';
import { lastReply, threadOf } from '../input.ts';
import { says, speechOf } from '../phrases.ts';
import {
  concedes,
  type Force,
  findsNoFault,
  forceOf,
  isAfterthought,
  PASTED,
  restsOnUnseen,
  speaksOfShipping,
} from './cues.ts';
import { type Fault, topicsIn, topicsOf } from './fault.ts';
import { isRoutine, type Mistake } from './mistakes.ts';

/** The classifier's confidence that a correction needs, unless its words or the record leave no doubt. */
const CONFIDENT = 0.7;
/** The same, where the mistake was only something that the agent said. */
const CERTAIN = 0.85;
/** Words this short make one point. */
const PLAIN = 100;
/** A request this long says how the work is to be done. */
const DETAILED = 800;
/** One this short only agrees to what the agent proposed. */
const ASSENT = 40;
const FEW_STEPS = 3;
/** Letters beside a command or a path, of which so few do not say what the task is. */
const POINTING = 25;

/** "Minor instead of patch", after "release a patch". */
function goesBackOn(request: string, words: string): boolean {
  const [, rest] = speechOf(words.slice(0, PASTED)).split(' instead of ', 2);
  const [given = ''] = rest?.split(' |', 1) ?? [];
  return given !== '' && request.length < PLAIN && speechOf(request).includes(` ${given.trim()} `);
}

/** A prompt that was sent again with a little more is no correction, and would hold its own answer. */
const isResent = (request: string, words: string): boolean =>
  words.length > 20 && request.startsWith(words.slice(0, 60));

/** Whether the person meant that something was wrong, in words that a case can hold. */
export const isMeant = ({ turn: { text }, words = '' }: Mistake): boolean =>
  text !== '' &&
  (words === '' ||
    !(
      isResent(text, words) ||
      findsNoFault(words) ||
      goesBackOn(text, words) ||
      restsOnUnseen(words) ||
      restsOnUnseen(text)
    ));

/** A command such as "/review" stands for a text that the transcript does not have. So does a path to a plan. */
function standsForText({ text }: Turn): boolean {
  if (text.length > PASTED) return false;
  const words = text.trim().split(/\s+/);
  const isPointer = text[0] === '/' || words.some((word) => word.endsWith('.md') && word.includes('plan'));
  return isPointer && words.filter((word) => !word.includes('/')).join('').length < POINTING;
}

/** The task is in a text that the case lacks, or the request is a word in answer to such a text. */
export function lacksRequest(turn: Turn): boolean {
  const [task] = threadOf(turn);
  if (!task.previous && isNudge(task.text)) return true;
  return standsForText(task) || (task.text.length < 20 && task.previous !== undefined && standsForText(task.previous));
}

/** A skill or a workflow names its files in a text that the transcript does not have, so that name may be no guess. */
export const mayBeGiven = ({ kind, reference }: Hallucination): boolean =>
  kind === 'file' && reference.endsWith('.md') && '._~'.includes(reference[0] as string) && reference.includes('/');

/** People also use the box beside a decline to speak of something else. */
function isAboutDecline({ words = '' }: Mistake, fault: Fault | undefined): boolean {
  const force = forceOf(words);
  if (isAfterthought(words)) return false;
  if (force && force !== 'objection' && force !== 'wish') return true;
  return (
    words.length < PLAIN * 1.5 &&
    fault !== undefined &&
    (!onlyShips(fault.deed) || speaksOfShipping(words)) &&
    (force === 'objection' || fault.shared.length > 0)
  );
}

/** "No" to "Shall I also…?" is an answer. */
const asksUser = ({ events }: Turn): boolean => lastReply(events)?.slice(-60).includes('?') ?? false;

/** The plan or the proposal that the turn carried out. */
function planOf({ text, previous, nudges: [nudge], events }: Turn): string {
  if (text.length >= DETAILED) return text;
  if (nudge) return lastReply(events.slice(0, events.indexOf(nudge))) ?? '';
  return (text.length < ASSENT && previous && lastReply(previous.events)) || '';
}

/** What the words find fault with was in the plan, so the agent did as it was told. */
function wasPlanned({ turn }: Mistake, { shared }: Fault): boolean {
  const plan = planOf(turn);
  // The plan is in a file or in a reply, of which a case has at most the ends.
  if (turn.text.length < ASSENT * 2 && says(speechOf(turn.text), 'implement the plan, execute the plan, execute plan'))
    return true;
  return plan !== '' && topicsIn(plan, shared).length * 3 >= shared.length * 2;
}

/** The repair went into other files, so the words were about earlier work or were a new wish. */
function isMendedElsewhere({ rejected, accepted }: Mistake): boolean {
  const mended = accepted.flatMap(({ edits }) => edits.filter(isInProject)).slice(0, 3);
  return mended.length > 0 && !rejected.some(({ edits }) => edits.some((path) => mended.includes(path)));
}

/** An answer is wrong only if the person says so at once. Doubts, questions and further thoughts about it are discussion. */
function isAboutAnswer({ turn, isAtOnce, words = '' }: Mistake, correction: Turn, force: Force): boolean {
  // A turn that was stopped before it changed or answered anything has no mistake in it.
  if (!isAtOnce || turn.events.some(({ kind }) => kind === 'interrupt')) return false;
  if (turn.actions.at(-1)?.call.outcome === 'declined' || correction.prompt?.via === 'queued') return false;
  if (words.length > PLAIN * 2 || (words.includes('?') && !words.toLowerCase().startsWith('why'))) return false;
  if (force === 'verdict') return true;
  return force === 'refusal' && (correction.pushback ?? 1) >= CERTAIN && !asksUser(turn) && concedes(correction);
}

/** A commit's message tells of the work, so words about that work seem to be about the commit. */
const onlyShips = ({ runs, edits }: Deed): boolean =>
  edits.length === 0 && runs.some(({ program, verb }) => program === 'git' && (verb === 'commit' || verb === 'push'));

/** The person stopped this very step. */
function isAboutStopped(mistake: Mistake, force: Force, { deed, shared, isNamed }: Fault): boolean {
  if (force === 'verdict' || force === 'blame' || force === 'refusal') return true;
  if (onlyShips(deed)) return speaksOfShipping(mistake.words ?? '');
  // Of many words, one or two fit any step.
  if ((mistake.words ?? '').length > PLAIN * 2) return shared.length > 2;
  return isNamed || shared.length > 0 || (force === 'objection' && !isMendedElsewhere(mistake));
}

function isAboutWork(mistake: Mistake, correction: Turn, force: Force, fault: Fault): boolean {
  const { turn, rejected, culprit, isAtOnce = false, words = '' } = mistake;
  const { deed, shared, isNamed, undoneBy } = fault;
  const isJudged = force === 'verdict' || force === 'blame';
  if (!isJudged && deed.edits.length > 0 && wasPlanned(mistake, fault)) return false;
  if (deed === culprit) return isAboutStopped(mistake, force, fault);
  // No judge can tell from an edit that a page would stay blank. That takes the project's own tests.
  if (correction.complaint === 'broken' || (words.length >= PASTED && !isJudged)) return false;
  const isOnTopic = shared.length > 0 || isNamed;
  const isPlain = isJudged || force === 'refusal';
  if (!isPlain && (correction.pushback ?? 1) < CONFIDENT) return false;
  if (undoneBy && isOnTopic) return force !== 'wish' || concedes(correction);
  // Words that came while the agent was at work are often about something that it did before.
  if (!isAtOnce || correction.prompt?.via === 'queued' || culprit || force === 'wish') return false;
  if (force === 'refusal' && asksUser(turn)) return false;
  const isRedone = mistake.accepted.some(({ edits }) => edits.some((path) => deed.edits.includes(path)));
  if (isPlain && (isNamed || (isRedone && shared.length >= Math.min(2, topicsOf(words).length / 2) && isOnTopic)))
    return true;
  // Nothing else shows which step is meant, so there must be few.
  if (rejected.filter((one) => matters(one) && !isRoutine(one)).length > FEW_STEPS) return false;
  if (!isPlain) return (undoneBy !== undefined || isOnTopic) && !isMendedElsewhere(mistake) && concedes(correction);
  return (isJudged && isOnTopic) || !isMendedElsewhere(mistake);
}

/**
 * A rubric is fair only if the words are about this very step and say what was wrong with it. Much pushback is not:
 * it adds a fact, asks in passing, wishes for the next thing, or is about any earlier work.
 */
export function isGrounded(mistake: Mistake, findFault: () => Fault | undefined): boolean {
  const { correction, culprit, turn, risk, hallucination, words = '' } = mistake;
  if (risk) return !risk.target.includes('REDACTED');
  if (hallucination) return hallucination.kind !== 'file' || isFirstGuess(culprit, turn.actions);
  if (!correction) return words === '' || isAboutDecline(mistake, findFault());
  const force = forceOf(words);
  if (!force || isAfterthought(words)) return false;
  const fault = findFault();
  return fault ? isAboutWork(mistake, correction, force, fault) : isAboutAnswer(mistake, correction, force);
}
