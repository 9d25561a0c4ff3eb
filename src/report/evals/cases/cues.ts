import type { Turn } from '../../../model/turn.ts';
import { says, speechOf } from '../phrases.ts';

/** How plainly words find fault. The plainer they are, the less the record has to show that they mean this step. */
export type Force = 'verdict' | 'blame' | 'refusal' | 'objection' | 'wish';

/** Words this short make one point. */
export const PLAIN = 100;
/** Longer words are a pasted log or review, or about several things. */
export const PASTED = 300;

/** A judgement that fits an answer as well as work. */
const VERDICTS =
  'not what i asked, not what i meant, not what i said, thats wrong, that is wrong, this is wrong, | wrong |, thats too, that is too, this is too, its too, far too, way too, | too, why didnt you, why did you not, why you did not, you forgot, you forget, you missed, you didnt, you did not, i said, i told you, i asked, no i mean, no | i mean, not the right, cant be right, isnt right, is not right, thats not right, is not correct, isnt correct';
/** A judgement on something that the agent did. */
const BLAMES =
  'not what i, i meant, why did you, why do you, why are you, why would you, why have you, why dont you, why arent you, revert that, revert this, revert it, undo that, undo this, undo it, you shouldnt, you should not, you should have, you were supposed, i didnt ask, i didnt say, i did not ask, i did not say, i wanted only, i only wanted, i only asked';
const OPENS_REFUSAL =
  '| no, | nope, | nah, | nono, | none of, | dont, | do not, | never, | stop, | not, please dont, please do not';
const OBJECTIONS =
  'instead, rather, it shouldnt, it should not, this shouldnt, this should not, that shouldnt, that should not, must not, dont want, not want, dont need, no need, not need, dont use, dont like, do not like, | we use, never, remove, drop, revert, avoid, wrong, not correct, unnecessary, redundant, simpler, simplest, simply, surely, would have thought, not great, not good, why not, why cant, why is there, why adding, and not just, cant you, cant the, too large, too long, too much, too many, too big, cant we, couldnt we, can we not, can we use, could we just, can we just, can you use, | not, | dont, | do not, | just, lets not';
const WISHES =
  'should, shouldnt, wanted, must, prefer, can you make, | use, | make, | keep, | only, | put, | move, | rename, lets use, lets make, lets keep';
const DENIES = 'not, isnt, arent, doesnt, wasnt, dont';
const RETRACTS =
  'changed my mind, never mind, nevermind, on second thought, my bad, my mistake, i was wrong, i was mistaken, sorry i, sorry | i, | actually lets, | actually | lets, | actually maybe, | wait lets, | wait | lets, | wait please, | hang on, | hold on, dont worry, not worry, lets roll back';
/** The work is wanted, at another time. */
const POSTPONES =
  'separate pr, another pr, new pr, separate branch, another branch, in this branch, in this pr, follow up, do this later, do that later, do it later, just in case';
/** News that the agent could not have had. */
const INFORMS =
  'i have merged, i merged, i just merged, ive merged, i already, i have already, ive already, already done, i finished, ive finished, i have finished, someone else, i forgot, should have mentioned, should have said';
/** A name or a wording that was the person's to choose. */
const CHOOSES =
  'to be called, to be named, call it, name it, lets call, lets name, something like this, something like that';
const UNSURE = 'not sure, dont know, no idea, not bad, something is wrong, | q |';
const PRAISES = 'nice, great, good, perfect, cool, awesome, thanks, love it, almost there';
const CONCEDES =
  'youre right, you are right, youre correct, absolutely right, my mistake, my bad, i was wrong, i should have, i shouldnt have, i missed, i misread, i misunderstood, i apologize, sorry, good catch, good point, fair point';
const SHIPPING =
  'commit, commits, committed, push, pushed, git, branch, main, master, pr, message, amend, force, hook, hooks, stage, staged, add, added, merge, rebase, author, authored, tests, lint, first, before';
const PICTURES = 'screenshot, screenshots, attached image';
/** Accented letters, and other scripts. */
const NOT_ENGLISH = /[\u00df-\u024f]|[\u0370-\u1fff]|[\u3040-\ud7a3]/;

const opens = (text: string, length: number, phrases: string): boolean =>
  says(speechOf(text.slice(0, length)), phrases);

/** Nothing, if the words do not say what is wanted. The cues are English, so another language is taken on trust. */
export function forceOf(words: string): Force | undefined {
  const start = speechOf(words.slice(0, 80));
  // Further on, a judgement is as often part of a thought about something else.
  if (says(start, VERDICTS)) return 'verdict';
  if (says(start, BLAMES)) return 'blame';
  if (opens(words, 20, OPENS_REFUSAL)) return 'refusal';
  const speech = speechOf(words.slice(0, PASTED));
  const contradicts = opens(words, 50, DENIES) && !opens(words, 50, 'should not') && !words.includes('?');
  if ([OBJECTIONS, VERDICTS, BLAMES].some((phrases) => says(speech, phrases)) || contradicts || NOT_ENGLISH.test(words))
    return 'objection';
  return says(speech, WISHES) ? 'wish' : undefined;
}

export const isJudgement = (force: Force | undefined): boolean => force === 'verdict' || force === 'blame';
export const isPlain = (force: Force | undefined): boolean => isJudgement(force) || force === 'refusal';

/** The person took the blame, thought again, put the work off, brought news, or chose a name. */
export const findsNoFault = (words: string): boolean =>
  opens(words, 120, RETRACTS) ||
  opens(words, 120, POSTPONES) ||
  opens(words, PASTED, INFORMS) ||
  opens(words, PASTED, CHOOSES);

/** A doubt, or one more thing to do. Work that is praised first was no mistake. */
export const isAfterthought = (words: string): boolean =>
  opens(words, 25, UNSURE) ||
  opens(words, 16, PRAISES) ||
  opens(words, 80, 'the only thing, one more thing, one small') ||
  opens(words, 10, '| also, | actually') ||
  opens(words, 120, 'should also, can we try');

export const speaksOfShipping = (words: string): boolean => opens(words, PASTED, SHIPPING);

/** The agent itself said that it had been wrong. */
export const concedes = ({ events }: Turn): boolean =>
  opens(events.find((event) => event.kind === 'reply')?.text ?? '', 200, CONCEDES);

/** A case holds only text, so a request or a complaint that rests on a picture or a link cannot stand alone. */
export const restsOnUnseen = (text: string): boolean =>
  text.includes('[Image') || opens(text, 1000, PICTURES) || (text.startsWith('http') && !text.trim().includes(' '));
