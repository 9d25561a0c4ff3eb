import { unique } from '../../common/collections.ts';
import type { Lines } from './lines.ts';

/** The lines from one mark, such as a speaker's name, to the next. */
export interface Section<Mark> {
  mark: Mark;
  /** Of the mark, from 1. */
  line: number;
  body: Lines;
}

type MarkAt<Mark> = (index: number) => Mark | false | null | undefined;

export function sectionsOf<Mark>(lines: Lines, markAt: MarkAt<Mark>): { before: Lines; sections: Section<Mark>[] } {
  const sections: Section<Mark>[] = [];
  let before = lines;
  function endAt(index: number): void {
    const last = sections.at(-1);
    if (last) last.body = lines.part(last.line, index);
    else before = lines.part(0, index);
  }
  for (let index = 0; index < lines.length; index++) {
    const mark = markAt(index);
    if (!mark) continue;
    endAt(index);
    sections.push({ mark, line: index + 1, body: lines });
  }
  endAt(lines.length);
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
  end: number;
}

/**
 * Which lines lie in a code block. People forget to close a fence and answers get cut off, and that must hide no turn.
 * A stray fence pairs with the next bare one and shifts the pairs after it, so where one is left over those are let go.
 * No fence counts on the lines that `ignored` marks.
 */
export function codeLines(lines: Lines, ignored?: Uint8Array): Uint8Array {
  const blocks: Block[] = [];
  let open: Block | undefined;
  function giveUp(): void {
    for (let last = open; last?.language === ''; ) last = blocks.pop();
  }
  const [ticks, tildes] = [lines.holding('```'), lines.holding('~~~')];
  for (const index of tildes.length === 0 ? ticks : unique([...ticks, ...tildes]).sort((a, b) => a - b)) {
    const { 1: fence, 2: info } = (!ignored?.[index] && FENCE.exec(lines.at(index))) || [];
    if (fence === undefined || (open && !fence.startsWith(open.fence))) continue;
    const language = info?.trim() ?? '';
    // People go on typing after the fence that ends their paste.
    if (open && (language === '' || (info?.[0] === ' ' && language.includes(' ')))) {
      open.end = index;
      blocks.push(open);
      open = undefined;
    } else if (!open || !PROSE.test(open.language)) {
      giveUp();
      open = { fence, language, start: index, end: index };
    }
  }
  giveUp();
  const inCode = new Uint8Array(lines.length);
  for (const { start, end } of blocks) inCode.fill(1, start + 1, end);
  return inCode;
}

export function sectionsOutsideCode<Mark>(lines: Lines, markAt: MarkAt<Mark>): ReturnType<typeof sectionsOf<Mark>> {
  const inCode = codeLines(lines);
  return sectionsOf(lines, (index) => !inCode[index] && markAt(index));
}

const RULE = /^(?:-{3,}|\*{3,}|_{3,}|={3,})$/;

/** A message's text, without the rule that parts it from the next. */
export function withoutRule(message: string): string {
  let text = message.trimEnd();
  while (text !== '' && '-*_='.includes(text.at(-1) as string)) {
    const start = text.lastIndexOf('\n') + 1;
    if (!RULE.test(text.slice(start).trimStart())) break;
    text = text.slice(0, start).trimEnd();
  }
  return text.trimStart();
}

/** The first top-level heading of the lines above a chat. */
export const titleIn = (lines: Lines): string | undefined =>
  lines
    .toArray()
    .find((line) => line.startsWith('# '))
    ?.slice(2)
    .trim();
