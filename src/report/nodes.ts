import { fitted, NONE } from '../common/collections.ts';
import { normalizePath, relativeTo } from '../common/paths.ts';
import { excerpt, isoTime } from '../common/text.ts';
import type { Action } from '../model/action.ts';
import type { Event, Reply } from '../model/event.ts';
import type { Project } from '../model/project.ts';
import type { Node, NodeAction } from '../model/report/tree.ts';
import type { Session } from '../model/session.ts';
import type { Turn } from '../model/turn.ts';
import { rejectionsOf, shortSubject } from './rejections.ts';
import { type Bill, durationOf, type Meter, modelOf } from './usage.ts';

const TITLE_LENGTH = 90;
const REPLY_LENGTH = 200;
const COMMAND_LENGTH = 240;

/** The folders that a session's paths are shown relative to, innermost first. It may come from another machine. */
export const rootsFor = (project: Project, session: Session): string[] => [
  ...project.roots.toSorted((a, b) => b.length - a.length),
  normalizePath(session.cwd ?? ''),
];

function nodeAction({ call, reads, writes, deletes }: Action, roots: string[]): NodeAction {
  const file = call.verb === 'shell' ? undefined : (writes[0] ?? deletes[0] ?? reads[0]);
  return {
    tool: call.tool,
    file: file === undefined ? null : relativeTo(roots, file),
    command: call.command ? excerpt(call.command, COMMAND_LENGTH) : null,
    pattern: call.pattern ? excerpt(call.pattern, COMMAND_LENGTH) : undefined,
    url: call.url ? excerpt(call.url, COMMAND_LENGTH) : undefined,
    model: call.model ?? null,
    outcome: call.outcome,
    line: call.line,
    subagent: call.subagent,
  };
}

function titleOf({ text, actions }: Turn, roots: string[]): string {
  if (text) return excerpt(text, TITLE_LENGTH);
  const declined = actions.findLast(({ call }) => call.outcome === 'declined');
  return excerpt(`Declined: ${declined ? shortSubject(declined.call, roots) : 'a tool call'}`, TITLE_LENGTH);
}

/** Where a source records no results, a call is taken at its word. */
function filesTouched({ actions, session }: Turn, roots: string[]): string[] {
  const done = session.origin.notRecorded.includes('toolResults') ? 'unknown' : 'ok';
  const paths = new Set<string>();
  for (const { call, writes, deletes } of actions) {
    if (writes.length + deletes.length === 0 || (call.outcome !== 'ok' && call.outcome !== done)) continue;
    for (const path of writes.concat(deletes)) paths.add(path);
  }
  return fitted(Array.from(paths, (path) => relativeTo(roots, path)));
}

function apiErrorsOf({ events }: Turn): string[] | undefined {
  const errors = events.filter((event) => event.kind === 'api-error');
  return errors.length > 0 ? errors.map(({ text }) => excerpt(text, 200)) : undefined;
}

const recordIdOf = (event: Event): string => (event.kind === 'prompt' && event.recordId) || event.id;

function nodeOf(turn: Turn, roots: string[], { tokens, costUsd, unpriced }: Bill): Node {
  const { session, prompt, actions } = turn;
  const first = prompt ?? turn.events[0];
  const reply = turn.events.findLast((event): event is Reply => event.kind === 'reply' && !event.subagent);
  return {
    id: turn.id,
    parentId: turn.parent?.id ?? null,
    role: 'user',
    kind: turn.kind,
    confidence: turn.confidence,
    cues: turn.cues,
    title: titleOf(turn, roots),
    text: turn.text,
    status: turn.status,
    nudges: turn.nudges.length,
    reruns: turn.reruns.length,
    reverts: turn.reverts.length === 0 ? NONE : turn.reverts.map(({ id }) => id),
    session: session.id,
    timestamp: isoTime(first?.ts),
    durationMs: durationOf(turn),
    model: modelOf(turn),
    inputTokens: tokens.inputTokens,
    outputTokens: tokens.outputTokens,
    cacheReadTokens: tokens.cacheReadTokens,
    cacheWriteTokens: tokens.cacheWriteTokens,
    reply: reply ? excerpt(reply.text, REPLY_LENGTH) : null,
    apiErrors: apiErrorsOf(turn),
    actions: actions.length === 0 ? NONE : actions.map((action) => nodeAction(action, roots)),
    filesTouched: actions.length === 0 ? NONE : filesTouched(turn, roots),
    failureSignals: NONE,
    evalCandidate: false,
    lessonIds: NONE,
    rejections: fitted(rejectionsOf(turn, roots)),
    sourceEventIds: (first ? [first] : []).concat(turn.reruns, turn.nudges).map(recordIdOf),
    location: { file: first?.file ?? session.file, line: first?.line ?? 1 },
    costUsd,
    unpriced,
    rework: undefined,
  };
}

/** A session's turns as the artifacts show them. Rework, failures, lessons and evals are linked in later. */
export function nodesOf(project: Project, session: Session, turns: Turn[], meter: Meter): Node[] {
  const roots = rootsFor(project, session);
  return turns.map((turn) => nodeOf(turn, roots, meter.count(turn.events)));
}
