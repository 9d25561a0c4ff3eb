import { groupBy } from '../../common/collections.ts';
import { VERSION } from '../../common/version.ts';
import type { Fleet, FleetCall, FleetOrigin, FleetResponse, FleetSession, FleetTurn } from '../../model/fleet.ts';
import type { Redacted } from '../../model/gate.ts';
import {
  type Attributes,
  callsIn,
  expandArguments,
  findingAttributes,
  finishReason,
  inputMessages,
  modelAttributes,
  nanoseconds,
  outcomeAttributes,
  outputMessages,
  spanId,
  traceId,
  usageAttributes,
} from './gen-ai.ts';

/** One span, rendered, and what it takes to put it in a request. */
export interface Span {
  id: string;
  session: string;
  resource: string;
  json: string;
  /** The session may still add to it. */
  isOpen: boolean;
}

interface Draft {
  id: string;
  parent?: string;
  name: string;
  times: { start: number; end: number };
  attributes: Attributes;
  isOpen: boolean;
}

const KIND = { internal: 1, client: 3 };
const STATUS_ERROR = 2;

function anyValue(value: NonNullable<Attributes[string]>): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === 'number') return { intValue: String(value) };
  // Half a surrogate pair is not UTF-8, and a receiver may refuse the whole request for it.
  return typeof value === 'string' ? { stringValue: Buffer.from(value).toString() } : { boolValue: value };
}

const keyValues = (attributes: Attributes): object[] =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : [{ key, value: anyValue(value) }]));

const resourceOf = (origin: FleetOrigin, session: FleetSession): Attributes => ({
  'service.name': session.agentType,
  'service.version': session.version,
  'user.name': origin.user,
  'host.name': origin.host,
  'vcs.repository.name': origin.project,
  'vcs.repository.url.full': origin.repository,
  'vcs.ref.head.name': session.branch,
  'vcs.ref.head.revision': session.commit,
  ...Object.fromEntries(origin.attributes),
});

function toolSpan(session: FleetSession, call: FleetCall, parent: string, isLastTurn: boolean): Draft {
  const hasArguments = Object.keys(call.arguments).length > 0;
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': call.tool,
    'gen_ai.tool.call.id': call.id,
    'gen_ai.tool.call.arguments': hasArguments ? JSON.stringify(expandArguments(call.arguments)) : undefined,
    'gen_ai.tool.call.result': call.result,
    ...outcomeAttributes(call),
    ...findingAttributes(call.findings),
  };
  const isOpen = isLastTurn && call.outcome === 'unknown';
  return {
    id: spanId(session, 'tool', call.id),
    parent,
    name: `execute_tool ${call.tool}`,
    times: call,
    attributes,
    isOpen,
  };
}

function chatSpan(session: FleetSession, response: FleetResponse, parent: string, isOpen: boolean): Draft {
  const attributes = {
    'gen_ai.operation.name': 'chat',
    ...modelAttributes(response, session),
    'gen_ai.response.finish_reasons': [finishReason(response)],
    'gen_ai.output.messages': JSON.stringify(outputMessages(response)),
    'steerlog.subagent': response.subagent,
    ...usageAttributes(response),
  };
  const name = `chat ${response.model ?? ''}`.trim();
  return { id: spanId(session, 'chat', response.id), parent, name, times: response, attributes, isOpen };
}

const agentAttributes = ({ agent, provider }: FleetSession, operation: string): Attributes => ({
  'gen_ai.operation.name': operation,
  'gen_ai.provider.name': provider,
  'gen_ai.agent.name': agent,
});

function turnSpans(session: FleetSession, turn: FleetTurn, parent: string): Draft[] {
  const id = spanId(session, 'turn', turn.id);
  const isOpen = turn === session.turns.at(-1);
  const lastOwn = turn.responses.findLast(({ subagent }) => !subagent);
  const attributes = {
    ...agentAttributes(session, 'invoke_agent'),
    'gen_ai.input.messages': JSON.stringify(inputMessages(turn)),
    'steerlog.prompt.kind': turn.kind,
    'steerlog.prompt.abandoned': turn.isAbandoned || undefined,
  };
  return [
    { id, parent, name: `invoke_agent ${session.agent}`, times: turn, attributes, isOpen },
    ...turn.responses.flatMap((response) => [
      chatSpan(session, response, id, isOpen && (response === lastOwn || response.subagent === true)),
      ...response.calls.map((call) => toolSpan(session, call, id, isOpen)),
    ]),
  ];
}

function sessionSpans(session: FleetSession): Draft[] {
  const id = spanId(session, 'session', '');
  const findings = callsIn(session.turns).flatMap((call) => call.findings);
  const attributes = {
    ...agentAttributes(session, 'invoke_workflow'),
    'gen_ai.workflow.name': 'session',
    'steerlog.prompts': session.turns.filter(({ kind }) => kind !== undefined).length,
    'steerlog.corrections': session.turns.filter(({ kind }) => kind === 'correction').length,
    'steerlog.findings': findings.length,
    'steerlog.finding.severity': findingAttributes(findings)['steerlog.finding.severity'],
  };
  const root = { id, name: 'invoke_workflow session', times: session, attributes, isOpen: true };
  return [root, ...session.turns.flatMap((turn) => turnSpans(session, turn, id))];
}

/** A trace for each session: under its root a span for each turn, and under that its responses and tool calls. */
export function renderSpans({ origin, sessions }: Redacted<Fleet>): Span[] {
  return sessions.flatMap((session) => {
    const resource = JSON.stringify({ attributes: keyValues(resourceOf(origin, session)) });
    const trace = traceId(session);
    return sessionSpans(session).map(({ id, parent, name, times, attributes, isOpen }) => {
      const failure = attributes['error.type'];
      const json = JSON.stringify({
        ...{ traceId: trace, spanId: id, parentSpanId: parent, name },
        kind: attributes['gen_ai.operation.name'] === 'chat' ? KIND.client : KIND.internal,
        startTimeUnixNano: nanoseconds(times.start),
        endTimeUnixNano: nanoseconds(times.end),
        attributes: keyValues({ ...attributes, 'gen_ai.conversation.id': session.id }),
        status: failure && { code: STATUS_ERROR, message: failure },
      });
      return { id, session: session.id, resource, json, isOpen };
    });
  });
}

/** The body of `POST /v1/traces`. It is one line, as the Collector's file receiver wants it too. */
export function renderRequest(spans: Span[]): string {
  const scope = JSON.stringify({ name: 'steerlog', version: VERSION });
  const resources = [...groupBy(spans, ({ resource }) => resource)].map(
    ([resource, own]) =>
      `{"resource":${resource},"scopeSpans":[{"scope":${scope},"spans":[${own.map(({ json }) => json)}]}]}`,
  );
  return `{"resourceSpans":[${resources}]}\n`;
}
