import { unique } from '../../common/collections.ts';
import { withoutCopies } from '../../formats/copies.ts';
import { entryName, type Masked } from '../../history/entry.ts';
import { loadErased, withoutErased } from '../../history/erased.ts';
import { withFolderNames } from '../../history/folder-names.ts';
import { History } from '../../history/history.ts';
import { joinSessions } from '../../history/join.ts';
import { sweepPasswords } from '../../history/sweep.ts';
import { partsOf } from '../../history/vanished.ts';
import type { Session, Warning } from '../../model/session.ts';
import { describeWarnings } from '../../report/warnings.ts';
import { discover } from '../../sources/discover.ts';
import { statOf } from '../../sources/folders.ts';
import { pathOf, stampOf } from '../../sources/stamp.ts';
import type { Context } from '../context.ts';
import { noteHistory } from '../notices.ts';

interface Followed {
  from: string;
  stamp: string;
  /** When it was last seen to change. */
  changedAt: number;
}

/** A file that changed this recently is looked at in every round, and the others only in a search. */
const LIVE_MS = 15 * 60_000;
const MOST_LIVE = 32;

/** Keeps the history level with the transcripts. The offsets are the history's own, so a restart goes on from them. */
export class Follower {
  private readonly files = new Map<string, Followed>();
  private readonly reads = new Map<string, Masked>();
  private readonly said = new Set<string>();
  private live: string[] = [];

  get count(): number {
    return this.files.size;
  }

  /** Finds the transcripts, and returns those that changed. */
  async search(context: Context): Promise<string[]> {
    const found = new Set<string>();
    for (const { from, files, warnings } of await discover(context.project, context.machine)) {
      for (const { message } of warnings) this.sayOnce(context, message);
      for (const source of files) {
        found.add(source);
        if (!this.files.has(source)) this.files.set(source, { from, stamp: '', changedAt: 0 });
      }
    }
    for (const source of this.files.keys()) if (!found.has(source)) this.files.delete(source);
    const recent = [...this.files].filter(([, { changedAt }]) => Date.now() - changedAt < LIVE_MS);
    this.live = recent
      .sort(([, a], [, b]) => b.changedAt - a.changedAt)
      .slice(0, MOST_LIVE)
      .map(([source]) => source);
    return this.changedOf([...found]);
  }

  glance(): string[] {
    return this.changedOf(this.live);
  }

  /** Reads what is new in these files, and returns the ids of the sessions that they belong to. */
  async read(context: Context, changed: string[]): Promise<string[]> {
    const history = new History(context, { keepsCutRecords: true });
    const fresh: Masked[] = [];
    const take = (name: string, read?: Masked): void => {
      if (!read) return;
      fresh.push(read);
      this.reads.set(name, read);
    };
    for (const source of changed) {
      const followed = this.files.get(source) as Followed;
      followed.stamp = stampOf(source);
      followed.changedAt = statOf(pathOf(source))?.mtimeMs ?? 0;
      take(entryName(source), await history.update(source, followed.from));
    }
    this.live = unique([...changed, ...this.live]).slice(0, MOST_LIVE);
    // What a truncation set aside, or a run before this one stored and could not report.
    const onDisk = partsOf([...this.reads.values()]);
    for (const name of history.names().filter((known) => !this.reads.has(known))) {
      take(name, history.orphan(name, onDisk));
    }
    sweepPasswords(history);
    if (fresh.length > 0) history.remember();
    noteHistory({ ...context, warn: (sentence) => this.sayOnce(context, sentence) }, history, fresh.length > 0);
    for (const sentence of describeWarnings([...history.warnings, ...fresh.flatMap(skippedIn)]))
      this.sayOnce(context, sentence);
    return fresh.flatMap(({ transcripts }) => transcripts.map(({ id }) => id));
  }

  sessions(context: Context, ids: Set<string>): Session[] {
    const erased = loadErased(context.store);
    const reads = withFolderNames(
      [...this.reads.values()].map((read) => withoutErased(read, erased)),
      context,
    );
    const all = joinSessions(withoutCopies(reads.flatMap(({ transcripts }) => transcripts)));
    context.gate.learn(
      all,
      reads.flatMap(({ secrets }) => secrets),
    );
    return all.filter(({ id }) => ids.has(id));
  }

  private changedOf(sources: string[]): string[] {
    return sources.filter((source) => this.files.has(source) && this.files.get(source)?.stamp !== stampOf(source));
  }

  sayOnce({ warn }: Context, sentence: string): void {
    if (!this.said.has(sentence)) warn(sentence);
    this.said.add(sentence);
  }
}

/** A bad line after the last good one may only be half written. */
function skippedIn({ warnings, transcripts }: Masked): Warning[] {
  const lastLine = Math.max(0, ...transcripts.map(({ events }) => events.at(-1)?.line ?? 0));
  return warnings.filter(({ line = 0 }) => line < lastLine || line === 0);
}
