import { sumBy } from '../../common/collections.ts';
import { isoTime } from '../../common/text.ts';
import type { Fleet, FleetResponse, FleetSession } from '../../model/fleet.ts';
import type { Redacted } from '../../model/gate.ts';
import { json } from '../escape.ts';
import { expandArguments } from './gen-ai.ts';

const timestamp = (ts: number): string | undefined => isoTime(ts || undefined) ?? undefined;
const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function agentStep({ end, model, text = '', calls, tokens, subagent }: FleetResponse): object {
  const results = some(calls.filter(({ outcome }) => outcome !== 'unknown'));
  return {
    ...{ timestamp: timestamp(end), source: 'agent', model_name: model, message: text },
    tool_calls: some(calls)?.map((call) => ({
      tool_call_id: call.id,
      function_name: call.tool,
      arguments: expandArguments(call.arguments),
      extra: { outcome: call.outcome, exit_code: call.exitCode, findings: some(call.findings) },
    })),
    observation: results && {
      results: results.map(({ id, result = '' }) => ({ source_call_id: id, content: result })),
    },
    metrics: tokens && {
      prompt_tokens: tokens.input,
      completion_tokens: tokens.output,
      cached_tokens: tokens.cacheRead,
      extra: { cache_creation_input_tokens: tokens.cacheWrite },
    },
    extra: subagent && { subagent },
  };
}

function trajectoryOf({ id, agentType, version = 'unknown', cwd, branch, turns }: FleetSession): object {
  const responses = turns.flatMap((turn) => turn.responses);
  const counted = responses.flatMap(({ tokens }) => tokens ?? []);
  const steps = turns.flatMap(({ start, prompt, kind, isAbandoned, responses: own }) => {
    const extra = kind || isAbandoned ? { kind, abandoned: isAbandoned || undefined } : undefined;
    const asked = prompt === undefined ? [] : [{ timestamp: timestamp(start), source: 'user', message: prompt, extra }];
    return [...asked, ...own.map(agentStep)];
  });
  return {
    schema_version: 'ATIF-v1.7',
    session_id: id,
    agent: { name: agentType, version, model_name: responses.find(({ model }) => model)?.model },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: {
      total_prompt_tokens: some(counted) && sumBy(counted, ({ input }) => input),
      total_completion_tokens: some(counted) && sumBy(counted, ({ output }) => output),
      total_cached_tokens: some(counted) && sumBy(counted, ({ cacheRead }) => cacheRead),
      total_steps: steps.length,
    },
    extra: { cwd, git_branch: branch },
  };
}

/** A trajectory for each session, in Harbor's Agent Trajectory Interchange Format. */
export const renderTrajectories = ({ sessions }: Redacted<Fleet>): { session: string; text: string }[] =>
  sessions
    .filter(({ turns }) => turns.length > 0)
    .map((session) => ({ session: session.id, text: json(trajectoryOf(session)) }));
