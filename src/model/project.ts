import type { Warning } from './session.ts';

/** The parts of the process that steerlog depends on, passed in so that tests and library users can set them. */
export interface Machine {
  cwd: string;
  home: string;
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
}

export interface Project {
  name: string;
  /** The checkout that steerlog runs in. */
  root: string;
  /** The main checkout, which all worktrees of a repository share. */
  mainRoot: string;
  /** Every checkout of the repository. */
  roots: string[];
  isGit: boolean;
  /** Stands for all projects on the machine. */
  everywhere?: true;
}

/** Where one agent's sessions were sought, and the files that belong to the project. */
export interface Discovery {
  agent: string;
  from: string;
  looked: string[];
  /** Those of `looked` that exist. */
  present: string[];
  /** Paths, or `path#id` for one conversation of a SQLite store. */
  files: string[];
  /** Titles by session id, where the agent keeps them apart from its sessions. They are not masked. */
  titles?: Map<string, string>;
  /** Places that could not be searched. */
  warnings: Warning[];
}
