import { countBy, sumBy, unique } from '../common/collections.ts';
import { excerpt, isoTime } from '../common/text.ts';
import type { Node, NodeKind, SessionSummary, Stats } from '../model/report/tree.ts';
import type { Session } from '../model/session.ts';
import { type Meter, timeOf } from './usage.ts';

const DAY_MS = 86_400_000;

const countKind = (nodes: Node[], wanted: NodeKind): number => sumBy(nodes, ({ kind }) => Number(kind === wanted));

/** It follows the session's `nodes`, whose turns the meter has counted. */
export function summaryOf(session: Session, nodes: Node[], meter: Meter): SessionSummary {
  if (nodes.length === 0) meter.count(session.events);
  const { bill, toolUses } = meter.closeSession();
  const { tokens } = bill;
  return {
    id: session.id,
    title: session.title ? excerpt(session.title, 90) : (nodes[0]?.title ?? null),
    agent: session.origin.agent,
    source: session.origin.from,
    files: session.files,
    branch: session.branch ?? null,
    firstTs: isoTime(session.firstTs),
    lastTs: isoTime(session.lastTs),
    promptCount: nodes.length - countKind(nodes, 'rejection'),
    corrections: countKind(nodes, 'correction'),
    toolUses,
    isContinuation:
      session.forkedFrom !== undefined ||
      session.events.some((event) => event.kind === 'rewind' && event.id.endsWith('#copy')),
    inputTokens: tokens.inputTokens,
    outputTokens: tokens.outputTokens,
    cacheReadTokens: tokens.cacheReadTokens,
    cacheWriteTokens: tokens.cacheWriteTokens,
    notRecorded: session.origin.notRecorded,
    costUsd: bill.costUsd,
    unpriced: bill.unpriced,
    durationMs: timeOf(nodes),
  };
}

export function statsOf(sessions: Session[], summaries: SessionSummary[], nodes: Node[], meter: Meter): Stats {
  const abandoned = new Set(nodes.filter(({ status }) => status === 'abandoned').map(({ id }) => id));
  const rejections = nodes.flatMap((node) => node.rejections);
  const times = sessions
    .flatMap(({ firstTs, lastTs }) => (firstTs === undefined ? [] : [firstTs, lastTs ?? firstTs]))
    .sort((a, b) => a - b);
  const [first, last] = [times[0], times.at(-1)];
  const prompts = sumBy(summaries, ({ promptCount }) => promptCount);
  return {
    prompts,
    rawPrompts: prompts + sumBy(nodes, ({ nudges, reruns }) => nudges + reruns),
    sessions: sessions.length,
    days: first === undefined || last === undefined ? null : Math.floor(last / DAY_MS) - Math.floor(first / DAY_MS) + 1,
    corrections: countKind(nodes, 'correction'),
    scopeChanges: countKind(nodes, 'scope-change'),
    checkpoints: countKind(nodes, 'checkpoint'),
    abandonedBranches: sumBy(nodes, ({ id, parentId }) => Number(abandoned.has(id) && !abandoned.has(parentId ?? ''))),
    rejections: rejections.length,
    rejectionsByKind: countBy(rejections, ({ kind }) => kind),
    toolUses: sumBy(summaries, ({ toolUses }) => toolUses),
    filesTouched: new Set(nodes.flatMap(({ filesTouched }) => filesTouched)).size,
    inputTokens: sumBy(summaries, ({ inputTokens }) => inputTokens),
    outputTokens: sumBy(summaries, ({ outputTokens }) => outputTokens),
    cacheReadTokens: sumBy(summaries, ({ cacheReadTokens }) => cacheReadTokens),
    cacheWriteTokens: sumBy(summaries, ({ cacheWriteTokens }) => cacheWriteTokens),
    thinkingBlocks: meter.thinkingBlocks,
    models: [...meter.models].sort(),
    firstTs: isoTime(first),
    lastTs: isoTime(last),
    notRecorded: unique(summaries.flatMap(({ notRecorded }) => notRecorded)).sort(),
  };
}
