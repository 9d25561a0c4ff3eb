import { join, resolve } from 'node:path';
import { SteerlogError } from '../../common/errors.ts';
import { excerpt, plural } from '../../common/text.ts';
import { commandText } from '../../formats/tools.ts';
import type { CaseResult, EvalResults, Verdict } from '../../model/eval-results.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import { plain } from '../../render/escape.ts';
import { NEEDS_JUDGE, resultOf } from '../../report/evals/grading/grade.ts';
import { printNote } from '../../sinks/terminal.ts';
import { readText } from '../../sources/folders.ts';
import { gitIn } from '../../sources/worktree/git.ts';
import { outputPath } from '../bundle.ts';
import { type Context, type ContextOptions, openContext } from '../context.ts';
import { confirm } from '../dialogue.ts';
import { checkPlaceAhead } from '../outputs.ts';
import { type AgentCommand, agentCommand } from './agent-command.ts';
import { type CaseOptions, chooseCases, loadCases, pinned } from './cases.ts';
import { replay } from './replay.ts';
import { conclude, type ResultOptions } from './results.ts';

interface Options extends CaseOptions, ContextOptions, ResultOptions {
  agent: string;
  /** Seconds. */
  timeout: number;
  repeat: number;
  withMemory?: boolean;
  memoryFile?: string;
  yes?: boolean;
}

/** A case with the commit to run it at, or with the verdict that says why it cannot run. */
type Plan = { item: EvalCase } & ({ commit: string } | { refusal: Verdict });

const STOP_SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

function planFor(given: EvalCase, isNamed: boolean, context: Context): Plan {
  const item = pinned(given, context);
  const refuse = (status: Verdict['status'], reason: string): Plan => ({
    item,
    refusal: { status, reasons: [reason] },
  });
  if (!item.replayable) {
    const files = item.origin?.uncommitted.join(', ');
    return refuse('skipped', `not replayable: it rests on uncommitted work${files ? ` (${files})` : ''}`);
  }
  if (item.untrusted && !isNamed)
    return refuse('skipped', 'its transcript may have come with the clone: read the case, then name it by its id');
  if (item.needsJudge && !context.judge) return refuse('skipped', NEEDS_JUDGE);
  if (!item.commit && item.origin) return refuse('skipped', 'not replayable: no commit is known for that time');
  const wanted = item.commit ?? 'HEAD';
  const git = gitIn(context.project, context.machine);
  const commit = git(['rev-parse', '--verify', '--quiet', `${wanted}^{commit}`])?.trim();
  return commit ? { item, commit } : refuse('error', `the commit ${wanted} is not in this repository: fetch it`);
}

function readMemory(context: Context, { memoryFile, outDir }: Options): string {
  const path = memoryFile
    ? resolve(context.machine.cwd, memoryFile)
    : join(outputPath(context, outDir), 'agent-memory.md');
  const memory = readText(path)?.trim();
  if (!memory)
    throw new SteerlogError(`${path} is missing or empty. Run \`steerlog\` first, or name a file with --memory-file.`);
  return memory;
}

async function announce(
  context: Context,
  plans: Plan[],
  { argv }: AgentCommand,
  runsEach: number,
  options: Options,
): Promise<void> {
  const ready = plans.flatMap((plan) => ('commit' in plan ? [plan] : []));
  if (ready.length === 0) return;
  const lines = [
    `steerlog will start this ${plural(ready.length * runsEach, 'time')}, for up to ${options.timeout} s each:`,
    `  ${commandText(argv)}`,
    'Each run is in a throwaway clone, but has your environment and credentials, and may cost money. The cases:',
    ...ready.map(({ item, commit }) => `  ${item.id} at ${commit.slice(0, 7)}  ${excerpt(item.task, 70)}`),
  ];
  printNote(context.gate.pass(`${plain(lines.join('\n'))}\n`));
  const question = { text: 'Go ahead?', initialValue: false, otherwise: 'Nothing was run' };
  if (!options.yes && !(await confirm(context, question))) throw new SteerlogError(`${question.otherwise}.`);
}

function compare(cases: CaseResult[]): EvalResults['memory'] {
  const side = (withMemory: boolean) => {
    const runs = cases.flatMap(({ verdicts }) => verdicts).filter((verdict) => verdict.withMemory === withMemory);
    return { passed: runs.filter(({ status }) => status === 'passed').length, runs: runs.length };
  };
  return { with: side(true), without: side(false) };
}

export async function run(ids: string[], options: Options): Promise<void> {
  const context = openContext(options);
  const { project, machine } = context;
  const agent = agentCommand(options.agent, machine.cwd);
  const chosen = chooseCases(await loadCases(context, options), ids);
  if (options.out) checkPlaceAhead(context, outputPath(context, options.out));
  if (gitIn(project, machine)(['rev-parse', '--git-dir']) === undefined)
    throw new SteerlogError(
      `Cases are replayed in a clone, and git finds no repository at ${project.root}. Run this in one, with git installed.`,
    );
  const memory = options.withMemory ? readMemory(context, options) : undefined;
  const variants = memory ? [false, true] : [undefined];
  const plans = chosen.map((item) => planFor(item, ids.length > 0, context));
  await announce(context, plans, agent, options.repeat * variants.length, options);

  const stopper = new AbortController();
  const stop = (name: keyof typeof STOP_SIGNALS): void =>
    stopper.abort(new SteerlogError('Stopped. The agent was ended and its clone removed.', STOP_SIGNALS[name]));
  for (const name of Object.keys(STOP_SIGNALS)) process.on(name, stop);
  const launch = { ...agent, timeoutMs: options.timeout * 1000, env: machine.env, signal: stopper.signal };
  const cases: CaseResult[] = [];
  for (const plan of plans) {
    const verdicts = 'refusal' in plan ? [plan.refusal] : [];
    for (let count = 1; 'commit' in plan && count <= options.repeat; count++) {
      for (const withMemory of variants) {
        const verdict = await replay(context, plan, launch, withMemory ? memory : undefined);
        stopper.signal.throwIfAborted();
        context.note(`${plan.item.id} run ${count}${withMemory ? ' with memory' : ''}: ${verdict.status}`);
        verdicts.push({ ...verdict, run: count, withMemory });
      }
    }
    cases.push(resultOf(plan.item, verdicts));
  }
  conclude(context, { cases, memory: memory ? compare(cases) : undefined }, options, 'No case could be replayed.');
}
