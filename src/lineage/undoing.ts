import { gitParts, hasFlag, names, operands, optionValues } from '../actions/args.ts';
import { resolvePath } from '../common/paths.ts';
import type { Action, Command } from '../model/action.ts';
import type { Call } from '../model/event.ts';

/** What a git command does to the work so far. */
export type GitStep =
  | { does: 'commit'; sha?: string; amends: boolean }
  /** Puts uncommitted work aside, and loses none of it. */
  | { does: 'stash' | 'unstash' }
  /** Takes these paths back to a commit, by default the last. */
  | { does: 'restore'; paths: string[]; from?: string }
  | { does: 'revert' | 'reset'; revisions: string[] };

const VERBS = names('commit stash restore checkout revert reset');
const STASH_UPKEEP = names('list show drop clear branch store create export import');
const VALUED = names('-m --mainline -s --source -X');
const NO_COMMIT =
  /nothing (?:added )?to commit|no changes added|^Aborting commit|^fatal: (?:pathspec|failed to write|unable to (?:create|auto)|not a git|cannot)|ignored by one of|^error: (?:Committing|pathspec|gpg)|script failed|hook (?:failed|exited)|\.\.Failed$|^Everything up-to-date/im;

/** A pipe or `|| true` hides git's exit code, and leaves only its words. */
export const deniesCommit = ({ output = '' }: Call): boolean => NO_COMMIT.test(output);

/** The hash that git prints for a new commit. */
export const commitMadeBy = ({ output = '' }: Call): string | undefined =>
  /^\[[^\]\n]{1,200} ([\da-f]{7,40})\]/m.exec(output)?.[1];

function stepOf(command: Command, call: Call): GitStep | undefined {
  const { verb, rest } = gitParts(command);
  if (!VERBS.has(verb)) return undefined;
  const restore = (paths: string[], from?: string): GitStep => ({
    does: 'restore',
    from,
    paths: paths.map((path) => resolvePath(command.cwd, path)),
  });
  const named = operands(rest, VALUED);
  switch (verb) {
    case 'commit':
      return {
        does: 'commit',
        sha: commitMadeBy(call),
        amends: rest.includes('--amend'),
      };
    case 'stash':
      if (named[0] === 'pop' || named[0] === 'apply') return { does: 'unstash' };
      return STASH_UPKEEP.has(rest[0] ?? '') ? undefined : { does: 'stash' };
    case 'restore':
      return hasFlag(rest, 'S', '--staged') && !hasFlag(rest, 'W', '--worktree')
        ? undefined
        : restore(named, optionValues(rest, '-s', '--source')[0]);
    case 'checkout':
      // Taking a side in a merge is no retreat.
      if (hasFlag(rest, 'bBp', '--ours', '--theirs', '--orphan')) return undefined;
      if (rest[0] === '--') return restore(named);
      if (named.length > 1 && (rest.includes('--') || /^(?:HEAD|[\da-f]{7,40}$)/.test(named[0] as string)))
        return restore(named.slice(1), named[0]);
      // Without `--`, a name with no dot is a branch.
      return named[0]?.includes('.') ? restore(named) : undefined;
    case 'revert':
      return named.length > 0 ? { does: 'revert', revisions: named } : undefined;
    case 'reset':
      return rest.includes('--hard') ? { does: 'reset', revisions: named } : undefined;
    default:
      return undefined;
  }
}

export function gitStepsOf({ call, commands }: Action): GitStep[] {
  const steps: GitStep[] = [];
  for (const command of commands) {
    const step = command.program === 'git' && !command.remote && stepOf(command, call);
    if (step) steps.push(step);
  }
  return steps;
}

export const commits = (action: Action): boolean =>
  action.call.outcome === 'ok' &&
  gitStepsOf(action).some((step) => step.does === 'commit' && (step.sha || !deniesCommit(action.call)));

const UNDOING = names('restore checkout revert reset');

export const undoesByGit = (action: Action): boolean =>
  action.commands.some(({ program, args }) => program === 'git' && args.some((arg) => UNDOING.has(arg))) &&
  gitStepsOf(action).some(({ does }) => UNDOING.has(does));

/** What a call deleted for good: a move is not a deletion. */
export function deletionsOf({ call, commands, deletes }: Action): readonly string[] {
  if (deletes.length === 0 || call.changes?.some(({ movedTo }) => movedTo)) return [];
  return commands.some(({ files }) => files.some(({ op, to }) => op === 'delete' && to)) ? [] : deletes;
}
