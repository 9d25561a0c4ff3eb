import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../common/errors.ts';
import { remembered } from '../common/remembered.ts';
import { joinedWide } from '../common/rewrite.ts';
import { BUILD } from '../common/version.ts';
import { readInput } from '../formats/read.ts';
import type { Bookmark, Input } from '../model/format.ts';
import type { Project } from '../model/project.ts';
import type { Transcript, Warning } from '../model/session.ts';
import { findSecrets } from '../secrets/find.ts';
import type { Masker } from '../secrets/masker.ts';
import { statOf } from '../sources/folders.ts';
import { openFile } from '../sources/open.ts';
import { pathOf, stampSince } from '../sources/stamp.ts';
import { rememberProject, storedProject } from './checkouts.ts';
import {
  type Entry,
  type EntryHeader,
  entryFolder,
  entryName,
  entryNames,
  type Masked,
  readEntry,
  writeEntry,
} from './entry.ts';
import { type Erased, loadErased, withoutErased } from './erased.ts';
import { knownPasswords, passwordMask, passwordsIn } from './passwords.ts';
import { canRead, sweepDrafts } from './private-file.ts';
import { Rivals } from './rivals.ts';
import { underFormerName } from './undated.ts';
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

/** The project whose history it is. */
export interface Owner {
  store: string;
  project: Project;
  masker: Masker;
}

/** No program can set it back, as one can the time of the last write. */
const changeTimeIn = (stamp: string): number => Number.parseFloat(stamp.split(':')[2] ?? '') || 0;

/** An agent that takes records back leaves whole lines. A crash, a full disk or a broken copy leaves a torn one. */
const hasNewDamage = (earlier: Masked, read: Masked): boolean =>
  read.warnings.some(({ line }) => !earlier.warnings.some((known) => known.line === line));

/** A project's entries: one for each transcript, and one for whatever a transcript held once and holds no more. */
export class History {
  readonly owner: Owner;
  readonly folder: string;
  /** The passwords that it masks in all that it writes. The others are left to `sweepPasswords`. */
  readonly sweptBefore: Set<string>;
  readonly isNew: boolean;
  /** Transcripts and entries that could not be read at all. */
  readonly warnings: Warning[] = [];
  /** Why the history could not be written, if so. The run goes on without it. */
  unsaved: string | undefined;
  private readonly erased: Erased;
  private readonly keepsCutRecords: boolean;
  private readonly sweptMask = remembered(() => {
    const swept = knownPasswords(this.owner.store).filter(({ id }) => this.sweptBefore.has(id));
    return passwordMask(swept, this.owner.masker);
  });
  private readonly rivals = remembered(() => new Rivals(this.owner.store, this.owner.project));

  /** `keepsCutRecords` is for a follower of live files, to whom a file that shrinks was truncated and not rewritten. */
  constructor(owner: Owner, { keepsCutRecords = false } = {}) {
    const { store } = owner;
    this.owner = owner;
    this.folder = entryFolder(store);
    this.isNew = storedProject(store) === undefined || !statOf(this.folder);
    this.sweptBefore = new Set(passwordsIn(store).swept);
    this.erased = loadErased(store);
    this.keepsCutRecords = keepsCutRecords;
  }

  names(): string[] {
    return entryNames(this.owner.store);
  }

  save<Result>(write: () => Result): Result | undefined {
    try {
      return this.unsaved === undefined ? write() : undefined;
    } catch (error) {
      this.unsaved = (error as Error).message;
      return undefined;
    }
  }

  remember(): void {
    const { store, project } = this.owner;
    this.save(() => {
      rememberProject(store, project);
      for (const folder of [store, this.folder]) sweepDrafts(folder);
    });
  }

  /** What a transcript holds, read only as far as it is new. */
  async update(source: string, from: string): Promise<Masked | undefined> {
    const name = entryName(source);
    const entry = this.load(name);
    if (!entry && this.rivals().holdWhole(source)) return undefined;
    const usable = entry?.reader === BUILD && entry.kept.join() === this.keptIn(entry.content).join();
    const stamp = await stampSince(source, entry?.stamp);
    if (usable && entry.stamp === stamp) return entry.content;
    try {
      const input = await openFile(source);
      const bookmark = usable ? entry.loadBookmark() : undefined;
      const earlier = entry && bookmark && { ...entry.content, bookmark };
      const read = await readMasked(input, this.owner.masker, from, earlier);
      if (!entry && this.rivals().own(source, read.transcripts)) return undefined;
      if (!entry) this.save(() => this.rivals().noteDoubt(source, read.transcripts));
      let fresh = this.withoutKnownPasswords(withoutErased(read, this.erased, true));
      // A new name in a file that did not change comes from a newer reader, and not from a cut.
      const mayBeCut = entry && (entry.stamp !== stamp || entry.content.transcripts[0]?.alias);
      const renamed = mayBeCut && underFormerName(fresh.transcripts, entry.content.transcripts);
      if (renamed) fresh = { ...fresh, transcripts: renamed, bookmark: undefined };
      if (entry && entry.stamp !== stamp) {
        const growth = Number.parseInt(stamp, 10) - Number.parseInt(entry.stamp, 10);
        const wasCut =
          renamed ||
          (growth <= 0 && hasNewDamage(entry.content, read)) ||
          (this.keepsCutRecords && (growth < 0 || (bookmark && !input.continues(bookmark.cursor))));
        const lost = vanished(entry.content.transcripts, partsOf([fresh]), !wasCut, changeTimeIn(entry.stamp));
        this.setAside(source, entry, lost);
      }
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

  private withoutKnownPasswords(read: Masked): Masked {
    if (read.secrets.length > 0) this.save(() => passwordsIn(this.owner.store).note(read.secrets));
    return this.sweptMask()(read);
  }

  private keptIn({ secrets }: Masked): string[] {
    return secrets.map(({ id }) => id).filter((id) => this.owner.masker.isKept(id));
  }

  /** A transcript's `file` was masked with the rest, so a path that equals it holds no secret. */
  private maskedPath(source: string, { transcripts }: Masked): string {
    const { store, masker } = this.owner;
    return transcripts[0]?.file === source ? source : masker.mask(source, knownPasswords(store)).masked;
  }

  private write(name: string, header: EntryHeader, content: Masked, durable = false): number | undefined {
    const source = this.maskedPath(header.source, content);
    return this.save(() => writeEntry(join(this.folder, name), { ...header, source }, content, durable));
  }

  /** Each load applies the erasures, so one that was cut short, or raced with another run, is finished by the next. */
  private load(name: string): Entry | undefined {
    const path = join(this.folder, name);
    const entry = canRead(path) && readEntry(path);
    if (!entry) return undefined;
    const content = withoutErased(entry.content, this.erased);
    if (content === entry.content && this.maskedPath(entry.source, content) === entry.source) return entry;
    if (content.transcripts.length === 0 && !statOf(pathOf(entry.source)))
      this.save(() => rmSync(path, { force: true }));
    else this.write(name, entry, content, true);
    return { ...entry, content: { ...content, checksum: undefined }, loadBookmark: () => undefined };
  }

  /** It is written ahead of the entry that replaces it, under a name that a second attempt would choose too. */
  private setAside(source: string, entry: Entry, transcripts: Transcript[]): void {
    if (transcripts.length === 0) return;
    this.write(entryName(`${source}\0${entry.stamp}`), entry, { ...entry.content, transcripts }, true);
  }
}
