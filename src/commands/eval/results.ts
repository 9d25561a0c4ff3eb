import { EXIT, SteerlogError } from '../../common/errors.ts';
import type { EvalResults } from '../../model/eval-results.ts';
import { RESULT_FORMATS } from '../../render/evals/results.ts';
import { paletteOf, wantsColour } from '../../render/palette.ts';
import { summaryOf } from '../../report/evals/grading/grade.ts';
import { isTerminal, print } from '../../sinks/terminal.ts';
import { outputPath } from '../bundle.ts';
import type { Context } from '../context.ts';
import { writeOutputs } from '../outputs.ts';
import type { CaseOptions } from './cases.ts';

export interface ResultOptions {
  format: keyof typeof RESULT_FORMATS;
  out?: string;
}

/** Shows the results and sets the exit code. A job in which nothing was graded must not look green. */
export function conclude(
  context: Context,
  found: Omit<EvalResults, 'summary'>,
  { format, out, cases: named }: ResultOptions & CaseOptions,
  advice: string,
): void {
  const { gate, machine } = context;
  const summary = summaryOf(found.cases);
  const results = gate.redact({ summary, ...found });
  const render = (as: ResultOptions['format'], colour: boolean) =>
    gate.clear('The results', RESULT_FORMATS[as](results, paletteOf(colour)));
  if (out) writeOutputs(context, [{ path: outputPath(context, out), text: render(format, false) }]);
  print(render(out ? 'text' : format, wantsColour(machine.env, isTerminal('stdout'))));

  const holds = found.holds ?? [];
  if (summary.failed + summary.error > 0 || holds.some(({ broken }) => broken.length > 0))
    process.exitCode = EXIT.error;
  else if (summary.passed + (named ? 0 : holds.length) === 0)
    throw new SteerlogError(`Nothing was graded. ${advice}`, EXIT.nothingToTrace);
}
