import { gitParts, hasFlag } from '../../actions/args.ts';
import { resolvePath } from '../../common/paths.ts';
import { commitMadeBy, commits, deniesCommit } from '../../lineage/undoing.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Call } from '../../model/event.ts';

/** A pipe or a hook's output can hide the hash and leave these. */
const SHOWS_COMMIT = /^ \d+ files? changed|^ create mode |[\da-f]{7}\.\.[\da-f]{7,40} +\S+ -> |\[new branch\]/m;
const PUSH_FAILED = /failed to push some refs|has no upstream branch|Could not read from remote|unable to access/;

type FolderTest = (path: string) => boolean;

/** Agents try things out in repositories that they make for the purpose. */
function runsHere({ args, cwd, unknown }: Command, isInProject: FolderTest): boolean {
  const folder = args[0] === '-C' ? (args[1] as string) : '.';
  return !unknown?.includes(folder) && isInProject(resolvePath(cwd, folder));
}

const commitRunsOf = ({ commands }: Action): Command[] =>
  commands.filter(({ program, args, remote }) => program === 'git' && !remote && args.includes('commit'));

export const commitsIn = (action: Action, isInProject: FolderTest): boolean =>
  commits(action) && commitRunsOf(action).some((run) => runsHere(run, isInProject));

function commitsHere(command: Command, isInProject: FolderTest): boolean {
  const { program, guarded, conditional, remote } = command;
  if (program !== 'git' || guarded || conditional || remote) return false;
  const { verb, rest } = gitParts(command);
  return verb === 'commit' && !hasFlag(rest, '', '--dry-run') && runsHere(command, isInProject);
}

/** Only the last command's exit code is the call's. For an earlier commit, the output must not speak against it. */
function unprintedCommits({ call, commands }: Action, isInProject: FolderTest): number {
  const { outcome, output = '' } = call;
  const made = commands.filter((command) => commitsHere(command, isInProject) && !command.args.includes('--amend'));
  if (made.length === 0 || output.includes('running in background')) return 0;
  if (outcome === 'ok' && made.length === 1 && made[0] === commands.at(-1)) return 1;
  const gotThere = outcome === 'ok' || (outcome === 'error' && PUSH_FAILED.test(output));
  if (!gotThere || deniesCommit(call)) return 0;
  return made.filter((command) => hasFlag(gitParts(command).rest, 'q', '--quiet') || SHOWS_COMMIT.test(output)).length;
}

/** Git may have printed neither. */
interface Made {
  hash?: string;
  branch?: string;
  /** In a folder outside the project: one of its worktrees, or another repository. */
  isAway?: boolean;
}

function printedBy(call: Call): Made[] {
  const lines = call.output?.split('\n').filter((line) => line[0] === '[') ?? [];
  return lines.flatMap((output) => {
    const hash = commitMadeBy({ ...call, output });
    return hash ? { hash, branch: output.slice(1, output.indexOf(' ')) } : [];
  });
}

/** The hash of each commit that the calls made, or nothing for one that git did not print. An amended one counts once. */
export function commitsLeftBy(actions: Action[], isInProject: FolderTest): (string | undefined)[] {
  const made: Made[] = [];
  function amend(commit: Made): void {
    const at = made.findLastIndex(
      ({ branch, isAway }) => !isAway === !commit.isAway && (!branch || !commit.branch || branch === commit.branch),
    );
    if (at >= 0) made[at] = { branch: made[at]?.branch, ...commit };
    else if (commit.hash) made.push(commit);
  }
  for (const action of actions) {
    const { call } = action;
    const runs = commitRunsOf(action);
    if (runs.length === 0) continue;
    const amends = runs.map(({ args }) => args.includes('--amend'));
    const isAway = !runs.some((run) => runsHere(run, isInProject));
    const printed = printedBy(call).map((commit) => ({ ...commit, isAway }));
    for (const [index, commit] of printed.entries()) {
      if (printed.length === runs.length ? amends[index] : amends.every(Boolean)) amend(commit);
      else made.push(commit);
    }
    if (printed.length > 0) continue;
    made.push(...Array<Made>(unprintedCommits(action, isInProject)).fill({}));
    if (commits(action) && runs.some((run, index) => amends[index] && commitsHere(run, isInProject))) amend({});
  }
  return made.map(({ hash }) => hash);
}
