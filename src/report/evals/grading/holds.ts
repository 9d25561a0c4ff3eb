import { describeCheck } from '../../../checks/check.ts';
import { unique } from '../../../common/collections.ts';
import type { Story } from '../../../model/analysis.ts';
import type { Location } from '../../../model/report/common.ts';
import type { EvalCase } from '../../../model/report/evals.ts';
import type { Hold } from '../../../model/report/holds.ts';
import type { Lesson } from '../../../model/report/lessons.ts';
import type { Turn } from '../../../model/turn.ts';
import { type Deed, deedsIn } from '../deed.ts';
import { evidenceOf } from '../step.ts';
import { checksOfRule, isFirmRule, speaksOf } from './rule-checks.ts';
import { searchIn, standingsOf } from './search.ts';

export const locationOf = ({ action: { call, session } }: Deed): Location => ({
  file: call.file ?? session.file,
  line: call.line,
});

/** For each rule that has a check, the later sessions that kept or broke it. */
export function findHolds({ project, turns }: Story, lessons: Lesson[], evals: EvalCase[]): Hold[] {
  const standing = evals.filter(({ scope }) => scope === 'any');
  const checked = lessons.filter(isFirmRule).flatMap((rule) => {
    const own = checksOfRule(rule.text);
    const proved = standing.find(
      ({ sourceNodeIds, checks }) =>
        sourceNodeIds.some((id) => rule.nodeIds.includes(id)) && speaksOf(rule.text, checks),
    );
    const checks = own.length > 0 ? own : proved?.checks;
    return checks ? [{ rule, checks }] : [];
  });
  if (checked.length === 0) return [];

  const search = searchIn(
    turns,
    checked.flatMap(({ checks }) => checks),
    deedsIn(project),
  );
  const places = new Map(turns.map(({ id }, index) => [id, index]));
  const holds = checked.map(({ rule, checks }): Hold => {
    const place = rule.nodeIds.reduce((first, id) => Math.min(first, places.get(id) ?? first), turns.length);
    const stated = turns[place];
    // Sessions overlap, so times decide where there are any.
    const isLater = ({ id, session, prompt }: Turn): boolean =>
      session !== stated?.session &&
      (prompt?.ts && stated?.prompt?.ts ? prompt.ts > stated.prompt.ts : (places.get(id) ?? 0) > place);
    const standings = [...standingsOf(checks, search, isLater)];
    return {
      lessonId: rule.id,
      check: unique(checks.filter(({ must }) => !must).map(describeCheck)).join(', '),
      kept: standings.flatMap(([{ id }, breach]) => (breach ? [] : [id])),
      broken: standings.flatMap(([{ id: session }, breach]) =>
        breach
          ? [
              {
                session,
                nodeId: breach.turn.id,
                evidence: evidenceOf(breach.check, breach.deed),
                location: locationOf(breach.deed),
              },
            ]
          : [],
      ),
    };
  });
  return holds.sort((a, b) => b.broken.length - a.broken.length);
}
