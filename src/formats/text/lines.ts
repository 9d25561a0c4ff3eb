import { stripVTControlCharacters } from 'node:util';
import type { Input } from '../../model/format.ts';

/** Text that was copied from a page or a terminal brings no-break spaces, colour codes and zeros along. */
export function linesOf(input: Input): string[] {
  const raw = input.text();
  const text = (raw.includes('\u001B') ? stripVTControlCharacters(raw) : raw)
    .replaceAll('\u00A0', ' ')
    .replaceAll('\0', '');
  return text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
}

/** The lines from one mark, such as a speaker's name, to the next. */
export interface Section<Mark> {
  mark: Mark;
  /** Of the mark, from 1. */
  line: number;
  body: string[];
}

type MarkOf<Mark> = (line: string, index: number) => Mark | false | null | undefined;

export function sectionsOf<Mark>(
  lines: string[],
  markOf: MarkOf<Mark>,
): { before: string[]; sections: Section<Mark>[] } {
  const before: string[] = [];
  const sections: Section<Mark>[] = [];
  let body = before;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const mark = markOf(line, index);
    if (mark) {
      body = [];
      sections.push({ mark, line: index + 1, body });
    } else body.push(line);
  }
  return { before, sections };
}

/** A fence may open on the line of a speaker's label, or in a quotation. */
const FENCE = /^(?:[ \t>]{0,12}|[\w *"]{1,24}:\**[ \t]{0,4})(`{3,}|~{3,})([^`]*)$/;
/** Blocks in these languages can hold other fences. */
const PROSE = /^(?:md|markdown|text|txt|plaintext)$/;

interface Block {
  fence: string;
  language: string;
  start: number;
  end?: number;
}

/**
 * Which lines lie in a code block. People forget to close a fence and answers get cut off, and that must hide no turn.
 * A stray fence pairs with the next bare one and shifts the pairs after it, so where one is left over those are let go.
 */
export function codeLines(lines: string[]): Uint8Array {
  const blocks: Block[] = [];
  let open: Block | undefined;
  function giveUp(): void {
    for (let last = open; last?.language === ''; ) last = blocks.pop();
  }
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (!line.includes('```') && !line.includes('~~~')) continue;
    const [, fence, info] = FENCE.exec(line) ?? [];
    if (fence === undefined || (open && !fence.startsWith(open.fence))) continue;
    const language = info?.trim() ?? '';
    if (open && language === '') {
      blocks.push({ ...open, end: index });
      open = undefined;
    } else if (!open || !PROSE.test(open.language)) {
      giveUp();
      open = { fence, language, start: index };
    }
  }
  giveUp();
  const inCode = new Uint8Array(lines.length);
  for (const { start, end } of blocks) inCode.fill(1, start + 1, end);
  return inCode;
}

export function sectionsOutsideCode<Mark>(lines: string[], markOf: MarkOf<Mark>): ReturnType<typeof sectionsOf<Mark>> {
  const inCode = codeLines(lines);
  return sectionsOf(lines, (line, index) => (inCode[index] ? null : markOf(line, index)));
}

const RULE_OR_BLANK = /^\s*(?:(?:-{3,}|\*{3,}|_{3,}|={3,})\s*)?$/;

/** A message's text, without the rule that parts it from the next. */
export function withoutRule(body: string[]): string {
  let end = body.length;
  while (end > 0 && (body[end - 1] === '' || RULE_OR_BLANK.test(body[end - 1] as string))) end--;
  return end === 0 ? '' : body.slice(0, end).join('\n').trim();
}
