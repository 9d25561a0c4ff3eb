import { appendFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Project } from '../model/project.ts';
import { filesUnder, statOf } from '../sources/folders.ts';
import { rememberProject, type StoredProject } from './checkouts.ts';
import { logFolder } from './command-log.ts';
import { loadDecisions, saveDecisions } from './decisions.ts';
import { indexFolder } from './derived.ts';
import { entryFolder, entryName, readEntry } from './entry.ts';
import { addErased, loadErased } from './erased.ts';
import { changeLessonChoices, loadLessonChoices } from './lesson-choices.ts';
import { mergePasswords } from './passwords.ts';
import { makePrivateFolder } from './private-file.ts';

function move(from: string, to: string): void {
  makePrivateFolder(dirname(to));
  renameSync(from, to);
}

/** Merges the history of a project's former place into its present one. The old one goes last, so it can be run again. */
export function adoptHistory(old: StoredProject, store: string, project: Project): void {
  const entries = filesUnder(entryFolder(old.store), /\.jsonl$/);
  // All is read first, so that a damaged or newer file stops it before any change.
  for (const entry of entries) readEntry(entry);
  const [erased, decisions, choices] = [loadErased(old.store), loadDecisions(old.store), loadLessonChoices(old.store)];
  const own = { decisions: loadDecisions(store), choices: loadLessonChoices(store) };

  addErased(store, erased);
  mergePasswords(old.store, store);
  saveDecisions(store, { ...decisions, ...own.decisions });
  changeLessonChoices(store, (merged) => {
    merged.forgotten = { ...choices.forgotten, ...own.choices.forgotten };
    merged.trustsTracked ||= choices.trustsTracked;
  });
  rememberProject(store, { ...project, roots: [...project.roots, ...old.project.roots] });
  for (const entry of entries) {
    const namesake = join(entryFolder(store), basename(entry));
    move(entry, statOf(namesake) ? join(entryFolder(store), entryName(entry)) : namesake);
  }
  for (const file of [logFolder(old.store), join(old.store, 'watch')].flatMap((folder) => filesUnder(folder, /./))) {
    const target = join(store, relative(old.store, file));
    if (statOf(target)) {
      appendFileSync(target, readFileSync(file));
      rmSync(file);
    } else move(file, target);
  }
  for (const folder of [indexFolder(store), old.store]) rmSync(folder, { recursive: true, force: true });
}
