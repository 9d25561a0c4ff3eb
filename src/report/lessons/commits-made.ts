import { gitParts, hasFlag } from '../../actions/args.ts';
import { runsInBackground } from '../../actions/background.ts';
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

/** No trial, and nothing in the script lets it be skipped or fail. */
function isMeantToCommit(run: Command): boolean {
  const { verb, rest } = gitParts(run);
  return verb === 'commit' && !run.guarded && !run.conditional && !hasFlag(rest, '', '--dry-run');
}

const isAmend = ({ args }: Command): boolean => args.includes('--amend');

/** Only the last command's exit code is the call's. For an earlier commit, the output must not speak against it. */
function unprintedCommits({ call, commands }: Action, made: Command[]): number {
  const { outcome, output = '' } = call;
  if (made.length === 0 || runsInBackground(output)) return 0;
  if (outcome === 'ok' && made.length === 1 && made[0] === commands.at(-1)) return 1;
  const gotThere = outcome === 'ok' || (outcome === 'error' && PUSH_FAILED.test(output));
  if (!gotThere || deniesCommit(call)) return 0;
  return made.filter((command) => hasFlag(gitParts(command).rest, 'q', '--quiet') || SHOWS_COMMIT.test(output)).length;
}

/** Git may have printed neither its hash nor its branch. */
interface Made {
  hash?: string;
  branch?: string;
  /** In a folder outside the project: one of its worktrees, or another repository. */
  isAway: boolean;
}

const UNPRINTED: Made = { isAway: false };

function printedCommits(call: Call, isAway: boolean): Made[] {
  const lines = call.output?.split('\n').filter((line) => line[0] === '[') ?? [];
  return lines.flatMap((output) => {
    const hash = commitMadeBy({ ...call, output });
    return hash ? { hash, branch: output.slice(1, output.indexOf(' ')), isAway } : [];
  });
}

/** The hash of each commit that the calls made, or nothing for one that git did not print. An amended one counts once. */
export function commitsLeftBy(actions: Action[], isInProject: FolderTest): (string | undefined)[] {
  const made: Made[] = [];
  function amend(commit: Made): void {
    const at = made.findLastIndex(
      ({ branch, isAway }) => isAway === commit.isAway && (!branch || !commit.branch || branch === commit.branch),
    );
    if (at >= 0) made[at] = { branch: made[at]?.branch, ...commit };
    else if (commit.hash) made.push(commit);
  }
  for (const action of actions) {
    const runs = commitRunsOf(action);
    if (runs.length === 0) continue;
    const amends = runs.map(isAmend);
    const here = runs.filter((run) => runsHere(run, isInProject));
    const printed = printedCommits(action.call, here.length === 0);
    for (const [index, commit] of printed.entries()) {
      if (printed.length === runs.length ? amends[index] : amends.every(Boolean)) amend(commit);
      else made.push(commit);
    }
    if (printed.length > 0) continue;
    const meant = here.filter(isMeantToCommit);
    const fresh = meant.filter((run) => !isAmend(run));
    made.push(...Array<Made>(unprintedCommits(action, fresh)).fill(UNPRINTED));
    if (meant.some(isAmend) && commits(action)) amend(UNPRINTED);
  }
  return made.map(({ hash }) => hash);
}
