import { onOneLine } from '../common/log-line.ts';
import { formatCount } from '../common/text.ts';
import { plain } from './escape.ts';

export type Column<Row> = [title: string, cell: (row: Row) => string | number];

/** A table for the terminal. Numbers stand to the right. The last column is as long as it is. */
export function textTable<Row>(rows: Row[], columns: Column<Row>[]): string {
  const cells = columns.map(([title, cellOf], column) => {
    const values = rows.map(cellOf);
    const texts = [
      title,
      ...values.map((value) => (typeof value === 'number' ? formatCount(value) : plain(onOneLine(value)))),
    ];
    if (column === columns.length - 1) return texts;
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
    return texts.map((text) => (typeof values[0] === 'number' ? text.padStart(width) : text.padEnd(width)));
  });
  const lineAt = (index: number): string => cells.map((texts) => texts[index]).join('  ');
  return Array.from({ length: rows.length + 1 }, (_, index) => `${lineAt(index).trimEnd()}\n`).join('');
}
