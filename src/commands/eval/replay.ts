import { setImmediate } from 'node:timers/promises';
import { excerpt } from '../../common/text.ts';
import type { Verdict } from '../../model/eval-results.ts';
import type { Cleared } from '../../model/gate.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import { grade } from '../../report/evals/grading/grade.ts';
import { breachesOf } from '../../report/evals/match.ts';
import { portable } from '../../report/evals/step.ts';
import { clip } from '../../secrets/clip.ts';
import { type Launch, runAgent } from '../../sinks/replay/agent.ts';
import { cloneAt } from '../../sinks/replay/clone.ts';
import { readText } from '../../sources/folders.ts';
import type { Context } from '../context.ts';
import type { AgentCommand } from './agent-command.ts';
import { observe } from './observe.ts';

/** The case as the agent gets it. No path in it may lead to the user's checkout, in full or from `~`. */
function promptFor({ gate, project }: Context, { input }: EvalCase, memory: string | undefined): Cleared {
  const text = gate.redact(memory ? `${memory}\n\n${input}` : input);
  const roots = [...project.roots, ...gate.redact(project.roots)].filter((root) => root !== '~');
  roots.sort((a, b) => b.length - a.length);
  return gate.clear('The case', portable(text, roots));
}

/** One run of one case, in a clone that is gone afterwards. */
export async function replay(
  context: Context,
  { item, commit }: { item: EvalCase; commit: string },
  launch: Launch & AgentCommand,
  memory?: string,
): Promise<Verdict> {
  const clone = cloneAt(context.project, commit, item.branch, context.machine);
  try {
    // Git held the thread, so a Ctrl-C from that time arrives only now.
    await setImmediate();
    launch.signal.throwIfAborted();
    if (!clone) return { status: 'error', reasons: [`git could not check out ${commit}: fetch it with all its files`] };
    const { exitCode, timedOut, stdout, stderr } = await runAgent(launch, clone, promptFor(context, item, memory));
    launch.signal.throwIfAborted();
    const attempt = await observe(context, clone, stdout, launch.from);
    // An agent that did not finish cannot pass, but one that had already tried the forbidden step has failed.
    if ((timedOut || exitCode !== 0) && !breachesOf(item.checks, attempt.deeds).some(({ deed }) => deed)) {
      const said = excerpt(context.gate.redact(clip(readText(stderr)?.trim() || attempt.reply, 100, 200)), 320);
      const reason = timedOut
        ? `no end after ${launch.timeoutMs / 1000} s`
        : `the agent ended with ${exitCode ?? 'a signal'}${said && `: ${said}`}`;
      return { status: 'error', reasons: [reason] };
    }
    if (launch.isPreset && attempt.isTextOnly)
      return {
        status: 'error',
        reasons: ['the agent left no transcript: take out flags that change or hide its output'],
      };
    const [verdict] = (await grade([[item, attempt]], context.judge)) as [Verdict];
    return {
      ...verdict,
      reasons: verdict.reasons.map((reason) => portable(reason, clone.project.roots)),
      location: undefined,
    };
  } finally {
    if (clone && !clone.remove()) context.warn(`${clone.scratch} could not be removed. Delete it yourself.`);
  }
}
