import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../common/errors.ts';
import { shortHash } from '../common/ids.ts';
import { remembered } from '../common/remembered.ts';
import { joinedWide } from '../common/rewrite.ts';
import { BUILD } from '../common/version.ts';
import { readInput } from '../formats/read.ts';
import type { Bookmark, Input } from '../model/format.ts';
import type { Project } from '../model/project.ts';
import type { Transcript, Warning } from '../model/session.ts';
import { findSecrets } from '../secrets/find.ts';
import type { Masker } from '../secrets/masker.ts';
import { entriesOf, statOf } from '../sources/folders.ts';
import { openFile } from '../sources/open.ts';
import { pathOf, stampSince } from '../sources/stamp.ts';
import { rememberProject, storedProject } from './checkouts.ts';
import { type Entry, type EntryHeader, type Masked, readEntry, writeEntry } from './entry.ts';
import { type Erased, loadErased, withoutErased } from './erased.ts';
import { loadPasswords, notePasswords, passwordMask } from './passwords.ts';
import { canRead, sweepDrafts } from './private-file.ts';
import { type Parts, partsOf, vanished } from './vanished.ts';

/** Nearly all of a reader's state: lists of record ids. */
const LISTED_UUIDS = /(?:,"[\da-f-]+"){1,1000}/g;

/** A reader's state is not masked, since it must match what is read next. With a secret in it, the file is read anew. */
const holdsNoSecret = ({ state }: Bookmark): boolean =>
  findSecrets(joinedWide([JSON.stringify(state).replace(LISTED_UUIDS, '')])).length === 0;

/** Fresh and stored sessions are masked by this one step, so both give the same result. */
export async function readMasked(input: Input, masker: Masker, from?: string, earlier?: Masked): Promise<Masked> {
  const { bookmark, ...read } = await readInput(input, from, earlier);
  const wasResumed = earlier !== undefined && read.transcripts[0] === earlier.transcripts[0];
  const { masked, secrets } = masker.mask(read, wasResumed ? earlier.secrets : []);
  return { ...masked, secrets, bookmark: bookmark && holdsNoSecret(bookmark) ? bookmark : undefined };
}

export const entryName = (source: string): string => `${shortHash(source)}.jsonl`;

/** An agent that takes records back leaves whole lines. A crash, a full disk or a broken copy leaves a torn one. */
const hasNewDamage = (earlier: Masked, read: Masked): boolean =>
  read.warnings.some(({ line }) => !earlier.warnings.some((known) => known.line === line));

/** A project's entries: one for each transcript, and one for whatever a transcript held once and holds no more. */
export class History {
  readonly folder: string;
  readonly isNew: boolean;
  /** Transcripts and entries that could not be read at all. */
  readonly warnings: Warning[] = [];
  /** Why the history could not be written, if so. The run goes on without it. */
  unsaved: string | undefined;
  private readonly store: string;
  private readonly masker: Masker;
  private readonly erased: Erased;
  private readonly keepsCutRecords: boolean;
  private readonly known = remembered(() => {
    const passwords = loadPasswords(this.store);
    const swept = [...passwords.known.values()].filter(({ id }) => passwords.swept.has(id));
    return { passwords, mask: passwordMask(swept, this.masker) };
  });

  /** `keepsCutRecords` is for a follower of live files, to whom a file that shrinks was truncated and not rewritten. */
  constructor(store: string, masker: Masker, { keepsCutRecords = false } = {}) {
    this.store = store;
    this.folder = join(store, 'sessions');
    this.isNew = storedProject(store) === undefined || !statOf(this.folder);
    this.masker = masker;
    this.erased = loadErased(store);
    this.keepsCutRecords = keepsCutRecords;
  }

  names(): string[] {
    return entriesOf(this.folder).flatMap(({ name }) => (name.endsWith('.jsonl') ? [name] : []));
  }

  save<Result>(write: () => Result): Result | undefined {
    try {
      return this.unsaved === undefined ? write() : undefined;
    } catch (error) {
      this.unsaved = (error as Error).message;
      return undefined;
    }
  }

  remember(project: Project): void {
    this.save(() => {
      rememberProject(this.store, project);
      for (const folder of [this.store, this.folder]) sweepDrafts(folder);
    });
  }

  /** What a transcript holds, read only as far as it is new. */
  async update(source: string, from: string): Promise<Masked | undefined> {
    const name = entryName(source);
    const entry = this.load(name);
    const usable = entry?.reader === BUILD && entry.kept.join() === this.keptIn(entry.content).join();
    const stamp = await stampSince(source, entry?.stamp);
    if (usable && entry.stamp === stamp) return entry.content;
    try {
      const input = await openFile(source);
      const bookmark = usable ? entry.loadBookmark() : undefined;
      const earlier = entry && bookmark && { ...entry.content, bookmark };
      const read = await readMasked(input, this.masker, from, earlier);
      if (entry && entry.stamp !== stamp) {
        const growth = Number.parseInt(stamp, 10) - Number.parseInt(entry.stamp, 10);
        const wasCut =
          (growth <= 0 && hasNewDamage(entry.content, read)) ||
          (this.keepsCutRecords && (growth < 0 || (bookmark && !input.continues(bookmark.cursor))));
        this.setAside(entry, vanished(entry.content.transcripts, partsOf([read]), !wasCut));
      }
      const fresh = this.withoutKnownPasswords(withoutErased(read, this.erased));
      const checksum = this.write(name, { source, stamp, reader: BUILD, kept: this.keptIn(fresh) }, fresh);
      return { ...fresh, bookmark: undefined, checksum };
    } catch (error) {
      this.warnings.push({ file: source, message: fileError('read', source, error).message });
      return entry?.content;
    }
  }

  /** An entry whose transcript is gone, less what the transcripts on disk hold: it may have been moved or archived. */
  orphan(name: string, onDisk: Parts = new Map()): Masked | undefined {
    const file = join(this.folder, name);
    const entry = this.load(name);
    if (entry) {
      const transcripts = vanished(entry.content.transcripts, onDisk, false);
      const hasMoved = transcripts.length === 0 && name === entryName(entry.source) && !statOf(pathOf(entry.source));
      if (hasMoved) this.save(() => rmSync(file, { force: true }));
      const gone = transcripts.map((transcript): Transcript => ({ ...transcript, isGone: true }));
      return hasMoved ? undefined : { ...entry.content, warnings: [], transcripts: gone };
    }
    if (statOf(file)) {
      const message = `The history entry ${file} is damaged or unreadable, and its transcript is gone. It was kept; delete it to end this warning.`;
      this.warnings.push({ file, message });
    }
    return undefined;
  }

  /** Changes a stored entry, unless `edit` gives the same object, and returns its checksum. */
  change(name: string, edit: (content: Masked) => Masked): number | undefined {
    const entry = this.load(name);
    const content = entry && edit(entry.content);
    if (!entry || !content || content === entry.content) return entry?.content.checksum;
    return this.write(name, entry, { ...content, bookmark: entry.loadBookmark() }, true);
  }

  /** Those that were not swept yet are left to `sweepPasswords`. */
  private withoutKnownPasswords(read: Masked): Masked {
    const { passwords, mask } = this.known();
    this.save(() => notePasswords(this.store, read.secrets, passwords));
    return mask(read);
  }

  private keptIn({ secrets }: Masked): string[] {
    return secrets.map(({ id }) => id).filter((id) => this.masker.isKept(id));
  }

  private write(name: string, header: EntryHeader, content: Masked, durable = false): number | undefined {
    return this.save(() => writeEntry(join(this.folder, name), header, content, durable));
  }

  /** Each load applies the erasures, so one that was cut short, or raced with another run, is finished by the next. */
  private load(name: string): Entry | undefined {
    const path = join(this.folder, name);
    const entry = canRead(path) && readEntry(path);
    if (!entry) return undefined;
    const content = withoutErased(entry.content, this.erased);
    if (content === entry.content) return entry;
    if (content.transcripts.length === 0 && !statOf(pathOf(entry.source)))
      this.save(() => rmSync(path, { force: true }));
    else this.write(name, entry, content, true);
    return { ...entry, content: { ...content, checksum: undefined }, loadBookmark: () => undefined };
  }

  /** It is written ahead of the entry that replaces it, under a name that a second attempt would choose too. */
  private setAside(entry: Entry, transcripts: Transcript[]): void {
    if (transcripts.length === 0) return;
    this.write(entryName(`${entry.source}\0${entry.stamp}`), entry, { ...entry.content, transcripts }, true);
  }
}
