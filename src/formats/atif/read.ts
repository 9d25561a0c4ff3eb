import { shortHash } from '../../common/ids.ts';
import { countOf, type Fields, fieldsOf, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Input, ReadContext, Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { shortName } from '../../secrets/clip.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { nameTurns, recordRetoldText } from '../retold.ts';
import { textOf } from '../tools.ts';
import { Answers, resultsOf } from './answers.ts';
import { inOrderOfTime, isHandoff, taskIn } from './harnesses.ts';

/** A reference comes from the file, so it is followed only to a file in the same folder. */
const NEIGHBOUR = /^(?:\.\/)?[\w@+-][\w@+. -]*\.json$/;

interface Trajectory {
  root: Fields;
  input: Input;
  lineOf(value: unknown): number;
  /** The session of the run that started this one as a subagent. */
  parent?: string;
}

function transcriptOf({ root, input, lineOf, parent: starter }: Trajectory, context: ReadContext): Transcript {
  const agent = fieldsOf(root.agent);
  const {
    parent_session_id: named,
    continuation_index: continuation,
    cwd,
    cwds,
    git,
    git_branches: branches,
  } = fieldsOf(agent.extra);
  const parent = starter ?? stringOf(named);
  const placed = inOrderOfTime(listOf(root.steps).map((step) => ({ step: fieldsOf(step), line: lineOf('step_id') })));
  const steps = placed.map(({ step }) => step);
  const recorder = new Recorder();
  const answers = new Answers(recorder, agent);
  /** steerlog's own exports mark the prompts that were abandoned. */
  let lastLive: string | null = null;
  for (const [index, { step, line }] of placed.entries()) {
    const extra = fieldsOf(step.extra);
    if (step.is_copied_context) continue;
    recorder.subagent = parent !== undefined || extra.is_sidechain === true || extra.subagent === true || undefined;
    recorder.at(line, timeOf(step.timestamp));
    if (step.source === 'user') {
      if (!extra.abandoned) recorder.rewind(lastLive);
      recordRetoldText(recorder, taskIn(step, steps[index - 1], agent));
      if (!extra.abandoned) lastLive = recorder.head;
    } else if (step.source === 'agent') answers.add(step, steps[index + 1]);
    else if (step.source !== 'system') context.unknown(step.source);
    else if (extra.context_management || isHandoff(step)) recorder.compaction();
    else if (textOf(step.message).startsWith('<turn_aborted>')) recorder.interrupt();
  }
  recorder.rewind(lastLive);
  // The totals can differ from the sum of the steps, and serve only where the steps have none.
  const totals = fieldsOf(root.final_metrics);
  if (totals.total_prompt_tokens && !steps.some(({ metrics }) => metrics)) {
    const cacheRead = countOf(totals.total_cached_tokens);
    const input = countOf(totals.total_prompt_tokens) - cacheRead;
    recorder.usage(stringOf(agent.model_name), { input, output: totals.total_completion_tokens, cacheRead });
  }
  if (agent.name === 'claude-code') nameTurns(recorder.events);
  const id = stringOf(root.session_id ?? root.trajectory_id);
  const name = stringOf(agent.name);
  // Some agents give every run the same word for an id.
  const isShared = id !== undefined && !/\d/.test(id) && !continuation && !root.continued_trajectory_ref;
  const opening = steps.slice(0, 3).map(({ message, timestamp }) => textOf(message).slice(-500) + wordOf(timestamp));
  const markAt = (length: number): string =>
    shortHash(`${wordOf(root.trajectory_id)}${wordOf(continuation)}${opening.slice(0, length)}`);
  const mark = markAt(opening.length);
  // With no time or id, a file that has only its start may as well be another run of the task.
  const isKnownEarly = (id !== undefined && !isShared) || steps.some(({ timestamp }) => timestamp);
  return recorder.finish(name ? { ...ORIGINS.atif, agent: `${shortName(name)} (ATIF)` } : ORIGINS.atif, {
    id: parent ?? (isShared ? `${id}-${mark}` : id),
    // A continuation has its run's session id.
    part: `${id}/${mark}`,
    earlierParts: isKnownEarly
      ? opening.slice(1).map((_, index) => `${ORIGINS.atif.sourceType}/${id}/${markAt(index + 1)}`)
      : undefined,
    file: input.name,
    subagent: parent !== undefined || undefined,
    cwd: stringOf(fieldsOf(root.extra).cwd ?? cwd ?? listOf(cwds)[0]),
    branch: stringOf(fieldsOf(root.extra).git_branch ?? fieldsOf(git).branch ?? listOf(branches)[0]),
    clientVersion: stringOf(agent.version),
  });
}

function trajectoriesIn(input: Input, parent?: string): Trajectory[] {
  const { roots, lineOf } = readDocument(input);
  return roots.map((root) => ({ root, input, lineOf, parent }));
}

export const readAtif: Reader = (input, context) => {
  const trajectories = trajectoriesIn(input);
  const opened = new Set([input.name]);
  const transcripts: Transcript[] = [];
  function follow(reference: unknown, parent: string | undefined): void {
    const neighbour = NEIGHBOUR.test(wordOf(reference)) ? input.beside?.(wordOf(reference)) : undefined;
    if (!neighbour || opened.has(neighbour.name)) return;
    opened.add(neighbour.name);
    try {
      trajectories.push(...trajectoriesIn(neighbour, parent));
    } catch {
      context.skip(1, 'a trajectory that it refers to cannot be read');
    }
  }
  // The list grows as it is read.
  for (const trajectory of trajectories) {
    const { root, parent } = trajectory;
    const transcript = transcriptOf(trajectory, context);
    transcripts.push(transcript);
    for (const child of listOf(root.subagent_trajectories))
      trajectories.push({ ...trajectory, root: fieldsOf(child), parent: transcript.id });
    for (const result of listOf(root.steps).flatMap((step) => resultsOf(fieldsOf(step))))
      for (const reference of listOf(result.subagent_trajectory_ref))
        follow(fieldsOf(reference).trajectory_path, transcript.id);
    follow(root.continued_trajectory_ref, parent);
  }
  return { transcripts };
};
