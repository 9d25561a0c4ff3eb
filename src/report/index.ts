import { append, groupBy, NONE, unique } from '../common/collections.ts';
import { bySession } from '../lineage/work.ts';
import type { Analysis } from '../model/analysis.ts';
import type { Failure } from '../model/report/failures.ts';
import type { Report } from '../model/report/report.ts';
import type { Node } from '../model/report/tree.ts';
import type { Session } from '../model/session.ts';
import type { Turn } from '../model/turn.ts';
import { addCosts } from './cost.ts';
import { findHolds } from './evals/grading/holds.ts';
import { buildEvals } from './evals/index.ts';
import { findFailures } from './failures.ts';
import { findLessons } from './lessons/index.ts';
import { materialOf } from './lessons/material.ts';
import { memoryOf, rankLessons, teachFailures } from './lessons/rank.ts';
import { findStanding } from './lessons/standing.ts';
import { nodesOf } from './nodes.ts';
import { statsOf, summaryOf } from './stats.ts';
import { Meter } from './usage.ts';
import { describeWarnings } from './warnings.ts';

const SPENT: Partial<Turn> = { prompt: undefined, wordClasses: undefined, events: NONE, actions: NONE };

function signalOf({ type, tier, confidence, model, evidence, correctedByNodeId }: Failure): Node['failureSignals'][0] {
  return { type, tier, confidence, model, evidence, resolvedBy: correctedByNodeId };
}

/** Gives each node the failures, lessons and evals that came of it. */
function linkToNodes({ nodes, failures, lessons, evals }: Report): void {
  const inEvals = new Set(evals.flatMap(({ sourceNodeIds }) => sourceNodeIds));
  const failuresAt = groupBy(failures, ({ firstSeenNodeId }) => firstSeenNodeId);
  const lessonsAt = new Map<string, string[]>();
  for (const { id, nodeIds } of lessons) for (const nodeId of nodeIds) append(lessonsAt, nodeId, id);
  for (const failure of failures) failure.evalCandidate = inEvals.has(failure.firstSeenNodeId);
  for (const node of nodes) {
    node.evalCandidate = inEvals.has(node.id);
    node.lessonIds = lessonsAt.get(node.id) ?? NONE;
    node.failureSignals = failuresAt.get(node.id)?.map(signalOf) ?? NONE;
  }
}

/** A large history weighs as much as its nodes, so each session is let go as its nodes are made. */
function spend(session: Session, turns: Turn[]): void {
  // The events of a session with no prompt still have to say why there is nothing to trace.
  if (turns.some(({ prompt }) => prompt)) session.events = NONE;
  for (const turn of turns) Object.assign(turn, SPENT);
}

/** What happened in the sessions, and what it cost: the part of the report that draws no lessons. */
export function buildTree(
  analysis: Analysis,
  spendsSessions = false,
): Pick<Report, 'stats' | 'cost' | 'sessions' | 'nodes' | 'failures' | 'chains'> {
  const { failures, chains } = findFailures(analysis);
  const meter = new Meter();
  if (spendsSessions) analysis.actions = NONE;
  const groups = bySession(analysis.turns);
  let next = groups.next().value;
  const nodes: Node[] = [];
  const sessions = analysis.sessions.map((session) => {
    const turns: Turn[] = next?.[0] === session ? next[1] : NONE;
    if (turns.length > 0) next = groups.next().value;
    const own = nodesOf(analysis.project, session, turns, meter);
    const summary = summaryOf(session, own, meter);
    for (const node of own) nodes.push(node);
    if (spendsSessions) spend(session, turns);
    return summary;
  });
  const stats = statsOf(analysis.sessions, sessions, nodes, meter);
  return { stats, cost: addCosts(meter, nodes, sessions, chains), sessions, nodes, failures, chains };
}

interface BuildOptions {
  generatedAt?: string;
  isHandoff?: boolean;
  /** The caller has no more use for the analysis. */
  spendsSessions?: boolean;
}

export function buildReport(analysis: Analysis, options: BuildOptions = {}): Report {
  const { generatedAt = '', isHandoff = false, spendsSessions } = options;
  const { project, hallucinations, risks } = analysis;
  const sourceTypes = unique(analysis.sessions.map(({ origin }) => origin.sourceType));
  const material = materialOf(analysis);
  const lessons = findLessons(material, analysis.teaching);
  const evals = buildEvals(analysis, lessons);
  const holds = findHolds(analysis, lessons, evals);
  rankLessons(lessons, holds, material);
  const standing = findStanding(material, isHandoff);

  const tree = buildTree(analysis, spendsSessions);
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
    standing,
    evals,
    holds,
    hallucinations,
    risks,
    warnings: describeWarnings(analysis.warnings),
  };
  linkToNodes(report);
  return report;
}
