import { duration } from '../common/format.ts';
import { excerpt, formatCount, plural } from '../common/text.ts';
import type { Concern } from '../model/concern.ts';
import type { Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import { storiesOf } from './chain-stories.ts';
import { concernsOf, grouped } from './concerns.ts';
import { oneLine } from './escape.ts';
import { dotted } from './markdown-parts.ts';
import type { Palette } from './palette.ts';
import { datesOf, gapsOf, headlineOf, lessonsOf, reworkShareOf, scopeOf, spendingOf, verdictOf } from './sentences.ts';

/** A command to run next, and what it does. */
export type NextStep = [command: string, purpose: string];

export interface Terminal {
  palette: Palette;
  columns: number;
  rows: number;
}

interface Screen extends Terminal {
  /** How many items each list may show. */
  most: number;
}

type Paint = Palette['dim'];
type Piece = [text: string | undefined, paint?: Paint];

const WIDEST = 100;
const NARROWEST = 40;
const BAR = 20;

/** Fills lines with the words of each piece. Paint goes on last, so that it takes up no width. */
function flow(pieces: Piece[], width: number): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  for (const [text, paint = String] of pieces) {
    let rest = oneLine(text ?? '');
    while (rest) {
      const room = width - (used && used + 1);
      const space = rest.length <= room ? rest.length : rest.lastIndexOf(' ', room);
      // A word that is longer than a line stays whole, for the terminal to wrap.
      const end = space > 0 || used > 0 ? space : `${rest} `.indexOf(' ');
      if (end > 0) {
        line += `${used ? ' ' : ''}${paint(rest.slice(0, end))}`;
        used += end + (used ? 1 : 0);
        rest = rest.slice(end + 1);
      }
      if (rest) {
        lines.push(line);
        line = '';
        used = 0;
      }
    }
  }
  return [...lines, line];
}

/** Text under a label, with later lines indented to match. */
const hanging = (label: string, indent: number, pieces: Piece[], { columns }: Screen): string[] =>
  flow(pieces, columns - indent).map((line, index) => (index === 0 ? label : ' '.repeat(indent)) + line);

/** Cut so that it fits two lines together with what follows it. */
const fitted = (text: string, room: number, after = ''): string =>
  excerpt(text, Math.max(room - 10, room * 2 - 12 - after.length));

const heading = (title: string, shown: number, all: number, { palette }: Screen): string =>
  palette.bold(title) + palette.dim(all > shown ? ` (${shown} of ${formatCount(all)})` : '');

function opening(report: Report, screen: Screen): string[] {
  const { bold, dim, yellow } = screen.palette;
  const { cost, stats } = report;
  const rework = reworkShareOf(report);
  const scope = dotted([scopeOf(report), datesOf(stats)]);
  const lines = [
    ...flow(
      [
        [report.project.name, bold],
        [`· ${scope}`, dim],
      ],
      screen.columns,
    ),
    '',
    ...flow([[headlineOf(report), bold]], screen.columns),
    ...flow([[spendingOf(report)]], screen.columns),
  ];
  if (!rework?.amount.includes('$')) return lines;
  const filled = Math.max(1, Math.round(rework.share * BAR));
  const time = cost.durationMs ? `; in time, ${duration(cost.rework.durationMs)} of ${duration(cost.durationMs)}` : '';
  const bar = `${yellow('█'.repeat(filled))}${dim('░'.repeat(BAR - filled))} `;
  return [...lines, ...hanging(bar, BAR + 1, [[`at API list prices${time}`, dim]], screen)];
}

function lessons(report: Report, screen: Screen): string[] {
  const { dim, red, green } = screen.palette;
  const all = lessonsOf(report);
  const lines = all.slice(0, screen.most).flatMap(({ text, note, hold }) => {
    const verdict = verdictOf(hold);
    const backing = verdict ?? note;
    const paint = verdict ? (hold?.broken.length ? red : green) : dim;
    return hanging(
      '  • ',
      4,
      [[fitted(text, screen.columns - 4, backing)], [backing && `(${backing})`, paint]],
      screen,
    );
  });
  return all.length > 0 ? [heading('Lessons', screen.most, all.length, screen), ...lines] : [];
}

/** They take the room that the lessons leave. */
function corrections(report: Report, screen: Screen): string[] {
  const room = screen.most - lessonsOf(report).length;
  const all = room > 0 ? storiesOf(report) : [];
  const lines = all.slice(0, room).flatMap(({ corrections: [first], toll }) => {
    const after = `${toll && `(${toll}) `}${first?.id}`;
    return hanging('  • ', 4, [[`"${first?.title}"`], [after, screen.palette.dim]], screen);
  });
  return all.length > 0 ? [heading('Hardest to correct', room, all.length, screen), ...lines] : [];
}

function worries(concerns: Concern[], screen: Screen): string[] {
  const { dim, red, yellow } = screen.palette;
  const urgent = grouped(concerns.filter(({ isUrgent }) => isUrgent));
  const indent = 12;
  const lines = urgent.slice(0, screen.most).flatMap(({ id, label, text, note }) => {
    const after = note ? `(${note}) ${id}` : id;
    const badge = `  ${(label === 'made up' ? yellow : red)(label.padEnd(indent - 2))}`;
    return hanging(badge, indent, [[fitted(text, screen.columns - indent, after)], [after, dim]], screen);
  });
  return urgent.length > 0 ? [heading('Worth a look', screen.most, urgent.length, screen), ...lines] : [];
}

/** What the run made and the screen has no room to list. */
function unlisted({ evals }: Report, concerns: Concern[]): string[] {
  const smaller = concerns.filter(({ isUrgent }) => !isUrgent).length;
  const parts = [
    ...(evals.length > 0 ? [`${plural(evals.length, 'eval case')} in evals.jsonl`] : []),
    ...(smaller > 0 ? [`${plural(smaller, 'smaller finding')} in the report`] : []),
  ];
  return parts.length > 0 ? [`Also: ${parts.join(', and ')}.`] : [];
}

function smallPrint(report: Redacted<Report>, concerns: Concern[], screen: Screen): string[] {
  const all = gapsOf(report);
  const told = Math.max(1, screen.most - 1);
  const { length: skipped } = report.warnings;
  const rest = [
    all.length > told && `${plural(all.length - told, 'more gap')} in what was checked`,
    skipped > 0 && `${plural(skipped, 'warning')} of skipped input`,
  ].filter(Boolean);
  const sentences = [
    ...unlisted(report, concerns),
    ...all.slice(0, told),
    ...(rest.length > 0 ? [`The report lists ${rest.join(' and ')}.`] : []),
  ];
  return sentences.length > 0 ? flow([[sentences.join(' '), screen.palette.dim]], screen.columns) : [];
}

function next(steps: NextStep[], screen: Screen): string[] {
  const { bold, cyan, dim } = screen.palette;
  const width = Math.max(...steps.map(([command]) => command.length));
  const isRoomy = steps.every(([, purpose]) => width + purpose.length + 4 <= screen.columns);
  return [
    bold('Next'),
    ...steps.flatMap(([command, purpose]) =>
      isRoomy
        ? `  ${cyan(oneLine(command))}${' '.repeat(width - command.length)}  ${dim(oneLine(purpose))}`
        : [`  ${cyan(oneLine(command))}`, `    ${dim(oneLine(purpose))}`],
    ),
  ];
}

/** What was found, what it cost, what to learn and worry about, and what to run next. Lists shrink to fit the screen. */
export function renderSummary(report: Redacted<Report>, steps: Redacted<NextStep[]>, terminal: Terminal): string {
  const columns = Math.max(NARROWEST, Math.min(WIDEST, terminal.columns));
  const concerns = concernsOf(report);
  for (let most = 3; ; most--) {
    const screen = { ...terminal, columns, most };
    const lines = [
      opening(report, screen),
      lessons(report, screen),
      corrections(report, screen),
      worries(concerns, screen),
      smallPrint(report, concerns, screen),
      next(steps, screen),
    ].flatMap((section) => (section.length > 0 ? [...section, ''] : []));
    // The empty last line stands for the shell's next prompt.
    if (lines.length <= terminal.rows || most === 1) return lines.join('\n');
  }
}
