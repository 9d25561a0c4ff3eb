import { rmSync } from 'node:fs';
import type { Masker } from '../secrets/masker.ts';
import { indexFolder } from './command-index.ts';
import type { Masked } from './entry.ts';
import type { History } from './history.ts';
import { loadPasswords, noteSwept, passwordMask, passwordsOf } from './passwords.ts';

/**
 * A password that was met for the first time may stand bare in sessions that were stored before.
 * `reads` are changed too. Those that are `whole` hold all that their entry does, which then need not be loaded.
 */
export function sweepPasswords(
  store: string,
  history: History,
  masker: Masker,
  reads = new Map<string, Masked>(),
  whole = new Set<string>(),
): void {
  const { known, swept } = loadPasswords(store);
  const fresh = passwordsOf([{ secrets: [...known.values()] }, ...reads.values()]).filter(
    ({ id }) => !swept.has(id) && !masker.isKept(id),
  );
  if (fresh.length === 0) return;
  const mask = passwordMask(fresh, masker);
  for (const name of new Set([...reads.keys(), ...history.names()])) {
    const read = reads.get(name);
    const masked = read && mask(read);
    if (read && masked === read && whole.has(name)) continue;
    const checksum = history.change(name, mask);
    if (masked) reads.set(name, { ...masked, checksum });
  }
  history.save(() => {
    rmSync(indexFolder(store), { recursive: true, force: true });
    noteSwept(store, fresh);
  });
}
