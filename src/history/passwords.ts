import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, listOf, parseJson } from '../common/json.ts';
import { remembered } from '../common/remembered.ts';
import { rewriteStrings } from '../common/rewrite.ts';
import type { SecretRef } from '../model/gate.ts';
import type { Masker } from '../secrets/masker.ts';
import { readText, statOf } from '../sources/folders.ts';
import type { Masked } from './entry.ts';
import { makePrivateFolder } from './private-file.ts';
import { refuseNewer } from './store.ts';

// How to know each of a project's passwords again, whichever session or hook met it. Runs only append, and so need no lock.

const VERSION = 1;
export const passwordsPath = (store: string): string => join(store, 'passwords.jsonl');

class Passwords {
  readonly known = new Map<string, SecretRef>();
  /** The ids of those that were sought in all that the history held. */
  readonly swept = new Set<string>();
  private readonly store: string;
  /** Of the file as this process has read and written it. */
  private seen = { size: 0, born: 0 };

  constructor(store: string) {
    this.store = store;
  }

  /** Reads the file, if another run has changed it. */
  catchUp(): this {
    const path = passwordsPath(this.store);
    const { size = 0, birthtimeMs: born = 0 } = statOf(path) ?? {};
    if (size === this.seen.size && born === (this.seen.born || born)) return this;
    this.known.clear();
    this.swept.clear();
    for (const line of readText(path)?.split('\n') ?? []) {
      const fields = fieldsOf(line && parseJson(line));
      refuseNewer(path, fields.version, VERSION);
      for (const secret of listOf(fields.known) as SecretRef[]) if (secret?.echo) this.known.set(secret.id, secret);
      for (const id of listOf(fields.sought)) this.swept.add(id as string);
    }
    this.seen = { size, born };
    return this;
  }

  /** Notes those of `secrets` that are passwords and new. */
  note(secrets: SecretRef[]): void {
    const learned = secrets.filter(({ id, echo }) => echo && !this.known.has(id));
    if (learned.length > 0) this.append({ known: learned });
    for (const secret of learned) this.known.set(secret.id, secret);
  }

  /** A line that says `swept` is of a search that spared the names of folders, and does not count. */
  noteSwept(secrets: SecretRef[]): void {
    this.append({ sought: secrets.map(({ id }) => id) });
    for (const { id } of secrets) this.swept.add(id);
  }

  /** A line break comes first, since a full disk may have torn the line before. */
  private append(fields: object): void {
    const line = `\n${JSON.stringify({ version: VERSION, ...fields })}`;
    makePrivateFolder(this.store);
    appendFileSync(passwordsPath(this.store), line, { mode: 0o600 });
    this.seen.size += Buffer.byteLength(line);
  }
}

const opened = remembered((store: string) => new Passwords(store));

export const passwordsIn = (store: string): Passwords => opened(store).catchUp();

export const knownPasswords = (store: string): SecretRef[] => [...passwordsIn(store).known.values()];

/** After two histories were merged, all must be sought again. */
export function mergePasswords(from: string, store: string): void {
  const known = [from, store].flatMap(knownPasswords);
  // They are kept in the old history meanwhile, which goes last.
  passwordsIn(from).note(known);
  rmSync(passwordsPath(store), { force: true });
  passwordsIn(store).note(known);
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
    const { transcripts, warnings, secrets } = read;
    const own = new Set(secrets.flatMap(({ id, echo }) => (echo ? [id] : [])));
    if (!echoesIn || passwords.every(({ id }) => own.has(id))) return read;
    const found = new Map<string, SecretRef>();
    const masked = rewriteStrings({ transcripts, warnings }, (text) => {
      const echoes = echoesIn(text);
      for (const { secret } of echoes) found.set(secret.id, { id: secret.id, shape: secret.shape, isBare: true });
      return echoes;
    });
    if (found.size === 0) return read;
    for (const { id } of secrets) found.delete(id);
    return { ...read, ...masked, secrets: [...secrets, ...found.values()] };
  };
}
