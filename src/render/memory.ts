import { plural } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { GitOperation, Lesson, Standing } from '../model/report/lessons.ts';
import type { Report } from '../model/report/report.ts';
import type { Renderer } from './artifact.ts';
import { markdown, markdownItem } from './escape.ts';

export interface Section {
  heading: string;
  /** Not yet escaped. Backticks mark code. */
  lines: string[];
}

export const HEADINGS: Record<Lesson['kind'], string> = {
  rule: 'Rules from the user',
  fact: 'Facts that cost time',
  pitfall: 'Tried and dropped',
};

export const lineOf = ({ text, note }: Lesson): string => (note ? `${text} (${note})` : text);

/** As in "`a`, `b` and 3 more". */
export function someNames(names: string[], most: number): string {
  const shown = names.slice(0, most).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function failingLine({ command, detail, editedSince }: Standing['failing'][number]): string {
  const state = editedSince ? 'failed, and has not run since the last edit' : 'still fails';
  return `\`${command}\` ${state}${detail ? ` (${detail})` : ''}.`;
}

export const unfinishedLine = (operation: GitOperation): string => `\`git ${operation}\` is unfinished.`;

/** Finished work needs no line. */
function standingLines({ goal, failing, changed, uncommitted, conflicts, unfinished }: Standing): string[] {
  const open = changed.filter((path) =>
    uncommitted?.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry))),
  );
  const parts = [
    ...failing.filter(({ editedSince }) => !editedSince).map(failingLine),
    ...(unfinished ? [unfinishedLine(unfinished)] : []),
    ...(conflicts.length > 0 ? [`Merge conflicts: ${someNames(conflicts, 4)}.`] : []),
    ...(open.length > 0 ? [`Not committed: ${someNames(open, 4)}.`] : []),
  ];
  return parts.length === 0 ? [] : [[...(goal ? [`Last goal: "${goal.text}"`] : []), ...parts].join(' ')];
}

export function lessonSections({ lessons }: Redacted<Report>): Section[] {
  return Object.entries(HEADINGS)
    .map(([kind, heading]) => ({
      heading,
      lines: lessons.filter((lesson) => lesson.kind === kind && lesson.leftOut === undefined).map(lineOf),
    }))
    .filter(({ lines }) => lines.length > 0);
}

/** The memory, section by section. There is none when there is nothing to say. */
export function memorySections(report: Redacted<Report>): Section[] {
  const lines = report.standing ? standingLines(report.standing) : [];
  return [...lessonSections(report), ...(lines.length > 0 ? [{ heading: 'Where the work stands', lines }] : [])];
}

/** A code span, or a mention. Web frameworks name folders `(group)` and `[id]`. */
const SPAN_OR_MENTION =
  /`[^`]*`|(?<![\w`])@(?:[\w~./-]|(?<=\/)(?:\([\w.-]{1,40}\)|\[{1,2}[\w.-]{1,40}\]{1,2})){1,400}(?<=[\w/)\]])/g;

/** In an instruction file, Claude Code reads a bare `@path` as an import of that file. */
const withoutImports = (line: string): string =>
  line.replace(SPAN_OR_MENTION, (part) => (part[0] === '@' ? `\`${part}\`` : part));

export const sectionsText = (sections: Section[]): string =>
  sections
    .map(
      ({ heading, lines }) =>
        `\n## ${heading}\n${lines.map((line) => `- ${markdownItem(withoutImports(line))}\n`).join('')}`,
    )
    .join('');

export function untrustedNotice({ memory }: Redacted<Report>): string {
  if (memory.untrustedSessions === 0) return '';
  return `${plural(memory.untrustedSessions, 'session')} whose transcripts may have come with the repository gave no lessons`;
}

export function sourceOf({ memory: { sessions, lastSeen } }: Redacted<Report>): string {
  return `${plural(sessions, 'session')}${lastSeen ? `, to ${lastSeen.slice(0, 10)}` : ''}`;
}

/** What `memory apply` keeps. It has no date or state of the work, so it changes only when a lesson does. */
export function renderBlock(report: Redacted<Report>): string {
  const sections = lessonSections(report);
  if (sections.length === 0) return '';
  return `<!-- \`steerlog memory apply\` rewrites this block. Put your own lines outside it. -->\n${sectionsText(sections)}`;
}

export const renderMemory: Renderer = (report) => {
  const name = markdown(report.project.name);
  const sections = memorySections(report);
  if (sections.length > 0) return `# Working in ${name} (from ${sourceOf(report)})\n${sectionsText(sections)}`;
  const notice = untrustedNotice(report);
  return `Nothing to remember yet for ${name} (${notice ? `${notice}; see lessons.md` : sourceOf(report)}).\n`;
};
