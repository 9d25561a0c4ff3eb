import { rewriteStrings } from '../common/rewrite.ts';
import type { SecretRef } from '../model/gate.ts';
import type { Project } from '../model/project.ts';
import { MARKER, type Masker } from '../secrets/masker.ts';
import type { Masked } from './entry.ts';
import type { Owner } from './history.ts';
import { knownPasswords, passwordsOf } from './passwords.ts';

const LONGEST_NAME = 255;

/**
 * A password can also be a name in the project's own path. It is stored masked like any other, but the rules need real
 * paths, so this puts it back into them, in memory, until the gate. It gives the same value where nothing changes.
 */
export function folderNames(
  { roots }: Project,
  masker: Masker,
  passwords: SecretRef[],
): <Value>(value: Value) => Value {
  const paths = roots.join('\0');
  const echoes = masker.echoesPass(passwords)?.(paths) ?? [];
  const names = new Map(echoes.map(({ secret, start, end }) => [secret.id, paths.slice(start, end)]));
  if (names.size === 0) return (value) => value;
  const isInPath = (text: string, at: number): boolean =>
    /[\\/][\w.-]*$/.test(text.slice(Math.max(0, at - LONGEST_NAME), at)) ||
    // The name of a folder may hold any other character too.
    echoes.some(({ start }) => text.endsWith(paths.slice(paths.lastIndexOf('/', start), start), at));
  return (value) =>
    rewriteStrings(value, (text) =>
      Array.from(text.matchAll(MARKER)).flatMap(({ 0: marker, 2: id = '', index: start }) => {
        const name = names.get(id);
        return name !== undefined && isInPath(text, start) ? [{ start, end: start + marker.length, text: name }] : [];
      }),
    );
}

/** A read that was changed is no longer its entry's, so nothing that is worked out from it is stored. */
export function withFolderNames(reads: Masked[], { project, masker, store }: Owner, isStored = true): Masked[] {
  const passwords = passwordsOf([...reads, { secrets: isStored ? knownPasswords(store) : [] }]);
  const withNames = folderNames(project, masker, passwords);
  return reads.map((read) => {
    const transcripts = withNames(read.transcripts);
    return transcripts === read.transcripts ? read : { ...read, transcripts, checksum: undefined };
  });
}
