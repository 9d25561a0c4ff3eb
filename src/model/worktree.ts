import type { GitOperation } from './report/lessons.ts';

/**
 * The project's files and git history, as rules may ask about them. Nothing is read until it is asked for, and each
 * answer is remembered. A path is relative to the root, with `/`, or absolute in any checkout of the project.
 * What lies outside the project, through a link too, is never opened and counts as absent.
 */
export interface Worktree {
  root: string;
  /** The path relative to the root (`.` for the root itself), or nothing if it is not in the project. */
  relative(path: string): string | undefined;
  /** False for a folder in another checkout of the project. */
  isOwnCheckout(cwd: string | undefined): boolean;
  kind(path: string): 'file' | 'folder' | undefined;
  exists(path: string): boolean;
  /** Whether a link on the way leads out of the project, or it is a device or pipe: nothing can be known of it. */
  leadsOutside(path: string): boolean;
  /** A file's text, not masked: cut it only with `clip`. Nothing for a file over 16 MB. */
  read(path: string): string | undefined;
  /** The names in a folder, in order. That of a folder ends in `/`; a link counts as a file. */
  list(folder: string): string[];
  /** What git is in the middle of, in the checkout that holds `cwd`. */
  unfinished(cwd?: string): GitOperation | undefined;

  // Each of these starts git, which takes about 5 ms. They give nothing where git is absent or cannot tell.

  tracks(path: string): boolean | undefined;
  /** Files that are changed, staged or new in the checkout that holds `cwd`, by default the root's. A folder that is wholly new is one entry, ending in `/`. */
  uncommitted(cwd?: string): string[] | undefined;
  /** Those of them that a merge, a rebase or a stash left in conflict. */
  conflicted(cwd?: string): string[];
  /** The newest commit that the branch had at that time. Without a branch, or if it is gone, `HEAD` stands for it. */
  commitAt(ts: number, branch?: string): string | undefined;
  existsAt(commit: string, path: string): boolean | undefined;
  /** The project as a commit has it. */
  at(commit: string): Commit | undefined;
}

/** One state of the project's files. Paths are relative to the root. */
export type Files = Pick<Worktree, 'kind' | 'read' | 'list'>;

export interface Commit extends Files {
  /** Fetches these files and folders in one run of git. Without it, each question starts its own. */
  preload(paths: string[]): void;
}
