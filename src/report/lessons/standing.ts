// Only the user's words, paths, plain commands and counts go in here. An agent's reply may repeat a planted order.

import { gitParts } from '../../actions/args.ts';
import { unique } from '../../common/collections.ts';
import { excerpt } from '../../common/text.ts';
import { commits } from '../../lineage/undoing.ts';
import type { Action } from '../../model/action.ts';
import type { Standing } from '../../model/report/lessons.ts';
import type { Turn } from '../../model/turn.ts';
import { changedFilesIn } from './changed-files.ts';
import { checksIn } from './checks-run.ts';
import { commitsIn, commitsLeftBy } from './commits-made.ts';
import { isPlainName, type Material, PLAIN_PATH } from './material.ts';
import { openComplaints } from './open-complaints.ts';
import { ownSentences, withoutFiller } from './own-words.ts';
import { contentWords } from './words.ts';

const MOST_LISTED = 8;
const MOST_FILES = 200;
/** Some agents give their last word as a call. */
const ENDS_THE_TASK = /^(?:finish|submit|attempt_completion|(?:mark_)?task_complete)$/;
/** Emphasis, a bracket or an emoji may follow the mark. */
const ENDS_IN_QUESTION = /[?？](?:[\s*_)\u2600-\u27bf\ud800-\udfff]|\ufe0f)*$/;

/** Editors send a file that the user picked as a link, and a terminal's line break comes after a backslash. */
function asTyped(line: string): string {
  const text = line.endsWith('\\') ? line.replace(/(?<=[^\s\\])\\$/, '') : line;
  return text.includes('](') ? text.replace(/\[([\w.@-]{1,80})\]\(((?:[\w.@~-]{0,80}\/){0,20}\1)\)/g, '`$2`') : text;
}

/** A request in a line: its first sentences, or the title of the plan that it hands over. */
function gistOf(turn: Turn, sentences = ownSentences(turn)): string {
  const { text } = turn;
  const [opening = ''] = text.slice(0, 200).split('\n', 1);
  const title = opening.trim().endsWith('plan:') && /^# (?:Plan: )?(.{5,120})$/m.exec(text.slice(0, 400))?.[1];
  if (title) return `Implement the plan: ${title}`;
  const slash = text[0] === '/' && sentences[0]?.[0] !== '/' ? (/^\/[\w:-]{1,60} /.exec(text)?.[0] ?? '') : '';
  return excerpt(slash + withoutFiller(sentences.map(asTyped).join(' ')), 200);
}

const ANSWERS =
  /^(?:then |ok(?:ay)?,? )?(?:y(?:es|eah|ep|up)|no|sure|go ahead|do (?:it|that|both|\d)|\d|option|let'?s (?:do|go with) (?:it|that|\d|option))\b/i;
const DECIDES =
  /\b(?:let'?s (?:go with|use|keep|stick|not|drop|skip)|go(?:ing)? with|stick (?:to|with)|(?:we|i)(?:'ll| will) (?:use|keep)|decided)\b|^(?:use|only|keep|skip|leave|don'?t|do not)\b/i;

const setsGoal = (turn: Turn): boolean =>
  /^(?:root|direction|scope-change)$/.test(turn.kind) &&
  !ANSWERS.test(turn.text) &&
  contentWords(gistOf(turn)).size >= (turn.previous ? 4 : 2);

function decisionsIn(turns: Turn[], { saidIn }: Material): Standing['decisions'] {
  return turns
    .slice(-40)
    .filter(({ text }) => text.length <= 600)
    .flatMap((turn) =>
      saidIn(turn, (text) => DECIDES.test(withoutFiller(text)))
        .map(withoutFiller)
        .filter((text) => text.length <= 200 && !text.endsWith('?') && contentWords(text).size >= 2)
        .map((text) => ({ nodeId: turn.id, text })),
    )
    .slice(-MOST_LISTED);
}

/** These can leave conflicts with no operation under way, as `stash pop` and `merge --squash` do. */
const MERGES = /^(?:stash|apply|merge|pull|rebase|cherry-pick|revert)$/;

const mayConflict = ({ commands }: Action): boolean =>
  commands.some((command) => command.program === 'git' && MERGES.test(gitParts(command).verb));

const handsOverWork = ({ call: { verb, outcome, input = '' } }: Action): boolean =>
  verb === 'subagent' && outcome === 'ok' && /"description":"(?:Fix|Implement|Apply|Repair)\b/.test(input);

const plainName = (path: string): string => (isPlainName(path) ? path : '…');

function nextStep(standing: Omit<Standing, 'next'>, last: Turn, endsUncommitted: boolean): string | null {
  const { failing, unresolved, uncommitted, conflicts, unfinished } = standing;
  if (conflicts.length > 0)
    return unfinished
      ? `Resolve the conflicts, then continue or abort \`git ${unfinished}\`. \`git status\` says how.`
      : 'Resolve the conflicts. `git status` says how.';
  if (unfinished) return `Continue or abort \`git ${unfinished}\`. \`git status\` says how.`;
  // A client takes an implied call from a reply, which was then the agent's last word.
  const end = last.events.findLast(
    (event) =>
      !event.subagent &&
      (event.kind === 'call' ? !event.implied : event.kind === 'reply' || event.kind === 'interrupt'),
  );
  if (end?.kind === 'interrupt' || last.kind === 'rejection')
    return 'The user stopped the agent. Ask them how to go on.';
  if (failing[0]) return `${failing[0].editedSince ? 'Run' : 'Mend what fails in'} \`${failing[0].command}\`.`;
  if (end?.kind !== 'reply' && !(end?.kind === 'call' && ENDS_THE_TASK.test(end.tool)))
    return 'Finish the last request: the transcript ends before the agent answered it.';
  if (end.kind === 'reply' && ENDS_IN_QUESTION.test(end.text.trimEnd().slice(-20)))
    return "The agent's last reply ends in a question, which the user has not answered.";
  if (unresolved.length > 0) return 'Check with the user whether what they reported is mended.';
  if (uncommitted === null && endsUncommitted) return 'Check what is saved: no commit was seen after the last edit.';
  return uncommitted?.length ? 'Review the uncommitted changes with the user.' : null;
}

/** Where the latest session left the work. Git is slow to start, so it is asked only if the answer can matter. */
export function findStanding(material: Material, alwaysAsksGit: boolean): Standing | null {
  const { turns, chains, worktree, projectPath, saidIn } = material;
  const latest = turns.reduce<Turn | undefined>(
    (best, turn) => ((turn.session.lastTs ?? 0) >= (best?.session.lastTs ?? 0) ? turn : best),
    undefined,
  );
  if (!latest) return null;
  const { session } = latest;
  const own = turns.filter((turn) => turn.session === session && turn.status === 'accepted');
  const actions = own.flatMap((turn) => turn.actions);
  const filesChangedBy = changedFilesIn(actions, (path) => projectPath(path, session, isPlainName));
  const changedBy = (some: Action[]): string[] => unique(some.flatMap(filesChangedBy)).slice(0, MOST_FILES);
  const { cwd } = session;
  const mayBeOpen = (path: string): boolean => worktree.exists(path) || !worktree.isOwnCheckout(cwd);
  const committedAt = actions.findLastIndex(commits);
  const sinceCommit = changedBy(actions.slice(committedAt + 1));
  const unfinished = worktree.unfinished(cwd) ?? null;
  const asksGit =
    alwaysAsksGit ||
    unfinished !== null ||
    sinceCommit.some(mayBeOpen) ||
    actions.slice(Math.max(committedAt, 0)).some(mayConflict);
  const recent = actions.slice(-300);
  const isEdit = (action: Action): boolean =>
    action.call.verb === 'edit' ? action.call.outcome === 'ok' : filesChangedBy(action).length > 0;
  const isInProject = (path: string): boolean => projectPath(path, session, () => true) !== undefined;
  const hashes = commitsLeftBy(actions, isInProject);
  // Without a subagent's own transcript, its edits do not show.
  const hidesSubagents = !actions.some(({ call }) => call.subagent);
  const didWork = (turn: Turn): boolean =>
    turn.actions.some(
      (action) => isEdit(action) || commitsIn(action, isInProject) || (hidesSubagents && handsOverWork(action)),
    );

  const goal =
    own.findLast((turn) => setsGoal(turn) && turn.actions.some(({ writes }) => writes.length > 0)) ??
    own.find(setsGoal) ??
    own[0];
  const last = own.at(-1) ?? latest;
  function said(turn: Turn | undefined): Standing['goal'] {
    const sentences = turn ? saidIn(turn, (_, index) => index < 6) : [];
    const text = turn && gistOf(turn, sentences);
    return turn && text ? { nodeId: turn.id, text } : null;
  }
  const branch = last.prompt?.branch ?? session.branch;
  const standing = {
    session: session.id,
    branch: branch && branch !== 'HEAD' && PLAIN_PATH.test(branch) ? branch : null,
    opening: own[0] === goal ? null : said(own[0]),
    goal: said(goal),
    lastRequest: last === goal ? null : said(last),
    decisions: decisionsIn(
      own.filter((turn) => turn !== goal && turn !== last && turn !== own[0]),
      material,
    ),
    changed: changedBy(actions),
    commits: hashes.filter((hash) => hash !== undefined).slice(-MOST_LISTED),
    commitCount: hashes.length,
    unresolved: openComplaints(chains, own, didWork)
      .flatMap((turn) => said(turn) ?? [])
      .slice(-3),
    ...checksIn(recent, recent.findLastIndex(isEdit), (path) => projectPath(path, session)),
    uncommitted: (asksGit && worktree.uncommitted(cwd)?.slice(0, MOST_FILES).map(plainName)) || null,
    conflicts: asksGit ? worktree.conflicted(cwd).slice(0, MOST_FILES).map(plainName) : [],
    unfinished,
  };
  return { ...standing, next: nextStep(standing, last, asksGit && sinceCommit.length > 0) };
}
