import { isGlobalId, shortHash } from '../common/ids.ts';
import type { Event } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';

/** What a prompt said or a call did. Other events have none. */
export function gistOf(event: Event): string | undefined {
  if (event.kind === 'prompt') return event.text;
  if (event.kind === 'call') return `${event.tool}\0${event.command ?? event.path ?? event.changes?.[0]?.path ?? ''}`;
  return undefined;
}

/**
 * Two files of one format can share a session's id and yet differ, as after the agent started its file afresh.
 * Gives the prompts and calls of `telling` that `fuller` lacks, with what followed each, or nothing for a mere copy.
 */
export function remainderOf(telling: Transcript, fuller: Transcript[]): Transcript | undefined {
  const ids = new Set<string>();
  const counts = new Map<string, number>();
  for (const event of fuller.flatMap(({ events }) => events)) {
    const gist = gistOf(event);
    if (isGlobalId(event.id)) ids.add(event.id);
    if (gist !== undefined) counts.set(gist, (counts.get(gist) ?? 0) + 1);
  }
  let isNew = false;
  const own = telling.events.filter((event) => {
    const gist = gistOf(event);
    if (gist === undefined) return isNew;
    const left = counts.get(gist) ?? 0;
    counts.set(gist, left - 1);
    isNew = left <= 0 && !ids.has(event.id);
    return isNew;
  });
  if (own.length === 0) return undefined;
  // A short id names another record in the other file.
  const short = new Set(own.map(({ id }) => id).filter((id) => !isGlobalId(id)));
  const mark = shortHash(`${telling.part} ${fuller.length} ${telling.isRest}`);
  const marked = (id: string): string => (short.has(id) ? `${id}@${mark}` : id);
  const events = own.map((event): Event => {
    const copy = { ...event, id: marked(event.id) };
    if (copy.kind === 'rewind') copy.to &&= marked(copy.to);
    else if (copy.kind === 'interrupt') copy.callId &&= marked(copy.callId);
    return copy;
  });
  return { ...telling, events };
}
