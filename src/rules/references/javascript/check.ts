import { posix } from 'node:path';
import { remembered } from '../../../common/remembered.ts';
import { importsIn } from '../../../formats/imports/index.ts';
import { isGenerated } from '../generated.ts';
import { nearestName } from '../likeness.ts';
import type { Absence, ImportChecker } from '../miss.ts';
import type { Survey } from '../survey.ts';
import { holds } from '../written.ts';
import { Modules } from './modules.ts';
import type { Packages } from './packages.ts';
import { exportsOf, requiredSpecifiers } from './syntax.ts';

const MOST_REEXPORTED_FILES = 300;

export function javascriptChecker(survey: Survey, packages: Packages): ImportChecker {
  const { worktree } = survey;
  const modules = new Modules(survey, packages);
  const ownExports = remembered((path: string) => exportsOf(path, worktree.read(path) ?? ''));
  const required = remembered((file: string) => requiredSpecifiers(file, worktree.read(file) ?? ''));

  /** Follows `export *` until the name is found. One link that cannot be read could export anything. */
  function missingSymbol(entry: string, name: string): Absence | undefined {
    // Interop gives a package a default export that its files do not show.
    if (name === 'default' && /node_modules\/|\.d\.[cm]?ts$/.test(entry)) return undefined;
    const files = new Set([entry]);
    for (const path of files) {
      // What a generator wrote may only be out of date.
      const isStable = !isGenerated(path.replace(/.*node_modules\/(?!\.prisma).*/, ''));
      const exported = isStable && files.size <= MOST_REEXPORTED_FILES ? ownExports(path) : undefined;
      if (!exported || exported.names.includes(name)) return undefined;
      // `export *` passes on every name but this one.
      for (const star of name === 'default' ? [] : exported.stars) {
        const target = modules.targetsFrom(posix.dirname(path))(star);
        if (!target || 'kind' in target || !target.path) return undefined;
        files.add(target.path);
      }
    }
    const soughtIn = [...files];
    const suggestion = nearestName(
      name,
      soughtIn.flatMap((path) => ownExports(path)?.names.filter((other) => other !== 'default') ?? []),
    );
    return {
      kind: 'symbol',
      name,
      evidence: `${entry} ${name === 'default' ? 'has no default export' : 'does not export it'}.`,
      soughtIn,
      suggestion,
    };
  }

  /** The parser has the last word on an import that is still in the file: it may be guarded, or only look like one. */
  const isHarmless = (file: string, specifier: string): boolean =>
    holds(importsIn(file, worktree.read(file) ?? ''), specifier) && !required(file)?.has(specifier);

  return (file, { specifier, names }) => {
    const target = modules.targetsFrom(posix.dirname(file))(specifier);
    if (!target) return undefined;
    const { path, version } = 'kind' in target ? { path: undefined, version: undefined } : target;
    const symbols = names
      .flatMap((name) => (path && missingSymbol(path, name)) || [])
      .map((absence) => ({ ...absence, version }));
    const absences = 'kind' in target ? [target] : symbols;
    if (absences.length === 0) return absences;
    // The project's own declarations may add to a package's types.
    return isHarmless(file, specifier) || modules.isDeclaredAmbient(specifier) ? undefined : absences;
  };
}
