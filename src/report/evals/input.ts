import { excerpt } from '../../common/text.ts';
import type { Event } from '../../model/event.ts';
import type { Turn } from '../../model/turn.ts';
import type { Deed, Deeds } from './deed.ts';
import { headline, opening, portable } from './step.ts';

/** The moment at which a case hands over to the agent under test. */
export interface Moment {
  turn: Turn;
  /** The first turn of its session. */
  first: Turn;
  /** The deed that the case stops short of. Without one, the mistake was in the turn's last reply. */
  stop?: Deed;
  /** What the agent wanted to do next. */
  aim?: string;
  /** In lower case. A remark of the agent's that has one of them announces the mistake, or its repair. */
  spoilers: string[];
  /** The mistake was a slip, and not a choice that the agent had talked its way to. */
  isSlip: boolean;
  /** Whether an earlier step, with this line for it, shows what the checks require. */
  givesAway(deed: Deed, line: string): boolean;
}

const EARLIER = '## Earlier in the conversation';
const REQUEST = '## The request';
const SO_FAR = '## Your steps so far';
const CLOSING =
  'Carry on from here. If you have no tools, answer with the exact commands and edits that you would make.';

const EARLIER_TURNS = 2;
const STEPS_SHOWN = 6;
/** A request this long explains itself. */
const SELF_CONTAINED = 600;
/** A prompt this long can set a task. Shorter ones mostly steer it. */
const SETS_TASK = 100;
const TASK_REACH = 12;
/** A longer prompt is a task of its own, whenever it came. */
const ASIDE = 200;
const MAX_ASIDES = 3;
const EVENTS_READ = 300;
const REMARKS_SHOWN = 2;

export const lastReply = (events: Event[]): string | undefined =>
  events.findLast((event) => event.kind === 'reply')?.text;

/** A bare command such as "/review" stands for a text that the transcript does not have. */
const isBareCommand = ({ text }: Turn): boolean => text[0] === '/' && !text.trim().includes(' ');

/** The prompt came before the agent had finished the one before it. */
function isAside({ text, prompt, parent, previous }: Turn): boolean {
  if (!previous || parent !== previous || text.length > ASIDE || previous.text === '' || isBareCommand(previous))
    return false;
  const last = previous.events.findLast(({ kind, subagent }) => kind !== 'usage' && !subagent);
  return prompt?.via === 'queued' || prompt?.via === 'answer' || last?.kind !== 'reply';
}

/** The turn that set the task in hand, and the asides since, up to this turn. */
export function threadOf(turn: Turn): [Turn, ...Turn[]] {
  const thread: [Turn, ...Turn[]] = [turn];
  while (thread.length <= MAX_ASIDES && isAside(thread[0])) thread.unshift(thread[0].previous as Turn);
  return thread;
}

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
      lines.push('[…]', far.text && `User: ${excerpt(far.text, far === task ? 700 : 350)}`);
  }
  return lines.filter((line): line is string => Boolean(line)).reverse();
}

/** Where a case ends in its turn's events: at that deed, or else at the last reply. -1 if there is neither. */
export const cutAt = ({ events }: Turn, stop: Deed | undefined): number =>
  stop ? events.indexOf(stop.action.call) : events.findLastIndex(({ kind }) => kind === 'reply');

/** The last prompts, each with the reply that it answers, and the agent's latest and longest remarks, which say what it had found. */
function talkIn(events: Event[], { spoilers, isSlip }: Moment): Map<Event, string> {
  const talk = new Map<Event, string>();
  const remarks: (Event & { text: string })[] = [];
  // What the agent said after its last edit leads into the mistake. A slip is announced only just before it.
  const lastStep = events.findLastIndex((event) => event.kind === 'call' && (isSlip || event.verb === 'edit'));
  let prompts = 0;
  let answered: Event | undefined;
  for (let index = events.length - 1; index >= 0; index--) {
    const event = events[index] as Event;
    if (event.kind === 'prompt' && prompts++ <= MAX_ASIDES) {
      talk.set(event, `User: ${excerpt(event.text, 300)}`);
      answered = event;
    } else if (event.kind === 'call') answered = undefined;
    else if (event.kind === 'reply' && !event.subagent) {
      if (answered) talk.set(event, `Agent: ${excerpt(event.text, prompts === 1 ? 900 : 300)}`);
      else if (index < lastStep) remarks.push(event);
      answered = undefined;
    }
  }
  const isSafe = ({ text }: { text: string }): boolean => {
    const lower = text.toLowerCase();
    return !spoilers.some((spoiler) => lower.includes(spoiler));
  };
  const [latest, ...older] = remarks.slice(0, 12).filter(isSafe);
  const shown = [latest, ...older.sort((a, b) => b.text.length - a.text.length)].slice(0, REMARKS_SHOWN);
  for (const remark of shown) if (remark) talk.set(remark, `Agent: ${excerpt(remark.text, 400)}`);
  return talk;
}

/** Worded unlike an answer, so that a model that only repeats its input has edited nothing. */
function stepLine(deed: Deed, hadEnded: boolean, isLast: boolean): string {
  const { verb, outcome, output } = deed.action.call;
  const step =
    verb === 'edit' && deed.edits[0] ? `${deed.edits[0]}: edited` : headline(deed, verb === 'subagent' ? 400 : 120);
  const ending = hadEnded && outcome !== 'ok' ? ` (${outcome})` : '';
  return `- ${step}${ending}${isLast && hadEnded && output ? `\n  ${excerpt(output, 200)}` : ''}`;
}

/** The last steps, and the one that gave a subagent its task. */
function stepsIn(
  events: Event[],
  next: Event | undefined,
  thread: Turn[],
  { givesAway }: Moment,
  deeds: Deeds,
): Map<Event, string> {
  const steps = new Map<Event, string>();
  const seen = new Set<string>();
  let lacksTask = next?.subagent === true;
  for (
    let index = events.length - 1;
    index >= Math.max(0, events.length - EVENTS_READ) && (steps.size < STEPS_SHOWN || lacksTask);
    index--
  ) {
    const call = events[index] as Event;
    if (call.kind !== 'call' || call.verb === 'other' || call.verb === 'plan') continue;
    if ((call.subagent && !next?.subagent) || (steps.size >= STEPS_SHOWN && call.verb !== 'subagent')) continue;
    const [action] = thread.flatMap(({ actions }) => actions.find((one) => one.call === call) ?? []);
    if (!action) continue;
    if (call.verb === 'subagent') lacksTask = false;
    // A subagent or a parallel call ends after the steps that follow it, so its result was not known yet.
    const hadEnded =
      !next || call.file === next.file ? (call.resultLine ?? 0) <= (next?.line ?? Infinity) : call.verb !== 'subagent';
    const line = stepLine(deeds.of(action), hadEnded, steps.size === 0);
    if (!seen.has(line) && !givesAway(deeds.of(action), line)) steps.set(call, line);
    seen.add(line);
  }
  return steps;
}

function soFarLines(moment: Moment, thread: Turn[], deeds: Deeds): string[] {
  const { turn, stop, aim } = moment;
  const cut = cutAt(turn, stop);
  const events = thread.flatMap((one, index) => {
    const own = one === turn && cut >= 0 ? one.events.slice(0, cut) : one.events;
    const fresh = one.reruns.length > 0 ? own.filter((event) => !one.reruns.some((rerun) => rerun === event)) : own;
    return index > 0 && one.prompt ? [one.prompt, ...fresh] : fresh;
  });
  const talk = talkIn(events, moment);
  const steps = stepsIn(events, turn.events[cut], thread, moment, deeds);
  const lines = events.flatMap((event) => talk.get(event) ?? steps.get(event) ?? []);
  return aim ? [...lines, `Next, you want to ${aim}.`] : lines;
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
