import type { Action, ResultReader } from '../../model/action.ts';
import type { Story } from '../../model/analysis.ts';
import type { Hallucination } from '../../model/report/hallucinations.ts';
import { causeOf } from './cause.ts';
import { bearsOnImports, mayAddPackage } from './cues.ts';
import { Deeds } from './deeds.ts';
import { findingsOf } from './findings.ts';
import { missingImports } from './imports.ts';
import { missingPackages, squats } from './installs.ts';
import { isNamedByUser } from './mentions.ts';
import type { Miss } from './miss.ts';
import { missingModuleRuns } from './module-runs.ts';
import { mayMissPath, reportsAbsence } from './path-attempts.ts';
import { missingPaths } from './paths.ts';
import { mayMissScript, missingScripts } from './scripts.ts';
import { Survey } from './survey.ts';
import { Trail } from './trail.ts';

/** Each failed call is weighed against its whole session. No real session comes near this many. */
const MOST_FAILURES = 500;

async function missesIn(trail: Trail, survey: Survey, everything: Deeds): Promise<Miss[]> {
  const { actions } = trail;
  const misses = actions.some(bearsOnImports) ? await missingImports(trail, survey, everything) : [];
  for (let index = 0, failures = 0; index < actions.length; index++) {
    const action = actions[index] as Action;
    const { missing, outcome } = action.call;
    if (missing || outcome === 'error' || outcome === 'unknown') {
      if (mayMissPath(action)) misses.push(...(await missingPaths(index, trail, survey)));
      if (missing) misses.push(...missingModuleRuns(index, trail, survey));
      if (mayMissScript(action)) misses.push(...missingScripts(index, trail, survey));
      if (missing) misses.push(...(await missingPackages(index, trail, survey)));
      if (reportsAbsence(action)) failures++;
    }
    if (action.commands.some(mayAddPackage)) misses.push(...(await squats(index, trail, survey)));
    if (failures >= MOST_FAILURES) {
      survey.notChecked.add(
        `The check of a session stopped after ${MOST_FAILURES} calls that found something missing.`,
      );
      break;
    }
  }
  return misses
    .filter((miss) => !isNamedByUser(miss, trail.promptsBefore(miss.action)))
    .map((miss) => ({ ...miss, cause: causeOf(miss, trail, survey) }));
}

/** Runs every rule on these sessions, each given as its actions. */
export async function checkSessions(
  sessions: Action[][],
  { project, worktree, actions, turns }: Story,
  resultOf: ResultReader,
): Promise<{ findings: Hallucination[]; survey: Survey }> {
  const survey = new Survey(worktree, resultOf);
  const everything = new Deeds(actions);
  const misses: Miss[] = [];
  for (const own of sessions) misses.push(...(await missesIn(new Trail(own, project), survey, everything)));
  return { findings: findingsOf(misses, turns), survey };
}
