import { isInside, normalizePath } from '../../common/paths.ts';
import type { Action, Command } from '../../model/action.ts';
import { languageOf } from '../../model/import.ts';
import type { Project } from '../../model/project.ts';
import type { Session } from '../../model/session.ts';

// The cheap tests that every run makes, ahead of the rules.

const MANIFEST =
  /(?:^|[\\/])(?:package\.json|pyproject\.toml|requirements[^\\/]*\.\w+|setup\.(?:py|cfg)|Pipfile|go\.mod|Cargo\.toml)$/;

export const isManifest = (path: string): boolean => MANIFEST.test(path);

/** The checkout of this project that the session ran in. The deepest counts, since one may lie inside another. */
export function checkoutOf({ cwd = '' }: Session, { roots }: Project): string | undefined {
  const folder = normalizePath(cwd);
  return roots.filter((root) => isInside(root, folder)).sort((a, b) => b.length - a.length)[0];
}

export const bearsOnImports = ({ call, commands }: Action): boolean =>
  call.missing !== undefined ||
  call.changes?.some(({ path }) => languageOf(path)) ||
  commands.some(({ program, stdin }) => stdin !== undefined && (program === 'cat' || program === 'tee'));

export const mayAddPackage = ({ program, args }: Command): boolean =>
  program !== 'git' &&
  args.length > 1 &&
  (args.includes('install') || args.includes('add') || args[0] === 'i' || args[0] === 'get');
