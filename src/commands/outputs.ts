import { basename } from 'node:path';
import { EXIT, fileError, SteerlogError } from '../common/errors.ts';
import { type ClearedFile, isStream, startsAlike, writeFiles } from '../sinks/files.ts';
import { isPlainFile, isSameFile, statOf } from '../sources/folders.ts';
import type { Context } from './context.ts';

/** The team's own cases, at the project's root. Only `eval keep` writes to it. */
export const KEPT_FILE = 'steerlog.evals.jsonl';

const WRITTEN_BY_PEOPLE = [KEPT_FILE, 'steerlog.json', '.sessiontrail.json'];

const nameOf = (path: string): string => basename(path).toLowerCase();

function refuse(message: string): never {
  throw new SteerlogError(message, EXIT.usage);
}

/** No output may take the place of what the run read, of settings or kept cases, or of another output. */
export function checkPlaces({ inputs }: Context, paths: string[]): void {
  const names = new Set(paths.map(nameOf));
  const namesakes = inputs.filter((path) => names.has(nameOf(path)));
  const taken = new Set<string>();
  for (const path of paths) {
    if (taken.has(path) && !isStream(path))
      refuse(`Two outputs would be written to ${path}. Name another file for one.`);
    if (namesakes.some((input) => isSameFile(input, path)))
      refuse(`${path} is this run's input, and would be overwritten. Name another place.`);
    if (WRITTEN_BY_PEOPLE.includes(nameOf(path)) && statOf(path))
      refuse(`${path} holds your settings or kept cases, and would be overwritten. Name another file.`);
    taken.add(path);
  }
}

/** For a run that is too long or too dear to find this out at its end. */
export function checkPlaceAhead(context: Context, path: string): void {
  if (statOf(path)?.isDirectory()) throw fileError('write', path, { code: 'EISDIR' });
  checkPlaces(context, [path]);
}

/** A user who names a folder has not named its files. They are replaced only if one shows that steerlog wrote them. */
export function checkNamedFolder(files: ClearedFile[]): void {
  const present = files.filter(({ path }) => isPlainFile(path) && statOf(path)?.size !== 0);
  if (present[0] && !present.some(startsAlike))
    refuse(`${present[0].path} is not steerlog's, and would be overwritten. Move it, or name another folder.`);
}

/** Writes all of a command's files or none. */
export function writeOutputs(context: Context, files: ClearedFile[], ownFolder?: string): void {
  checkPlaces(
    context,
    files.map(({ path }) => path),
  );
  writeFiles(files, context.project.root, ownFolder);
}
