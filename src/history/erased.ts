import { join } from 'node:path';
import { unique } from '../common/collections.ts';
import { fieldsOf, listOf } from '../common/json.ts';
import type { Transcript } from '../model/session.ts';
import type { Masked } from './entry.ts';
import { readStored, writeStored } from './store.ts';

const VERSION = 1;
const pathIn = (store: string): string => join(store, 'erased.json');

/** What the user erased, by id alone. It keeps a transcript that still exists from being read back in. */
export interface Erased {
  /** When each session was erased. What it does after that is new, and is kept. */
  sessions: Map<string, number>;
  /** For each of their parts that has no times to go by, the last line that was erased. */
  lines: Map<string, number>;
  /** Records of those sessions that a fork holds a copy of. */
  records: Set<string>;
}

export function loadErased(store: string): Erased {
  const stored = readStored(pathIn(store), VERSION);
  return {
    sessions: new Map(Object.entries(fieldsOf(stored?.sessions)) as [string, number][]),
    lines: new Map(Object.entries(fieldsOf(stored?.lines)) as [string, number][]),
    records: new Set(listOf(stored?.records) as string[]),
  };
}

/** Of two marks for one name, the later holds. */
const latest = (...marks: Map<string, number>[]): Record<string, number> =>
  Object.fromEntries(marks.flatMap((each) => [...each]).sort(([, a], [, b]) => a - b));

export function addErased(store: string, added: Erased): void {
  const { sessions, lines, records } = loadErased(store);
  writeStored(pathIn(store), VERSION, {
    sessions: latest(sessions, added.sessions),
    lines: latest(lines, added.lines),
    records: unique([...records, ...added.records]),
  });
}

/** Where each transcript ends that has no times, or only that of its start, as aider's. */
export function lastLinesOf(transcripts: Transcript[]): Erased['lines'] {
  const lines = new Map<string, number>();
  for (const { part, events } of transcripts) {
    if (events.some(({ ts }) => ts !== undefined && ts !== events[0]?.ts)) continue;
    lines.set(
      part,
      events.reduce((last, { line }) => Math.max(last, line), lines.get(part) ?? 0),
    );
  }
  return lines;
}

function scrub(transcript: Transcript, { sessions, lines, records }: Erased): Transcript[] {
  const until = sessions.get(transcript.id);
  if (until === undefined && records.size === 0) return [transcript];
  const lastLine = lines.get(transcript.part) ?? Infinity;
  const events = transcript.events.filter(
    ({ id, line, ts = 0 }) => (ts > (until ?? -1) || line > lastLine) && !records.has(id),
  );
  if (events.length === 0 && (until !== undefined || transcript.events.length > 0)) return [];
  return [events.length === transcript.events.length ? transcript : { ...transcript, events, title: undefined }];
}

/** The same object when nothing in it was erased. */
export function withoutErased(read: Masked, erased: Erased): Masked {
  if (erased.sessions.size === 0) return read;
  const transcripts = read.transcripts.flatMap((transcript) => scrub(transcript, erased));
  if (read.transcripts.every((transcript, index) => transcript === transcripts[index])) return read;
  const secrets = transcripts.length > 0 ? read.secrets : [];
  return { ...read, transcripts, secrets, warnings: [], bookmark: undefined };
}
