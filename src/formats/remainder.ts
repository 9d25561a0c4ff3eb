import { isGlobalId, shortHash } from '../common/ids.ts';
import type { Event } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';
import { compareRecords, gistOf, type Likeness, recordedTime, withOwnIds } from './records.ts';

// Two files of one format can share a session's id and yet differ: one was cut or started afresh, or a prompt was undone.

/** The same words are another record at another time if it has an id of its own, and else under another prompt. */
const byWords: Likeness = (event, ts, turn) => {
  const gist = gistOf(event);
  return gist ? [`${isGlobalId(event.id) ? ts : turn}\0${gist}`] : undefined;
};

const firstTime = ({ events }: Transcript): number => events.find(({ ts }) => ts !== undefined)?.ts ?? Infinity;
const lastPromptTime = ({ events }: Transcript): number => events.findLast(({ kind }) => kind === 'prompt')?.ts ?? 0;

const eventsFor = (main: Transcript, { file, events }: Transcript): Event[] =>
  file === main.file ? events : events.map((event) => ({ ...event, file: event.file ?? file }));

/** Oldest first. One that lies between the prompts of another was undone in that one's day, whatever came after. */
function nested(remainders: Transcript[]): Transcript[] {
  const hosts: { host: Transcript; inner: Transcript[] }[] = [];
  for (const remainder of remainders.toSorted((a, b) => firstTime(a) - firstTime(b))) {
    const last = hosts.at(-1);
    const end = lastPromptTime(remainder);
    if (last && end > 0 && end < lastPromptTime(last.host)) last.inner.push(remainder);
    else hosts.push({ host: remainder, inner: [] });
  }
  return hosts.map(({ host, inner }) => wovenByTime(host, inner));
}

/** Prompts between two of the main file's were undone, since that went on without them. */
function wovenByTime(main: Transcript, remainders: Transcript[]): Transcript {
  if (remainders.length === 0) return main;
  const waiting = nested(remainders)
    .flatMap((remainder) => {
      let time = firstTime(remainder);
      return eventsFor(main, remainder).map((event) => {
        time = event.ts ?? time;
        return { time, event };
      });
    })
    .sort((a, b) => a.time - b.time);
  const events: Event[] = [];
  let next = 0;
  let head: string | null | undefined;
  for (const event of main.events) {
    let isUndone = false;
    for (let due = waiting[next]; event.kind === 'prompt' && due && due.time < (event.ts ?? 0); due = waiting[++next]) {
      if (head === undefined || due.event.kind !== 'rewind') events.push(due.event);
      isUndone ||= due.event.kind === 'prompt';
    }
    if (isUndone && head !== undefined)
      events.push({ kind: 'rewind', id: `${event.id}#undo`, line: event.line, to: head });
    events.push(event);
    if (event.kind === 'prompt') head = event.id;
    else if (event.kind === 'rewind') head = event.to;
  }
  return { ...main, events: events.concat(waiting.slice(next).map(({ event }) => event)) };
}

/** Takes the cuts back, the latest first, so that each finds the events that stood before it. */
function wovenByPlace(main: Transcript, rests: Transcript[]): Transcript {
  let { events } = main;
  for (const rest of rests.toSorted((a, b) => (b.cut?.ts ?? 0) - (a.cut?.ts ?? 0))) {
    const index = rest.cut?.index;
    events = events.slice(0, index).concat(eventsFor(main, rest), events.slice(index));
  }
  return { ...main, events };
}

/** The first of several tellings of one part, with what the others add to it. */
export function withRemainders([main, ...others]: [Transcript, ...Transcript[]]): Transcript[] {
  let known = main;
  const remainders = others.flatMap((other, index) => {
    // What a file lost is no copy of what it still holds, however alike they read.
    const lacked = other.isRest ? undefined : compareRecords(other, [known], byWords).lacked;
    const events = other.events.filter((_, at) => lacked?.[at] ?? true);
    if (events.length === 0) return [];
    known = { ...main, events: known.events.concat(events) };
    return { ...other, events: withOwnIds(events, shortHash(`${other.part} ${index}`)) };
  });
  if (remainders.length === 0) return [main];
  const prompts = main.events.filter(({ kind }) => kind === 'prompt');
  const hasTime = (events: Event[], { origin }: Transcript): boolean =>
    events.some((event) => recordedTime(event, origin) !== undefined);
  const isTimed = hasTime(prompts, main);
  const areCutsTimed =
    (isTimed || prompts.length === 0) && remainders.every((rest) => !rest.cut || hasTime(rest.events, rest));
  const goesByTime = ({ cut }: Transcript): boolean => (cut ? areCutsTimed : isTimed);
  const untimed = remainders.filter((remainder) => !goesByTime(remainder));
  const rests = untimed.filter(({ cut }) => cut);
  return [wovenByPlace(wovenByTime(main, remainders.filter(goesByTime)), rests), ...untimed.filter(({ cut }) => !cut)];
}
