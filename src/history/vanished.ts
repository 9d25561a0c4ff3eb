import { groupBy } from '../common/collections.ts';
import { isGlobalId } from '../common/ids.ts';
import { compareRecords, gistOf, type Likeness, recordedTime } from '../formats/records.ts';
import type { Event } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';

export type Parts = Map<string, Transcript[]>;

export const partsOf = (reads: { transcripts: Transcript[] }[]): Parts =>
  groupBy(
    reads.flatMap(({ transcripts }) => transcripts),
    ({ part }) => part,
  );

/** A record that was edited, or that another reader gave another id, keeps its time. Words serve where nothing else does. */
const byTime: Likeness = (event, ts, turn) => {
  if (ts !== undefined) return [`${event.kind}@${ts}`];
  const words = event.kind === 'reply' ? event.text : event.kind === 'usage' ? event.output : gistOf(event);
  return isGlobalId(event.id) || words === undefined ? [] : [`${turn} ${words}`];
};

/** A short id is a count, and names another event once the top of the file is cut off. */
const placeOf = ({ kind, id, line }: Event): string => `${kind} ${id} ${isGlobalId(id) ? '' : line}`;

/** A cut can fall between a call and its result, or ahead of a response's last count of tokens. */
function knowsMore(event: Event, left?: Event): boolean {
  if (event.kind === 'call' && left?.kind === 'call') return left.outcome === 'unknown' && event.outcome !== 'unknown';
  return event.kind === 'usage' && left?.kind === 'usage' && event.output > left.output;
}

/**
 * What `earlier` holds and `current` does not. With `wholeOnly`, a conversation of which any record is left counts as
 * rewritten by its agent or owner, and gives nothing. `cutTs` orders the cuts of one file.
 */
export function vanished(earlier: Transcript[], current: Parts, wholeOnly: boolean, cutTs?: number): Transcript[] {
  return earlier.flatMap((transcript) => {
    const successors = current.get(transcript.part);
    if (!successors) return transcript.events.length > 0 || transcript.base !== undefined ? [transcript] : [];
    // What stood ahead of a cut is not the rest come back, though it may have the same time or words.
    const behind = successors.map((each) => ({ ...each, events: each.events.slice(transcript.cut?.index) }));
    const { lacked, isAnyHeld } = compareRecords(transcript, behind, byTime);
    const left = wholeOnly ? [] : successors.flatMap(({ events }) => events);
    const byId = new Map(left.map((event) => [placeOf(event), event]));
    const events = transcript.events.filter(
      (event, index) => lacked[index] || knowsMore(event, byId.get(placeOf(event))),
    );
    if (events.length === 0 || (wholeOnly && isAnyHeld)) return [];
    const index = lacked.includes(true) ? lacked.indexOf(true) : lacked.length;
    const rest: Transcript = { ...transcript, events, isRest: true };
    if (cutTs !== undefined) rest.cut = { index, ts: cutTs };
    if (!isAnyHeld) return [rest];
    // Its start is left in the file, so the rest goes on from there, and no time but a recorded one may place it.
    const dated = events.map((event) => ({ ...event, ts: recordedTime(event, transcript.origin) }));
    return [{ ...rest, events: dated, base: undefined, begunTs: undefined }];
  });
}
