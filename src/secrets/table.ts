// Tables in Markdown, and those that psql and mysql print.

import { type ContextShape, lineBefore, type Span } from './shape.ts';
import { isExpression, isLikelyPassword, isLongKey, isStandIn } from './values.ts';

const ROW = /[^\n\0|]{0,200}\|[^\n\0]{0,600}\n?/y;
const RULE = /[|+: -]{5,400}\r?\n/y;
const HEADING = /(?:(password)|secret|token|api[ _]key)\*{0,2}$/i;
const FIRST_WORD = /^([\s`*]{0,200})([^\s`*][^\s`]{5,200})(?![^\s`])/;

type Test = (value: string) => boolean;

function testFor(heading: string): Test | undefined {
  const match = HEADING.exec(heading.trimEnd().slice(-12));
  return match ? (match[1] ? isLikelyPassword : isLongKey) : undefined;
}

function textAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

function cellsBelow(match: RegExpExecArray): Span[] {
  const { 0: whole, index, input } = match;
  const tests = (lineBefore(match, 1000) + whole.slice(1, whole.indexOf('\n'))).split('|').map(testFor);
  const spans: Span[] = [];
  let rowStart = index + whole.length;
  for (let row = textAt(ROW, input, rowStart); row; row = textAt(ROW, input, rowStart)) {
    const cells = row.split('|');
    let cellStart = rowStart;
    for (const [column, cell] of cells.entries()) {
      const isSecret = tests[column];
      const [, lead = '', value] = (isSecret && FIRST_WORD.exec(cell)) || [];
      const start = cellStart + lead.length;
      if (value && isSecret?.(value) && !isStandIn(value) && !isExpression(value))
        spans.push({ start, end: start + value.length });
      cellStart += cell.length + 1;
    }
    rowStart += row.length;
    // The next table reads its own rows, so that no row is read twice.
    if (textAt(RULE, input, rowStart) && /password|secret|token|api[ _]key/i.test(row)) break;
  }
  return spans;
}

export const TABLE_COLUMN: ContextShape = {
  id: 'table-column',
  opens: ['password', 'secret', 'token', 'key'],
  // Only the last such heading of a line matches, and stands for them all.
  pattern:
    /(?:password|secret|token|(?<=api[ _])key)(?:(?!password|secret|token|api[ _]key)[^\n\0]){0,300}\n[|+: -]{5,400}\r?\n/iy,
  locate: cellsBelow,
  reachesAhead: true,
  example: '| user | password |\n|---|---|\n| admin | <11>1 |',
  harmless: '| field | password |\n|---|---|\n| type | varchar(255) |\n| hash | argon2id |\n| kept in | 1Password |',
};
