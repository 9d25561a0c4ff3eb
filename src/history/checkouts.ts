import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unique } from '../common/collections.ts';
import { listOf, stringOf } from '../common/json.ts';
import { normalizePath } from '../common/paths.ts';
import type { Machine, Project } from '../model/project.ts';
import { entriesOf, statOf } from '../sources/folders.ts';
import { HIDDEN, readStored, stateFolder, withoutTokens, writeStored } from './store.ts';

const VERSION = 1;
export const projectPath = (store: string): string => join(store, 'project.json');

/** The project that a store belongs to, with every checkout that it has ever had. Nothing for a new store. */
export function storedProject(store: string, canBeMadeAgain = true): Project | undefined {
  const stored = readStored(projectPath(store), VERSION, { canBeMadeAgain });
  const root = stringOf(stored?.root);
  if (!stored || root === undefined) return undefined;
  const roots = listOf(stored.roots).flatMap((path) => stringOf(path) ?? []);
  return { name: stringOf(stored.name) ?? root, root, mainRoot: root, roots, isGit: stored.isGit === true };
}

/** Where a folder is now: elsewhere if a link was left in its place, and nowhere if it is gone. */
const placeOf = (root: string): string | undefined => statOf(root) && normalizePath(realpathSync.native(root));

/** Whether a folder can be an earlier place of the project: it is gone, or has become a link to it. */
export function mayHaveBeen(project: Project, root: string): boolean {
  const place = placeOf(root);
  return !project.roots.includes(root) && (place === undefined || project.roots.includes(place));
}

/** Git forgets a worktree once it is removed, but its sessions are still the project's. So are those from before a move. */
export function withRemovedCheckouts(project: Project, store: string): Project {
  const removed = storedProject(store)?.roots.filter((root) => !root.includes(HIDDEN) && mayHaveBeen(project, root));
  return removed?.length ? { ...project, roots: [...project.roots, ...removed] } : project;
}

export function rememberProject(store: string, { name, mainRoot, roots, isGit }: Project): void {
  const known = storedProject(store)?.roots;
  const all = unique([...(known ?? []), ...roots].map(withoutTokens));
  if (known && all.every((root) => known.includes(root))) return;
  const fields = { name: withoutTokens(name), root: withoutTokens(mainRoot), roots: all, isGit };
  // A later record may name checkouts that are gone.
  writeStored(projectPath(store), VERSION, fields, { canBeMadeAgain: known === undefined });
}

export interface StoredProject {
  store: string;
  project: Project;
}

function projectsOn(machine: Machine): StoredProject[] {
  const folder = join(stateFolder(machine), 'projects');
  return entriesOf(folder).flatMap(({ name }) => {
    const store = join(folder, name);
    // Only a run in that project could make the file again, so here damage is named.
    const project = storedProject(store, false);
    return project ? [{ store, project }] : [];
  });
}

/** Every project that has a history, also those whose folders are gone. A link that now leads elsewhere is no checkout. */
export const storedProjects = (machine: Machine): StoredProject[] =>
  projectsOn(machine).map(({ store, project }) => {
    const isOwn = (root: string): boolean =>
      root === normalizePath(project.mainRoot) || project.roots.includes(placeOf(root) ?? root);
    return { store, project: { ...project, roots: project.roots.filter(isOwn) } };
  });

/** The folder was deleted or moved, though a link may be left in its place. */
const hasLeft = (root: string): boolean => placeOf(root) !== normalizePath(root);

/** The history of a project whose folder was moved or deleted. */
export function formerProject(machine: Machine, dir: string): StoredProject | undefined {
  const root = normalizePath(resolve(machine.cwd, dir));
  if (!hasLeft(root)) return undefined;
  const names = [root, withoutTokens(root)];
  return projectsOn(machine).find(
    ({ project }) => names.some((name) => project.roots.includes(name)) && hasLeft(project.mainRoot),
  );
}
