import { appendFileSync, closeSync, fstatSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SteerlogError } from '../common/errors.ts';
import { fileId, localStamp, onOneLine, shortId } from '../common/log-line.ts';
import { clip } from '../secrets/clip.ts';
import type { Masker } from '../secrets/masker.ts';
import { MAX_TEXT_BYTES, statOf } from '../sources/folders.ts';
import { passwordsIn } from './passwords.ts';
import { draftPath, makePrivateFolder, writePrivateFiles } from './private-file.ts';

/** Commands that write a file through a heredoc reach tens of kilobytes. */
const LONGEST_COMMAND = 2 ** 18;

/** Laid out as Coograph lays out its folder. */
export const logFolder = (store: string): string => join(store, 'log');
export const sharedLog = (folder: string): string => join(folder, 'session.log');
export const sessionLogs = (folder: string): string => join(folder, 'sessions');

/** The system makes one write to a file opened for appending whole, so hooks that run at once need no lock. */
const append = (path: string, text: string): void => appendFileSync(path, text, { mode: 0o600 });

/** Masks a prompt or a command, and notes how to know its passwords again: a later command may hold one bare. */
export function maskAndLearn(store: string, text: string, masker: Masker): string {
  const passwords = passwordsIn(store);
  const { masked, secrets } = masker.mask(clip(text, LONGEST_COMMAND, LONGEST_COMMAND / 4), [
    ...passwords.known.values(),
  ]);
  passwords.note(secrets);
  return masked;
}

interface Attempt {
  ts: number;
  agent: string;
  session: string;
  command: string;
}

export function logCommand(store: string, { ts, agent, session, command }: Attempt, masker: Masker): void {
  const folder = logFolder(store);
  const start = `[${localStamp(ts)}] [${agent}]`;
  const text = onOneLine(maskAndLearn(store, command, masker));
  makePrivateFolder(sessionLogs(folder));
  append(join(sessionLogs(folder), `${fileId(session)}.log`), `${start} ${text}\n`);
  append(sharedLog(folder), `${start} [${shortId(session)}] ${text}\n`);
}

/** The limit is about five million commands. */
export function refuseHugeLog(file: string): void {
  if ((statOf(file)?.size ?? 0) > MAX_TEXT_BYTES)
    throw new SteerlogError(
      `${file} is larger than the limit of 500 MiB for a command log. Move it away, or cut off its start.`,
    );
}

/** Hooks go on appending meanwhile, and what they add to the old file is carried over. */
export function rewriteLog(file: string, edit: (text: string) => string): void {
  if (!statOf(file)) return;
  refuseHugeLog(file);
  const descriptor = openSync(file, 'r');
  const draft = draftPath(file);
  try {
    const bytes = readFileSync(descriptor);
    // A hook may be in the middle of the last line.
    const end = bytes.lastIndexOf(10) + 1;
    const [text, open] = [bytes.toString('utf8', 0, end), bytes.subarray(end)];
    const content = edit(text);
    if (content === text && edit(`${open}`) === `${open}`) return;
    writePrivateFiles([{ path: draft, content }], { durable: true });
    // Where another run has rewritten it meanwhile, hooks append to that one's file.
    if (fstatSync(descriptor).ino !== statOf(file)?.ino) rewriteLog(file, edit);
    else {
      renameSync(draft, file);
      append(file, edit(`${Buffer.concat([open, readFileSync(descriptor)])}`));
    }
  } finally {
    closeSync(descriptor);
    rmSync(draft, { force: true });
  }
}
