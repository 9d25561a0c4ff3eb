import { basename } from 'node:path';
import { append } from '../common/collections.ts';
import { normalizePath } from '../common/paths.ts';
import { type StoredProject, storedProjects } from '../history/checkouts.ts';
import { loadDecisions } from '../history/decisions.ts';
import { entryName, entryNames } from '../history/entry.ts';
import { readMasked } from '../history/history.ts';
import { keyedHasher, storeFolder } from '../history/store.ts';
import type { Discovery, Project } from '../model/project.ts';
import { Masker } from '../secrets/masker.ts';
import { discoverAll } from '../sources/discover.ts';
import { statOf } from '../sources/folders.ts';
import { openFile } from '../sources/open.ts';
import { findProject, owns } from '../sources/project.ts';
import type { Context } from './context.ts';

export interface Owned {
  /** A context for that project's store. Its worktree is still this project's, and must not be asked. */
  owner: Context;
  discoveries: Discovery[];
}

export const ownerFor = (context: Context, { project, store }: StoredProject): Context => ({
  ...context,
  project,
  store,
  masker: new Masker(keyedHasher(context.machine), loadDecisions(store)),
});

function projectAt(cwd: string, known: Project[], { machine }: Context): Project {
  if (statOf(cwd)?.isDirectory()) return findProject({ ...machine, cwd });
  const gone = { name: basename(cwd), root: cwd, mainRoot: cwd, roots: [normalizePath(cwd)], isGit: false };
  return known.find((project) => project.isGit && owns(project, cwd)) ?? gone;
}

/** This project, those that have a history, and those that only a transcript on this machine tells of. */
export async function everyProject(context: Context): Promise<Owned[]> {
  const { machine, masker } = context;
  const byStore = new Map<string, Owned>([[context.store, { owner: context, discoveries: [] }]]);
  function ownedBy(project: Project, store = storeFolder(machine, project)): Owned {
    const owned = byStore.get(store) ?? { owner: ownerFor(context, { project, store }), discoveries: [] };
    byStore.set(store, owned);
    return owned;
  }
  const stored = storedProjects(machine);
  const known = stored.map(({ project }) => project);
  const byEntry = new Map<string, Owned[]>();
  for (const { project, store } of stored) {
    const owned = ownedBy(project, store);
    for (const name of entryNames(store)) append(byEntry, name, owned);
  }

  async function ownerOf(source: string, from: string): Promise<Owned[]> {
    try {
      const { transcripts } = await readMasked(await openFile(source), masker, from);
      const cwd = transcripts.find((transcript) => transcript.cwd)?.cwd ?? machine.home;
      return [ownedBy(projectAt(cwd, known, context))];
    } catch (error) {
      context.warn((error as Error).message);
      return [];
    }
  }

  for (const discovery of await discoverAll(machine)) {
    for (const { message } of discovery.warnings) context.warn(message);
    for (const source of discovery.files) {
      for (const { discoveries } of byEntry.get(entryName(source)) ?? (await ownerOf(source, discovery.from)))
        discoveries.push({ ...discovery, files: [source], warnings: [] });
    }
  }
  return [...byStore.values()];
}
