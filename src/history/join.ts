import { compareText, groupBy, unique } from '../common/collections.ts';
import { isGlobalId } from '../common/ids.ts';
import type { Event, Rewind } from '../model/event.ts';
import type { Session, Transcript } from '../model/session.ts';

const MAX_NESTING = 100;
const TOKEN_COUNTS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

const firstTime = ({ events, begunTs }: Transcript): number =>
  events.find(({ ts }) => ts !== undefined)?.ts ?? begunTs ?? Number.MAX_SAFE_INTEGER;
const lastTime = (events: Event[]): number => events.findLast(({ ts }) => ts !== undefined)?.ts ?? 0;

/** Oldest first. A fork starts when its original does, and comes after it, also where that is a fork itself. */
function sortByAge(transcripts: Transcript[]): Transcript[] {
  const originals = new Map(transcripts.flatMap(({ id, forkedFrom }) => (forkedFrom ? [[id, forkedFrom]] : [])));
  function generation({ forkedFrom }: Transcript): number {
    let count = 0;
    for (let id = forkedFrom; id !== undefined && count <= originals.size; id = originals.get(id)) count++;
    return count;
  }
  return transcripts.sort(
    (a, b) =>
      firstTime(a) - firstTime(b) ||
      generation(a) - generation(b) ||
      lastTime(a.events) - lastTime(b.events) ||
      compareText(a.file, b.file),
  );
}

/** A subagent's own subagent may name only its parent's thread. */
function sessionIdOf(transcript: Transcript, parts: Map<string, Transcript>): string {
  let { id } = transcript;
  for (let steps = 0; transcript.subagent && parts.get(id)?.subagent && steps < MAX_NESTING; steps++)
    id = (parts.get(id) as Transcript).id;
  return id;
}

/** The last prompt ahead of the point that a part goes on from. */
function promptAtBase({ base }: Transcript, parts: Map<string, Transcript>): string | null {
  const seen = new Set<Transcript>();
  for (let at = base; at; ) {
    const { position } = at;
    const part = parts.get(at.part);
    if (!part || seen.has(part)) break;
    seen.add(part);
    const prompt = part.events.findLast((event) => event.kind === 'prompt' && (event.position ?? 0) < position);
    if (prompt) return prompt.id;
    at = part.base;
  }
  return null;
}

/** Puts subagents' events among the session's by time, and keeps the order of each. */
function interleave(main: Event[], sides: Event[][]): Event[] {
  if (sides.length === 0) return main;
  const side = sides
    .flatMap((events) => {
      let time = events.find(({ ts }) => ts !== undefined)?.ts ?? Number.MAX_SAFE_INTEGER;
      return events.map((event) => {
        time = event.ts ?? time;
        return { event, time };
      });
    })
    .sort((a, b) => a.time - b.time);
  const events: Event[] = [];
  let next = 0;
  for (const event of main) {
    for (let due = side[next]; due && due.time < (event.ts ?? 0); due = side[++next]) events.push(due.event);
    events.push(event);
  }
  return events.concat(side.slice(next).map(({ event }) => event));
}

function sessionOf(id: string, first: Transcript, parts: Transcript[], events: Event[]): Session {
  const { file, origin, cwd, branch, commit, clientVersion, forkedFrom } = first;
  let firstTs: number | undefined;
  let lastTs: number | undefined;
  for (const { ts } of events) {
    if (ts === undefined) continue;
    firstTs = Math.min(firstTs ?? ts, ts);
    lastTs = Math.max(lastTs ?? ts, ts);
  }
  const title = parts.findLast((part) => part.title && !part.subagent)?.title;
  const files = parts.length === 1 ? [file] : unique(parts.map((part) => part.file));
  return { id, file, files, origin, title, cwd, branch, commit, clientVersion, forkedFrom, firstTs, lastTs, events };
}

/** Makes sessions of transcripts, oldest first. A record that several files hold counts once, where it came first. */
export function joinSessions(transcripts: Transcript[]): Session[] {
  const sorted = sortByAge(transcripts.filter(({ events, base }) => events.length > 0 || base !== undefined));
  const parts = new Map(sorted.map((part) => [part.part, part]));
  const seenAnywhere = new Map<string, Event>();

  const sessions = [...groupBy(sorted, (part) => sessionIdOf(part, parts))].map(([id, group]): Session => {
    const mains = group.filter(({ subagent }) => !subagent);
    const first = (mains[0] ?? group[0]) as Transcript;
    const seenHere = new Map<string, Event>();

    function ownEvents(part: Transcript): Event[] {
      const events: Event[] = [];
      for (const event of part.events) {
        const seen = isGlobalId(event.id) ? seenAnywhere : seenHere;
        const original = seen.get(event.id);
        // A fork's copy of a rewind moves the fork's own place.
        if (original?.kind !== event.kind || (event.kind === 'rewind' && !part.subagent)) {
          seen.set(event.id, event);
          if (part.file !== first.file) event.file = part.file;
          if (event.kind === 'call' && part.cwd !== first.cwd) event.cwd ??= part.cwd;
          events.push(event);
        } else if (event.kind === 'prompt' && !part.subagent) {
          // What follows a copied prompt goes on from the original.
          events.push({ kind: 'rewind', id: `${event.id}#copy`, line: event.line, to: event.id });
        } else if (event.kind === 'usage' && original.kind === 'usage') {
          for (const count of TOKEN_COUNTS) original[count] = Math.max(original[count], event[count]);
        } else if (event.kind === 'call' && original.kind === 'call' && original.outcome === 'unknown') {
          Object.assign(original, {
            outcome: event.outcome,
            output: event.output,
            exitCode: event.exitCode,
            endTs: event.endTs,
          });
        }
      }
      return events;
    }

    const runs = mains.flatMap((part) => {
      const start: Rewind[] =
        part.base === undefined
          ? []
          : [{ kind: 'rewind', id: `${part.part}#base`, line: 1, to: promptAtBase(part, parts) }];
      const own = ownEvents(part);
      // A file that only repeats a stretch of its session does not take the session back there.
      const isRepeat = part !== first && own.every(({ id }) => id.endsWith('#copy'));
      return isRepeat ? [start] : [start, own];
    });
    const main = ([] as Event[]).concat(...runs);
    const sides = group.filter(({ subagent }) => subagent).map(ownEvents);
    const events = mains.length === 0 ? sides.flat() : interleave(main, sides);
    return sessionOf(id, first, group, events);
  });
  return sessions.filter(({ events }) => events.some(({ kind }) => kind !== 'rewind'));
}
