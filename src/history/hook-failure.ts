import { join } from 'node:path';
import type { Machine } from '../model/project.ts';
import { readText, statOf } from '../sources/folders.ts';
import { writePrivateFiles } from './private-file.ts';
import { stateFolder, withoutTokens } from './store.ts';

// A hook must not trouble the agent with its failure, so it leaves the last one for `hooks status`.

const pathOn = (machine: Machine): string => join(stateFolder(machine), 'hook-failure.txt');

export function noteHookFailure(machine: Machine, message: string): void {
  try {
    writePrivateFiles([{ path: pathOn(machine), content: withoutTokens(message) }]);
  } catch {
    // `hooks status` sees for itself that the folder cannot be written.
  }
}

export function lastHookFailure(machine: Machine): { ts: number; message: string } | undefined {
  const message = readText(pathOn(machine));
  return message === undefined ? undefined : { ts: statOf(pathOn(machine))?.mtimeMs ?? 0, message };
}
