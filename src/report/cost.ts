import { groupBy, unique } from '../common/collections.ts';
import { PRICE_SOURCE } from '../generated/prices.js';
import type { Cost } from '../model/report/cost.ts';
import type { Chain } from '../model/report/failures.ts';
import type { Node, SessionSummary } from '../model/report/tree.ts';
import { Bill, type Meter, timeOf, totalOf } from './usage.ts';

const lacksTokens = ({ notRecorded }: SessionSummary): boolean =>
  notRecorded.includes('inputTokens') || notRecorded.includes('outputTokens');

/** In a chain, every turn but the last correction was itself corrected. */
function markRework(nodes: Node[], chains: Chain[]): void {
  const corrected = new Set(chains.flatMap((chain) => [chain.failureNodeId, ...chain.correctionNodeIds.slice(0, -1)]));
  const reverted = new Set(nodes.flatMap(({ reverts }) => reverts));
  for (const node of nodes) {
    if (reverted.has(node.id)) node.rework = 'reverted';
    else if (node.status === 'abandoned') node.rework = 'abandoned';
    else if (corrected.has(node.id)) node.rework = 'corrected';
  }
}

/** The dearest first. A model may have answered turns without tokens, or used tokens only as a subagent. */
function modelCosts(nodes: Node[], { byModel }: Meter): Cost['models'] {
  const nodesByModel = groupBy(nodes, ({ model }) => model);
  nodesByModel.delete(null);
  return unique([...nodesByModel.keys(), ...byModel.keys()])
    .map((model) => {
      const answered = nodesByModel.get(model) ?? [];
      const { costUsd, tokens, unpriced } = byModel.get(model) ?? new Bill();
      return {
        model,
        costUsd,
        durationMs: timeOf(answered),
        turns: answered.length,
        ...tokens,
        ...(unpriced && { unpriced }),
      };
    })
    .sort((a, b) => (b.costUsd ?? -1) - (a.costUsd ?? -1));
}

/** Marks the nodes that were rework, and returns the totals. */
export function addCosts(meter: Meter, nodes: Node[], summaries: SessionSummary[], chains: Chain[]): Cost {
  markRework(nodes, chains);

  // Where a source records only some of its tokens, their cost is a lower bound.
  const partial = summaries.filter((session) => session.costUsd && lacksTokens(session));
  const partialIds = new Set(partial.map(({ id }) => id));
  for (const session of partial) session.unpriced = true;
  for (const node of nodes) if (node.costUsd && partialIds.has(node.session)) node.unpriced = true;

  const costUsd = totalOf(summaries.map((session) => session.costUsd));
  const durationMs = timeOf(nodes);
  const reworked = nodes.filter(({ rework }) => rework);
  const isFree = reworked.length === 0;
  return {
    prices: PRICE_SOURCE,
    costUsd,
    durationMs,
    turns: nodes.length,
    unpriced: summaries.some((session) => session.unpriced || (costUsd !== null && lacksTokens(session))) || undefined,
    rework: {
      costUsd: isFree && costUsd !== null ? 0 : totalOf(reworked.map((node) => node.costUsd)),
      durationMs: isFree && durationMs !== null ? 0 : timeOf(reworked),
      turns: reworked.length,
    },
    models: modelCosts(nodes, meter),
  };
}
