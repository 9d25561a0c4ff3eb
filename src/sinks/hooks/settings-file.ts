import { lstatSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { errorCode, fileError, SteerlogError } from '../../common/errors.ts';
import { statOf } from '../../sources/folders.ts';
import { writeUsersFile } from '../users-file.ts';

/** Only a file that is absent gives nothing: one that cannot be read must not be taken for empty and replaced. */
export function readSettings(path: string): string | undefined {
  if (statOf(path)?.isFile() === false)
    throw new SteerlogError(`${path} is not a file. Nothing was changed. Move it away and run again.`);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && lstatSync(path, { throwIfNoEntry: false }))
      throw new SteerlogError(`${path} is a link that leads nowhere. Nothing was changed. Mend it and run again.`);
    if (errorCode(error) === 'ENOENT') return undefined;
    if (errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new SteerlogError(`${path} is not saved as UTF-8. Nothing was changed. Save it as UTF-8 and run again.`);
    throw fileError('read', path, error);
  }
}

/** Keeps the file's mode, and a link into the user's dotfiles. No text removes the file. */
export function writeSettings(path: string, text: string | undefined): void {
  if (text === undefined) {
    rmSync(path, { force: true });
    return;
  }
  const target = statOf(path) ? realpathSync(path) : path;
  writeUsersFile(target, text, statOf(target)?.mode);
}
