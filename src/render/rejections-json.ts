import { compareText } from '../common/collections.ts';
import type { RejectionsFile } from '../model/report/rejections.ts';
import { headerOf, type LongRenderer } from './artifact.ts';
import { longJson } from './pieces.ts';

export const renderRejections: LongRenderer = (report) =>
  longJson({
    ...headerOf(report),
    summary: { total: report.stats.rejections, byKind: report.stats.rejectionsByKind },
    rejections: report.nodes
      .flatMap(({ id, rejections }) => rejections.map((rejection) => ({ nodeId: id, ...rejection })))
      .sort((a, b) => compareText(a.ts ?? '', b.ts ?? '')),
  } satisfies RejectionsFile);
