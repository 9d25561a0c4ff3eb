import { basename } from 'node:path';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { type ClearedFile, isStream, writeFiles } from '../sinks/files.ts';
import { isSameFile } from '../sources/folders.ts';
import type { Context } from './context.ts';

const nameOf = (path: string): string => basename(path).toLowerCase();

/** Writes all of a command's files or none. None may take the place of what the run read, or of another. */
export function writeOutputs({ inputs, project }: Context, files: ClearedFile[], ownFolder?: string): void {
  const names = new Set(files.map(({ path }) => nameOf(path)));
  const namesakes = inputs.filter((path) => names.has(nameOf(path)));
  const taken = new Set<string>();
  for (const { path } of files) {
    if (taken.has(path) && !isStream(path))
      throw new SteerlogError(`Two outputs would be written to ${path}. Name another file for one.`, EXIT.usage);
    if (namesakes.some((input) => isSameFile(input, path)))
      throw new SteerlogError(`${path} is this run's input, and would be overwritten. Name another place.`, EXIT.usage);
    taken.add(path);
  }
  writeFiles(files, project.root, ownFolder);
}
