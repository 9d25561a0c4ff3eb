import { gitParts, hasFlag } from '../../actions/args.ts';
import { resolvePath } from '../../common/paths.ts';
import { commitMadeBy } from '../../lineage/undoing.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Call } from '../../model/event.ts';

const NO_COMMIT =
  /nothing (?:added )?to commit|no changes added|^Aborting commit|^fatal: (?:pathspec|failed to write|unable to (?:create|auto)|not a git|cannot)|ignored by one of|^error: (?:Committing|pathspec|gpg)|script failed|hook (?:failed|exited)|\.\.Failed$|^Everything up-to-date/im;
/** A pipe or a hook's output can hide the hash and leave these. */
const SHOWS_COMMIT = /^ \d+ files? changed|^ create mode |[\da-f]{7}\.\.[\da-f]{7,40} +\S+ -> |\[new branch\]/m;
const PUSH_FAILED = /failed to push some refs|has no upstream branch|Could not read from remote|unable to access/;

function commitsHere(command: Command, isInProject: (path: string) => boolean): boolean {
  const { program, args, cwd, guarded, conditional, remote, unknown } = command;
  if (program !== 'git' || guarded || conditional || remote) return false;
  const { verb, rest } = gitParts(command);
  if (verb !== 'commit' || hasFlag(rest, '', '--dry-run')) return false;
  // Agents try things out in repositories that they make for the purpose.
  const folder = args[0] === '-C' ? (args[1] as string) : '.';
  return !unknown?.includes(folder) && isInProject(resolvePath(cwd, folder));
}

/** Only the last command's exit code is the call's. For an earlier commit, the output must not speak against it. */
function unprintedCommits({ call, commands }: Action, isInProject: (path: string) => boolean): number {
  const { outcome, output = '' } = call;
  const made = commands.filter((command) => commitsHere(command, isInProject) && !command.args.includes('--amend'));
  if (made.length === 0 || output.includes('running in background')) return 0;
  if (outcome === 'ok' && made.length === 1 && made[0] === commands.at(-1)) return 1;
  const gotThere = outcome === 'ok' || (outcome === 'error' && PUSH_FAILED.test(output));
  if (!gotThere || NO_COMMIT.test(output)) return 0;
  return made.filter((command) => hasFlag(gitParts(command).rest, 'q', '--quiet') || SHOWS_COMMIT.test(output)).length;
}

/** Git may have printed neither. */
interface Made {
  hash?: string;
  branch?: string;
}

function printedBy(call: Call): Made[] {
  const lines = call.output?.split('\n').filter((line) => line[0] === '[') ?? [];
  return lines.flatMap((output) => {
    const hash = commitMadeBy({ ...call, output });
    return hash ? { hash, branch: output.slice(1, output.indexOf(' ')) } : [];
  });
}

/** The hash of each commit that the calls made, or nothing for one that git did not print. An amended one counts once. */
export function commitsLeftBy(actions: Action[], isInProject: (path: string) => boolean): (string | undefined)[] {
  const made: Made[] = [];
  function amend(commit: Made): void {
    const at = made.findLastIndex(({ branch }) => !branch || !commit.branch || branch === commit.branch);
    if (at >= 0) made[at] = { branch: made[at]?.branch, ...commit };
    else if (commit.hash) made.push(commit);
  }
  for (const action of actions) {
    const { call, commands } = action;
    const runs = commands.filter(
      ({ program, args, remote }) => program === 'git' && !remote && args.includes('commit'),
    );
    if (runs.length === 0) continue;
    const amends = runs.map(({ args }) => args.includes('--amend'));
    const printed = printedBy(call);
    for (const [index, commit] of printed.entries()) {
      if (printed.length === runs.length ? amends[index] : amends.every(Boolean)) amend(commit);
      else made.push(commit);
    }
    if (printed.length > 0) continue;
    made.push(...Array<Made>(unprintedCommits(action, isInProject)).fill({}));
    if (call.outcome === 'ok' && runs.some((run, index) => amends[index] && commitsHere(run, isInProject))) amend({});
  }
  return made.map(({ hash }) => hash);
}
