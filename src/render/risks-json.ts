import { countBy } from '../common/collections.ts';
import type { RisksFile } from '../model/report/risks.ts';
import { headerOf, type LongRenderer } from './artifact.ts';
import { longJson } from './pieces.ts';

export const renderRisks: LongRenderer = (report) => {
  const { findings, notChecked } = report.risks;
  return longJson({
    ...headerOf(report),
    summary: { total: findings.length, bySeverity: countBy(findings, ({ severity }) => severity) },
    notChecked,
    risks: findings,
  } satisfies RisksFile);
};
