import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../common/ids.ts';
import { fieldsOf, parseJson, stringOf } from '../common/json.ts';
import type { Cleared } from '../model/gate.ts';
import { entriesOf, readText, statOf } from '../sources/folders.ts';
import { readyFolder } from './derived.ts';
import { writePrivateFiles } from './private-file.ts';

// The memory that a hook gives to a new session. The one in `.steerlog/` will not do: a clone can plant that file.

const VERSION = 1;
const pathIn = (store: string): string => join(readyFolder(store), 'memory.json');

export function saveReadyMemory(store: string, root: string, text: Cleared): void {
  const content = JSON.stringify({ version: VERSION, root: shortHash(root), text });
  writePrivateFiles([{ path: pathIn(store), content }]);
}

export const dropReadyMemory = (store: string): void => rmSync(pathIn(store), { force: true });

/** Nothing if it was made for another checkout, or before the sessions or the user's decisions last changed. */
export function loadReadyMemory(store: string, checkout: string): string | undefined {
  const { version, root, text } = fieldsOf(parseJson(readText(pathIn(store)) ?? ''));
  if (version !== VERSION || root !== shortHash(checkout)) return undefined;
  const madeAt = statOf(pathIn(store))?.mtimeMs ?? 0;
  const inputs = entriesOf(store).filter(({ name }) => name === 'sessions' || name.endsWith('.json'));
  return inputs.some(({ name }) => (statOf(join(store, name))?.mtimeMs ?? 0) > madeAt) ? undefined : stringOf(text);
}
