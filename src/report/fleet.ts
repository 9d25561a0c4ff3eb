import { groupBy } from '../common/collections.ts';
import { shortHash } from '../common/ids.ts';
import type { Analysis } from '../model/analysis.ts';
import type { Call, Event, Reply, Usage } from '../model/event.ts';
import type { FleetCall, FleetFinding, FleetResponse, FleetSession, FleetTurn } from '../model/fleet.ts';
import type { Session } from '../model/session.ts';

/** Which of the transcript's text an export holds. */
export interface Disclosure {
  /** Prompts, replies, tool results and the text of edits. */
  content: boolean;
  /** Commands, paths and URLs. */
  arguments: boolean;
}

type Work = Call | Reply | Usage;

const PROVIDERS: [RegExp, string][] = [
  [/claude/i, 'anthropic'],
  [/gpt|codex|^o\d/i, 'openai'],
  [/gemini/i, 'gcp.gemini'],
  [/grok/i, 'x_ai'],
  [/deepseek/i, 'deepseek'],
  [/mistral|[cd]e[sv]+tral/i, 'mistral_ai'],
];

/** By the names of OpenTelemetry's conventions. */
const providerOf = (model = ''): string | undefined => PROVIDERS.find(([name]) => name.test(model))?.[1];

function argumentsOf(
  { command, path, pattern, url, changes = [], input }: Call,
  content: boolean,
): FleetCall['arguments'] {
  const [change, ...others] = changes;
  const written =
    change?.op === 'write' ? { content: change.added } : { old_string: change?.removed, new_string: change?.added };
  const known = {
    command,
    file_path: path ?? change?.path,
    pattern,
    url,
    other_paths: others.map((other) => other.path).join('\n'),
  };
  // Another tool's arguments may be a subagent's prompt, so they count as content.
  const entries = Object.entries(content ? { ...written, ...known, input } : known);
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => Boolean(entry[1])));
}

/** One agent's work, response by response. Some clients record a response's usage ahead of it, and some after it. */
function splitResponses(work: Work[]): Work[][] {
  const usageLeads = work[0]?.kind === 'usage';
  const hasUsage = work.some(({ kind }) => kind === 'usage');
  const groups: Work[][] = [];
  for (const [index, event] of work.entries()) {
    const before = work[index - 1];
    const followsCall = before?.kind === 'call' && (event.kind === 'reply' || (before.endTs ?? 0) <= (event.ts ?? -1));
    const starts = usageLeads ? event.kind === 'usage' : hasUsage ? before?.kind === 'usage' : followsCall;
    if (starts || !before) groups.push([]);
    groups.at(-1)?.push(event);
  }
  return groups;
}

/** The gate numbers markers anew in each run, so an id that was taken for a secret would not stay the same. */
const lasting = (id: string): string => (id.includes('[REDACTED') ? shortHash(id) : id);

const isWork = (event: Event): event is Work =>
  event.kind === 'call' || event.kind === 'reply' || event.kind === 'usage';
const latest = (start: number, parts: { end: number }[]): number =>
  parts.reduce((end, part) => Math.max(end, part.end), start);

function findingsByCall({ risks, hallucinations }: Analysis): Map<string, FleetFinding[]> {
  const found = [
    ...risks.findings.map(({ id, ruleId, severity, target, session, toolUseId }) => ({
      key: `${session} ${toolUseId}`,
      finding: { id, ruleId, severity, target },
    })),
    ...hallucinations.findings.flatMap(({ id, kind, reference, sessionIds, callId }) =>
      sessionIds.map((session) => ({
        key: `${session} ${callId}`,
        finding: { id, ruleId: `hallucination/${kind}`, target: reference },
      })),
    ),
  ];
  return new Map(
    [...groupBy(found, ({ key }) => key)].map(([key, group]) => [key, group.map(({ finding }) => finding)]),
  );
}

export function fleetSessions(analysis: Analysis, disclosure: Disclosure): FleetSession[] {
  const { content } = disclosure;
  const findings = findingsByCall(analysis);
  const hosts = new Map(analysis.actions.map((action) => [action.call, action.hosts]));
  const nodes = new Map(
    analysis.turns.flatMap((turn) =>
      [turn.prompt, ...turn.nudges, ...turn.reruns].map((prompt) => [prompt as Event | undefined, turn] as const),
    ),
  );

  function callOf(call: Call, session: Session, ts: number): FleetCall {
    const { id, tool, outcome, exitCode, ts: start = ts, endTs = start } = call;
    return {
      ...{ id: lasting(id), tool, start, end: Math.max(start, endTs), outcome, exitCode },
      arguments: disclosure.arguments ? argumentsOf(call, content) : {},
      hosts: hosts.get(call) ?? [],
      result: content ? call.output : undefined,
      findings: findings.get(`${session.id} ${id}`) ?? [],
    };
  }

  function responseOf(group: Work[], session: Session, askedAt: number): FleetResponse {
    const first = group[0] as Work;
    const usage = group.find((event) => event.kind === 'usage');
    const calls = group.filter((event) => event.kind === 'call');
    const said = group.filter((event) => event !== usage || group.length === 1);
    const end = said.reduce((time, { ts = 0 }) => Math.max(time, ts), 0) || askedAt;
    const model = usage?.model ?? group.find((event) => event.model)?.model;
    const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = usage ?? {};
    return {
      ...{ id: lasting(first.id), start: Math.min(askedAt, end), end, subagent: first.subagent },
      model,
      provider: providerOf(model),
      tokens: usage && { input: input + cacheRead + cacheWrite, output, cacheRead, cacheWrite },
      text: content ? group.flatMap((event) => (event.kind === 'reply' ? event.text : [])).join('\n\n') : undefined,
      calls: calls.map((call) => callOf(call, session, end)),
    };
  }

  function turnOf(events: Event[], session: Session, ts: number): FleetTurn {
    const first = events[0] as Event;
    const start = first.ts ?? ts;
    const lanes = groupBy(events.filter(isWork), ({ subagent, file }) => subagent && (file ?? ''));
    const responses = [...lanes.values()].flatMap((work) => {
      let askedAt = work[0]?.subagent ? (work[0].ts ?? start) : start;
      return splitResponses(work).map((group) => {
        const response = responseOf(group, session, askedAt);
        askedAt = latest(response.end, response.calls);
        return response;
      });
    });
    const node = nodes.get(first);
    return {
      ...{
        id: lasting(first.id),
        start,
        end: latest(start, [...responses, ...responses.flatMap(({ calls }) => calls)]),
      },
      prompt: content && first.kind === 'prompt' ? first.text : undefined,
      kind: node?.prompt === first ? node.kind : undefined,
      isAbandoned: first.kind === 'prompt' && node?.status === 'abandoned',
      responses: responses.sort((a, b) => a.end - b.end),
    };
  }

  return analysis.sessions.map((session): FleetSession => {
    const { id, origin, cwd, branch, commit, clientVersion: version, firstTs: start = 0 } = session;
    let prompts = 0;
    const events = session.events.filter((event) => event.kind === 'prompt' || isWork(event));
    const turns: FleetTurn[] = [];
    for (const group of groupBy(events, ({ kind }) => (kind === 'prompt' ? ++prompts : prompts)).values())
      turns.push(turnOf(group, session, turns.at(-1)?.end ?? start));
    const model = turns.flatMap(({ responses }) => responses).find((response) => response.model)?.model;
    return {
      ...{ id: lasting(id), cwd, branch, commit, version, start, end: latest(start, turns), turns },
      agent: origin.agent,
      agentType: origin.agent.toLowerCase().replace(/\W+/g, '-'),
      provider: providerOf(model) ?? providerOf(origin.agent) ?? 'unknown',
    };
  });
}
