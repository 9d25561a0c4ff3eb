import { groupBy } from '../../../common/collections.ts';
import { remembered } from '../../../common/remembered.ts';
import type { Story } from '../../../model/analysis.ts';
import type { CaseResult, Verdict } from '../../../model/eval-results.ts';
import type { Judge } from '../../../model/judge.ts';
import type { EvalCase } from '../../../model/report/evals.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Deeds, deedsIn } from '../deed.ts';
import { asidesIn, requestIn } from '../input/input.ts';
import { hasAim } from '../input/so-far.ts';
import { lastReply } from '../input/thread.ts';
import { matcherOf } from '../match.ts';
import { type Attempt, explain, grade, resultOf } from './grade.ts';
import { locationOf } from './holds.ts';
import { searchIn, standingsOf } from './search.ts';

export interface Grading {
  /** The user named the transcripts, so they count even if a case was made from them. */
  areNamed: boolean;
  /** Each session is an attempt at each case, whatever its prompt was. */
  anyTask: boolean;
  judge?: Judge;
}

const KEY_LENGTH = 240;
const ASIDE_KEY_LENGTH = 60;
/** In the middle of a conversation, a shorter request such as "commit and push" is another task each time. */
const DISTINCT_WORDS = 8;

/** The same for a request as it was typed and as a case has it, with other folders and with markers. */
const keyOf = (request: string): string =>
  request
    .slice(0, KEY_LENGTH * 4)
    .replace(/\[REDACTED:[^\]]{1,80}\]|(?<!\S)(?:\S+@\S+|\S*[/\\])/g, '')
    .toLowerCase()
    .replace(/[\s!-/:-@[-`{-~]+/g, ' ')
    .trim()
    .slice(0, KEY_LENGTH);

export function attemptIn(turns: Pick<Turn, 'actions' | 'events'>[], deeds: Deeds): Attempt {
  const reply = lastReply(turns.at(-1)?.events ?? []) ?? '';
  return { deeds: turns.flatMap(({ actions }) => actions.map(deeds.of)), reply };
}

/** Gives each attempt at a case's task: the turn that was set it, and the case's asides after that. */
function taskFinder(turns: Turn[]): (item: EvalCase) => Turn[][] {
  const byKey = groupBy(turns, ({ text }) => keyOf(requestIn(text).request));
  const nextOf = remembered(() => new Map(turns.map((turn) => [turn.previous, turn])));
  return ({ input }) => {
    const { request, followsTalk } = requestIn(input);
    const key = keyOf(request);
    const same = (key !== '' && byKey.get(key)) || [];
    if (same.length === 0) return [];
    const isDistinct = key.split(' ').length >= DISTINCT_WORDS;
    const asides = asidesIn(input).map((text) => keyOf(text).slice(0, ASIDE_KEY_LENGTH));
    const isAside = (turn: Turn | undefined): turn is Turn =>
      turn !== undefined && asides.includes(keyOf(turn.text).slice(0, ASIDE_KEY_LENGTH));
    return same
      .filter(({ text, previous }) => isDistinct || text.includes(input) || !(followsTalk || previous))
      .map((turn) => {
        const tried = [turn];
        for (let next = asides.length > 0 ? nextOf().get(turn) : undefined; isAside(next); next = nextOf().get(next))
          tried.push(next);
        return tried;
      });
  };
}

/** A session that had the request but was not told the case's aim may never have come to that point. */
const metSituation = ({ input, checks }: EvalCase, tried: Turn[], deeds: Deeds): boolean =>
  !hasAim(input) ||
  tried.some(
    ({ text, actions }) => hasAim(text) || checks.map(matcherOf).some((matches) => actions.map(deeds.of).some(matches)),
  );

/** A session is graded on a case if it had the same task, or met what the case forbids in any task. */
export async function gradeSessions(cases: EvalCase[], { project, turns }: Story, how: Grading): Promise<CaseResult[]> {
  const deeds = deedsIn(project);
  const turnsFor = taskFinder(turns);
  const standing = cases.flatMap(({ scope, checks }) => (scope === 'any' ? checks : []));
  const search = searchIn(turns, standing, deeds);
  const wholeSessions = how.anyTask ? [...groupBy(turns, ({ session }) => session).values()] : undefined;

  const plans = cases.map((item) => {
    const since = Date.parse(item.origin?.time ?? '');
    const counts = ({ session, prompt }: Turn): boolean =>
      how.areNamed || (session.id !== item.origin?.session && !((prompt?.ts ?? Number.NaN) <= since));
    const tries = wholeSessions ?? turnsFor(item).filter((tried) => how.areNamed || metSituation(item, tried, deeds));
    return { item, counts, tries: tries.filter(([first]) => counts(first as Turn)) as [Turn, ...Turn[]][] };
  });
  const graded = await grade(
    plans.flatMap(({ item, tries }) => tries.map((tried): [EvalCase, Attempt] => [item, attemptIn(tried, deeds)])),
    how.judge,
  );

  let next = 0;
  return plans.map(({ item, counts, tries }) => {
    const verdicts = tries.map(([{ session, prompt }]): Verdict => {
      const verdict = graded[next++] as Verdict;
      return {
        ...verdict,
        session: session.id,
        location: verdict.location ?? { file: session.file, line: prompt?.line ?? 0 },
      };
    });
    if (item.scope !== 'any') return resultOf(item, verdicts);
    const decided = new Map(verdicts.map(({ session, status }) => [session, status]));
    for (const [{ id: session }, breach] of standingsOf(item.checks, search, counts)) {
      if (breach && decided.get(session) !== 'failed')
        verdicts.push({ status: 'failed', reasons: [explain(breach)], session, location: locationOf(breach.deed) });
      else if (!decided.has(session)) verdicts.push({ status: 'passed', reasons: [], session });
    }
    return resultOf(item, verdicts);
  });
}
