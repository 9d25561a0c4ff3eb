import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import { compareText } from '../common/collections.ts';
import { errorCode } from '../common/errors.ts';

// Looking for something that is absent or closed to us is no error, so these give nothing instead.

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Not a link, which a cloned repository could point at any file of the user's. */
export const isPlainFile = (path: string): boolean =>
  statOf(path)?.isFile() === true && !lstatSync(path).isSymbolicLink();

/** Whatever links or letter case lead to them. */
export function isSameFile(first: string, second: string): boolean {
  return Boolean(statOf(first) && statOf(second)) && realpathSync.native(first) === realpathSync.native(second);
}

/** Node's longest string is a little longer. */
export const MAX_TEXT_BYTES = 500 * 2 ** 20;

export function readText(path: string): string | undefined {
  try {
    const stat = statOf(path);
    return stat?.isFile() && stat.size <= MAX_TEXT_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** Hears of a folder that exists and is closed to us. */
type OnDenied = (folder: string, error: unknown) => void;

export function entriesOf(folder: string, onDenied?: OnDenied): Dirent[] {
  try {
    if (!statOf(folder)) return [];
    // Opening a named pipe would wait for ever.
    const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isFIFO());
    return entries.sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    if (errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM') onDenied?.(folder, error);
    return [];
  }
}

/** In name order. Links to folders are not followed. */
export function filesUnder(folder: string, name: RegExp, skippedFolder?: RegExp, onDenied?: OnDenied): string[] {
  return entriesOf(folder, onDenied).flatMap((entry) => {
    const path = folder + sep + entry.name;
    if (entry.isDirectory())
      return skippedFolder?.test(entry.name) ? [] : filesUnder(path, name, skippedFolder, onDenied);
    return name.test(entry.name) ? [path] : [];
  });
}
