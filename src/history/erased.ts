import { join } from 'node:path';
import { groupBy, unique } from '../common/collections.ts';
import { shortHash } from '../common/ids.ts';
import { fieldsOf, listOf } from '../common/json.ts';
import { withoutCopies } from '../formats/copies.ts';
import { recordedTime } from '../formats/records.ts';
import type { Transcript } from '../model/session.ts';
import type { Masked } from './entry.ts';
import { readStored, writeStored } from './store.ts';
import { isUndated, overlapOf, promptMarks, startTime, turnStart } from './undated.ts';

const VERSION = 1;
const pathIn = (store: string): string => join(store, 'erased.json');

interface Undated {
  session: string;
  /** A hash of its file's path. */
  file: string;
  start?: number;
  /** Of its prompts, with spaces between. */
  marks: string;
}

/** What the user erased, with none of its words. It keeps a transcript that still exists from being read back in. */
export interface Erased {
  /** When each session was erased. What it does after that is new, and is kept. */
  sessions: Map<string, number>;
  /** Records of those sessions that a fork holds a copy of. */
  records: Set<string>;
  /** By part, how far those had come whose prompts have no times. */
  undated: Map<string, Undated>;
}

export function loadErased(store: string): Erased {
  const stored = readStored(pathIn(store), VERSION);
  return {
    sessions: new Map(Object.entries(fieldsOf(stored?.sessions)) as [string, number][]),
    records: new Set(listOf(stored?.records) as string[]),
    undated: new Map(Object.entries(fieldsOf(stored?.undated)) as [string, Undated][]),
  };
}

export function addErased(store: string, added: Erased): void {
  const { sessions, records, undated } = loadErased(store);
  const isLatest = ({ session }: Undated, of: Erased['sessions'], than: Erased['sessions']): boolean =>
    (of.get(session) ?? 0) >= (than.get(session) ?? 0);
  writeStored(pathIn(store), VERSION, {
    // Of two times for one session, the later holds.
    sessions: Object.fromEntries([...sessions, ...added.sessions].sort(([, a], [, b]) => a - b)),
    records: unique([...records, ...added.records]),
    undated: Object.fromEntries([
      ...undated,
      ...[...added.undated].filter(([, part]) => isLatest(part, added.sessions, sessions)),
    ]),
  });
}

/** Of transcripts that are about to be erased. One that was erased before holds only what came since. */
export function undatedIn(transcripts: Transcript[], before: Erased): Erased['undated'] {
  const undated: Erased['undated'] = new Map();
  for (const [part, tellings] of groupBy(transcripts.filter(isUndated), ({ part }) => part)) {
    const first = tellings[0] as Transcript;
    const marks = [before.undated.get(part)?.marks ?? [], withoutCopies(tellings).flatMap(promptMarks)].flat();
    undated.set(part, {
      session: first.id,
      file: shortHash(first.file),
      start: startTime(first),
      marks: marks.join(' '),
    });
  }
  return undated;
}

/** How many of its prompts an erased part had. In doubt, all. */
function erasedTurns(marks: string[], erased: string[]): number {
  if (erased.every((mark, index) => mark === marks[index])) return erased.length;
  const known = new Set(erased);
  return marks.includes(erased.at(-1) as string) ? marks.findLastIndex((mark) => known.has(mark)) + 1 : Infinity;
}

/** The index of the first event that is new for all that it has no time, in a transcript as its file gives it. */
function firstNewIn(transcript: Transcript, inFile: Transcript[], { sessions, undated }: Erased): number {
  const own = undated.get(transcript.part);
  if (own) return turnStart(transcript, erasedTurns(promptMarks(transcript), own.marks.split(' ')));
  if (sessions.has(transcript.id)) return Infinity;
  if (transcript !== inFile[0] || transcript.origin.distance !== 0) return 0;
  // With the top of its file cut off, an erased conversation comes back under another name.
  const [file, start] = [shortHash(transcript.file), startTime(transcript)];
  const present = new Set(inFile.map(({ part }) => part));
  const suspects = [...undated].flatMap(([name, part]) =>
    part.file === file && (start ?? part.start) === part.start && !present.has(name) ? part : [],
  );
  if (suspects.length === 0) return 0;
  const marks = promptMarks(transcript);
  const turns = suspects.reduce((most, part) => Math.max(most, overlapOf(part.marks.split(' '), marks)), 0);
  return turnStart(transcript, turns);
}

/** An event with no time is no older than the one before it. */
function scrub(transcript: Transcript, { sessions, records }: Erased, firstNew: number): Transcript[] {
  const until = sessions.get(transcript.id);
  if (until === undefined && records.size === 0 && firstNew === 0) return [transcript];
  // aider's one time is a local one. In another zone it would fall after the erasure, and make the whole run new.
  const hasOnlyStart =
    until !== undefined && transcript.events.slice(1).every(({ ts }) => ts === undefined) && isUndated(transcript);
  let time = 0;
  const events = transcript.events.filter((event, index) => {
    const own = hasOnlyStart ? undefined : recordedTime(event, transcript.origin);
    time = own ?? time;
    const isNew = until !== undefined && time > until;
    return (isNew || (index >= firstNew && (until === undefined || own === undefined))) && !records.has(event.id);
  });
  if (events.length === 0 && (until !== undefined || transcript.events.length > 0)) return [];
  if (events.length === transcript.events.length) return [transcript];
  return [{ ...transcript, events, title: undefined, begunTs: startTime(transcript), erasedUntil: until }];
}

/** The same object when nothing in it was erased. `isWhole` says that it is as its file gives it, and not as stored. */
export function withoutErased(read: Masked, erased: Erased, isWhole = false): Masked {
  if (erased.sessions.size === 0) return read;
  const transcripts = read.transcripts.flatMap((transcript) => {
    if (isWhole) return scrub(transcript, erased, firstNewIn(transcript, read.transcripts, erased));
    const until = erased.sessions.get(transcript.id);
    return scrub(transcript, erased, until === undefined || until === transcript.erasedUntil ? 0 : Infinity);
  });
  if (read.transcripts.every((transcript, index) => transcript === transcripts[index])) return read;
  const secrets = transcripts.length > 0 ? read.secrets : [];
  return { ...read, transcripts, secrets, warnings: [], bookmark: undefined };
}
