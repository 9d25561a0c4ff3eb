import { actionsOf } from '../actions/index.ts';
import { buildTurns } from '../lineage/tree.ts';
import type { Analysis, Recall, Story } from '../model/analysis.ts';
import { findRisks, type RiskOptions } from '../rules/risk/index.ts';
import { loadConfig } from '../sources/config.ts';
import type { Context } from './context.ts';
import type { Loaded } from './load.ts';

// Apart from the pipeline, so that an audit does not load the classifier and the report.

export type Sessions = Pick<Loaded, 'sessions' | 'warnings' | 'editions'>;

/** Actions and the prompt tree, with no kinds yet: all that a command needs if it only asks what was done. */
export function tell({ project, worktree }: Context, { sessions, warnings }: Sessions): Story {
  const actions = sessions.flatMap(actionsOf);
  return { project, worktree, sessions, warnings, actions, turns: buildTurns(sessions, actions) };
}

/** Without `options`, by the project's own settings. */
export async function risksIn(
  context: Context,
  story: Story,
  options?: RiskOptions,
  recall?: Recall,
): Promise<Analysis['risks']> {
  const risks = findRisks(story, options ?? { config: await loadConfig(context.project.root), recall });
  if (context.judge)
    await (await import('../rules/risk/judged.ts')).judgeRisks(risks.findings, story.turns, context.judge);
  return risks;
}
