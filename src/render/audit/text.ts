import { groupBy } from '../../common/collections.ts';
import { isAlarm } from '../../common/severity.ts';
import { plural } from '../../common/text.ts';
import type { AuditFinding } from '../../model/report/audit.ts';
import { oneLine } from '../escape.ts';
import { type AuditRenderer, countsOf, messageOf, notesOf, placeOf, titleOf } from './parts.ts';

const MOST_ROUTINE = 20;

/** What was lowered, or not checked, is always listed. */
const isRoutine = ({ severity, ruleId, allowed, judge }: AuditFinding): boolean =>
  severity === 'low' && ruleId?.startsWith('risk/') === true && !allowed && !judge;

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
  const routine = audit.findings.filter(isRoutine);
  const isFolded = routine.length > MOST_ROUTINE;
  const listed = isFolded ? audit.findings.filter((finding) => !isRoutine(finding)) : audit.findings;
  const folded = [...groupBy(isFolded ? routine : [], ({ ruleId }) => ruleId)].map(
    ([ruleId, group]) => `${dim('[LOW]')} ${plural(group.length, 'finding')} of ${ruleId}`,
  );
  if (isFolded) folded.push(dim('The other formats list each of these.'));
  const lines = [bold(titleOf(audit)), countsOf(audit), '', ...listed.flatMap(linesOf), ...folded];
  return `${lines.join('\n').trimEnd()}\n`;
};
