import type { Turn } from '../../../model/turn.ts';
import { isInProject } from '../deed.ts';
import { lastReply } from '../input.ts';
import { says, speechOf } from '../phrases.ts';
import { concedes, type Force, findsNoFault, forceOf, isAfterthought, PASTED, restsOnUnseen } from './cues.ts';
import { type Fault, topicsIn } from './fault.ts';
import type { Mistake } from './mistakes.ts';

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
  text !== '' && (words === '' || !(isResent(text, words) || findsNoFault(words) || goesBackOn(text, words)));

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

/** An answer is wrong only if the person says so. Doubts and further thoughts about it are discussion. */
function isAboutAnswer({ turn, isAtOnce, words = '' }: Mistake, correction: Turn, force: Force): boolean {
  // A turn that was stopped before it changed or answered anything has no mistake in it.
  if (!isAtOnce || turn.events.some(({ kind }) => kind === 'interrupt')) return false;
  if (turn.actions.at(-1)?.call.outcome === 'declined' || correction.prompt?.via === 'queued') return false;
  if (force === 'verdict') return true;
  const isSure = (correction.pushback ?? 1) >= CERTAIN && !words.includes('?') && !asksUser(turn);
  return force === 'refusal' && isSure && concedes(correction);
}

function isAboutWork(mistake: Mistake, correction: Turn, force: Force, fault: Fault): boolean {
  const { turn, culprit, isAtOnce = false, words = '' } = mistake;
  const { deed, shared, isNamed, undoneBy } = fault;
  const isOnTopic = shared.length > 0 || isNamed;
  // No judge can tell from an edit that a page would stay blank. That takes the project's own tests.
  if (correction.complaint === 'broken' && deed !== culprit)
    return undoneBy !== undefined && isOnTopic && words.length < PLAIN && !wasPlanned(mistake, fault);
  // Words that came while the agent was at work are often about something that it did before.
  if (correction.prompt?.via === 'queued' && !undoneBy) return false;
  if (force === 'verdict') return undoneBy !== undefined || (isAtOnce && (isOnTopic || !isMendedElsewhere(mistake)));
  if (isAfterthought(words) || (deed.edits.length > 0 && wasPlanned(mistake, fault))) return false;
  if (deed === culprit)
    return force === 'refusal' || isOnTopic || (force === 'objection' && !isMendedElsewhere(mistake));
  if (words.length >= PASTED) return false;
  if (force === 'refusal')
    return undoneBy ? isOnTopic || isAtOnce : isAtOnce && !asksUser(turn) && !isMendedElsewhere(mistake);
  if ((correction.pushback ?? 1) < CONFIDENT) return false;
  if (force === 'wish') return undoneBy !== undefined && isOnTopic && concedes(correction);
  if (undoneBy && isOnTopic) return true;
  const isSeen = undoneBy ? words.length < PLAIN : isOnTopic && !isMendedElsewhere(mistake);
  return isSeen && isAtOnce && concedes(correction);
}

/**
 * A rubric is fair only if the words are about this very step and say what was wrong with it. Much pushback is not:
 * it adds a fact, asks in passing, wishes for the next thing, or is about any earlier work.
 */
export function isGrounded(mistake: Mistake, findFault: () => Fault | undefined): boolean {
  const { correction, turn, risk, words = '' } = mistake;
  if (risk) return !risk.target.includes('REDACTED');
  if (!correction) return !isAfterthought(words);
  const force = forceOf(words);
  if (!force || restsOnUnseen(words) || restsOnUnseen(turn.text)) return false;
  const fault = findFault();
  return fault ? isAboutWork(mistake, correction, force, fault) : isAboutAnswer(mistake, correction, force);
}
