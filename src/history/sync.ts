import { sumBy } from '../common/collections.ts';
import type { Discovery, Project } from '../model/project.ts';
import type { Warning } from '../model/session.ts';
import type { Masker } from '../secrets/masker.ts';
import { entryName, type Masked } from './entry.ts';
import { History } from './history.ts';
import { sweepPasswords } from './sweep.ts';
import { partsOf } from './vanished.ts';

export interface Synced {
  reads: Masked[];
  warnings: Warning[];
  unsaved?: string;
  isNew: boolean;
}

/** All of a project's sessions: those on disk, and those whose transcripts are gone. */
export async function syncHistory(
  store: string,
  project: Project,
  discoveries: Discovery[],
  masker: Masker,
  progress?: (text: string) => void,
): Promise<Synced> {
  const history = new History({ store, project, masker });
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
  sweepPasswords(history, reads, claimed);
  if (reads.size > 0) history.remember();
  return { reads: [...reads.values()], warnings: history.warnings, unsaved: history.unsaved, isNew: history.isNew };
}
