import { loadLessonChoices } from '../history/lesson-choices.ts';
import type { Recall, Story } from '../model/analysis.ts';
import type { Session } from '../model/session.ts';
import type { Teaching } from '../model/teaching.ts';
import { findStatements } from '../report/lessons/rules/statements.ts';
import { untrustedSessions } from '../report/lessons/trust.ts';
import type { Context } from './context.ts';

/** Joins the user's own choices, which no file of the project can change, to what the sessions may teach. */
export async function gatherTeaching(
  { store, machine, judge }: Context,
  story: Story,
  recall?: Recall,
): Promise<Teaching> {
  const choices = loadLessonChoices(store);
  const untrusted = choices.trustsTracked ? new Set<Session>() : untrustedSessions(story, machine.home);
  const statements = findStatements(
    story.turns.filter(({ session }) => !untrusted.has(session)),
    { recall },
  );
  if (judge) await (await import('../report/lessons/rules/judged.ts')).judgeStatements(statements, judge);
  return { choices, untrusted, statements };
}
