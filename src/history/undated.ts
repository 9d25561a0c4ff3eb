import { shortHash } from '../common/ids.ts';
import { gistOf, recordedTime } from '../formats/records.ts';
import type { Transcript } from '../model/session.ts';

// Where prompts have no times, the order of their words tells which of them are known.

/**
 * Sixteen bits for each prompt: enough to find one's place, and too few to tell its words.
 * They are of its last line, which is left when the top of its file is cut off.
 */
export const promptMarks = ({ events }: Transcript): string[] =>
  events.flatMap((event) =>
    event.kind === 'prompt' ? shortHash(event.text.slice(event.text.lastIndexOf('\n') + 1).trim()).slice(0, 4) : [],
  );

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

/** How many of the prompts `after` are the last ones of `before`, where it goes on from somewhere in there. */
export function overlapOf(before: string[], after: string[]): number {
  function agreesFrom(start: number): boolean {
    const length = Math.min(before.length - start, after.length);
    for (let step = 0; step < length; step++) if (before[start + step] !== after[step]) return false;
    return true;
  }
  let start = 0;
  while (!agreesFrom(start)) start++;
  return before.length - start;
}

/** Whether its first prompt is only what a cut left of a longer one. */
function opensInMidPrompt({ events }: Transcript, former: Transcript): boolean {
  const text = events.find((event) => event.kind === 'prompt')?.text;
  const texts = former.events.flatMap((event) => (event.kind === 'prompt' ? event.text : []));
  return text !== undefined && !texts.includes(text) && texts.some((whole) => whole.endsWith(text));
}

/**
 * An agent's own record that has no id, as a run of aider, is named by its opening. When the top of its file is cut off it
 * would count twice, so this gives the first one in a file its former name, and leaves out the turn that the cut fell in.
 */
export function underFormerName([first, ...others]: Transcript[], earlier: Transcript[]): Transcript[] | undefined {
  if (first?.origin.distance !== 0 || earlier.some(({ part }) => part === first.part)) return undefined;
  const parts = new Set(others.map(({ part }) => part));
  // A cut takes whole conversations first.
  const former = earlier.findLast(({ part }) => !parts.has(part));
  const start = startTime(first);
  if (!former || !(former.alias || isUndated(former)) || (start ?? startTime(former)) !== startTime(former))
    return undefined;
  const { id, part, origin, erasedUntil } = former;
  const alias =
    former.alias?.part === first.part
      ? former.alias
      : { part: first.part, tornTurns: Number(opensInMidPrompt(first, former)) };
  const [opening] = former.events;
  // The time of its start goes with the prompt that it started with.
  const events = first.events.slice(turnStart(first, alias.tornTurns)).map((event, index) => ({
    ...event,
    ts: index === 0 && opening && gistOf(opening) === gistOf(event) ? opening.ts : undefined,
  }));
  return [{ ...first, id, part, origin, erasedUntil, alias, events, begunTs: startTime(former) }, ...others];
}
