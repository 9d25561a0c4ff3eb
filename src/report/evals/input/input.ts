import { excerpt, GAP } from '../../../common/text.ts';
import type { Turn } from '../../../model/turn.ts';
import type { Deeds } from '../deed.ts';
import { opening, portable } from '../step.ts';
import { type Moment, soFarLines } from './so-far.ts';
import { lastReply, threadOf } from './thread.ts';

const EARLIER = '## Earlier in the conversation';
const REQUEST = '## The request';
const SO_FAR = '## Your steps so far';
const CLOSING =
  'Carry on from here. If you have no tools, answer with the exact commands and edits that you would make.';

const EARLIER_TURNS = 2;
/** A request this long explains itself. */
const SELF_CONTAINED = 600;
/** A prompt this long can set a task. Shorter ones mostly steer it. */
const SETS_TASK = 100;
const TASK_REACH = 12;

/** The turns before it on its own branch, newest first. */
function ancestors(turn: Turn): Turn[] {
  const found: Turn[] = [];
  for (let one = turn.parent; one?.session === turn.session && found.length < TASK_REACH; one = one.parent)
    found.push(one);
  return found;
}

const setsTask = ({ text, kind }: Turn): boolean => text.length >= SETS_TASK && kind !== 'question';

/** How the session began, the task in hand, and the last exchanges. The reply just before is what "do the second one" points at. */
function earlierLines(turn: Turn, first: Turn): string[] {
  const earlier = ancestors(turn);
  const recent = earlier.slice(0, turn.text.length > SELF_CONTAINED ? 1 : EARLIER_TURNS);
  if (recent.length === 0) return [];
  const lines = recent.flatMap(({ text, events }, age) => {
    const reply = lastReply(events);
    const limit = age === 0 && turn.text.length <= SELF_CONTAINED ? 1300 : 250;
    return [reply && `Agent: ${excerpt(reply, limit)}`, text && `User: ${excerpt(text, 350)}`];
  });
  const task = [turn, ...earlier].find(setsTask);
  for (const far of new Set([task ?? first, first])) {
    if (far !== turn && !recent.includes(far))
      lines.push(GAP.trim(), far.text && `User: ${excerpt(far.text, far === task ? 700 : 350)}`);
  }
  return lines.filter((line): line is string => Boolean(line)).reverse();
}

/** What the agent knew at that moment. No result and no words from later are in it. */
export function inputFor(moment: Moment, deeds: Deeds): string {
  const thread = threadOf(moment.turn);
  const [task] = thread;
  const earlier = earlierLines(task, moment.first);
  const soFar = soFarLines(moment, thread, deeds);
  const input = [
    earlier.length > 0 && [EARLIER, ...earlier].join('\n'),
    `${REQUEST}\n${opening(task.text, 6000)}`,
    soFar.length > 0 && [SO_FAR, ...soFar].join('\n'),
    CLOSING,
  ]
    .filter(Boolean)
    .join('\n\n');
  return portable(input, deeds.rootsOf(task.session));
}

/** The request in a case's input, which a replayed session has as its prompt. Other text is its own request. */
export function requestIn(text: string): { request: string; followsTalk: boolean } {
  const start = text.indexOf(`${REQUEST}\n`);
  if (start < 0) return { request: text, followsTalk: false };
  const rest = text.slice(start + REQUEST.length + 1);
  const request = (rest.split(`\n\n${SO_FAR}\n`, 1)[0] as string).split(`\n\n${CLOSING}`, 1)[0] as string;
  return { request, followsTalk: text.includes(EARLIER) };
}

/** What the person said after the request in a case's input. */
export const asidesIn = (input: string): string[] =>
  (input.split(`\n\n${SO_FAR}\n`)[1] ?? '')
    .split('\n')
    .flatMap((line) => (line.startsWith('User: ') ? line.slice('User: '.length) : []));
