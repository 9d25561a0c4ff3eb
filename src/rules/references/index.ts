import { groupBy } from '../../common/collections.ts';
import { plural } from '../../common/text.ts';
import type { Action, ResultReader } from '../../model/action.ts';
import type { References, Story } from '../../model/analysis.ts';
import { bearsOnImports, checkoutOf, isManifest, mayAddPackage } from './cues.ts';

/** Most sessions hold none of these, and then the rules are not even loaded. */
function hasCue(action: Action): boolean {
  const { outcome, verb } = action.call;
  return (
    (outcome === 'error' && verb !== 'shell') ||
    (outcome === 'unknown' && (verb === 'read' || verb === 'shell')) ||
    bearsOnImports(action) ||
    action.commands.some(mayAddPackage)
  );
}

/** The files, modules, packages, symbols and scripts that an agent relied on, and that did not exist at the time. */
export async function findHallucinations(story: Story, resultOf: ResultReader): Promise<References> {
  const { project, worktree, actions } = story;
  const sessions = groupBy(actions, ({ session }) => session);
  const cued = [...sessions.values()].filter((own) => own.some(hasCue));
  const checked = cued.length > 0 ? await (await import('./check.ts')).checkSessions(cued, story, resultOf) : undefined;
  const notChecked = [...(checked?.survey.notChecked ?? [])];

  const here = [...sessions.keys()].filter((session) => checkoutOf(session, project) !== undefined).length;
  const names = here > 0 ? worktree.list('.').filter((name) => name[0] !== '.') : [];
  const unverified = sessions.size - (names.length > 0 ? here : 0);
  if (unverified > 0) {
    const reason = here === sessions.size ? 'the project folder has no files' : 'the work was not done in this folder';
    notChecked.push(
      `In ${plural(unverified, 'session')}, made-up names were sought in the transcript only, because ${reason}.`,
    );
  }
  return {
    findings: checked?.findings ?? [],
    notChecked,
    usedWorktree: names.length > 0,
    manifestSeen: checked?.survey.manifestSeen || names.some(isManifest),
  };
}
