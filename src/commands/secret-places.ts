import { stringsIn } from '../common/strings-in.ts';
import type { Masked } from '../history/entry.ts';
import { MARKER } from '../secrets/masker.ts';

/** Where a secret first stands, for the review to show. */
export interface SecretPlace {
  file: string;
  from: string;
  /** Absent for a secret that is in no event, such as one in a title. */
  shown?: { line: number; before: string; after: string };
}

const BEFORE = 50;
const AFTER = 30;

/** By the secrets' ids. It is all that a review needs of the transcripts. */
export function placesOfSecrets(reads: Masked[]): Map<string, SecretPlace> {
  const places = new Map<string, SecretPlace>();
  for (const { transcripts, secrets } of reads) {
    const [first] = transcripts;
    // Only the transcript that gave a password away can be asked for it again.
    const own = new Set(secrets.flatMap(({ id, isBare }) => (isBare ? [] : [id])));
    if (!first || own.size === 0) continue;
    for (const id of own) if (!places.has(id)) places.set(id, { file: first.file, from: first.origin.from });
    for (const { file, origin, events } of transcripts) {
      for (const event of events) {
        for (const text of stringsIn(event).filter((each) => each.includes('[REDACTED:'))) {
          for (const { 0: marker, 2: id = '', index } of text.matchAll(MARKER)) {
            if (!own.has(id) || places.get(id)?.shown) continue;
            const end = index + marker.length;
            const [before, after] = [text.slice(Math.max(0, index - BEFORE), index), text.slice(end, end + AFTER)];
            places.set(id, { file, from: origin.from, shown: { line: event.line, before, after } });
          }
        }
      }
    }
  }
  return places;
}
