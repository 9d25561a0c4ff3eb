import { compareText, groupBy, sumBy, unique } from '../common/collections.ts';
import { rankOf } from '../common/severity.ts';
import { excerpt, plural } from '../common/text.ts';
import type { Masked } from '../history/entry.ts';
import type { Action } from '../model/action.ts';
import type { Story } from '../model/analysis.ts';
import type { Audit, AuditFinding } from '../model/report/audit.ts';
import type { Risk } from '../model/report/risks.ts';
import type { Session, Warning } from '../model/session.ts';
import { locationOf, typeOf } from '../rules/risk/index.ts';
import type { Rule } from '../rules/risk/rule.ts';

const RUNTIMES: Record<string, keyof Audit['runtimes']> = { claude: 'claude-code', codex: 'codex', cursor: 'cursor' };

const OTHER_TYPES: Record<string, string> = {
  shell_command_invoked: 'Ran a shell command.',
  home_directory_access: 'Used a path in a home or agent folder.',
  parse_lines_skipped: 'Lines of a transcript could not be read.',
  transcript_file_skipped: 'A transcript could not be read.',
  shell_command_not_checked: 'A shell command could not be parsed.',
};

/** aider has no tool calls, and still records each command and edit with its result. */
export const showsDeeds = ({ origin: { notRecorded } }: Session): boolean =>
  !notRecorded.includes('toolUses') || !notRecorded.includes('toolResults');

function linesIn({ transcripts, bookmark, warnings }: Masked): number {
  const last = transcripts.flatMap(({ events }) =>
    events.slice(-1).map((event) => (event.kind === 'call' && event.resultLine) || event.line),
  );
  return [...last, warnings.at(-1)?.line ?? 0].reduce((most, line) => Math.max(most, line), bookmark?.cursor.line ?? 0);
}

function skippedInput({ warnings, sessions, actions }: Story, reads: Masked[]): AuditFinding[] {
  const [lines, files] = [
    warnings.filter(({ line }) => line !== undefined),
    warnings.filter(({ line }) => line === undefined),
  ];
  const skippedFile = (file: string, reason: string, cause: string): AuditFinding => ({
    type: 'transcript_file_skipped',
    severity: 'low',
    reason: `Not checked. ${reason}`,
    location: { file },
    data: { path: file, reason: cause },
  });
  return [
    ...files.map(({ file, message }) => skippedFile(file, message, 'unreadable')),
    ...unique(sessions.filter((session) => !showsDeeds(session)).map(({ file }) => file)).map((file) =>
      skippedFile(file, 'This format does not record tool calls.', 'no_tool_calls'),
    ),
    ...[...groupBy(lines, ({ file }) => file)].map(([file, group]): AuditFinding => {
      const read = reads.find(({ warnings }) => warnings[0]?.file === file);
      const eventsExtracted = sumBy(
        read?.transcripts ?? [],
        ({ events }) => events.filter(({ kind }) => kind === 'call').length,
      );
      const data = { linesRead: read ? linesIn(read) : group.length, linesSkipped: group.length, eventsExtracted };
      return {
        type: 'parse_lines_skipped',
        severity: 'low',
        reason: `Not checked. ${plural(group.length, 'line')} could not be read.`,
        location: { file, line: (group[0] as Warning).line },
        data,
      };
    }),
    ...actions
      .filter(({ unparsed }) => unparsed)
      .map(
        ({ session, call }): AuditFinding => ({
          type: 'shell_command_not_checked',
          severity: 'low',
          reason: 'Not checked. This shell command could not be parsed in full.',
          evidence: excerpt(call.command ?? '', 240),
          outcome: call.outcome,
          location: locationOf(session, call),
        }),
      ),
  ];
}

export function pathsIn(actions: Action[]): Audit['paths'] {
  const paths = new Map<string, Audit['paths'][number]>();
  function count(path: string, use: 'reads' | 'writes'): void {
    const entry = paths.get(path) ?? { path, reads: 0, writes: 0 };
    entry[use]++;
    paths.set(path, entry);
  }
  for (const { reads, writes, deletes } of actions) {
    for (const path of reads) count(path, 'reads');
    for (const path of [...writes, ...deletes]) count(path, 'writes');
  }
  return [...paths.values()].sort((a, b) => compareText(a.path, b.path));
}

export function buildAudit(
  story: Story,
  risks: Risk[],
  reads: Masked[],
  rules: Rule[],
): Omit<Audit, 'paths' | 'showFlags'> {
  const { actions, sessions, warnings } = story;
  const findings = [...risks, ...skippedInput(story, reads)].sort((a, b) => rankOf(b.severity) - rankOf(a.severity));
  const runtimes = { cursor: 0, 'claude-code': 0, codex: 0, antigravity: 0, unknown: 0 };
  for (const { session } of actions) runtimes[RUNTIMES[session.origin.from] ?? 'unknown']++;
  return {
    rating: findings[0]?.severity ?? 'none',
    findings,
    types: unique(findings.map(({ type }) => type)).map((type) => {
      const rule = rules.find((candidate) => typeOf(candidate) === type);
      return { type, summary: rule?.summary ?? OTHER_TYPES[type] ?? type, advice: rule?.advice ?? '' };
    }),
    sessions: sessions.length,
    calls: actions.length,
    tools: [...groupBy(actions, ({ call }) => call.tool)].map(([name, group]) => ({ name, count: group.length })),
    runtimes,
    linesRead: sumBy(reads, linesIn),
    linesSkipped: warnings.filter(({ line }) => line !== undefined).length,
  };
}
