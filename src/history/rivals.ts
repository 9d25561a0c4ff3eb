import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Project } from '../model/project.ts';
import type { Transcript } from '../model/session.ts';
import { entriesOf, statOf } from '../sources/folders.ts';
import { pathOf } from '../sources/stamp.ts';
import { mayHaveBeen, projectPath, storedProject } from './checkouts.ts';
import { entryFolder, entryName } from './entry.ts';
import { loadErased } from './erased.ts';
import { writePrivateFiles } from './private-file.ts';

function madeAt(path: string): number {
  const stat = lstatSync(path);
  return stat.isSymbolicLink() ? stat.mtimeMs : stat.birthtimeMs;
}

/** A newer history stops only the runs in its own project. */
function projectIn(store: string): Project | undefined {
  try {
    return storedProject(store);
  } catch {
    return undefined;
  }
}

/** Projects that lie one in the other have sessions in common by right. */
function isKin(project: Project, other: Project): boolean {
  const [ours, theirs] = [normalizePath(project.mainRoot), normalizePath(other.mainRoot)];
  return (
    project.roots.includes(theirs) || isInside(ours, theirs) || isInside(theirs, ours) || mayHaveBeen(project, theirs)
  );
}

const beganIn = (folders: string[], { cwd = '' }: Transcript): boolean =>
  folders.some((folder) => isInside(folder, normalizePath(cwd)));

const doubtPath = (store: string, source: string): string => join(store, 'doubtful', entryName(source));

/**
 * The other projects that have gone by one of this one's paths: a link was repointed, or a worktree's folder was used again.
 * A transcript names only the path, so their histories and its age must say whose it is.
 */
export class Rivals {
  private readonly store: string;
  private readonly stores: string[] = [];
  private readonly links: string[];
  private readonly gone: string[] = [];
  /** Since when a shared path has led here. What was done after that was done in this project. */
  private readonly since: number;
  /** Since when this history has known a shared link. It may have led here before, and been pointed back. */
  private readonly knownSince: number;

  constructor(store: string, project: Project) {
    this.store = store;
    const present: string[] = [];
    for (const { name } of project.roots.length > 1 ? entriesOf(dirname(store)) : []) {
      const other = join(dirname(store), name);
      const rival = projectIn(other);
      const shared = rival?.roots.filter((root) => project.roots.includes(root)) ?? [];
      if (!rival || shared.length === 0 || isKin(project, rival)) continue;
      this.stores.push(other);
      for (const root of shared) (statOf(root) ? present : this.gone).push(root);
    }
    this.since = Math.min(...present.map(madeAt));
    this.links = present.filter((path) => lstatSync(path).isSymbolicLink());
    this.knownSince = (this.links.length > 0 && statOf(projectPath(store))?.mtimeMs) || Infinity;
  }

  /** Tells without reading it, where that can be done. */
  holdWhole(source: string): boolean {
    return this.hold(source) && (statOf(pathOf(source))?.mtimeMs ?? 0) < this.since;
  }

  own(source: string, transcripts: Transcript[]): boolean {
    if (this.stores.length === 0 || transcripts.length === 0) return false;
    return transcripts.every((transcript) => {
      const end = transcript.events.findLast(({ ts }) => ts !== undefined)?.ts ?? 0;
      if (end >= this.since) return false;
      if (end < this.knownSince && beganIn(this.links, transcript)) return true;
      return this.hold(source) || this.sureOf(source).some((store) => loadErased(store).sessions.has(transcript.id));
    });
  }

  /** Once a shared path is gone, nothing says whose a new transcript is. To have read it first is then no claim on it. */
  noteDoubt(source: string, transcripts: Transcript[]): void {
    if (transcripts.some((transcript) => beganIn(this.gone, transcript)))
      writePrivateFiles([{ path: doubtPath(this.store, source), content: '' }]);
  }

  private sureOf(source: string): string[] {
    return this.stores.filter((store) => !statOf(doubtPath(store, source)));
  }

  private hold(source: string): boolean {
    return this.sureOf(source).some((store) => statOf(join(entryFolder(store), entryName(source))));
  }
}
