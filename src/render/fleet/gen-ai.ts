import { createHash } from 'node:crypto';
import { fieldsOf, parseJson } from '../../common/json.ts';
import { SEVERITIES } from '../../common/severity.ts';
import type { FleetCall, FleetFinding, FleetResponse, FleetSession, FleetTurn } from '../../model/fleet.ts';

// What OTLP traces and LoongSuite Pilot's events have in common: both follow OpenTelemetry's `gen_ai` conventions.

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

const digest = (length: number, ...parts: string[]): string =>
  createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, length);

/** The same in every export of a session, so that a backend can drop what it gets twice. */
export const traceId = ({ agentType, id }: FleetSession): string => digest(32, agentType, id);
export const spanId = ({ id }: FleetSession, kind: string, record: string): string => digest(16, id, kind, record);

export const nanoseconds = (ms: number): string => `${Math.round(ms)}000000`;

export const callsIn = (turns: FleetTurn[]): FleetCall[] =>
  turns.flatMap(({ responses }) => responses.flatMap(({ calls }) => calls));

/** The arguments as the tool got them. They become keys only here, since the gate reads values and no keys. */
export const expandArguments = ({ input, ...known }: FleetCall['arguments']): object => ({
  ...fieldsOf(parseJson(input ?? '')),
  ...known,
});

export const modelAttributes = ({ provider, model }: FleetResponse, session: FleetSession): Attributes => ({
  'gen_ai.provider.name': provider ?? session.provider,
  'gen_ai.request.model': model,
});

export const usageAttributes = ({ tokens }: FleetResponse): Attributes => ({
  'gen_ai.usage.input_tokens': tokens?.input,
  'gen_ai.usage.output_tokens': tokens?.output,
  'gen_ai.usage.cache_read.input_tokens': tokens?.cacheRead,
  'gen_ai.usage.cache_creation.input_tokens': tokens?.cacheWrite,
});

export const outcomeAttributes = ({ outcome, exitCode }: FleetCall): Attributes => ({
  'steerlog.outcome': outcome,
  'process.exit.code': exitCode,
  'error.type': outcome === 'ok' || outcome === 'unknown' ? undefined : outcome,
});

export function findingAttributes(findings: FleetFinding[]): Attributes {
  if (findings.length === 0) return {};
  return {
    'steerlog.finding.ids': findings.map(({ id }) => id),
    'steerlog.finding.rules': findings.map(({ ruleId }) => ruleId),
    'steerlog.finding.targets': findings.map(({ target }) => target),
    'steerlog.finding.severity': SEVERITIES.findLast((level) => findings.some(({ severity }) => severity === level)),
  };
}

export const inputMessages = ({ prompt }: FleetTurn): object[] | undefined =>
  prompt === undefined ? undefined : [{ role: 'user', parts: [{ type: 'text', content: prompt }] }];

export const finishReason = ({ calls }: FleetResponse): string => (calls.length > 0 ? 'tool_call' : 'stop');

export function outputMessages(response: FleetResponse): object[] | undefined {
  const { text, calls } = response;
  if (text === undefined) return undefined;
  const parts = [
    ...(text ? [{ type: 'text', content: text }] : []),
    ...calls.map((call) => ({
      type: 'tool_call',
      id: call.id,
      name: call.tool,
      arguments: expandArguments(call.arguments),
    })),
  ];
  return [{ role: 'assistant', parts, finish_reason: finishReason(response) }];
}
