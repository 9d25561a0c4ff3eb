import { gitParts, hasFlag } from '../../actions/args.ts';
import { resolvePath } from '../../common/paths.ts';
import { commitMadeBy } from '../../lineage/undoing.ts';
import type { Action, Command } from '../../model/action.ts';

const NO_COMMIT =
  /nothing (?:added )?to commit|no changes added|^Aborting commit|^fatal: (?:pathspec|failed to write|unable to (?:create|auto)|not a git|cannot)|ignored by one of|^error: (?:Committing|pathspec|gpg)|script failed|hook (?:failed|exited)|\.\.Failed$|^Everything up-to-date/im;
/** A pipe or a hook's output can hide the hash and leave these. */
const SHOWS_COMMIT = /^ \d+ files? changed|^ create mode |[\da-f]{7}\.\.[\da-f]{7,40} +\S+ -> |\[new branch\]/m;
const PUSH_FAILED = /failed to push some refs|has no upstream branch|Could not read from remote|unable to access/;

function makesCommit(command: Command, isInProject: (path: string) => boolean): boolean {
  const { program, args, cwd, guarded, conditional, remote, unknown } = command;
  if (program !== 'git' || guarded || conditional || remote) return false;
  const { verb, rest } = gitParts(command);
  if (verb !== 'commit' || hasFlag(rest, '', '--amend', '--dry-run')) return false;
  // Agents try things out in repositories that they make for the purpose.
  const folder = args[0] === '-C' ? (args[1] as string) : '.';
  return !unknown?.includes(folder) && isInProject(resolvePath(cwd, folder));
}

/** Only the last command's exit code is the call's. For an earlier commit, the output must not speak against it. */
function unprintedCommits({ call, commands }: Action, isInProject: (path: string) => boolean): number {
  const { outcome, output = '' } = call;
  const made = commands.filter((command) => makesCommit(command, isInProject));
  if (made.length === 0 || output.includes('running in background')) return 0;
  if (outcome === 'ok' && made.length === 1 && made[0] === commands.at(-1)) return 1;
  const gotThere = outcome === 'ok' || (outcome === 'error' && PUSH_FAILED.test(output));
  if (!gotThere || NO_COMMIT.test(output)) return 0;
  return made.filter((command) => hasFlag(gitParts(command).rest, 'q', '--quiet') || SHOWS_COMMIT.test(output)).length;
}

/** The hash of each commit that a call made, or nothing for one that git did not print. */
export function commitsMadeBy(action: Action, isInProject: (path: string) => boolean): (string | undefined)[] {
  const { call, commands } = action;
  if (!commands.some(({ program, args, remote }) => program === 'git' && !remote && args.includes('commit'))) return [];
  const lines = call.output?.split('\n').filter((line) => line[0] === '[') ?? [];
  const hashes = lines.flatMap((output) => commitMadeBy({ ...call, output }) ?? []);
  return hashes.length > 0 ? hashes : Array(unprintedCommits(action, isInProject)).fill(undefined);
}
