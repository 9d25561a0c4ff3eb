import { unique } from '../common/collections.ts';
import type { Analysis } from '../model/analysis.ts';
import type { Report } from '../model/report/report.ts';
import { addCosts } from './cost.ts';
import { findHolds } from './evals/grading/holds.ts';
import { buildEvals } from './evals/index.ts';
import { findFailures } from './failures.ts';
import { findLessons } from './lessons/index.ts';
import { materialOf } from './lessons/material.ts';
import { memoryOf, rankLessons, teachFailures } from './lessons/rank.ts';
import { findStanding } from './lessons/standing.ts';
import { nodesOf } from './nodes.ts';
import { statsOf, summarizeSessions } from './stats.ts';
import { Meter } from './usage.ts';
import { describeWarnings } from './warnings.ts';

/** Gives each node the failures, lessons and evals that came of it. */
function linkToNodes({ nodes, failures, lessons, evals }: Report): void {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const inEvals = new Set(evals.flatMap(({ sourceNodeIds }) => sourceNodeIds));
  for (const node of nodes) node.evalCandidate = inEvals.has(node.id);
  for (const failure of failures) {
    const { type, tier, confidence, model, evidence, correctedByNodeId: resolvedBy, firstSeenNodeId } = failure;
    byId.get(firstSeenNodeId)?.failureSignals.push({ type, tier, confidence, model, evidence, resolvedBy });
    failure.evalCandidate = inEvals.has(firstSeenNodeId);
  }
  for (const { id, nodeIds } of lessons) for (const nodeId of nodeIds) byId.get(nodeId)?.lessonIds.push(id);
}

/** What happened in the sessions, and what it cost: the part of the report that draws no lessons. */
export function buildTree(
  analysis: Analysis,
): Pick<Report, 'stats' | 'cost' | 'sessions' | 'nodes' | 'failures' | 'chains'> {
  const meter = new Meter(analysis);
  const nodes = nodesOf(analysis, meter);
  const sessions = summarizeSessions(analysis.sessions, nodes, meter);
  const { failures, chains } = findFailures(analysis, nodes);
  const stats = statsOf(analysis.sessions, sessions, nodes, meter);
  return { stats, cost: addCosts(analysis, meter, nodes, sessions, chains), sessions, nodes, failures, chains };
}

export function buildReport(analysis: Analysis, generatedAt: string, isHandoff = false): Report {
  const { project } = analysis;
  const sourceTypes = unique(analysis.sessions.map(({ origin }) => origin.sourceType));
  const tree = buildTree(analysis);
  const material = materialOf(analysis);
  const lessons = findLessons(material, analysis.teaching);

  const evals = buildEvals(analysis, lessons);
  const holds = findHolds(analysis, lessons, evals);
  rankLessons(lessons, holds, material);
  teachFailures(tree.failures, lessons);

  const report: Report = {
    project: {
      name: project.name,
      generatedAt,
      sourceType: sourceTypes.length > 1 ? 'mixed' : (sourceTypes[0] ?? 'mixed'),
    },
    ...tree,
    lessons,
    memory: memoryOf(lessons, material, analysis.teaching.untrusted.size),
    standing: findStanding(material, isHandoff),

    evals,
    holds,

    hallucinations: analysis.hallucinations,

    risks: analysis.risks,

    warnings: describeWarnings(analysis.warnings),
  };
  linkToNodes(report);
  return report;
}
