import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Project } from '../model/project.ts';
import type { Transcript } from '../model/session.ts';
import { statOf } from '../sources/folders.ts';
import { pathOf } from '../sources/stamp.ts';
import { mayHaveBeen, projectPath, projectsIn } from './checkouts.ts';
import { entryFolder, entryName } from './entry.ts';
import { loadErased } from './erased.ts';

function madeAt(path: string): number {
  const stat = lstatSync(path);
  return stat.isSymbolicLink() ? stat.mtimeMs : stat.birthtimeMs;
}

/**
 * The other projects that have gone by one of this one's paths: a link was repointed, or a worktree's folder was used again.
 * A transcript names only the path, so their histories and its age must say whose it is.
 */
export class Rivals {
  private readonly stores: string[] = [];
  private readonly links: string[];
  /** Since when a shared path has led here. What was done after that was done in this project. */
  private readonly since: number;
  /** Since when this history has known a shared link. It may have led here before, and been pointed back. */
  private readonly knownSince: number;

  constructor(store: string, project: Project) {
    const others = project.roots.length > 1 ? projectsIn(dirname(store), true) : [];
    const present: string[] = [];
    for (const { store: other, project: rival } of others) {
      const shared = rival.roots.filter((root) => project.roots.includes(root));
      const isItself = project.roots.includes(normalizePath(rival.mainRoot)) || mayHaveBeen(project, rival.mainRoot);
      if (shared.length === 0 || isItself) continue;
      this.stores.push(other);
      present.push(...shared.filter(statOf));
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
    return transcripts.every(({ id, cwd = '', events }) => {
      const end = events.findLast(({ ts }) => ts !== undefined)?.ts ?? 0;
      if (end >= this.since) return false;
      if (end < this.knownSince && this.links.some((link) => isInside(link, normalizePath(cwd)))) return true;
      return this.hold(source) || this.stores.some((store) => loadErased(store).sessions.has(id));
    });
  }

  private hold(source: string): boolean {
    return this.stores.some((store) => statOf(join(entryFolder(store), entryName(source))));
  }
}
