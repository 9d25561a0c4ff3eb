import { groupBy } from '../../common/collections.ts';
import type { Action } from '../../model/action.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import type { Lesson } from '../../model/report/lessons.ts';
import type { Turn } from '../../model/turn.ts';
import { caseOf } from './cases/case.ts';
import { checkoutsAfter } from './cases/checkout.ts';
import { type Draft, draftOf, idOf } from './cases/draft.ts';
import { findMistakes } from './cases/mistakes.ts';
import { deedsIn } from './deed.ts';
import { isFirmRule, speaksOf } from './grading/rule-checks.ts';
import { matcherOf } from './match.ts';

/** Characters for each deed of a step. Cases ride in tree.json, so they are short. */
const STEP_LIMIT = 240;

/** What the user forbade as a lasting rule is wrong in any task. */
function widenByRules(drafts: Draft[], lessons: Lesson[]): void {
  const rules = new Map(lessons.filter(isFirmRule).flatMap(({ nodeIds, text }) => nodeIds.map((id) => [id, text])));
  for (const draft of drafts) {
    const { mistake, proof } = draft;
    if (!proof || !mistake.answers.some(({ id }) => rules.has(id) && speaksOf(rules.get(id) ?? '', proof.checks)))
      continue;
    proof.scope = 'any';
    draft.id = idOf(mistake, proof);
  }
}

/** An unproved decline of what is wrong in any task is one more repeat of that case. */
function joinStandingCases(drafts: Draft[]): void {
  const standing = new Map(
    drafts.flatMap(({ id, proof }) => (proof?.scope === 'any' ? [[id, proof.checks] as const] : [])),
  );
  const forbids = [...standing].flatMap(([id, checks]) =>
    checks.filter(({ must }) => !must).map((check) => ({ id, matches: matcherOf(check) })),
  );
  for (const draft of drafts) {
    const { culprit } = draft.mistake;
    if (!draft.proof && culprit) draft.id = forbids.find(({ matches }) => matches(culprit))?.id ?? draft.id;
  }
}

/** The last action before the point where the case stops. */
function actionBefore({ mistake: { turn }, stop }: Draft): Action | undefined {
  const at = stop ? turn.actions.indexOf(stop.action) : -1;
  let action = at < 0 ? turn.actions.at(-1) : turn.actions[at - 1];
  for (let earlier = turn.previous; earlier && !action; earlier = earlier.previous) action = earlier.actions.at(-1);
  return action;
}

/** One case for each real mistake, those with checks first. `stepLimit` is raised for training data. */
export function buildEvals(analysis: Analysis, lessons: Lesson[], stepLimit = STEP_LIMIT): EvalCase[] {
  const { project, turns, actions, teaching } = analysis;
  const deeds = deedsIn(project);
  const firstTurns = new Map(turns.filter(({ previous }) => !previous).map((turn) => [turn.session, turn]));
  const firstOf = (turn: Turn): Turn => firstTurns.get(turn.session) ?? turn;
  const drafts = findMistakes(analysis, deeds).flatMap(
    (mistake) => draftOf(mistake, firstOf(mistake.turn), deeds, stepLimit) ?? [],
  );
  if (drafts.length === 0) return [];
  widenByRules(drafts, lessons);
  joinStandingCases(drafts);

  const rank = ({ proof, mistake }: Draft): number => mistake.turn.index + (proof ? 0 : turns.length);
  const groups = [
    ...groupBy(
      drafts.sort((a, b) => rank(a) - rank(b)),
      ({ id }) => id,
    ).values(),
  ] as [Draft, ...Draft[]][];

  const before = groups.map(([first]) => actionBefore(first));
  const actionsIn = groupBy(actions, ({ session }) => session);
  const checkouts = new Map(
    [
      ...groupBy(
        before.filter((action) => action !== undefined),
        ({ session }) => session,
      ),
    ].flatMap(([session, steps]) => [...checkoutsAfter(actionsIn.get(session) ?? [], new Set(steps), deeds)]),
  );
  return groups.map((repeats, index) => {
    const { session } = repeats[0].mistake.turn;
    return caseOf(repeats, {
      deeds,
      checkout: checkouts.get(before[index] as Action) ?? { commit: session.commit, uncommitted: [] },
      isUntrusted: teaching.untrusted.has(session),
    });
  });
}
