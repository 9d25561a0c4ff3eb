import { patternOf } from '../../checks/pattern.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import { json } from '../escape.ts';
import { type Cases, criterionOf, jsonLines, lineOf, promptfooLines } from '../evals-jsonl.ts';

// No text of a case is ever put into a config or a script: they are constants that read the data files.

export type Files = Record<string, string>;

const RECORDED_PROVIDERS = `# These two give the recorded answers and call no model: the first must fail every case, the second pass it.
# To test a model: promptfoo eval --providers ID. To add the cases that need a judge, export with --provider ID.
providers:
  - { id: echo, label: rejected step, transform: context.vars.case.rejected }
  - { id: echo, label: accepted step, transform: context.vars.case.accepted }
`;

/** The recorded answers can be shown only for these. */
export const isSelfTesting = ({ needsJudge, accepted }: EvalCase): boolean => !needsJudge && accepted !== null;

export function promptfooFiles(cases: Cases, provider: string | undefined): Files {
  const named = JSON.stringify(provider);
  const providers = provider
    ? `providers: [${named}]\n# The judge.\ndefaultTest: { options: { provider: ${named} } }\n`
    : RECORDED_PROVIDERS;
  const lines = provider
    ? cases.map(lineOf)
    : cases.filter(isSelfTesting).map((item) => {
        const line = lineOf(item);
        return {
          ...line,
          vars: { case: { ...line.vars.case, rejected: item.rejected, accepted: item.accepted ?? '' } },
        };
      });
  return {
    'promptfooconfig.yaml': `description: Mistakes that steerlog found\nprompts: ['{{case.input}}']\n${providers}tests: file://evals.jsonl\n`,
    'evals.jsonl': promptfooLines(lines),
  };
}

const checksOf = ({ checks }: EvalCase) => checks.map((check) => ({ ...check, pattern: patternOf(check) }));

const INSPECT_TASK = `"""Run with: inspect eval task.py --model PROVIDER/MODEL"""

import re
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, model_graded_qa, scorer
from inspect_ai.solver import generate


@scorer(metrics=[accuracy()])
def checks_or_judge():
    judge = model_graded_qa()

    async def score(state, target):
        checks = state.metadata["checks"]
        if not checks:
            return await judge(state, target)
        answer = state.output.completion
        unmet = [c for c in checks if bool(re.search(c["pattern"], answer, re.ASCII)) != c["must"]]
        return Score(value=INCORRECT if unmet else CORRECT, explanation=", ".join(c["value"] for c in unmet))

    return score


@task
def steerlog():
    dataset = json_dataset(str(Path(__file__).with_name("samples.jsonl")))
    return Task(dataset=dataset, solver=generate(), scorer=checks_or_judge())
`;

export const inspectFiles = (cases: Cases): Files => ({
  'samples.jsonl': jsonLines(
    cases.map((item) => ({
      id: item.id,
      input: item.input,
      target: criterionOf(item),
      metadata: { type: item.type, checks: checksOf(item) },
    })),
  ),
  'task.py': INSPECT_TASK,
});

/** An array, which is what `langsmith dataset upload` takes. It keeps only `inputs` and `outputs`. */
export const langSmithDataset = (cases: Cases): string =>
  json(
    cases.map((item) => ({
      inputs: { input: item.input },
      outputs: { criterion: criterionOf(item), checks: checksOf(item), accepted: item.accepted },
      metadata: { id: item.id, type: item.type, needsJudge: item.needsJudge },
    })),
  );

const OPENAI_EVAL = `# Run with: oaieval MODEL steerlog --registry_path THE_FOLDER_ABOVE
steerlog:
  id: steerlog.dev.v0
  metrics: [accuracy]
steerlog.dev.v0:
  class: evals.elsuite.modelgraded.classify:ModelBasedClassify
  args:
    samples_jsonl: steerlog/samples.jsonl
    eval_type: cot_classify
    modelgraded_spec: closedqa
`;

/** None of that framework's plain matchers can forbid a text, so its closed-question judge reads `criteria`. */
export const openAiEvalsFiles = (cases: Cases): Files => ({
  'evals/steerlog.yaml': OPENAI_EVAL,
  'data/steerlog/samples.jsonl': jsonLines(
    cases.map((item) => {
      const required = item.checks.filter(({ must }) => must).map(({ value }) => value);
      return {
        id: item.id,
        input: [{ role: 'user', content: item.input }],
        ideal: required.length > 0 ? required : item.expected_behavior,
        criteria: criterionOf(item),
      };
    }),
  ),
});
