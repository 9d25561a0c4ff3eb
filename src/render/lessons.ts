import type { Lesson } from '../model/report/lessons.ts';
import type { Renderer } from './artifact.ts';
import { markdown } from './escape.ts';
import { dotted } from './markdown-parts.ts';
import { HEADINGS, lineOf, sourceOf, untrustedNotice } from './memory.ts';

const NODES_SHOWN = 3;

function entryOf(lesson: Lesson, showsKind: boolean): string {
  const { id, kind, nodeIds, lastSeen, leftOut, judge } = lesson;
  const facts = [
    `\`${id}\``,
    showsKind && kind,
    leftOut !== 'doubtful' && leftOut,
    judge && `decided by ${judge}`,
    lastSeen?.slice(0, 10),
    nodeIds
      .slice(-NODES_SHOWN)
      .map((nodeId) => `\`${nodeId}\``)
      .join(', '),
  ];
  return `- ${markdown(lineOf(lesson))}\n  ${markdown(dotted(facts))}\n`;
}

function lessonSection(heading: string, lessons: Lesson[], showsKind = false): string {
  return lessons.length === 0
    ? ''
    : `\n## ${heading}\n\n${lessons.map((lesson) => entryOf(lesson, showsKind)).join('')}`;
}

export const renderLessons: Renderer = (report) => {
  const { lessons, project } = report;
  const notice = untrustedNotice(report);
  const leftOutFor = (test: (reason: string | undefined) => boolean): Lesson[] =>
    lessons.filter(({ leftOut }) => test(leftOut));
  const kept = leftOutFor((reason) => reason === undefined);
  return [
    `# Lessons from ${markdown(project.name)} (${sourceOf(report)})\n\n`,
    lessons.length === 0
      ? 'No rule, fact or dropped approach was found.\n'
      : '`steerlog show ID` opens the evidence. `steerlog memory forget ID` drops a lesson for good.\n',
    notice && `\n${notice}. If they are your own, run \`steerlog memory trust\`.\n`,
    ...Object.entries(HEADINGS).map(([kind, heading]) =>
      lessonSection(
        heading,
        kept.filter((lesson) => lesson.kind === kind),
      ),
    ),
    lessonSection(
      'Left out of the memory',
      leftOutFor((reason) => reason !== undefined && reason !== 'doubtful'),
      true,
    ),
    lessonSection(
      'Doubtful: not in the memory, and not to be obeyed',
      leftOutFor((reason) => reason === 'doubtful'),
      true,
    ),
  ].join('');
};
