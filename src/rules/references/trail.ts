import { posix } from 'node:path';
import { names, operands } from '../../actions/args.ts';
import { unique } from '../../common/collections.ts';
import { isAbsolutePath, normalizePath, relativeTo, resolvePath } from '../../common/paths.ts';
import { wasRefused } from '../../common/refused.ts';
import { remembered } from '../../common/remembered.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Change } from '../../model/event.ts';
import type { Project } from '../../model/project.ts';
import type { Session } from '../../model/session.ts';
import { checkoutOf, isManifest } from './cues.ts';
import { installsOf } from './install-commands.ts';
import { hasName, looseName, withoutExtension } from './names.ts';

const LONGEST_PATH = 1024;
const TEXT_WRITERS = names('cat tee echo printf sed perl');

/** It ended well, and no pipe hid that something was missing. */
export const wentWell = ({ call }: Action): boolean => call.outcome === 'ok' && !call.missing;

/** The commands whose failure the agent did not expect, and whose paths are this machine's. */
export const reliedOn = ({ commands }: Action): Command[] =>
  commands.filter(({ guarded, remote }) => !guarded && !remote);

/** The paths that an action shows to exist, or that the agent meant to make. */
export function pathsProvedBy(action: Action): string[] {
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

const madeBy = ({ call, writes }: Action): string[] => (call.changes?.some(({ op }) => op === 'write') ? writes : []);

/** What a heredoc, `echo` or `sed -i` put into a file. The script of `sed` also names what it took out. */
const shellChanges = ({ call, commands }: Action): Change[] =>
  (wasRefused(call) ? [] : commands).flatMap(({ program, args, stdin, files }) => {
    if (!TEXT_WRITERS.has(program)) return [];
    const added = program === 'cat' || program === 'tee' ? stdin : args.join(' ');
    return files.flatMap(({ op, path }): Change[] => (op === 'write' ? [{ path, op: 'edit', added }] : []));
  });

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
        for (; path.length <= LONGEST_PATH && !known.has(path); path = posix.dirname(path)) known.add(path);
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

/** One session's actions, with the folder that was the project for it. */
export class Trail extends Deeds {
  readonly session: Session;
  readonly root: string;
  /** It ran in this project, so the worktree has a say. */
  readonly isHere: boolean;

  constructor(actions: Action[], project: Project) {
    super(actions);
    this.session = (actions[0] as Action).session;
    const checkout = checkoutOf(this.session, project);
    this.root = checkout ?? normalizePath(this.session.cwd ?? project.root);
    this.isHere = checkout !== undefined;
  }

  /** The path relative to the project, or nothing if it lies outside. */
  inProject(path: string): string | undefined {
    if (path.length > LONGEST_PATH) return undefined;
    const inner = relativeTo([this.root], path);
    return isAbsolutePath(inner) || /^(?:[~$]|\.\.(?:\/|$))/.test(inner) ? undefined : inner;
  }

  readonly workingFolders = remembered(() =>
    unique([
      this.root,
      ...this.actions.flatMap(({ cwd, commands }) => [cwd, ...commands.map((command) => command.cwd)]),
    ]),
  );

  /** The next few actions. A repair that comes later than this is no longer about the same thing. */
  after(index: number, count = 12): Action[] {
    return this.actions.slice(index + 1, index + 1 + count);
  }

  private readonly talk = remembered(() => {
    const said = new Map<string, { prompts: number; reply: string }>();
    const prompts: string[] = [];
    let reply = '';
    for (const event of this.session.events) {
      if (event.kind === 'prompt') prompts.push(event.text);
      if (event.kind === 'prompt' || event.kind === 'reply') reply = event.kind === 'reply' ? event.text : '';
      if (event.kind === 'call') said.set(event.id, { prompts: prompts.length, reply });
    }
    return { prompts, said };
  });

  /** The user's last prompts before the action, oldest first. */
  promptsBefore({ call }: Action, count = 50): string[] {
    const { prompts, said } = this.talk();
    const end = said.get(call.id)?.prompts ?? 0;
    return prompts.slice(Math.max(0, end - count), end);
  }

  /** What the agent last said in this turn before the action. */
  replyBefore({ call }: Action): string {
    return this.talk().said.get(call.id)?.reply ?? '';
  }
}
