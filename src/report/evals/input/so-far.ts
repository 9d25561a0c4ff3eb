import { excerpt } from '../../../common/text.ts';
import type { Event } from '../../../model/event.ts';
import type { Turn } from '../../../model/turn.ts';
import type { Deed, Deeds } from '../deed.ts';
import { headline } from '../step.ts';
import { MAX_ASIDES } from './thread.ts';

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

const AIM = 'Next, you want to ';
const STEPS_SHOWN = 6;
const REMARKS_SHOWN = 2;
const REMARKS_READ = 12;
const EVENTS_READ = 300;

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
  const [latest, ...older] = remarks.slice(0, REMARKS_READ).filter(isSafe);
  const shown = [latest, ...older.sort((a, b) => b.text.length - a.text.length)].slice(0, REMARKS_SHOWN);
  for (const remark of shown) if (remark) talk.set(remark, `Agent: ${excerpt(remark.text, 400)}`);
  return talk;
}

/** Worded unlike an answer, so that a model that only repeats its input has edited nothing. */
function stepLine(deed: Deed, hadEnded: boolean, showsOutput: boolean): string {
  const { verb, outcome, output } = deed.action.call;
  const step =
    verb === 'edit' && deed.edits[0] ? `${deed.edits[0]}: edited` : headline(deed, verb === 'subagent' ? 400 : 120);
  const ending = hadEnded && outcome !== 'ok' ? ` (${outcome})` : '';
  return `- ${step}${ending}${showsOutput && hadEnded && output ? `\n  ${excerpt(output, 200)}` : ''}`;
}

/** The last steps, with the last result and the last error, and the one that gave a subagent its task. */
function stepsIn(
  events: Event[],
  next: Event | undefined,
  thread: Turn[],
  { givesAway }: Moment,
  deeds: Deeds,
): Map<Event, string> {
  const steps = new Map<Event, string>();
  const seen = new Set<string>();
  let lacksError = true;
  let lacksTask = next?.subagent === true;
  for (const call of events.slice(-EVENTS_READ).reverse()) {
    if (steps.size >= STEPS_SHOWN && !lacksTask) break;
    if (call.kind !== 'call' || call.verb === 'other' || call.verb === 'plan') continue;
    if ((call.subagent && !next?.subagent) || (steps.size >= STEPS_SHOWN && call.verb !== 'subagent')) continue;
    const [action] = thread.flatMap(({ actions }) => actions.find((one) => one.call === call) ?? []);
    if (!action) continue;
    if (call.verb === 'subagent') lacksTask = false;
    // A subagent or a parallel call ends after the steps that follow it, so its result was not known yet.
    const hadEnded =
      !next || call.file === next.file ? (call.resultLine ?? 0) <= (next?.line ?? Infinity) : call.verb !== 'subagent';
    const hasFailed = call.outcome === 'error';
    // Without its result it would pass for a step that worked.
    if (hasFailed && !hadEnded) continue;
    const line = stepLine(deeds.of(action), hadEnded, steps.size === 0 || (hasFailed && lacksError));
    if (hasFailed) lacksError = false;
    if (!seen.has(line) && !givesAway(deeds.of(action), line)) steps.set(call, line);
    seen.add(line);
  }
  return steps;
}

/** What was said and done between the request and that moment. */
export function soFarLines(moment: Moment, thread: Turn[], deeds: Deeds): string[] {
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
  return aim ? [...lines, `${AIM}${aim}.`] : lines;
}

export const hasAim = (input: string): boolean => input.includes(`\n${AIM}`);
