import { shortHash } from '../common/ids.ts';
import { recordedTime } from '../formats/records.ts';
import type { Transcript } from '../model/session.ts';

// Where prompts have no times, the order of their words tells which of them are known.

/** Sixteen bits for each prompt: enough to find one's place, and too few to tell its words. */
export const promptMarks = ({ events }: Transcript): string[] =>
  events.flatMap((event) => (event.kind === 'prompt' ? shortHash(event.text).slice(0, 4) : []));

/** A run of aider has a time for its first prompt alone. */
export const isUndated = ({ events, origin }: Transcript): boolean =>
  events.some((event) => 'text' in event && recordedTime(event, origin) === undefined);

export function startTime({ events, origin, begunTs }: Transcript): number | undefined {
  const first = events.find(({ ts }) => ts !== undefined);
  return (first && recordedTime(first, origin)) ?? begunTs;
}

/** The index of the event that opens a turn, counted from 0. */
export function turnStart({ events }: Transcript, turn: number): number {
  let count = 0;
  const index = events.findIndex(({ kind }) => kind === 'prompt' && count++ === turn);
  return index < 0 ? events.length : index;
}

/**
 * Which of the prompts `after` are the last ones of `before`, if it goes on from somewhere in there.
 * A cut may have fallen inside its first prompt.
 */
export function overlapOf(before: string[], after: string[]): { from: number; to: number } | undefined {
  for (const from of after.length > 1 ? [0, 1] : [0]) {
    const agrees = (start: number): boolean => {
      const length = Math.min(before.length - start, after.length - from);
      for (let step = 0; step < length; step++) if (before[start + step] !== after[from + step]) return false;
      return length > 0;
    };
    const start = before.findIndex((_, index) => agrees(index));
    if (start >= 0) return { from, to: from + before.length - start };
  }
  return undefined;
}

/**
 * A conversation that is named by its opening, as a run of aider is, would get another name when the top of its file is
 * cut off, and count twice. This gives the first one in a file the name that it had, if that is so.
 */
export function underFormerName([first, ...others]: Transcript[], earlier: Transcript[]): Transcript[] | undefined {
  if (!first || earlier.some(({ part }) => part === first.part)) return undefined;
  const parts = new Set(others.map(({ part }) => part));
  const [marks, start] = [promptMarks(first), startTime(first)];
  // A cut takes whole conversations first.
  const former = earlier.findLast(({ part }) => !parts.has(part));
  if (!former || !isUndated(former) || (start !== undefined && start !== startTime(former))) return undefined;
  const formerMarks = promptMarks(former);
  const overlap = overlapOf(formerMarks, marks);
  if (!overlap || (formerMarks[0] === marks[0] && former.begunTs === undefined)) return undefined;
  const { id, part, origin, erasedUntil } = former;
  const events = first.events.slice(turnStart(first, overlap.from)).map((event) => ({ ...event, ts: undefined }));
  const begunTs = startTime(former) ?? Number.MAX_SAFE_INTEGER;
  return [{ ...first, id, part, origin, erasedUntil, events, begunTs }, ...others];
}
