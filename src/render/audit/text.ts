import { groupBy, unique } from '../../common/collections.ts';
import { isAlarm } from '../../common/severity.ts';
import { plural } from '../../common/text.ts';
import type { AuditFinding } from '../../model/report/audit.ts';
import { oneLine } from '../escape.ts';
import { type AuditRenderer, countsOf, messageOf, notesOf, placeOf, titleOf } from './parts.ts';

const MOST_ROUTINE = 20;
const MOST_CONTACTS = 5;

/** What was lowered, or not checked, is always listed. */
const isRoutine = ({ severity, ruleId, allowed, judge }: AuditFinding): boolean =>
  severity === 'low' && ruleId?.startsWith('risk/') === true && !allowed && !judge;

/** A user who works with a server or reads the web gets dozens of these, which would bury the other medium findings. */
const isContact = ({ severity, ruleId, judge }: AuditFinding): boolean =>
  severity === 'medium' && (ruleId === 'risk/mcp' || ruleId === 'risk/network') && !judge;

/** The findings, if there are too many to list. */
const ifMany = (findings: AuditFinding[], most: number): AuditFinding[] => (findings.length > most ? findings : []);

function foldedLines(findings: AuditFinding[], label: string): string[] {
  return [...groupBy(findings, ({ ruleId }) => ruleId)].map(([ruleId, group]) => {
    const parties = unique(group.filter(isContact).map(({ data, target }) => data?.server ?? target));
    return `${label} ${plural(group.length, 'finding')} of ${ruleId}${parties.length > 0 ? `: ${oneLine(parties.join(', '))}` : ''}`;
  });
}

export const render: AuditRenderer = (audit, { bold, dim, red, yellow }) => {
  function linesOf(finding: AuditFinding): string[] {
    const { severity, evidence, location, id, judge } = finding;
    const paint = isAlarm(finding) ? red : severity === 'medium' ? yellow : dim;
    const head = `${paint(`[${severity.toUpperCase()}]`)} ${oneLine(messageOf(finding))}`;
    const place = oneLine(placeOf(location));
    if (!isAlarm(finding) && !judge) {
      const details = [
        place.slice(place.lastIndexOf('/') + 1),
        finding.allowed ? 'allowed' : severity === 'medium' && id,
      ];
      return [`${head} ${dim(`(${details.filter(Boolean).join(', ')})`)}`];
    }
    const show = id ? [`steerlog show ${id}${audit.showFlags}`] : [];
    return [
      head,
      ...[...(evidence ? [`> ${evidence}`] : []), place, ...notesOf(finding), ...show].map(
        (line) => `    ${dim(oneLine(line))}`,
      ),
      '',
    ];
  }
  const contacts = ifMany(audit.findings.filter(isContact), MOST_CONTACTS);
  const routine = ifMany(audit.findings.filter(isRoutine), MOST_ROUTINE);
  const folded = new Set([...contacts, ...routine]);
  const listed = audit.findings.filter((finding) => !folded.has(finding));
  const lines = [
    bold(titleOf(audit)),
    countsOf(audit),
    '',
    ...listed.filter(({ severity }) => severity !== 'low').flatMap(linesOf),
    ...foldedLines(contacts, yellow('[MEDIUM]')),
    ...listed.filter(({ severity }) => severity === 'low').flatMap(linesOf),
    ...foldedLines(routine, dim('[LOW]')),
    ...(folded.size > 0 ? [dim('The other formats list each of these.')] : []),
  ];
  return `${lines.join('\n').trimEnd()}\n`;
};
