import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../common/errors.ts';
import { statOf } from '../sources/folders.ts';

/** Removes these files from a folder, unless it is a link: a clone can plant one that leads anywhere. */
export function removeFiles(folder: string, names: string[]): void {
  if (!statOf(folder) || !lstatSync(folder).isDirectory()) return;
  for (const path of names.map((name) => join(folder, name))) {
    try {
      if (!statOf(path)?.isDirectory()) rmSync(path, { force: true });
    } catch (error) {
      throw fileError('write', path, error);
    }
  }
}
