import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, listOf, parseJson } from '../common/json.ts';
import { rewriteStrings } from '../common/rewrite.ts';
import type { SecretRef } from '../model/gate.ts';
import type { Masker } from '../secrets/masker.ts';
import { readText } from '../sources/folders.ts';
import type { Masked } from './entry.ts';
import { makePrivateFolder } from './private-file.ts';
import { refuseNewer } from './store.ts';

// How to know each of a project's passwords again, whichever session or hook met it. Runs only append, and so need no lock.

const VERSION = 1;
export const passwordsPath = (store: string): string => join(store, 'passwords.jsonl');

export interface Passwords {
  known: Map<string, SecretRef>;
  /** The ids of those that were sought in all that the history held. */
  swept: Set<string>;
}

export function loadPasswords(store: string): Passwords {
  const path = passwordsPath(store);
  const known = new Map<string, SecretRef>();
  const swept = new Set<string>();
  for (const line of readText(path)?.split('\n') ?? []) {
    const fields = fieldsOf(line && parseJson(line));
    refuseNewer(path, fields.version, VERSION);
    for (const secret of listOf(fields.known) as SecretRef[]) if (secret?.echo) known.set(secret.id, secret);
    for (const id of listOf(fields.swept)) swept.add(id as string);
  }
  return { known, swept };
}

/** A line break comes first, since a full disk may have torn the line before. */
function append(store: string, fields: object): void {
  makePrivateFolder(store);
  appendFileSync(passwordsPath(store), `\n${JSON.stringify({ version: VERSION, ...fields })}`, { mode: 0o600 });
}

/** Notes those of `secrets` that are passwords and new, in the file and in `passwords`. */
export function notePasswords(store: string, secrets: SecretRef[], { known }: Passwords = loadPasswords(store)): void {
  const learned = secrets.filter(({ id, echo }) => echo && !known.has(id));
  for (const secret of learned) known.set(secret.id, secret);
  if (learned.length > 0) append(store, { known: learned });
}

export const knownPasswords = (store: string): SecretRef[] => [...loadPasswords(store).known.values()];

export const noteSwept = (store: string, secrets: SecretRef[]): void =>
  append(store, { swept: secrets.map(({ id }) => id) });

/** After two histories were merged, all must be sought again. */
export function mergePasswords(from: string, store: string): void {
  const known = [from, store].flatMap(knownPasswords);
  // They are kept in the old history meanwhile, which goes last.
  notePasswords(from, known);
  rmSync(passwordsPath(store), { force: true });
  notePasswords(store, known);
}

export const passwordsOf = (reads: Pick<Masked, 'secrets'>[]): SecretRef[] => [
  ...new Map(
    reads.flatMap(({ secrets }) => secrets.filter(({ echo }) => echo).map((secret) => [secret.id, secret] as const)),
  ).values(),
];

/** Masks the passwords that other sessions gave away. It gives the same object where that holds none. */
export function passwordMask(passwords: SecretRef[], masker: Masker): (read: Masked) => Masked {
  const echoesIn = masker.echoesPass(passwords);
  return (read) => {
    const { transcripts, secrets } = read;
    const own = new Set(secrets.flatMap(({ id, echo }) => (echo ? [id] : [])));
    if (!echoesIn || passwords.every(({ id }) => own.has(id))) return read;
    // One that is also the name of the session's folder stays until the gate, since the rules need real paths.
    const paths = transcripts.map(({ cwd = '', file }) => `${cwd}\0${file}`).join('\0');
    const inPaths = new Set(echoesIn(paths).map(({ secret }) => secret));
    const found = new Map<string, SecretRef>();
    const masked = rewriteStrings(transcripts, (text) => {
      const echoes = echoesIn(text).filter(({ secret }) => !inPaths.has(secret));
      for (const { secret } of echoes) found.set(secret.id, { id: secret.id, shape: secret.shape, isBare: true });
      return echoes;
    });
    if (found.size === 0) return read;
    for (const { id } of secrets) found.delete(id);
    return { ...read, transcripts: masked, secrets: [...secrets, ...found.values()] };
  };
}
