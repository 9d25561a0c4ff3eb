import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { unique } from '../common/collections.ts';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { foldersUp } from '../common/folders-up.ts';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Machine, Project } from '../model/project.ts';
import { entriesOf, isSameFile, readText, statOf } from './folders.ts';

const ROOT_MARKS = [
  'steerlog.json',
  'package.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'CLAUDE.md',
  'AGENTS.md',
];

/** The folder and those above it. The home folder is no project of its subfolders, even when it is a repository. */
function upFrom(folder: string, home: string): string[] {
  const parent = dirname(folder);
  return folder === home || parent === home || parent === dirname(parent)
    ? [folder]
    : [folder, ...upFrom(parent, home)];
}

const isCheckout = (folder: string): boolean => statOf(join(folder, '.git')) !== undefined;

export function gitDirOf(checkout: string): string {
  const link = /^gitdir: (.+)/.exec(readText(join(checkout, '.git')) ?? '')?.[1];
  return resolve(checkout, link?.trim() ?? '.git');
}

/** Git's own files say where the other checkouts are, so git need not run. */
function checkoutsOf(root: string): { mainRoot: string; others: string[] } {
  const gitDir = gitDirOf(root);
  const commonDir = resolve(gitDir, readText(join(gitDir, 'commondir'))?.trim() ?? '.');
  const others = entriesOf(join(commonDir, 'worktrees')).flatMap(({ name }) => {
    const folder = join(commonDir, 'worktrees', name);
    const dotGit = readText(join(folder, 'gitdir'))?.trim();
    if (!dotGit) return [];
    const checkout = dirname(resolve(folder, dotGit));
    // A copy of a repository lists the original's worktrees, and these still point at the original.
    const actual = gitDirOf(checkout);
    return statOf(actual) && !isSameFile(actual, folder) ? [] : [checkout];
  });
  if (basename(commonDir) === '.git') return { mainRoot: dirname(commonDir), others };
  return { mainRoot: commonDir === gitDir ? root : commonDir, others };
}

/** The root as the shell names it, where a link leads to it. An editor that was opened there records that name. */
function shellNameOf(root: string, { cwd, env: { PWD } }: Machine): string[] {
  if (!PWD || PWD === cwd || !isAbsolute(PWD)) return [];
  return foldersUp(PWD).filter((folder) => isSameFile(folder, root));
}

/** The project that holds the working folder, or exactly `dir`. */
export function findProject(machine: Machine, dir?: string): Project {
  const { cwd, home } = machine;
  const start = resolve(cwd, dir ?? '.');
  if (!statOf(start)?.isDirectory()) throw new SteerlogError(`${start} is not a folder. Check --dir.`, EXIT.usage);
  const candidates = dir === undefined ? upFrom(start, home) : [start];
  const gitRoot = candidates.find(isCheckout);
  const marked = (folder: string): boolean => ROOT_MARKS.some((mark) => statOf(join(folder, mark)));
  const given = gitRoot ?? candidates.find(marked) ?? start;
  const root = realpathSync.native(given);
  const { mainRoot, others } = gitRoot ? checkoutsOf(root) : { mainRoot: root, others: [] };
  const roots = unique([root, given, ...shellNameOf(root, machine), mainRoot, ...others].map(normalizePath));
  return { name: basename(mainRoot) || mainRoot, root, mainRoot, roots, isGit: gitRoot !== undefined };
}

/** Whether a session that started in `cwd` is this project's. A plain folder does not own the repositories below it. */
export function owns(project: Project, cwd: string): boolean {
  if (project.everywhere) return true;
  const folder = normalizePath(cwd);
  const root = project.roots.find((candidate) => isInside(candidate, folder));
  if (root === undefined) return false;
  return project.isGit || folder.length === root.length || !upFrom(folder, root).some(isCheckout);
}
