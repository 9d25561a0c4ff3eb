import { join } from 'node:path';
import { unique } from '../common/collections.ts';
import { fieldsOf, listOf } from '../common/json.ts';
import type { Transcript } from '../model/session.ts';
import type { Masked } from './entry.ts';
import { readStored, writeStored } from './store.ts';
import { recordedTime } from './vanished.ts';

const VERSION = 1;
const pathIn = (store: string): string => join(store, 'erased.json');

/** What the user erased, by id alone. It keeps a transcript that still exists from being read back in. */
export interface Erased {
  /** When each session was erased. What it does after that is new, and is kept. */
  sessions: Map<string, number>;
  /** Records of those sessions that a fork holds a copy of. */
  records: Set<string>;
}

export function loadErased(store: string): Erased {
  const stored = readStored(pathIn(store), VERSION);
  return {
    sessions: new Map(Object.entries(fieldsOf(stored?.sessions)) as [string, number][]),
    records: new Set(listOf(stored?.records) as string[]),
  };
}

export function addErased(store: string, added: Erased): void {
  const { sessions, records } = loadErased(store);
  writeStored(pathIn(store), VERSION, {
    // Of two times for one session, the later holds.
    sessions: Object.fromEntries([...sessions, ...added.sessions].sort(([, a], [, b]) => a - b)),
    records: unique([...records, ...added.records]),
  });
}

/** An event with no time of its own stays erased: its line could have moved. */
function scrub(transcript: Transcript, { sessions, records }: Erased): Transcript[] {
  const until = sessions.get(transcript.id);
  if (until === undefined && records.size === 0) return [transcript];
  const events = transcript.events.filter(
    (event) => (recordedTime(event, transcript.origin) ?? 0) > (until ?? -1) && !records.has(event.id),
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
