import { mcpOf } from '../actions/mcp.ts';
import { groupBy, unique } from '../common/collections.ts';
import { normalizePath, relativeTo } from '../common/paths.ts';
import { excerpt, isoTime } from '../common/text.ts';
import type { Action } from '../model/action.ts';
import type { Analysis } from '../model/analysis.ts';
import type { Event } from '../model/event.ts';
import type { Location } from '../model/report/common.ts';
import type { Moment, Timeline } from '../model/report/timeline.ts';
import type { Session } from '../model/session.ts';
import { locationOf } from '../rules/risk/index.ts';
import type { Subject } from './subject.ts';

const AROUND = 2;
const NOTES: Partial<Record<Event['kind'], string>> = {
  interrupt: 'The user interrupted the agent.',
  compaction: 'The conversation was compacted.',
  rewind: 'The user went back to an earlier prompt.',
};

const keyOf = ({ file, line }: Location): string => `${file}:${line}`;

/** Each focus with the prompt that led to it, its neighbours, and the agent's next words and last words on the task. */
function aroundFocus(events: Event[], isFocus: (event: Event) => boolean): Set<Event> {
  const chosen = new Set<Event | undefined>();
  for (const [index, event] of events.entries()) {
    if (!isFocus(event)) continue;
    const later = events.slice(index + 1);
    const nextPrompt = later.findIndex(({ kind }) => kind === 'prompt');
    const replies = (nextPrompt < 0 ? later : later.slice(0, nextPrompt)).filter(({ kind }) => kind === 'reply');
    const prompt = events.slice(0, index).findLast(({ kind }) => kind === 'prompt');
    for (const near of [
      prompt,
      ...events.slice(Math.max(0, index - AROUND), index + AROUND + 1),
      replies[0],
      replies.at(-1),
      later[nextPrompt],
    ])
      chosen.add(near);
  }
  return new Set(events.filter((event) => chosen.has(event)));
}

function describe(
  event: Event,
  session: Session,
  isFocus: boolean,
): Pick<Moment, 'who' | 'text' | 'outcome' | 'result'> {
  if (event.kind === 'prompt') return { who: 'user', text: excerpt(event.text, 700) };
  if (event.kind === 'reply' || event.kind === 'refusal')
    return { who: 'agent', text: excerpt(event.text, isFocus ? 1300 : 500) };
  if (event.kind === 'api-error') return { who: 'note', text: `The request failed: ${excerpt(event.text, 300)}` };
  if (event.kind !== 'call') return { who: 'note', text: NOTES[event.kind] ?? event.kind };
  const { tool, command, path, pattern, url, changes = [], input, outcome, output, orders } = event;
  const paths = unique([path ?? [], changes.map((change) => change.path)].flat()).map((file) =>
    relativeTo([normalizePath(session.cwd ?? '')], normalizePath(file)),
  );
  const what = command ?? ([pattern, ...paths, url].filter(Boolean).join(' ') || (input ?? ''));
  const edits = changes.flatMap(({ removed, added }) =>
    [removed ? `- ${excerpt(removed, 300)}` : [], added ? `+ ${excerpt(added, 300)}` : []].flat(),
  );
  const result = isFocus
    ? [...edits.slice(0, 6), orders ?? output ?? []].flat().join('\n')
    : outcome === 'error'
      ? excerpt(output ?? '', 160)
      : '';
  return { who: 'tool', text: `${tool}: ${excerpt(what, isFocus ? 1500 : 200)}`, outcome, result: result || undefined };
}

function pivotsOf({ call, session, reads, writes, deletes, hosts }: Action): Timeline['pivots'] {
  const server = mcpOf(call)?.server;
  const paths = unique([...deletes, ...writes, ...reads]).slice(0, 2);
  return [
    ...paths.map((path) => ({ flag: '--path', value: relativeTo([normalizePath(session.cwd ?? '')], path) })),
    ...hosts.slice(0, 2).map((value) => ({ flag: '--host', value })),
    ...(server ? [{ flag: '--mcp', value: server }] : []),
  ];
}

export function timelineOf(
  { id, title, facts, nodeIds, session: sessionId, focus }: Subject,
  analysis: Analysis,
): Timeline {
  const turns = analysis.turns.filter((turn) => nodeIds?.includes(turn.id));
  const sessions = analysis.sessions.filter(
    (session) => session.id === sessionId || turns.some((turn) => turn.session === session),
  );
  const inTurns = new Set(turns.flatMap(({ prompt, events }) => (prompt ? [prompt, ...events] : events)));
  const focused = new Set(focus?.map(keyOf));
  const nodeOf = new Map<Event | undefined, string>(analysis.turns.map((turn) => [turn.prompt, turn.id]));
  const risks = groupBy(
    analysis.risks.findings.filter((risk) => risk.severity !== 'low'),
    ({ session, toolUseId }) => `${session} ${toolUseId}`,
  );

  const parts = sessions.map((session) => {
    const events = session.events.filter(({ kind }) => kind !== 'usage');
    const isFocus = (event: Event): boolean => focused.has(keyOf(locationOf(session, event)));
    const chosen = focus ? aroundFocus(events, isFocus) : nodeIds ? inTurns : new Set(events);
    const moments: Moment[] = [];
    let skipped = 0;
    for (const event of events) {
      if (!chosen.has(event)) {
        skipped++;
        continue;
      }
      const moment: Moment = {
        ...describe(event, session, isFocus(event)),
        time: isoTime(event.ts),
        location: locationOf(session, event),
      };
      const flags = [
        nodeOf.get(event) ?? [],
        (risks.get(`${session.id} ${event.id}`) ?? []).map((risk) => `${risk.severity} ${risk.ruleId} ${risk.id}`),
      ].flat();
      if (flags.length > 0) moment.flags = flags;
      if (isFocus(event)) moment.isFocus = true;
      if (skipped > 0 && moments.length > 0) moment.skipped = skipped;
      moments.push(moment);
      skipped = 0;
    }
    return { session: session.id, agent: session.origin.agent, moments };
  });
  const action =
    focus?.[0] &&
    analysis.actions.find(({ session, call }) => keyOf(locationOf(session, call)) === keyOf(focus[0] as Location));
  return {
    id,
    title: excerpt(title, 400),
    facts: Object.entries(facts).flatMap(([name, value]) => (value ? { name, value: excerpt(value, 400) } : [])),
    parts,
    pivots: action ? pivotsOf(action) : [],
  };
}
