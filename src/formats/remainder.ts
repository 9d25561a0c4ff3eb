import { isGlobalId, shortHash } from '../common/ids.ts';
import type { Event } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';

// Two files of one format can share a session's id and yet differ: one was cut or started afresh, or a prompt was undone.

/** What a prompt said or a call did. Other events have none. */
export function gistOf(event: Event): string | undefined {
  if (event.kind === 'prompt') return event.text;
  if (event.kind === 'call') return `${event.tool}\0${event.command ?? event.path ?? event.changes?.[0]?.path ?? ''}`;
  return undefined;
}

/** The same words are another record at another time if it has an id of its own, and else under another prompt. */
function keysOf(events: Event[]): (string | undefined)[] {
  let turn = '';
  return events.map((event) => {
    const gist = gistOf(event);
    if (event.kind === 'prompt') turn = shortHash(event.text);
    return gist && `${isGlobalId(event.id) ? event.ts : turn}\0${gist}`;
  });
}

/** The prompts and calls of `events` that `known` lacks, with what followed each. */
function unknownOf(events: Event[], known: Event[]): Event[] {
  const ids = new Set(known.map(({ id }) => id).filter(isGlobalId));
  const counts = new Map<string | undefined, number>();
  for (const key of keysOf(known)) counts.set(key, (counts.get(key) ?? 0) + 1);
  let isNew = false;
  const keys = keysOf(events);
  return events.filter((event, index) => {
    const key = keys[index];
    if (key === undefined) return isNew;
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    isNew = left <= 0 && !ids.has(event.id);
    return isNew;
  });
}

/** A short id names another record in the other file. */
function withOwnIds(events: Event[], mark: string): Event[] {
  const short = new Set(events.map(({ id }) => id).filter((id) => !isGlobalId(id)));
  const marked = (id: string): string => (short.has(id) ? `${id}@${mark}` : id);
  return events.map((event): Event => {
    const copy = { ...event, id: marked(event.id) };
    if (copy.kind === 'rewind') copy.to &&= marked(copy.to);
    else if (copy.kind === 'interrupt') copy.callId &&= marked(copy.callId);
    return copy;
  });
}

const startOf = ({ events }: Transcript): number => events.find(({ ts }) => ts !== undefined)?.ts ?? Infinity;

/** Puts events in their place by time. Prompts between two of the main file's were undone, since that went on without them. */
function woven(main: Transcript, remainders: Transcript[]): Transcript {
  const waiting = remainders
    .toSorted((a, b) => startOf(a) - startOf(b))
    .flatMap((remainder) => {
      let time = startOf(remainder);
      return remainder.events.map((event) => {
        time = event.ts ?? time;
        return { time, event: remainder.file === main.file ? event : { ...event, file: remainder.file } };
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

/** The first of several tellings of one part, with what the others add to it. */
export function withRemainders([main, ...others]: [Transcript, ...Transcript[]]): Transcript[] {
  let known = main.events;
  const remainders = others.flatMap((other, index) => {
    // What a file lost is no copy of what it still holds, however alike they read.
    const events = other.isRest ? other.events : unknownOf(other.events, known);
    if (events.length === 0) return [];
    known = known.concat(events);
    return { ...other, events: withOwnIds(events, shortHash(`${other.part} ${index}`)) };
  });
  const isTimed = main.events.some(({ kind, ts }) => kind === 'prompt' && ts !== undefined);
  return isTimed && remainders.length > 0 && !main.origin.notRecorded.includes('times')
    ? [woven(main, remainders)]
    : [main, ...remainders];
}
