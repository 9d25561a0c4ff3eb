import { rmSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { append, sumBy } from '../common/collections.ts';
import { shortHash } from '../common/ids.ts';
import { rewriteStrings } from '../common/rewrite.ts';
import { WHOLE_BUILD } from '../common/version.ts';
import type { Recall } from '../model/analysis.ts';
import type { Event } from '../model/event.ts';
import type { Session } from '../model/session.ts';
import { findSecrets } from '../secrets/find.ts';
import { readText, statOf } from '../sources/folders.ts';
import { analysesPath } from './derived.ts';
import type { Masked } from './entry.ts';
import { writePrivateFiles } from './private-file.ts';

/** A smaller history is analysed sooner than its results are stored. */
const WORTH_IT_EVENTS = 4000;

/** A hash of what no entry's checksum covers: another session can take events away, as its copies, or know how a call ended. */
function outlineOf(events: Event[]): number {
  let hash = 0;
  const add = (value: number): void => {
    hash = (Math.imul(hash, 0x01000193) + value) | 0;
  };
  for (const event of events) {
    add(event.line);
    add(event.kind.charCodeAt(0));
    if (event.kind !== 'call') continue;
    for (let index = 0; index < event.outcome.length; index++) add(event.outcome.charCodeAt(index));
    add(event.output?.length ?? -1);
    add(event.exitCode ?? -1);
  }
  return hash;
}

/** For each session of a large history, a name that changes whenever its events do. */
export function editionsOf(sessions: Session[], reads: Masked[]): Map<Session, string> {
  const editions = new Map<Session, string>();
  if (sumBy(sessions, ({ events }) => events.length) < WORTH_IT_EVENTS) return editions;
  const checksums = new Map<string, (number | undefined)[]>();
  for (const { transcripts, checksum } of reads) for (const { file } of transcripts) append(checksums, file, checksum);
  for (const session of sessions) {
    const { id, cwd, files, events } = session;
    const stored = files.flatMap((file) => checksums.get(file) ?? undefined);
    if (!stored.includes(undefined))
      editions.set(session, shortHash(JSON.stringify([id, cwd, stored, outlineOf(events)])));
  }
  return editions;
}

/** A rule can put a secret together, from variables or base64, that the reader could not see. */
function holdsSecret(value: unknown): boolean {
  let isFound = false;
  rewriteStrings(value, (text) => {
    isFound ||= findSecrets(text).length > 0;
    return [];
  });
  return isFound;
}

const headerOf = (body: string): string => `${WHOLE_BUILD} ${crc32(body)}\n`;

/**
 * What earlier runs worked out from single sessions. It is only a saving of time: another build, or any damage, discards it.
 * After the header, each line has a key, a tab, a hash of the result's other grounds, and the result as JSON.
 */
export class Analyses {
  private readonly path: string;
  private readonly editions: Map<Session, string>;
  private readonly results = new Map<string, string>();
  private isChanged = false;

  constructor(store: string, editions: Map<Session, string>) {
    this.path = analysesPath(store);
    this.editions = editions;
    const text = readText(this.path) ?? '';
    const body = text.slice(text.indexOf('\n') + 1);
    const current = new Set(editions.values());
    for (const line of body && text.startsWith(headerOf(body)) ? body.split('\n') : []) {
      const key = line.slice(0, line.indexOf('\t'));
      if (current.has(key.slice(0, key.indexOf(' ')))) this.results.set(key, line.slice(key.length + 1));
      else this.isChanged = true;
    }
  }

  readonly recall: Recall = (session, stage, grounds, work) => {
    const edition = this.editions.get(session);
    if (edition === undefined) return work();
    const [key, hash] = [`${edition} ${stage}`, shortHash(JSON.stringify(grounds))];
    const known = this.results.get(key);
    if (known?.startsWith(hash)) return JSON.parse(known.slice(hash.length));
    const result = work();
    if (holdsSecret(result)) return result;
    this.results.set(key, hash + JSON.stringify(result));
    this.isChanged = true;
    return result;
  };

  save(): void {
    const body = this.isChanged ? Array.from(this.results, ([key, result]) => `${key}\t${result}`).join('\n') : '';
    try {
      if (body) writePrivateFiles([{ path: this.path, content: headerOf(body) + body }]);
      else if (this.results.size === 0 && statOf(this.path)) rmSync(this.path);
    } catch {
      // The next run works it out again.
    }
  }
}
