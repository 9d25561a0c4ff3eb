import { EXIT } from '../../common/errors.ts';
import { gradeSessions } from '../../report/evals/grading/sessions.ts';
import { buildReport } from '../../report/index.ts';
import { statOf } from '../../sources/folders.ts';
import { type ContextOptions, openContext } from '../context.ts';
import type { InputOptions } from '../input-options.ts';
import { loadSessions, nothingToTrace } from '../load.ts';
import { analyse } from '../pipeline.ts';
import { type CaseOptions, chooseCases, loadCases, usualFiles } from './cases.ts';
import { conclude, type ResultOptions } from './results.ts';

type Options = InputOptions & CaseOptions & ContextOptions & ResultOptions & { anyTask?: boolean };

export async function check(ids: string[], options: Options): Promise<void> {
  const context = openContext(options);
  const areNamed = Boolean(options.file || options.stdin || options.session);
  // Before the first run, the project's sessions give the cases too.
  const hasFiles = areNamed || options.cases || usualFiles(context, options.outDir).some(statOf);
  const stored = hasFiles ? await loadCases(context, options) : undefined;
  const loaded = await loadSessions(context, options);
  // The judge is here to grade rubrics, and is asked nothing else.
  const analysis = await analyse({ ...context, judge: undefined }, loaded);
  if (analysis.turns.length === 0) throw nothingToTrace(context, loaded);

  const { evals, holds, lessons } = buildReport(analysis);
  const cases = await gradeSessions(chooseCases(stored ?? evals, ids), analysis, {
    areNamed,
    anyTask: options.anyTask === true,
    judge: context.judge,
  });
  const rules = new Map(lessons.map(({ id, text }) => [id, text]));
  const tested = holds
    .filter(({ kept, broken }) => ids.length === 0 && kept.length + broken.length > 0)
    .map((hold) => ({ rule: rules.get(hold.lessonId) ?? '', ...hold }));
  const advice = cases.some(({ status }) => status === 'skipped')
    ? 'The cases that were met need --judge.'
    : "No later session had a case's task or met its situation. With --file and --any-task, any transcript is graded.";
  conclude(context, { cases, holds: tested }, options, advice);
  // It was warned of, and a gate must not pass on a named transcript that went unread.
  if (options.file && loaded.warnings.some(({ line }) => line === undefined)) process.exitCode = EXIT.error;
}
