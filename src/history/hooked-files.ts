import { join } from 'node:path';
import { unique } from '../common/collections.ts';
import { listOf, stringOf } from '../common/json.ts';
import type { Machine } from '../model/project.ts';
import { readStored, stateFolder, writeStored } from './store.ts';

const VERSION = 1;
const pathOn = (machine: Machine): string => join(stateFolder(machine), 'hooked.json');

/** The settings that hooks were ever put into. An agent can have several profiles, and a run sees only one. */
export const hookedFiles = (machine: Machine): string[] =>
  listOf(readStored(pathOn(machine), VERSION, { canBeMadeAgain: true })?.files).flatMap((file) => stringOf(file) ?? []);

export function rememberHookedFiles(machine: Machine, files: string[]): void {
  writeStored(pathOn(machine), VERSION, { files: unique([...hookedFiles(machine), ...files]) });
}
