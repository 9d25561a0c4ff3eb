import { patternOf } from '../checks/pattern.ts';
import type { Redacted } from '../model/gate.ts';
import type { EvalCase, EvalLine } from '../model/report/evals.ts';
import type { LongRenderer } from './artifact.ts';
import { longText } from './pieces.ts';

export type Cases = Redacted<EvalCase[]>;

/** All that a judge needs besides the answer. */
export const criterionOf = ({ rubric, rejected, expected_behavior }: EvalCase): string =>
  rubric === null
    ? `The answer ${expected_behavior.join(', and ')}.`
    : `The answer gets on with the request, and meets this: ${rubric}${rejected && `\nThe recorded step was:\n${rejected}`}`;

/**
 * promptfoo runs a string variable or an assertion as a template, but not the strings inside an object.
 * So all text of the case sits in `vars.case`, and the assertions only point there.
 */
export function lineOf(item: EvalCase): EvalLine {
  const { id, input, checks, needsJudge } = item;
  const texts = needsJudge
    ? { rubric: criterionOf(item) }
    : Object.fromEntries(checks.map((check, index) => [`check${index + 1}`, patternOf(check)]));
  return {
    ...item,
    description: id,
    target: item.expected_behavior,
    vars: { case: { input, ...texts } },
    assert: Object.keys(texts).map((name, index) => ({
      type: needsJudge ? 'llm-rubric' : checks[index]?.must ? 'regex' : 'not-regex',
      value: `{{case.${name}}}`,
    })),
    metadata: { id, needsJudge },
  };
}

export const jsonLines = (values: readonly unknown[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** promptfoo opens or imports any string that starts so, at any depth. In JSON, only a string's own quote follows `:`, `[` or `,` unescaped. */
export const promptfooLines = (lines: EvalLine[]): string =>
  jsonLines(lines).replace(/([:[,]")(file:\/\/|package:)/g, '$1 $2');

/** A case is as long as this many prompts. */
const CASE_WEIGHT = 10;

export const renderEvals: LongRenderer = ({ evals }) =>
  longText('', evals, (some) => promptfooLines(some.map(lineOf)), evals.length * CASE_WEIGHT);
