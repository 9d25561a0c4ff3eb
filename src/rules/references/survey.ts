import { posix } from 'node:path';
import { foldersUp } from '../../common/folders-up.ts';
import { remembered } from '../../common/remembered.ts';
import type { ResultReader } from '../../model/action.ts';
import type { Worktree } from '../../model/worktree.ts';
import { isGenerated } from './generated.ts';
import { nearestPath } from './likeness.ts';

/** A search by name stops here, so that its cost does not grow with the worktree. */
const SEARCHED_ENTRIES = 10_000;
const SEARCHED_NEARBY = 1000;
/** Each becomes a regular expression, and the engine refuses a huge one. */
const LONGEST_IGNORE_RULE = 1000;

/** The worktree as the checks use it, with a record of what they could and could not see. */
export class Survey {
  readonly worktree: Worktree;
  readonly notChecked = new Set<string>();
  readonly resultOf: ResultReader;
  manifestSeen = false;

  constructor(worktree: Worktree, resultOf: ResultReader) {
    this.resultOf = resultOf;
    this.worktree = worktree;
  }

  private readonly foldersAbove = remembered((folder: string) => foldersUp(folder).filter(this.worktree.exists));

  /** The files of this name in the folder and above it, nearest first. */
  above(folder: string, name: string): string[] {
    return this.foldersAbove(folder)
      .map((parent) => posix.join(parent, name))
      .filter((path) => this.worktree.exists(path));
  }

  /** A manifest's content. One that cannot be parsed is noted, and gives nothing. */
  manifest<Content>(path: string, parse: (text: string) => Content | undefined): Content | undefined {
    let content: Content | undefined;
    try {
      const text = this.worktree.read(path);
      content = text === undefined ? undefined : parse(text);
    } catch {
      // Noted below.
    }
    if (content === undefined) this.notChecked.add(`${path} could not be parsed, so nothing was checked against it.`);
    else this.manifestSeen = true;
    return content;
  }

  /** Paths below a folder, shallow ones first, without what tools made. */
  private walk(start: string, limit: number): string[] {
    const paths: string[] = [];
    const folders = [start];
    for (const folder of folders) {
      if (paths.length >= limit) break;
      for (const name of this.worktree.list(folder).slice(0, limit)) {
        const isFolder = name.endsWith('/');
        const path = (folder === '.' ? '' : `${folder}/`) + (isFolder ? name.slice(0, -1) : name);
        if (isFolder && isGenerated(path)) continue;
        paths.push(path);
        if (isFolder) folders.push(path);
      }
    }
    return paths;
  }

  /** The project's files and folders, as far as a search goes. */
  readonly paths = remembered(() => this.walk('.', SEARCHED_ENTRIES));

  private readonly pathsBelow = remembered((folder: string) => this.walk(folder, SEARCHED_NEARBY));

  readonly nearestPath = remembered((wrong: string): string | undefined => {
    const folder = foldersUp(posix.dirname(wrong)).find((parent) => this.worktree.kind(parent) === 'folder') ?? '.';
    return (
      (folder === '.' ? undefined : nearestPath(wrong, this.pathsBelow(folder))) ?? nearestPath(wrong, this.paths())
    );
  });

  private readonly ignoreRules = remembered(async (file: string) => {
    const { default: ignore } = await import('ignore');
    const lines = (this.worktree.read(file) ?? '').split(/\r?\n/).filter(({ length }) => length <= LONGEST_IGNORE_RULE);
    return ignore({ allowRelativePaths: true }).add(lines);
  });

  /** Whether a `.gitignore` covers the path. Such a file is made, or kept, on each machine by itself. */
  async isIgnored(path: string): Promise<boolean> {
    for (const file of this.above(posix.dirname(path), '.gitignore')) {
      const rules = await this.ignoreRules(file);
      const inner = path.slice(file.length - '.gitignore'.length);
      if (inner !== '' && (rules.ignores(inner) || rules.ignores(`${inner}/`))) return true;
    }
    return false;
  }
}
