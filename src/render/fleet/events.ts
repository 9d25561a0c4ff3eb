import type { Fleet, FleetCall, FleetResponse, FleetSession, FleetTurn } from '../../model/fleet.ts';
import type { Redacted } from '../../model/gate.ts';
import {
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

type Stage = [name: string, ts: number, span: string, fields: object];

function callStages(session: FleetSession, call: FleetCall, step: object): Stage[] {
  const span = spanId(session, 'tool', call.id);
  const tool = { ...step, 'gen_ai.tool.name': call.tool, 'gen_ai.tool.call.id': call.id };
  const started = {
    ...tool,
    'gen_ai.tool.call.arguments': expandArguments(call.arguments),
    'steerlog.hosts': call.hosts.length > 0 ? call.hosts : undefined,
    ...findingAttributes(call.findings),
  };
  const ended = {
    ...tool,
    'gen_ai.tool.call.result': call.result,
    'gen_ai.tool.call.duration': call.end - call.start || undefined,
    ...outcomeAttributes(call),
  };
  const result: Stage[] = call.outcome === 'unknown' ? [] : [['tool.result', call.end, span, ended]];
  return [['tool.call', call.start, span, started], ...result];
}

function responseStages(session: FleetSession, response: FleetResponse, input: object): Stage[] {
  const span = spanId(session, 'chat', response.id);
  const step = { 'gen_ai.step.id': span, 'gen_ai.agent.scope': response.subagent && 'subagent' };
  const model = { ...step, ...modelAttributes(response, session) };
  const answer = {
    ...model,
    'gen_ai.response.id': response.id,
    'gen_ai.response.model': response.model,
    'gen_ai.response.finish_reasons': [finishReason(response)],
    'gen_ai.output.messages': outputMessages(response),
    ...usageAttributes(response),
  };
  return [
    ['llm.request', response.start, span, { ...model, ...input }],
    ['llm.response', response.end, span, answer],
    ...response.calls.flatMap((call) => callStages(session, call, step)),
  ];
}

function turnStages(session: FleetSession, turn: FleetTurn): Stage[] {
  const input = { 'gen_ai.input.messages_delta': inputMessages(turn), 'steerlog.prompt.kind': turn.kind };
  const first = turn.responses.find(({ subagent }) => !subagent);
  // A prompt that got no answer was still sent.
  const unanswered: Stage[] = first ? [] : [['llm.request', turn.start, spanId(session, 'chat', turn.id), input]];
  return [
    ...unanswered,
    ...turn.responses.flatMap((response) => responseStages(session, response, response === first ? input : {})),
  ];
}

/** One JSON object a line, with LoongSuite Pilot's names. The trace and span ids are those of the OTLP export. */
export function renderEvents({ origin, sessions }: Redacted<Fleet>): string {
  const lines = sessions.flatMap((session) => {
    const whose = {
      'user.id': origin.user,
      'host.name': origin.host,
      'workspace.path': session.cwd,
      'git.repo': origin.repository ?? origin.project,
      'git.branch': session.branch,
      ...Object.fromEntries(origin.attributes),
      'gen_ai.agent.type': session.agentType,
      'gen_ai.provider.name': session.provider,
      'gen_ai.session.id': session.id,
      trace_id: traceId(session),
    };
    return session.turns.flatMap((turn) => {
      const parent = spanId(session, 'turn', turn.id);
      return turnStages(session, turn).map(([name, ts, span, fields]) =>
        JSON.stringify({
          ...{ time_unix_nano: nanoseconds(ts), 'event.id': `${span}-${name}`, 'event.name': name },
          ...{ ...whose, 'gen_ai.turn.id': parent, span_id: span, parent_span_id: parent, ...fields },
        }),
      );
    });
  });
  return lines.map((line) => `${line}\n`).join('');
}
