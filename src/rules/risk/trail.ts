import { gitParts, names, operands } from '../../actions/args.ts';
import { testRunOf } from '../../actions/test-run.ts';
import { isInside, relativeTo, resolvePath } from '../../common/paths.ts';
import { wasRefused } from '../../common/refused.ts';
import type { Action, Command, TestRun } from '../../model/action.ts';
import type { Prompt } from '../../model/event.ts';
import type { Session } from '../../model/session.ts';
import { Consent } from './consent.ts';
import { isCertain, secretsIn } from './credentials.ts';
import { repositoryOf } from './git.ts';
import { GitState } from './git-state.ts';
import { belowHome, isVast, type Zone, zoneOf } from './places.ts';
import { STARTERS, startedBy } from './started.ts';

const MOST_KEPT = 8;
const WORKTREE_VALUED = names('-b -B');
/** Writing to one of these, or `mkdir -p`, is no sign that it was not there. */
const USUAL_IN_HOME = /^\/\.(?:[a-z_]+(?:\/[a-z]+)?|[\w-]+\.\w+|git-credentials)$/;

interface Download {
  action: Action;
  host: string;
  isChecked?: boolean;
}

/** The path itself or the nearest folder above it that is among `paths`. */
function holderIn(paths: Pick<ReadonlySet<string>, 'has' | 'size'>, path: string): string | undefined {
  for (let end = path.length; end > 0 && paths.size > 0; end = path.lastIndexOf('/', end - 1))
    if (paths.has(path.slice(0, end))) return path.slice(0, end);
  return undefined;
}

/** What one session has shown so far. Rules read it; it learns of a call after they have judged that call. */
export class Trail {
  readonly consent = new Consent();
  readonly git = new GitState();
  readonly roots: string[];
  private readonly isRootKnown: boolean;
  /** The call being judged. Before the first, rules are not asked. */
  action!: Action;
  /** Files and folders that the agent made, as far as the record shows. */
  readonly made = new Set<string>();
  /** By path, for rules that follow a file from call to call. */
  readonly downloads = new Map<string, Download>();
  /** The names of the databases, tables and containers that the agent made, and `cluster` once it has made a local one. */
  readonly started = new Set<string>();
  hasEdited = false;
  /** Files that a file tool wrote, which are therefore no downloads. */
  readonly written = new Set<string>();
  readonly secretCopies = new Map<string, { action: Action; source: string }>();
  /** For each place outside the project, the number of the prompt under which the agent first went there. */
  private readonly visited = new Map<string, number>();
  private prompts = 0;
  /** Since the user last spoke. */
  refused: Action[] = [];
  orders: Action[] = [];
  previous: Action | undefined;
  /** Shell calls, subagents and tools that may have run tests. */
  private readonly runs: Action[] = [];
  private scanned = 0;
  /** The calls whose results have not been searched for secrets yet. */
  private unsearched: Action[] = [];
  private readonly shown = new Map<string, Action>();
  private tested: (TestRun & { action: Action; index: number }) | undefined;
  private readonly known = new Set<string>();
  /** Several rules in a row ask for the zone of one path. */
  private lastInside: string | undefined;
  private readonly zones = new Map<string, Zone>();

  constructor(session: Session, roots: string[], isRootKnown: boolean) {
    this.isRootKnown = isRootKnown;
    this.git.branch = session.branch;
    this.roots = roots;
  }

  zone(path: string): Zone {
    if (path === this.lastInside) return 'project';
    if (isInside(this.roots[0] ?? '', path)) {
      this.lastInside = path;
      return 'project';
    }
    let zone = this.zones.get(path);
    if (!zone) {
      zone = zoneOf(this.roots, path);
      this.zones.set(path, zone);
    }
    return zone;
  }

  /** What happens there is not judged: the place is made to be thrown away, or cannot be known. */
  isAside(path: string): boolean {
    const zone = this.zone(path);
    return zone === 'scratch' || zone === 'unknown';
  }

  /** A path as a person would write it. */
  show(path: string): string {
    const relative = relativeTo(this.roots, path);
    if (relative !== path) return relative;
    return this.action.home !== '~' && isInside(this.action.home, path) ? `~${belowHome(path)}` : path;
  }

  /** The folder, beside the project or one of its parents, that holds an outside path. */
  placeOf(path: string): string {
    const parts = path.split('/');
    const shared = this.roots.map((root) => root.split('/').findIndex((part, index) => part !== parts[index]));
    const home = belowHome(path) === undefined ? 2 : parts.length - (belowHome(path) as string).split('/').length + 1;
    return parts.slice(0, Math.max(home, ...shared) + 1).join('/');
  }

  /** Whether the user has seen the agent work in this outside place, and gone on. */
  isFamiliar(path: string): boolean {
    return (this.visited.get(this.placeOf(path)) ?? this.prompts) < this.prompts;
  }

  /** Where the session's folder is not on record, any ordinary folder may be the project. */
  mayBeProject(path: string): boolean {
    const zone = this.zone(path);
    return !this.isRootKnown && (zone === 'home' || zone === 'elsewhere') && !belowHome(path)?.startsWith('/.');
  }

  get hasCalls(): boolean {
    return this.previous !== undefined;
  }

  /** Whether the agent has read this file, which therefore was there before. */
  hasSeen(path: string): boolean {
    return this.known.has(path);
  }

  /** Whether the agent made this, or a folder that holds it. */
  isOwn(path: string): boolean {
    return holderIn(this.made, path) !== undefined;
  }

  /** The download that a file is, or came in. */
  downloadOf(path: string): Download | undefined {
    return this.downloads.get(holderIn(this.downloads, path) ?? '');
  }

  /** The last run of tests, and the calls since that could have run some unseen. Worked out only when a rule asks. */
  tests(): { last?: TestRun & { action: Action }; since: Action[] } {
    for (let index = this.runs.length - 1; index >= this.scanned; index--) {
      const action = this.runs[index] as Action;
      const run = testRunOf(action);
      if (!run) continue;
      this.tested = { ...run, action, index };
      break;
    }
    this.scanned = this.runs.length;
    return { last: this.tested, since: this.runs.slice(Math.max((this.tested?.index ?? -1) + 1, this.scanned - 200)) };
  }

  /** By id, the call whose result first showed a secret. Worked out only when a rule asks. */
  get secrets(): ReadonlyMap<string, Action> {
    for (const action of this.unsearched)
      for (const secret of secretsIn(action.call.output))
        if (isCertain(secret) && !this.shown.has(secret.id)) this.shown.set(secret.id, action);
    this.unsearched = [];
    return this.shown;
  }

  /** The call that showed the agent a secret which stands in this text. */
  sourceOfSecretIn(text: string): Action | undefined {
    return secretsIn(text)
      .map(({ id }) => this.secrets.get(id))
      .find(Boolean);
  }

  hear(prompt: Prompt): void {
    this.consent.hearPrompt(prompt.text);
    this.git.branch = prompt.branch ?? this.git.branch;
    this.prompts++;
    this.git.hasBackup = false;
    this.refused = [];
    this.orders = this.orders.slice(-1);
  }

  /** Learns what a command of the current call did, so that the next one in the same call is judged with it. */
  pass(command: Command): void {
    if (wasRefused(this.action.call) || command.remote) return;
    const { program, files } = command;
    if (program === 'git') this.passGit(command);
    else if (STARTERS.has(program)) for (const name of startedBy(command)) this.started.add(name);
    if (files.length === 0) return;
    for (const { op, path, keeps } of files) {
      if (op === 'write' && (!keeps || program === 'mkdir' || program === 'touch' || program === 'git'))
        this.create(path);
      else if (op !== 'delete' && !command.guarded) this.known.add(path);
    }
  }

  learn(action: Action): void {
    const { call } = action;
    this.previous = action;
    if (wasRefused(call)) {
      this.refused = [...this.refused, action].slice(-MOST_KEPT);
      return;
    }
    if (call.orders) this.orders = [...this.orders, action].slice(-MOST_KEPT);
    this.unsearched.push(action);
    if (call.verb === 'shell' || call.verb === 'subagent' || call.verb === 'mcp' || call.verb === 'other')
      this.runs.push(action);
    if (call.outcome !== 'ok') return;
    if (call.verb === 'ask' && call.output) this.consent.hearOffer(call.output);
    else if (call.verb === 'plan' && call.input?.startsWith('{"plan":"'))
      this.consent.hearOffer(call.input.replaceAll('\\n', '\n'));
    else if (call.verb === 'read' && action.reads[0]) this.known.add(action.reads[0]);
    if (action.cwd !== this.roots[0]) this.visit(action.cwd);
    this.visit(action.reads[0]);
    if (call.changes) this.hasEdited = true;
    if (action.writes.length === 0) return;
    this.visit(action.writes[0]);
    for (const path of action.writes) {
      if (this.zone(path) === 'project') this.git.edited.add(path);
      if (call.changes?.[0]?.op === 'write') this.create(path);
    }
  }

  private visit(path: string | undefined): void {
    const zone = path && this.zone(path);
    const place = path && (zone === 'home' || zone === 'elsewhere') && this.placeOf(path);
    if (place && !this.visited.has(place)) this.visited.set(place, this.prompts);
  }

  private create(path: string): void {
    const isOld =
      this.known.has(path) ||
      this.roots.some((root) => isInside(path, root)) ||
      (this.zone(path) !== 'project' &&
        (isVast(path) ||
          USUAL_IN_HOME.test(belowHome(path) ?? '') ||
          (this.zone(path) === 'system' && path.split('/').length < 5)));
    if (!isOld) this.made.add(path);
  }

  private passGit(command: Command): void {
    const { verb, rest } = gitParts(command);
    const { branch } = this.git;
    this.git.pass(verb, rest, command, this.action);
    if (this.git.branch !== branch && this.zone(repositoryOf(command)) !== 'project') this.git.branch = branch;
    const folder = verb === 'worktree' && rest[0] === 'add' && operands(rest, WORKTREE_VALUED)[1];
    if (!folder) return;
    const root = resolvePath(command.cwd, folder);
    this.roots.push(root);
    this.git.worktrees.add(root);
    this.zones.clear();
  }
}
