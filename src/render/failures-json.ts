import { countBy } from '../common/collections.ts';
import type { FailuresFile } from '../model/report/failures.ts';
import { headerOf, type LongRenderer } from './artifact.ts';
import { longJson } from './pieces.ts';

export const renderFailures: LongRenderer = (report) => {
  const { failures, chains, stats } = report;
  const byType = Object.entries(countBy(failures, ({ type }) => type));
  return longJson({
    ...headerOf(report),
    summary: {
      totalFailureSignals: failures.length,
      topFailureTypes: byType.map(([type, count]) => ({ type, count })).sort((a, b) => b.count - a.count),
      tierCounts: countBy(failures, ({ tier }) => tier),
      models: stats.models,
      thinkingBlocks: stats.thinkingBlocks,
      correctionChains: chains.length,
      evalCandidates: report.evals.length,
      lessons: report.lessons.length,
    },
    failures,
    correctionChains: chains,
  } satisfies FailuresFile);
};
