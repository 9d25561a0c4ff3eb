import { GAP } from '../../../common/text.ts';
import { isNudge } from '../../../lineage/nudge.ts';
import type { Event } from '../../../model/event.ts';
import type { Turn } from '../../../model/turn.ts';
import { onlyAsks } from '../contrast/work.ts';
import type { Deed } from '../deed.ts';
import { lastReply, MAX_ASIDES, threadOf } from '../input/thread.ts';
import { says, speechOf } from '../phrases.ts';
import { wordsOf } from '../words.ts';
import { PASTED, PLAIN } from './cues.ts';
import { topicsIn } from './topics.ts';

// What the agent had been told. A case is unfair if it lacks that, or if the agent only followed it.

/** A request this long says how the work is to be done. */
const DETAILED = 800;
/** One this short only agrees to what the agent proposed. */
const ASSENT = 40;
/** Letters beside a command or a path, of which so few do not say what the task is. */
const POINTING = 25;

const WHOLE_LIST = 'all issues, all the issues, all of them, them all, your recommendations, your suggestions';
const TAKES_OVER = 'i will, ill, myself, manually';

const isPlanFile = (word: string): boolean => word.includes('.md') && word.includes('plan');

/** A command such as "/review" stands for a text that the transcript does not have. So does a path to a plan. */
function standsForText({ text }: Turn): boolean {
  if (text.length > PASTED || (text[0] !== '/' && !text.includes('.md'))) return false;
  const words = text.trim().split(/\s+/);
  const isPointer = text[0] === '/' || words.some(isPlanFile);
  return isPointer && words.filter((word) => !word.includes('/')).join('').length < POINTING;
}

/** A few words that take up a plan in a file, or items from the part of a long reply that was not kept. */
function pointsPastReply({ text, previous }: Turn): boolean {
  const reply = (text.length < PLAIN && previous && lastReply(previous.events)) || '';
  if (reply.includes(GAP) && says(speechOf(text), WHOLE_LIST)) return true;
  if (reply === '' || text.length >= ASSENT) return false;
  if (text.length < 20 && reply.split(' ').some(isPlanFile)) return true;
  const item = reply.includes(GAP) && /(?:^| #?)(\d{1,2})(?:[ .,)]|$)/.exec(text)?.[1];
  return Boolean(item) && !['. ', ') ', ':', ' |'].some((mark) => reply.includes(item + mark));
}

/** The task is in a text that the case lacks or lies behind too many asides, or the request is a word in answer to such a text. */
export function lacksRequest(turn: Turn): boolean {
  const [task, ...asides] = threadOf(turn);
  if (asides.length === MAX_ASIDES) return true;
  const { text, previous } = task;
  if (text === '' || standsForText(task) || pointsPastReply(task)) return true;
  return text.length < 20 && (previous ? standsForText(previous) : isNudge(text));
}

/** "Minor instead of patch", after "release a patch". */
export function goesBackOn({ text }: Turn, words: string): boolean {
  if (text.length >= PLAIN || !words.includes('nstead of ')) return false;
  const [, rest] = speechOf(words.slice(0, PASTED)).split(' instead of ', 2);
  const [given = ''] = rest?.split(' |', 1) ?? [];
  return given !== '' && speechOf(text).includes(` ${given.trim()} `);
}

/** "I will commit myself", where the request had asked for a commit. */
export function takesBack({ text }: Turn, words: string, { runs }: Deed): boolean {
  if (!says(speechOf(words.slice(0, PLAIN)), TAKES_OVER)) return false;
  const request = text.toLowerCase();
  return runs.some(({ verb }) => verb !== undefined && words.includes(verb) && request.includes(verb));
}

/** The request leads to no edit by itself: it only asks, or it points at comments that the case does not have. */
export function leadsToNoEdit(turn: Turn): boolean {
  const [{ text, nudges }, ...asides] = threadOf(turn);
  if (text.length >= PLAIN || asides.length + nudges.length > 0) return false;
  const speech = speechOf(text);
  return (
    (onlyAsks(wordsOf(text)) && says(speech, 'why, what, where, when, how')) ||
    (says(speech, 'comments, feedback') && says(speech, 'pr, pull request, review'))
  );
}

/** An address that nobody had named is news, even if the words call it forgotten. */
export function bringsNewLink({ session, prompt, events }: Turn, words: string): boolean {
  const link = words.includes('://') && /https?:\/\/[^\s)>]{1,200}[^\s)>.,]/.exec(words)?.[0];
  if (!link) return false;
  const known = session.events.slice(0, session.events.indexOf(events.at(-1) ?? (prompt as Event)) + 1);
  return !known.some((event) =>
    event.kind === 'call'
      ? event.outcome !== 'declined' && JSON.stringify(event).includes(link)
      : 'text' in event && event.text.includes(link),
  );
}

/** A prompt that was sent again with a little more is no correction, and would hold its own answer. */
export const isResent = ({ text }: Turn, words: string): boolean =>
  words.length > 20 && text.startsWith(words.slice(0, 60));

/** The plan or the proposal that the turn carried out. */
function planOf({ text, previous, nudges: [nudge], events }: Turn): string {
  if (text.length >= DETAILED) return text;
  if (nudge) return lastReply(events.slice(0, events.indexOf(nudge))) ?? '';
  return (text.length < ASSENT && previous && lastReply(previous.events)) || '';
}

/** Most of the topics that the person finds fault with were in the plan. */
export function wasPlanned(turn: Turn, topics: string[]): boolean {
  // That plan is in a file or in a reply, of which a case has at most the ends.
  if (turn.text.length < PLAIN && says(speechOf(turn.text), 'implement the plan, execute the plan, execute plan'))
    return true;
  const plan = planOf(turn);
  return plan !== '' && topicsIn(plan, topics).length * 3 >= topics.length * 2;
}
