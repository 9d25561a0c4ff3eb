import { groupBy } from '../../common/collections.ts';
import { isAlarm } from '../../common/severity.ts';
import type { AuditFinding } from '../../model/report/audit.ts';
import { code, codeCell, markdown } from '../escape.ts';
import { type AuditRenderer, countsOf, messageOf, notesOf, placeOf, titleOf } from './parts.ts';

const PATHS_SHOWN = 12;

/** A finding as an item of a list. An alarm has its evidence under it. */
export function findingItem(finding: AuditFinding): string {
  const { evidence, location, id } = finding;
  const head = `- ${markdown(messageOf(finding))} (${code(placeOf(location))}${id && finding.severity !== 'low' ? `, ${code(id)}` : ''})`;
  const details = [...(evidence && isAlarm(finding) ? [code(evidence)] : []), ...notesOf(finding).map(markdown)];
  return [head, ...details].join('\n  - ');
}

export const render: AuditRenderer = (audit) => {
  const busiest = audit.paths.toSorted((a, b) => b.reads + b.writes - a.reads - a.writes).slice(0, PATHS_SHOWN);
  const byType = groupBy(audit.findings, ({ type }) => type);
  const summary = audit.types.map(({ type, summary, advice }) => {
    const findings = byType.get(type) ?? [];
    return `- ${code(type)}, ${findings.length}: ${markdown(findings.some(isAlarm) ? `${summary} ${advice}` : summary)}`;
  });
  const blocks = [
    `# ${titleOf(audit)}`,
    countsOf(audit),
    summary.length > 0 ? ['## Summary', summary.join('\n')] : [],
    [...groupBy(audit.findings, ({ severity }) => severity)].flatMap(([severity, findings]) => [
      `## ${severity.charAt(0).toUpperCase()}${severity.slice(1)}`,
      findings.map(findingItem).join('\n'),
    ]),
    busiest.length > 0
      ? [
          '## Paths',
          [
            '| Path | Reads | Writes |',
            '|---|--:|--:|',
            ...busiest.map(({ path, reads, writes }) => `| ${codeCell(path)} | ${reads} | ${writes} |`),
          ].join('\n'),
        ]
      : [],
  ];
  return `${blocks.flat().join('\n\n')}\n`;
};
