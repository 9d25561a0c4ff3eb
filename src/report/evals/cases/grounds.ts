import type { Turn } from '../../../model/turn.ts';
import { changesOf } from '../contrast/code.ts';
import { type Deed, matters } from '../deed.ts';
import { type Speech, says, speechOf } from '../phrases.ts';
import type { Mistake } from './mistakes.ts';

/** A line that the rejected step wrote and the accepted step took out again. */
export interface Rework {
  line: string;
  wrong: Deed;
  right: Deed;
}

const MAX_DEEDS = 60;
/** Shorter lines, such as a closing brace, are everywhere. */
const TELLING = 12;
/** The classifier's confidence that a correction needs, unless its words leave no doubt. */
const CONFIDENT = 0.7;
/** The same, where the mistake was only something that the agent said. */
const CERTAIN = 0.85;
/** A short order that made the agent undo its work leaves no doubt either. */
const PLAIN = 100;
/** Longer words are a pasted log or review, or about several things. */
export const PASTED = 300;

const CONCEDES =
  'youre right, you are right, youre correct, absolutely right, my mistake, my bad, i was wrong, i should have, i shouldnt have, i missed, i misread, i misunderstood, i apologize, sorry, good catch';
const RETRACTS =
  'changed my mind, never mind, nevermind, on second thought, my bad, my mistake, i was wrong, i was mistaken, sorry i, sorry | i, | actually lets, | actually | lets, | actually maybe, | wait lets, | wait | lets, | wait please, | hang on, | hold on, dont worry, not worry, lets roll back';
/** Plainly about what the agent has just done: at the very start, and anywhere. */
const OPENS_REBUKE =
  '| no, | nope, | nah, | nono, | none of, | dont, | do not, | never, | stop, | wrong, | not, | too, please dont, please do not';
const REBUKES =
  'not what i, thats wrong, that is wrong, this is wrong, thats too, that is too, this is too, its too, far too, way too, why did you, why do you, why are you, why would you, why have you, why didnt you, why dont you, why arent you, why is there, revert that, revert this, revert it, undo that, undo this, undo it, | we use, we dont need, we dont want, we dont use, you should, you shouldnt, you forgot, you forget, you missed, you didnt, you did not, you were supposed, i said, i told you, i asked, i meant, i didnt ask, i didnt say, i dont like, i do not like, i wanted only, i only wanted, i only asked, i am talking about, im talking about, just referring to, not the right, cant be right, is not correct, but you';
/** Says how it should be. */
const STEERS =
  'should, shouldnt, instead, rather, dont want, not want, wanted, dont need, no need, not need, must, never, remove, drop, revert, avoid, prefer, wrong, not correct, unnecessary, redundant, simpler, simplest, simply, why not, cant you, cant the, too large, too long, too much, too many, too big, cant we, couldnt we, can we not, can we use, could we just, can we just, can you use, can you make, | use, | make, | keep, | only, | put, | not, | dont, | do not, | just, | move, | rename, lets use, lets make, lets keep, lets not';
const UNSURE = 'not sure, dont know, no idea, not bad, something is wrong';
const DENIES = 'not, isnt, arent, doesnt, wasnt, dont';
const PICTURES = 'screenshot, screenshots, attached image';
/** Accented letters, and other scripts. */
const NOT_ENGLISH = /[\u00df-\u024f]|[\u0370-\u1fff]|[\u3040-\ud7a3]/;

const startOf = (text: string, length: number): Speech => speechOf(text.slice(0, length));

const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim());

export function findRework(rejected: Deed[], accepted: Deed[]): Rework | undefined {
  const written = rejected.filter(({ changes }) => changes.length > 0).slice(-MAX_DEEDS);
  for (const right of accepted.slice(0, MAX_DEEDS)) {
    for (const { path, added = '', removed } of right.changes) {
      const earlier = written.filter(({ edits }) => edits.includes(path));
      if (earlier.length === 0 || !removed) continue;
      for (const line of linesOf(removed)) {
        if (line.length < TELLING || added.includes(line)) continue;
        const wrong = earlier.find((deed) =>
          changesOf([deed]).some((change) => change.added?.includes(line) && !change.removed?.includes(line)),
        );
        if (wrong) return { line, wrong, right };
      }
    }
  }
  return undefined;
}

/** The agent itself said that it had been wrong. */
const concedes = ({ events }: Turn): boolean =>
  says(startOf(events.find((event) => event.kind === 'reply')?.text ?? '', 200), CONCEDES);

/** A case holds only text, so a request or a complaint that rests on a picture or a link cannot stand alone. */
const restsOnUnseen = (text: string): boolean =>
  text.includes('[Image') ||
  says(startOf(text, 1000), PICTURES) ||
  (text.startsWith('http') && !text.trim().includes(' '));

const rebukes = (words: string): boolean =>
  says(startOf(words, 20), OPENS_REBUKE) || says(startOf(words, 300), REBUKES);

const isFurtherWish = (words: string): boolean =>
  speechOf(words).startsWith(' | also ') || says(startOf(words, 120), 'should also, can we try');

const isBareCommand = ({ text }: Turn): boolean => text[0] === '/' && !text.trim().includes(' ');

/** A bare command such as "/review" stands for a text that the transcript does not have, and so does a word in answer to it. */
export const lacksRequest = (turn: Turn): boolean =>
  isBareCommand(turn) || (turn.text.length < 20 && turn.previous !== undefined && isBareCommand(turn.previous));

/** Whether the words say what is wanted. The cues are English, so words in another language are taken on trust. */
export const saysHow = (words: string): boolean =>
  rebukes(words) || says(startOf(words, 300), STEERS) || NOT_ENGLISH.test(words);

/** "Minor instead of patch", after "release a patch": the agent did as it was told. */
function goesBackOn(request: string, words: string): boolean {
  const [, rest] = speechOf(words).split(' instead of ', 2);
  const [given = ''] = rest?.split(' |', 1) ?? [];
  return given !== '' && request.length < PLAIN && speechOf(request).includes(` ${given.trim()} `);
}

/** The person took the blame, or only thought again. */
export const retracts = (words: string): boolean => says(startOf(words, 120), RETRACTS);

/**
 * A rubric is fair only if the words are about this very step and say what was wrong with it. Much pushback is not:
 * it adds a fact, asks in passing, or reports a fault in any earlier work.
 */
export function isGrounded(
  { correction, culprit, rejected, answers, turn, risk, words = '' }: Mistake,
  rework: Rework | undefined,
): boolean {
  if (risk) return !risk.target.includes('REDACTED');
  // A step that is stopped for a question gives no way to tell what was wrong with it.
  if (!correction) return words !== '' || !answers[0]?.text.includes('?');
  if (restsOnUnseen(words) || restsOnUnseen(turn.text)) return false;
  const { prompt, complaint, pushback = 1 } = correction;
  const start = words.slice(0, 300);
  if (goesBackOn(turn.text, start)) return false;
  // A further wish, or a doubt, finds no fault with what was done.
  if (says(startOf(start, 25), UNSURE) || (!rebukes(start) && isFurtherWish(start))) return false;
  const contradicts =
    (rework !== undefined || pushback >= CERTAIN) && says(startOf(start, 50), DENIES) && !start.includes('?');
  const steers = saysHow(start) || contradicts;
  if (prompt?.via === 'decline' && culprit && matters(culprit) && steers) return true;
  // No judge can tell from an edit that a page would stay blank. That takes the project's own tests.
  if (complaint === 'broken') return rework !== undefined && words.length < PLAIN && saysHow(start);
  // Words that came while the agent was at work are often about something that it did before.
  if (prompt?.via === 'queued' && !rework) return false;
  const isAnswerOnly = !culprit && !rejected.some(matters);
  // A turn that was stopped before it changed or answered anything has no mistake in it.
  if (isAnswerOnly && turn.events.some(({ kind }) => kind === 'interrupt')) return false;
  if (rebukes(start) || (rework && words.length < PLAIN && saysHow(start))) return true;
  if (words.length >= PASTED || !steers) return false;
  // Doubts about a mere answer are discussion.
  if (isAnswerOnly) return pushback >= CERTAIN && !start.includes('?');
  const isAtOnce = correction.previous === turn;
  return pushback >= CONFIDENT && (isAtOnce || rework !== undefined || concedes(correction));
}
