import { day, duration, idShortener, price } from '../common/format.ts';
import { droppedName } from '../common/kinds.ts';
import { excerpt, formatCount, plural } from '../common/text.ts';
import type { Concern } from '../model/concern.ts';
import type { Report } from '../model/report/report.ts';
import type { Renderer } from './artifact.ts';
import { type ChainStory, storiesOf } from './chain-stories.ts';
import { concernsOf, grouped } from './concerns.ts';
import { code, codeCell, markdown } from './escape.ts';
import { blocks, bullets, dotted, overflow, section, showHint, table } from './markdown-parts.ts';
import { lineOf } from './memory.ts';
import {
  datesOf,
  gapsOf,
  headlineOf,
  lessonsOf,
  modelRowsOf,
  pricesNote,
  recorded,
  type ShownLesson,
  scopeOf,
  spendingOf,
  verdictOf,
} from './sentences.ts';

// Every list is cut, so that the report fits the 65,536 characters of a pull request's description.
const MOST = 10;
const MOST_CHAINS = 5;
const CORRECTIONS_QUOTED = 3;

const quoted = (text: string): string => `"${markdown(excerpt(text, 240))}"`;

function concernList(concerns: Concern[]): string {
  const groups = grouped(concerns);
  const items = groups.slice(0, MOST).map(({ id, label, text, subject, note }) => {
    const parts = [`**${label}**`, markdown(text), subject && code(subject), note && `(${markdown(note)})`];
    return dotted([parts.filter(Boolean).join(' '), code(id)]);
  });
  return blocks([bullets(items), overflow(groups.length, MOST, 'finding', 'report.html')]);
}

/** Lesser risks are only counted. */
function smallerFindings(concerns: Concern[]): string {
  const lesser = concerns.filter(({ label }) => label === 'medium' || label === 'low').length;
  return blocks([
    concernList(concerns.filter(({ label, isUrgent }) => label === 'made up' && !isUrgent)),
    lesser > 0 && `\`risks.json\` lists ${plural(lesser, 'risk')} of medium or low severity.`,
  ]);
}

function lessonList(lessons: ShownLesson[]): string {
  const items = lessons.slice(0, MOST).map((lesson) => dotted([markdown(lineOf(lesson)), code(lesson.id)]));
  return blocks([bullets(items), overflow(lessons.length, MOST, 'lesson', 'lessons.md')]);
}

function holdTable(lessons: ShownLesson[]): string {
  const rows = lessons.flatMap(({ id, text, hold }) => {
    const verdict = verdictOf(hold);
    const breach = hold?.broken.at(-1);
    const where = breach && dotted([codeCell(excerpt(breach.evidence, 80)), codeCell(breach.nodeId ?? breach.session)]);
    const rule = dotted([markdown(excerpt(text, 100)), code(id)]);
    return verdict ? [[rule, breach ? `**${verdict}**` : verdict, where ?? '']] : [];
  });
  return table(['Rule', 'Since then', 'Latest breach'], rows.slice(0, MOST));
}

function story({ id, label, wrong, mistake, corrections, resolved, fix, toll }: ChainStory): string {
  const told = corrections.slice(0, CORRECTIONS_QUOTED);
  const steps = [
    dotted([`**Mistake:** ${markdown(mistake)} The task: ${quoted(wrong.title)}`, code(wrong.id)]),
    ...told.map((node) => dotted([`**Correction:** ${quoted(node.text || node.title)}`, code(node.id)])),
    ...(corrections.length > told.length
      ? [`And ${plural(corrections.length - told.length, 'more correction')}.`]
      : []),
    dotted([`**Fix:** ${markdown(fix)}`, resolved && code(resolved.id)]),
  ];
  return blocks([`### ${label}`, dotted([markdown(toll), code(id)]), bullets(steps)]);
}

function droppedWork({ nodes }: Report): string {
  // A prompt that was taken back before the agent began, as for a typing slip, dropped no work.
  const dropped = nodes
    .filter((node) => droppedName(node) && (node.actions.length > 0 || node.reply || node.costUsd))
    .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
  const items = dropped
    .slice(0, MOST)
    .map((node) => dotted([quoted(node.title), node.rework, !!node.costUsd && markdown(price(node)), code(node.id)]));
  return blocks([bullets(items), overflow(dropped.length, MOST, 'turn', 'prompt-tree.md')]);
}

function modelTable(report: Report): string {
  const { head, rows } = modelRowsOf(report);
  const titles = head.map((title, column) => (column > 0 ? `>${title}` : title));
  return table(
    titles,
    rows.slice(0, MOST).map((cells) => cells.map(markdown)),
  );
}

function sessionTable({ sessions }: Report): string {
  const shorten = idShortener(sessions);
  const rows = sessions
    .slice(-MOST)
    .reverse()
    .map((session) => [
      dotted([markdown(excerpt(session.title ?? '', 60)), codeCell(shorten(session.id))]),
      session.firstTs ? day(session.firstTs) : 'unknown',
      formatCount(session.promptCount),
      formatCount(session.corrections),
      recorded([session], 'toolUses', formatCount(session.toolUses)),
      markdown(price(session)),
      duration(session.durationMs),
    ]);
  const head = ['Session', 'Started', '>Prompts', '>Corrections', '>Tool calls', '>Cost', '>Time'];
  return blocks([table(head, rows), overflow(sessions.length, MOST, 'session', 'report.html')]);
}

function sentences(all: string[]): string {
  return blocks([bullets(all.slice(0, MOST).map(markdown)), overflow(all.length, MOST, 'note', 'report.html')]);
}

export const renderReport: Renderer = (report, options) => {
  const { project, stats, evals } = report;
  const concerns = concernsOf(report);
  const lessons = lessonsOf(report);
  const stories = storiesOf(report);
  return `${blocks([
    `# Agent sessions in ${markdown(project.name)}`,
    `**${headlineOf(report)}** ${markdown(spendingOf(report))}`,
    `${dotted([markdown(scopeOf(report)), datesOf(stats)])}. ${showHint(report, options)}`,
    section('Worth a look', concernList(concerns.filter(({ isUrgent }) => isUrgent))),
    section(
      lessons.length > 0 ? 'Lessons' : 'Evals',
      lessonList(lessons),
      evals.length > 0 && `\`evals.jsonl\` holds ${plural(evals.length, 'case')} made from these sessions.`,
    ),
    section('Did the lessons hold?', holdTable(lessons)),
    section(
      'Corrections',
      ...stories.slice(0, MOST_CHAINS).map(story),
      overflow(stories.length, MOST_CHAINS, 'chain', 'report.html'),
    ),
    section('Dropped work', droppedWork(report)),
    section('Smaller findings', smallerFindings(concerns)),
    section('Cost and time', sessionTable(report), modelTable(report), pricesNote(report)),
    section('Not checked', sentences(gapsOf(report))),
    section('Skipped input', sentences(report.warnings)),
  ])}\n`;
};
