import { EXIT, SteerlogError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import {
  type Files,
  inspectFiles,
  isSelfTesting,
  langSmithDataset,
  openAiEvalsFiles,
  promptfooFiles,
} from '../../render/evals/harnesses.ts';
import { dpoLines, isTrainable, sftLines } from '../../render/evals/training.ts';
import type { Cases } from '../../render/evals-jsonl.ts';
import { buildEvals } from '../../report/evals/index.ts';
import { buildReport } from '../../report/index.ts';
import type { Exported, Exporter, ExportJob } from '../export-targets.ts';
import { analyse } from '../pipeline.ts';
import { type CaseOptions, loadCases, pinned } from './cases.ts';

type Job = ExportJob<CaseOptions & { provider?: string }>;

/** More than a transcript keeps of an edit, so a step is as whole as it can be. */
const TRAINING_STEP_LIMIT = 4000;

async function casesOf({ context, options, load }: Job, stepLimit?: number): Promise<Cases> {
  const fromSessions = async (): Promise<EvalCase[]> => {
    const analysis = await analyse(context, await load());
    const { evals, lessons } = buildReport(analysis);
    return stepLimit ? buildEvals(analysis, lessons, stepLimit) : evals;
  };
  const cases = await (options.cases ? loadCases(context, options) : fromSessions());
  if (cases.length === 0)
    throw new SteerlogError(
      'There is no eval case to export: this input has no mistake that can be tested fairly.',
      EXIT.nothingToTrace,
    );
  return context.gate.redact(cases.map((item) => pinned(item, context)));
}

function cleared({ context: { gate } }: Job, rendered: string | Files): Exported {
  if (typeof rendered === 'string') return gate.clear('The export', rendered);
  return Object.entries(rendered).map(([name, text]) => ({ name, text: gate.clear(name, text) }));
}

/** Says how many cases a target cannot take, and stops if that is all of them. */
function noteLeftOut({ context }: Job, cases: Cases, isTaken: (item: EvalCase) => boolean, why: string): void {
  const left = cases.filter((item) => !isTaken(item)).length;
  const message = `Left out ${left} of ${plural(cases.length, 'case')}: ${why}`;
  if (left === cases.length) throw new SteerlogError(message, EXIT.nothingToTrace);
  if (left > 0) context.note(message);
}

const ofAllCases =
  (render: (cases: Cases) => string | Files): Exporter<Job['options']> =>
  async (job) =>
    cleared(job, render(await casesOf(job)));

const forTraining =
  (render: (cases: Cases) => string): Exporter<Job['options']> =>
  async (job) => {
    const cases = await casesOf(job, TRAINING_STEP_LIMIT);
    noteLeftOut(job, cases, isTrainable, 'the record has no whole accepted step for them.');
    return cleared(job, render(cases));
  };

export const toPromptfoo: Exporter<Job['options']> = async (job) => {
  const cases = await casesOf(job);
  const { provider } = job.options;
  if (!provider) noteLeftOut(job, cases, isSelfTesting, 'they need a model. Name one with --provider.');
  return cleared(job, promptfooFiles(cases, provider));
};

export const toInspect = ofAllCases(inspectFiles);
export const toLangSmith = ofAllCases(langSmithDataset);
export const toOpenAiEvals = ofAllCases(openAiEvalsFiles);
export const toSft = forTraining(sftLines);
export const toDpo = forTraining(dpoLines);
