import { packagesAddedBy } from '../actions/installs.ts';
import { NONE, unique } from '../common/collections.ts';
import { Analyses } from '../history/analyses.ts';
import { findChains } from '../lineage/chains.ts';
import { classify } from '../lineage/classify.ts';
import { markReverts } from '../lineage/reverts.ts';
import type { Analysis } from '../model/analysis.ts';
import type { Report } from '../model/report/report.ts';
import { buildReport } from '../report/index.ts';
import { findHallucinations } from '../rules/references/index.ts';
import type { RiskOptions } from '../rules/risk/index.ts';
import { resultReader } from '../sources/results.ts';
import type { Context } from './context.ts';
import type { Loaded } from './load.ts';
import { endProgress } from './progress.ts';
import { risksIn, type Sessions, tell } from './story.ts';
import { gatherTeaching } from './teaching.ts';

export interface ReportOptions {
  deterministic?: boolean;
  /** A handoff lists all that is uncommitted, so git is asked even if the agent left nothing. */
  handoff?: boolean;
  /** The security report also names the packages that were installed. */
  security?: boolean;
}

export async function analyse(context: Context, loaded: Sessions, riskOptions?: RiskOptions): Promise<Analysis> {
  context.progress('Analysing the sessions');
  const story = tell(context, loaded);
  // A judge's answers are grounds that no stage knows of.
  const earlier = loaded.editions && !context.judge ? new Analyses(context.store, loaded.editions()) : undefined;
  classify(story.turns, { recall: earlier?.recall });
  if (context.judge) await (await import('../lineage/judged.ts')).judgeKinds(story.turns, context.judge);
  const teaching = await gatherTeaching(context, story, earlier?.recall);

  markReverts(story.turns);
  const chains = findChains(story.turns);

  const risks = await risksIn(context, story, riskOptions, earlier?.recall);
  earlier?.save();

  const hallucinations = await findHallucinations(story, resultReader());

  endProgress();
  return { ...story, teaching, chains, risks, hallucinations };
}

/** The whole report. It has not passed the gate yet. It uses up the events of what was loaded. */
export async function reportOn(
  context: Context,
  loaded: Sessions & Partial<Pick<Loaded, 'reads'>>,
  options: ReportOptions = {},
): Promise<Report> {
  const generatedAt = new Date(options.deterministic ? 0 : Date.now()).toISOString();
  for (const { transcripts } of loaded.reads ?? []) for (const transcript of transcripts) transcript.events = NONE;
  const analysis = await analyse(context, loaded);
  const installed = options.security ? unique(analysis.actions.flatMap(packagesAddedBy)) : undefined;
  const report = buildReport(analysis, { generatedAt, isHandoff: options.handoff, spendsSessions: true });
  return { ...report, installed };
}
