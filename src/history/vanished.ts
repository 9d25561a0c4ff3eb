import { groupBy } from '../common/collections.ts';
import { isGlobalId, shortHash } from '../common/ids.ts';
import { gistOf } from '../formats/remainder.ts';
import type { Event } from '../model/event.ts';
import type { Origin, Transcript } from '../model/session.ts';

export type Parts = Map<string, Transcript[]>;

export const partsOf = (reads: { transcripts: Transcript[] }[]): Parts =>
  groupBy(
    reads.flatMap(({ transcripts }) => transcripts),
    ({ part }) => part,
  );

/** A transcript without times may have been given that of its file's last change. */
export const recordedTime = ({ ts }: Event, { notRecorded }: Origin): number | undefined =>
  notRecorded.includes('times') ? undefined : ts;

/**
 * The keys of each event. A short id may be a line number, and another reader may give other ids, so a record is known by
 * its time too, or else by its words and its prompt's. One that has no words has no key, and goes with the record before it.
 */
function keysOf({ events, origin }: Transcript): string[][] {
  let turn = '';
  return events.map((event) => {
    const { id, kind } = event;
    const ts = recordedTime(event, origin);
    const keys = isGlobalId(id) ? [id] : [];
    if (ts !== undefined) return [...keys, `${kind}@${ts}`];
    if (kind === 'prompt') turn = shortHash(event.text);
    const words = kind === 'reply' ? event.text : gistOf(event);
    return keys.length > 0 || words === undefined ? keys : [`${turn} ${words}`];
  });
}

/** A cut can fall between a call and its result, or ahead of a response's last count of tokens. */
function knowsMore(event: Event, left?: Event): boolean {
  if (event.kind === 'call' && left?.kind === 'call') return left.outcome === 'unknown' && event.outcome !== 'unknown';
  return event.kind === 'usage' && left?.kind === 'usage' && event.output > left.output;
}

/**
 * What `earlier` holds and `current` does not. With `wholeOnly`, a conversation of which any record is left counts as
 * rewritten by its agent or owner, and gives nothing.
 */
export function vanished(earlier: Transcript[], current: Parts, wholeOnly: boolean): Transcript[] {
  return earlier.flatMap((transcript) => {
    const successors = current.get(transcript.part);
    if (!successors) return transcript.events.length > 0 || transcript.base !== undefined ? [transcript] : [];
    const left = successors.flatMap(({ events }) => events);
    const present = new Set(successors.flatMap(keysOf).flat());
    const byId = new Map(wholeOnly ? [] : left.map((event) => [`${event.kind} ${event.id}`, event]));
    let isGone = false;
    let isAnyLeft = false;
    const allKeys = keysOf(transcript);
    const events = transcript.events.filter((event, index) => {
      const keys = allKeys[index] as string[];
      if (keys.length > 0) isGone = !keys.some((key) => present.has(key));
      isAnyLeft ||= keys.length > 0 && !isGone;
      return isGone || knowsMore(event, byId.get(`${event.kind} ${event.id}`));
    });
    if (events.length === 0 || (wholeOnly && isAnyLeft)) return [];
    if (!isAnyLeft) return [{ ...transcript, events, isRest: true }];
    // Its start is left in the file, so the rest goes on from there, and no time but a recorded one may place it.
    const rest = events.map((event) => ({ ...event, ts: recordedTime(event, transcript.origin) }));
    return [{ ...transcript, events: rest, isRest: true, base: undefined, begunTs: undefined }];
  });
}
