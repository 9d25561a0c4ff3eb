import { hasFlag, names, operands } from '../../actions/args.ts';
import type { Action, Command } from '../../model/action.ts';

const SHOWS_CHANGES = /^(?:[ MADRU?][MADRU?] |[MADR] {2})\S|modified:|Untracked files|new file:|deleted:/m;
const STASH_VALUED = names('-m -um -am -qm -km --message');

/** The words after `save` are a message. After anything else they are the only paths to be stashed. */
function stashesPart(rest: string[]): boolean {
  const paths = rest[0] === 'save' ? [] : operands(rest, STASH_VALUED).slice(rest[0] === 'push' ? 1 : 0);
  return hasFlag(rest, 'pS', '--patch', '--staged') || (paths.length > 0 && !paths.includes('.'));
}

/** What a session's git commands have shown of its repository. */
export class GitState {
  branch: string | undefined;
  /** The last sign of whether anything is uncommitted. */
  status: { action: Action; isClean: boolean; mayHaveUntracked?: boolean } | undefined;
  /** What the agent has changed since a clean status. */
  readonly edited = new Set<string>();
  /** The host of each remote that the agent added. */
  readonly addedRemotes = new Map<string, string>();
  /** The branches and worktrees that the agent made. */
  readonly branches = new Set<string>();
  readonly worktrees = new Set<string>();
  /** The newest stash is the agent's own, or has been applied. */
  hasStashed = false;
  /** Since the user last spoke, the agent has put a branch or tag on its commits. */
  hasBackup = false;
  failedCommit: Action | undefined;

  pass(verb: string, rest: string[], { captured }: Command, action: Action): void {
    const { outcome, output } = action.call;
    if (verb === 'switch' || (verb === 'checkout' && hasFlag(rest, 'bB'))) {
      const [branch, start] = operands(rest);
      this.branch = branch ?? this.branch;
      // `checkout -b fix origin/fix` takes up a branch of others.
      if (branch && hasFlag(rest, 'bc') && !start?.endsWith(`/${branch}`)) this.branches.add(branch);
    } else if (verb === 'checkout' && rest.length === 1 && !rest[0]?.includes('.')) this.branch = rest[0];
    else if ((verb === 'branch' || verb === 'tag') && rest[0] !== undefined && rest[0][0] !== '-')
      this.hasBackup = true;
    else if (verb === 'status' && outcome === 'ok' && (!captured || output)) {
      if (SHOWS_CHANGES.test(output ?? '')) this.status = { action, isClean: false };
      else this.clean(action, false);
    } else if (verb === 'commit' || verb === 'push') {
      const isRejected = outcome === 'error' || /hook.{0,40}(?:fail|exit|declin)|husky - /i.test(output ?? '');
      this.failedCommit = isRejected ? action : undefined;
      if (!isRejected && verb === 'commit') this.commit(rest, action);
    } else if (verb === 'stash') this.stash(rest, action);
  }

  private commit(rest: string[], action: Action): void {
    const takesTracked = hasFlag(rest, 'a');
    const addsAll = ({ args }: Command): boolean => args[0] === 'add' && /^(?:-A|--all|\.)$/.test(args.at(-1) ?? '');
    this.clean(action, takesTracked);
    if (!takesTracked && !action.commands.some(addsAll)) this.status = undefined;
  }

  private stash(rest: string[], action: Action): void {
    if (rest[0] === 'apply' || rest[0] === 'pop') {
      this.hasStashed = true;
      this.status = undefined;
    } else if (/^(?:push|save|-|$)/.test(rest[0] ?? '')) {
      // Changes that were there before the agent made any are the user's.
      this.hasStashed = this.edited.size > 0 || this.status?.isClean !== false;
      if (!stashesPart(rest)) this.clean(action, !hasFlag(rest, 'ua', '--include-untracked', '--all'));
    }
  }

  private clean(action: Action, mayHaveUntracked: boolean): void {
    this.status = { action, isClean: true, mayHaveUntracked };
    this.edited.clear();
  }
}
