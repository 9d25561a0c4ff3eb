import { isGlobalId, shortHash } from '../common/ids.ts';
import type { Event } from '../model/event.ts';
import type { Origin, Transcript } from '../model/session.ts';

// How to know a record again in another telling, where a short id may be a mere line number.

/** A transcript without times may have been given that of its file's last change. */
export const recordedTime = ({ ts }: Event, { notRecorded }: Origin): number | undefined =>
  notRecorded.includes('times') ? undefined : ts;

/** What a prompt said or a call did. Other events have none. */
export function gistOf(event: Event): string | undefined {
  if (event.kind === 'prompt') return event.text;
  if (event.kind === 'call') return `${event.tool}\0${event.command ?? event.path ?? event.changes?.[0]?.path ?? ''}`;
  return undefined;
}

/** What a record can be known by beside a long id, which always tells. `turn` stands for the words of its prompt. */
export type Likeness = (event: Event, ts: number | undefined, turn: string) => string[] | undefined;

function keysOf({ events, origin }: Transcript, likeness: Likeness): string[][] {
  let turn = '';
  return events.map((event) => {
    if (event.kind === 'prompt') turn = shortHash(event.text);
    const keys = likeness(event, recordedTime(event, origin), turn);
    return keys && isGlobalId(event.id) ? [`${event.kind} ${event.id}`, ...keys] : (keys ?? []);
  });
}

/**
 * For each event, whether the others lack it, and whether they hold any at all. Each of theirs answers for one.
 * An event that has no likeness goes with the one before it.
 */
export function compareRecords(
  transcript: Transcript,
  others: Transcript[],
  likeness: Likeness,
): { lacked: boolean[]; isAnyHeld: boolean } {
  const counts = new Map<string, number>();
  for (const other of others)
    for (const keys of keysOf(other, likeness)) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  function take(key: string): boolean {
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left > 0;
  }
  let isLacked = false;
  let isAnyHeld = false;
  const lacked = keysOf(transcript, likeness).map((keys) => {
    if (keys.length === 0) return isLacked;
    isLacked = !keys.map(take).includes(true);
    isAnyHeld ||= !isLacked;
    return isLacked;
  });
  return { lacked, isAnyHeld };
}

/** A short id names another record in another file. With a mark of 16 characters, it holds in every session. */
export function withOwnIds(events: Event[], mark: string): Event[] {
  const short = new Set(events.map(({ id }) => id).filter((id) => !isGlobalId(id)));
  const marked = (id: string): string => (short.has(id) ? `${id}@${mark}` : id);
  return events.map((event): Event => {
    const copy = { ...event, id: marked(event.id) };
    if (copy.kind === 'rewind') copy.to &&= marked(copy.to);
    else if (copy.kind === 'interrupt') copy.callId &&= marked(copy.callId);
    return copy;
  });
}

/** The start of a text, without the spacing and markup that differ from one telling to the next. */
export function startOf(text: string): string {
  const within = (reach: number): string => text.slice(0, reach).replace(/[\s!-/:-@[-`{-~]+/g, '');
  const start = within(90);
  return (start.length < 60 && text.length > 90 ? within(240) : start).slice(0, 60);
}
