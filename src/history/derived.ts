import { rmSync } from 'node:fs';
import { join } from 'node:path';

// What a store holds that was worked out from its sessions, and can be worked out again.

export const indexFolder = (store: string): string => join(store, 'commands');
export const analysesPath = (store: string): string => join(store, 'analyses.txt');
export const readyFolder = (store: string): string => join(store, 'ready');
export const judgeCachePath = (store: string): string => join(store, 'judge.json');

/** Any of it may quote what the sessions have just lost. */
export function dropDerived(store: string): void {
  for (const pathIn of [indexFolder, analysesPath, readyFolder, judgeCachePath])
    rmSync(pathIn(store), { recursive: true, force: true });
}
