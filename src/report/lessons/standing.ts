// Only the user's words, paths, plain commands and counts go in here. An agent's reply may repeat a planted order.

import { testRunOf } from '../../actions/test-run.ts';
import { unique } from '../../common/collections.ts';
import { excerpt, plural } from '../../common/text.ts';
import { commitMadeBy, gitStepsOf } from '../../lineage/undoing.ts';
import type { Action } from '../../model/action.ts';
import type { Standing } from '../../model/report/lessons.ts';
import type { Turn } from '../../model/turn.ts';
import { headOf, type Purpose, purposeOf, quoted, wordsOf, worked, workOf } from './facts/step.ts';
import { type Material, PLAIN_PATH } from './material.ts';
import { ownSentences, withoutFiller } from './own-words.ts';
import { contentWords } from './words.ts';

const MOST_LISTED = 8;
const MOST_FILES = 200;

/** A request in a line: its first sentences, or the title of the plan that it hands over. */
function gistOf(turn: Turn, sentences = ownSentences(turn)): string {
  const { text } = turn;
  const [opening = ''] = text.slice(0, 200).split('\n', 1);
  const title = opening.trim().endsWith('plan:') && /^# (?:Plan: )?(.{5,120})$/m.exec(text.slice(0, 400))?.[1];
  if (title) return `Implement the plan: ${title}`;
  const slash = text[0] === '/' && sentences[0]?.[0] !== '/' ? (/^\/[\w:-]{1,60} /.exec(text)?.[0] ?? '') : '';
  return excerpt(slash + withoutFiller(sentences.join(' ')), 200);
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

const commits = (action: Action): boolean =>
  action.call.outcome === 'ok' && gitStepsOf(action).some(({ does }) => does === 'commit');

/** The last run of each kind of check. A pass ends a failure, unless it ran only a part of what failed. */
function checksIn(actions: Action[]): Pick<Standing, 'passing' | 'failing'> {
  const last = new Map<Purpose, Standing['failing'][number] & { passed?: true }>();
  const editedAt = actions.findLastIndex(({ call }) => call.verb === 'edit' && call.outcome === 'ok');
  for (const [index, action] of actions.entries()) {
    const work = workOf(action);
    for (const command of work) {
      const purpose = purposeOf(command);
      const name = purpose && (quoted(action, wordsOf(command)) ?? quoted(action, headOf(command)))?.slice(1, -1);
      if (!purpose || !name) continue;
      const tests = purpose === 'test' ? testRunOf(action) : undefined;
      const failed = tests ? tests.result === 'failed' : work.length === 1 && action.call.outcome === 'error';
      const run = {
        command: name,
        detail: tests?.failures ? plural(tests.failures, 'test') : '',
        editedSince: index < editedAt,
      };
      const earlier = last.get(purpose);
      const isNarrower = earlier && !earlier.passed && name.startsWith(`${earlier.command} `);
      if (failed) last.set(purpose, run);
      else if (worked(action, command) && !isNarrower) last.set(purpose, { ...run, passed: true });
    }
  }
  const runs = [...last.values()];
  return {
    passing: runs.filter(({ passed, editedSince }) => passed && !editedSince).map(({ command }) => command),
    failing: runs.filter(({ passed }) => !passed),
  };
}

/** A file's name could carry a sentence. */
const plainName = (path: string): string => (PLAIN_PATH.test(path.replace(' ', '').replace(' ', '')) ? path : '…');

function nextStep({ failing, unresolved, uncommitted }: Omit<Standing, 'next'>, last: Turn): string | null {
  const end = last.events.findLast(
    ({ kind, subagent }) => !subagent && (kind === 'reply' || kind === 'call' || kind === 'interrupt'),
  );
  if (end?.kind === 'interrupt' || last.kind === 'rejection')
    return 'The user stopped the agent. Ask them how to go on.';
  if (failing[0]) return `${failing[0].editedSince ? 'Run' : 'Mend what fails in'} \`${failing[0].command}\`.`;
  if (end?.kind !== 'reply') return 'Finish the last request: the transcript ends before the agent answered it.';
  if (end.text.trimEnd().endsWith('?'))
    return "The agent's last reply ends in a question, which the user has not answered.";
  if (unresolved.length > 0) return 'Check with the user whether what they reported is mended.';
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
  const changedBy = (some: Action[]): string[] =>
    unique(
      some.flatMap(({ call, writes, deletes }) =>
        call.verb === 'edit' && call.outcome === 'ok' ? [...writes, ...deletes] : [],
      ),
    )
      .flatMap((path) => projectPath(path, session) ?? [])
      .slice(0, MOST_FILES);
  const asksGit =
    alwaysAsksGit || changedBy(actions.slice(actions.findLastIndex(commits) + 1)).some((path) => worktree.exists(path));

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
    branch: branch && PLAIN_PATH.test(branch) ? branch : null,
    opening: own[0] === goal ? null : said(own[0]),
    goal: said(goal),
    lastRequest: last === goal ? null : said(last),
    decisions: decisionsIn(
      own.filter((turn) => turn !== goal && turn !== last && turn !== own[0]),
      material,
    ),
    changed: changedBy(actions),
    commits: actions
      .filter(commits)
      .flatMap(({ call }) => commitMadeBy(call) ?? [])
      .slice(-MOST_LISTED),
    unresolved: chains
      .flatMap(({ resolved, corrections }) =>
        resolved || corrections[0].session !== session ? [] : (said(corrections[0]) ?? []),
      )
      .slice(-3),
    ...checksIn(actions.slice(-300)),
    uncommitted: (asksGit && worktree.uncommitted()?.slice(0, MOST_FILES).map(plainName)) || null,
  };
  return { ...standing, next: nextStep(standing, last) };
}
