import { shellWord } from '../common/shell-word.ts';
import { plural } from '../common/text.ts';
import type { Report } from '../model/report/report.ts';
import type { RenderOptions } from './artifact.ts';
import { code } from './escape.ts';

/** Blocks with a blank line between them. Empty ones are left out. */
export const blocks = (parts: (string | undefined | false)[]): string => parts.filter(Boolean).join('\n\n');

/** Nothing at all when it has no body. */
export function section(title: string, ...body: (string | undefined | false)[]): string {
  const text = blocks(body);
  return text && `## ${title}\n\n${text}`;
}

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');

export const dotted = (parts: (string | undefined | null | false)[]): string => parts.filter(Boolean).join(' · ');

/** Cells must be escaped already. A title that starts with `>` marks a column of numbers. */
export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const rule = head.map((title) => (title[0] === '>' ? '---:' : '---'));
  const titles = head.map((title) => title.replace(/^>/, ''));
  return [titles, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Says where the items that did not fit are. */
export const overflow = (all: number, shown: number, noun: string, file: string): string =>
  all > shown ? `See \`${file}\` for ${plural(all - shown, `more ${noun}`)}.` : '';

/** Node ids count the prompts of the input, so they hold only for that input. */
export const showHint = ({ sessions }: Report, { isOneOfMany }: RenderOptions): string =>
  `${code(`steerlog show ID${isOneOfMany ? ` --session ${shellWord(sessions[0]?.id ?? '')}` : ''}`)} opens any id below; give it this run's input flags too.`;
