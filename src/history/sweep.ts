import { rmSync } from 'node:fs';
import { type Rewriter, rewriteStrings } from '../common/rewrite.ts';
import type { SecretRef } from '../model/gate.ts';
import { filesUnder } from '../sources/folders.ts';
import { logFolder, rewriteLog } from './command-log.ts';
import { dropDerived, indexFolder } from './derived.ts';
import type { Masked } from './entry.ts';
import type { History, Owner } from './history.ts';
import { changeLessonChoices, loadLessonChoices } from './lesson-choices.ts';
import { passwordMask, passwordsIn, passwordsOf } from './passwords.ts';

/** A line's time, agent and session must stay as they are for it to be read. */
const isInField = (log: string, at: number): boolean =>
  /^(?:\[[\w :.-]*\] ){0,2}\[[\w :.-]*$/.test(log.slice(log.lastIndexOf('\n', at) + 1, at));

/** The command log and the words of forgotten lessons. */
function sweepOtherFiles({ store, masker }: Owner, passwords: SecretRef[]): void {
  const echoesIn = masker.echoesPass(passwords);
  if (!echoesIn) return;
  const inCommands: Rewriter = (text) => echoesIn(text).filter(({ start }) => !isInField(text, start));
  for (const file of filesUnder(logFolder(store), /\.log$/))
    rewriteLog(file, (text) => rewriteStrings(text, inCommands));
  const mask = <Value>(value: Value): Value => rewriteStrings(value, echoesIn);
  const { forgotten } = loadLessonChoices(store);
  if (mask(forgotten) !== forgotten)
    changeLessonChoices(store, (choices) => Object.assign(choices, { forgotten: mask(choices.forgotten) }));
}

/**
 * A password that was met for the first time may stand bare in sessions that were stored before.
 * `reads` are changed too. Those that are `whole` hold all that their entry does, which then need not be loaded.
 */
export function sweepPasswords(history: History, reads = new Map<string, Masked>(), whole = new Set<string>()): void {
  const { store, masker } = history.owner;
  const passwords = passwordsIn(store);
  // What another run has swept since this one began may stand in the entries that this one wrote.
  const fresh = passwordsOf([{ secrets: [...passwords.known.values()] }, ...reads.values()]).filter(
    ({ id }) => !history.sweptBefore.has(id) && !masker.isKept(id),
  );
  if (fresh.length === 0) return;
  const mask = passwordMask(fresh, masker);
  // What was worked out from an entry goes first: after a kill, a masked entry would not tell that it had held one.
  function maskEntry(content: Masked): Masked {
    const masked = mask(content);
    if (masked !== content) history.save(() => dropDerived(store));
    return masked;
  }
  for (const name of new Set([...reads.keys(), ...history.names()])) {
    const read = reads.get(name);
    const masked = read && mask(read);
    if (read && masked === read && whole.has(name)) continue;
    const checksum = history.change(name, maskEntry);
    if (masked) reads.set(name, { ...masked, checksum });
  }
  history.save(() => {
    rmSync(indexFolder(store), { recursive: true, force: true });
    sweepOtherFiles(history.owner, fresh);
    passwords.noteSwept(fresh);
  });
}
