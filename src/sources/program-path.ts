import { delimiter, isAbsolute } from 'node:path';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Machine, Project } from '../model/project.ts';

/** The folders of the PATH in which no clone can bring a program. `npx` adds the project's `node_modules/.bin`. */
export function trustedFolders({ env, home }: Machine, { roots }: Pick<Project, 'roots'>): string[] {
  // Run in the home folder, steerlog takes that for the project, and the user's own programs lie there.
  const checkouts = roots.filter((root) => !isInside(root, normalizePath(home)));
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'))
    .filter((folder) => !checkouts.some((root) => isInside(root, normalizePath(folder))));
}

/** An empty PATH would stand for the working folder, so none is given then. */
export const trustedPath = (machine: Machine, project: Project): string | undefined =>
  trustedFolders(machine, project).join(delimiter) || undefined;
