import { posix } from 'node:path';
import { names, operands } from '../../actions/args.ts';
import { resolvePath } from '../../common/paths.ts';
import { wasRefused } from '../../common/refused.ts';
import { remembered } from '../../common/remembered.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Change } from '../../model/event.ts';
import { isManifest } from './cues.ts';
import { installsOf } from './install-commands.ts';
import { hasName, looseName, withoutExtension } from './names.ts';

export const LONGEST_PATH = 1024;
const TEXT_WRITERS = names('cat tee echo printf sed perl');

/** It ended well, and no pipe hid that something was missing. */
export const wentWell = ({ call }: Action): boolean => call.outcome === 'ok' && !call.missing;

/** The commands whose failure the agent did not expect, and whose paths are this machine's. */
export const reliedOn = ({ commands }: Action): Command[] =>
  commands.filter(({ guarded, remote }) => !guarded && !remote);

/** The paths that an action shows to exist, or that the agent meant to make. */
export function pathsProvedBy(action: Action): readonly string[] {
  const { call, reads, writes, deletes } = action;
  if (call.verb !== 'shell') return call.outcome === 'ok' ? reads.concat(writes, deletes) : madeBy(action);
  const used = writes.concat(deletes);
  for (const { program, cwd, script, files } of call.outcome === 'ok' ? reliedOn(action) : []) {
    if (program === 'test' || program === '[') continue;
    used.push(cwd, script ?? cwd);
    for (const { path } of files) used.push(path);
  }
  const { missing } = call;
  const isFound = (path: string): boolean => !missing?.some((line) => line.includes(posix.basename(path)));
  return [action.cwd].concat(movedByGit(action), missing ? used.filter(isFound) : used);
}

/** Both ends of each `git mv` that worked. */
const movedByGit = (action: Action): string[] =>
  (wentWell(action) ? action.commands : []).flatMap(({ program, args, cwd }) =>
    program === 'git' && args[0] === 'mv' ? operands(args.slice(1)).map((path) => resolvePath(cwd, path)) : [],
  );

const madeBy = ({ call, writes }: Action): readonly string[] =>
  call.changes?.some(({ op }) => op === 'write') ? writes : [];

/** What a heredoc, `echo` or `sed -i` put into a file. The script of `sed` also names what it took out. */
const shellChanges = ({ call, commands }: Action): Change[] =>
  (wasRefused(call) ? [] : commands).flatMap(({ program, args, stdin, files }) => {
    if (!TEXT_WRITERS.has(program)) return [];
    const added = program === 'cat' || program === 'tee' ? stdin : args.join(' ');
    return files.flatMap(({ op, path }): Change[] => (op === 'write' ? [{ path, op: 'edit', added }] : []));
  });

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** What a run of actions tells of the things that exist. Each index is built when it is first needed. */
export class Deeds {
  readonly actions: Action[];

  constructor(actions: Action[]) {
    this.actions = actions;
  }

  /** Files that were read, made or deleted, and their folders. */
  readonly paths = remembered(() => {
    const known = new Set<string>();
    for (const action of this.actions)
      for (let path of pathsProvedBy(action))
        for (; path.length <= LONGEST_PATH && !known.has(path); path = folderOf(path)) known.add(path);
    return known;
  });

  readonly stems = remembered(() => new Set([...this.paths()].map(withoutExtension)));

  readonly deleted = remembered(
    () =>
      new Set(
        this.actions
          .flatMap((action) => [...action.deletes, ...movedByGit(action)])
          .filter((path) => this.paths().has(path)),
      ),
  );

  readonly changes = remembered((): Change[] =>
    this.actions
      .flatMap(({ call }) => (call.outcome === 'error' ? [] : (call.changes ?? [])))
      .concat(this.actions.flatMap(shellChanges)),
  );

  /** The commands that are known to have worked. */
  readonly worked = remembered(() => this.actions.filter(wentWell).flatMap(reliedOn));

  private readonly packages = remembered(() => {
    const meant = this.actions.filter(({ call }) => call.outcome !== 'error' && !call.missing);
    return meant
      .flatMap(({ commands }) => commands.flatMap((command) => installsOf(command)?.names ?? []))
      .map(looseName);
  });

  private readonly manifestText = remembered(() =>
    looseName(
      this.changes()
        .filter(({ path }) => isManifest(path))
        .flatMap(({ added, removed }) => [added, removed])
        .join('\n'),
    ),
  );

  /** Whether the agent installed, declared or removed the package, or asked to. `provides` compares loose names. */
  handled(name: string, provides: (installed: string) => boolean): boolean {
    return this.packages().some(provides) || hasName(this.manifestText(), looseName(name));
  }
}
