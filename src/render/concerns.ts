import { groupBy } from '../common/collections.ts';
import { isAlarm } from '../common/severity.ts';
import { excerpt, times } from '../common/text.ts';
import type { Concern } from '../model/concern.ts';
import type { Hallucination } from '../model/report/hallucinations.ts';
import type { Risk } from '../model/report/risks.ts';
import { oncePerReport } from './artifact.ts';

const ORDER: Concern['label'][] = ['critical', 'high', 'medium', 'made up', 'low'];

function ofRisk({ id, ruleId, severity, reason, evidence, count, judge, nodeId, location }: Risk): Concern {
  return {
    id,
    label: severity,
    isUrgent: isAlarm({ severity }),
    text: reason,
    subject: reason.includes(evidence) ? undefined : excerpt(evidence, 160),
    note: judge && `judged by ${judge.model}`,
    count,
    nodeId,
    line: location.line,
    group: `${ruleId} ${severity}`,
  };
}

function ofHallucination({ id, summary, status, cause, replacement, nodeId, location }: Hallucination): Concern {
  const named = cause && `${cause.file} line ${cause.line} names it`;
  const mended = replacement ? `the agent went on with \`${replacement}\`` : 'the agent mended it';
  return {
    id,
    label: 'made up',
    // A name that the agent mended is no news, unless the project's own instructions will mislead it again.
    isUrgent: status === 'in_code' || cause !== undefined,
    text: summary,
    note: status === 'in_code' ? 'still in the code' : (named ?? (status === 'repaired' ? mended : undefined)),
    count: 1,
    nodeId,
    line: location.line,
    group: id,
  };
}

/** The urgent ones first, then by severity, then the latest first. */
export const concernsOf = oncePerReport(({ risks, hallucinations }): Concern[] => {
  const rank = ({ isUrgent, label }: Concern): number => ORDER.indexOf(label) + (isUrgent ? 0 : ORDER.length);
  const concerns = [...risks.findings.map(ofRisk), ...hallucinations.findings.map(ofHallucination)];
  return concerns.reverse().sort((a, b) => rank(a) - rank(b));
});

/** The first of each group. Its note then also says how often it happened, and how many others are like it. */
export function grouped(concerns: Concern[]): Concern[] {
  return Array.from(groupBy(concerns, ({ group }) => group).values(), (all) => {
    const first = all[0] as Concern;
    const notes = [
      first.note,
      first.count > 1 && times(first.count),
      all.length > 1 && `${all.length - 1} more like it`,
    ];
    return { ...first, note: notes.filter(Boolean).join('; ') || undefined };
  });
}
