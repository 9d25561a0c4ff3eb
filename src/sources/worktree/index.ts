import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { isAbsolutePath, isInside, normalizePath, relativeTo, resolvePath } from '../../common/paths.ts';
import { remembered } from '../../common/remembered.ts';
import type { Machine, Project } from '../../model/project.ts';
import type { Worktree } from '../../model/worktree.ts';
import { entriesOf, readText, statOf } from '../folders.ts';
import { openCommits } from './commits.ts';
import { fieldsIn, gitIn, uncommittedFiles } from './git.ts';
import { unfinishedIn } from './unfinished.ts';

const MAX_FILE_BYTES = 16 << 20;

function realPathOf(path: string): string {
  try {
    return normalizePath(realpathSync.native(path));
  } catch {
    // It was removed a moment ago, or is a link to a pipe.
    return '';
  }
}

export function openWorktree(project: Project, machine: Machine): Worktree {
  const root = normalizePath(project.root);
  // The deepest first, since a checkout may lie inside another.
  const checkouts = [...project.roots].sort((a, b) => b.length - a.length);
  const git = gitIn(project, machine);
  const { commitAt, at } = openCommits(git);

  function relative(path: string): string | undefined {
    const inner = relativeTo(isAbsolutePath(path) ? checkouts : [root], resolvePath(root, path));
    return isAbsolutePath(inner) || inner[0] === '~' ? undefined : inner;
  }

  /** Step by step from the root, so that no path is followed beyond a link that leads outside. */
  const locate = remembered(
    (path: string): { real: string; size: number; isFolder: boolean } | 'outside' | undefined => {
      if (path === '.') return { real: root, size: 0, isFolder: true };
      const parent = locate(posix.dirname(path));
      if (typeof parent !== 'object') return parent;
      const given = `${parent.real}/${posix.basename(path)}`;
      const stat = statOf(given);
      if (!stat) return undefined;
      const real = realPathOf(given);
      return isInside(root, real) && (stat.isFile() || stat.isDirectory())
        ? { real, size: stat.size, isFolder: stat.isDirectory() }
        : 'outside';
    },
  );

  /** Turns a question about a relative path into one about any path. */
  function asking<Answer>(answer: (path: string) => Answer): (path: string) => Answer | undefined {
    return remembered((path: string) => {
      const inner = path.length > 4096 ? undefined : relative(path);
      return inner === undefined ? undefined : answer(inner);
    });
  }

  const trackedIn = remembered((folder: string) => {
    const listed = git(['ls-files', '-z', '--', folder]);
    return listed === undefined ? undefined : new Set(fieldsIn(listed));
  });

  /** Nothing for the root under any of its names, or for a folder outside the project. */
  function otherCheckoutOf(cwd = ''): string | undefined {
    const checkout = checkouts.find((folder) => isInside(folder, normalizePath(cwd)));
    return checkout === undefined || checkout === root || realPathOf(checkout) === root ? undefined : checkout;
  }

  const uncommittedIn = remembered((checkout: string | undefined) =>
    uncommittedFiles(checkout === undefined ? git : gitIn({ ...project, root: checkout }, machine)),
  );

  /** One that is gone was merged or moved here. */
  function standingCheckoutOf(cwd: string | undefined): string | undefined {
    const other = otherCheckoutOf(cwd);
    return other !== undefined && statOf(other) ? other : undefined;
  }

  const statusAt = (cwd?: string): ReturnType<typeof uncommittedFiles> => uncommittedIn(standingCheckoutOf(cwd));

  const place = asking(locate);
  function entry(path: string): Exclude<ReturnType<typeof locate>, 'outside'> {
    const found = place(path);
    return found === 'outside' ? undefined : found;
  }

  return {
    root: project.root,
    relative,
    kind: (path) => entry(path) && (entry(path)?.isFolder ? 'folder' : 'file'),
    exists: (path) => entry(path) !== undefined,
    leadsOutside: (path) => place(path) === 'outside',
    read: remembered((path: string) => {
      const file = entry(path);
      return file && file.size <= MAX_FILE_BYTES ? readText(file.real)?.replace(/^\uFEFF/, '') : undefined;
    }),
    list: remembered((path: string) => {
      const folder = entry(path);
      return folder ? entriesOf(folder.real).map((item) => item.name + (item.isDirectory() ? '/' : '')) : [];
    }),
    tracks: asking((path) => {
      const tracked = trackedIn(posix.dirname(path));
      return tracked?.has(path);
    }),
    isOwnCheckout: (cwd) => otherCheckoutOf(cwd) === undefined,
    unfinished: (cwd) => (project.isGit ? unfinishedIn(standingCheckoutOf(cwd) ?? root) : undefined),
    uncommitted: (cwd) => statusAt(cwd)?.map(({ path }) => path),
    conflicted: (cwd) => statusAt(cwd)?.flatMap(({ path, isUnmerged }) => (isUnmerged ? path : [])) ?? [],
    commitAt,
    at,
    existsAt(commit, path) {
      const inner = relative(path);
      const files = inner === undefined ? undefined : at(commit);
      return files && files.kind(inner as string) !== undefined;
    },
  };
}
