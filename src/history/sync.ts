import { rmSync } from 'node:fs';
import { sumBy } from '../common/collections.ts';
import type { Discovery, Project } from '../model/project.ts';
import type { Warning } from '../model/session.ts';
import type { Masker } from '../secrets/masker.ts';
import { indexFolder } from './command-index.ts';
import type { Masked } from './entry.ts';
import { entryName, History } from './history.ts';
import { loadPasswords, noteSwept, passwordsOf, withoutPasswords } from './passwords.ts';
import { partsOf } from './vanished.ts';

export interface Synced {
  reads: Masked[];
  warnings: Warning[];
  unsaved?: string;
  isNew: boolean;
}

/** A password that was met for the first time may stand bare in sessions that were stored before. */
function sweepPasswords(
  store: string,
  history: History,
  reads: Map<string, Masked>,
  onDisk: Set<string>,
  masker: Masker,
): void {
  const { known, swept } = loadPasswords(store);
  const fresh = passwordsOf([{ secrets: known }, ...reads.values()]).filter(
    ({ id }) => !swept.has(id) && !masker.isKept(id),
  );
  if (fresh.length === 0) return;
  for (const [name, read] of reads) {
    const masked = withoutPasswords(read, fresh, masker);
    // What is given of an entry whose transcript is gone may be less than it holds.
    if (masked !== read || !onDisk.has(name)) reads.set(name, { ...masked, checksum: history.sweep(name, fresh) });
  }
  history.save(() => {
    rmSync(indexFolder(store), { recursive: true, force: true });
    noteSwept(store, fresh);
  });
}

/** All of a project's sessions: those on disk, and those whose transcripts are gone. */
export async function syncHistory(
  store: string,
  project: Project,
  discoveries: Discovery[],
  masker: Masker,
  progress?: (text: string) => void,
): Promise<Synced> {
  const history = new History(store, masker);
  const reads = new Map<string, Masked>();
  const claimed = new Set<string>();
  const total = sumBy(discoveries, ({ files }) => files.length);
  for (const { from, files } of discoveries) {
    for (const source of files) {
      claimed.add(entryName(source));
      progress?.(`Reading sessions: ${claimed.size} of ${total}`);
      const read = await history.update(source, from);
      if (read) reads.set(entryName(source), read);
    }
  }
  const onDisk = partsOf([...reads.values()]);
  for (const name of history.names().filter((stored) => !claimed.has(stored))) {
    const read = history.orphan(name, onDisk);
    if (read) reads.set(name, read);
  }
  sweepPasswords(store, history, reads, claimed, masker);
  if (reads.size > 0) history.remember(project);
  return { reads: [...reads.values()], warnings: history.warnings, unsaved: history.unsaved, isNew: history.isNew };
}
