import { unique } from '../common/collections.ts';
import { SteerlogError } from '../common/errors.ts';
import { hasTable } from '../common/store.ts';
import { withLineFeeds } from '../common/text.ts';
import { type Format, GLANCE_BYTES, type Input } from '../model/format.ts';
import { FORMATS, PASTED } from './index.ts';
import { outlinesOf } from './outline.ts';

/** A first line can hold a long paste or a few screenshots. */
const REACHES = [2 ** 16, 2 ** 20, 2 ** 23, 2 ** 26];
const MOST_RECORDS = 2000;
/** A stray zero can come along in a paste. This many make a file binary. */
const BINARY_ZEROS = 3;

/** An unpacked ChatGPT export has one that is as large as all of its conversations. */
const WEB_PAGE = /^\s*<(?:!doctype )?html[\s>]/i;
/** How files start that hold no plain text, and what to do about each. */
const WRAPPED: [start: string, advice: string][] = [
  ['\u001F\uFFFD', 'It is packed with gzip: unpack it first.'],
  ['{\\rtf', 'It is rich text (RTF): save it as plain text.'],
  ['%PDF-', 'It is a PDF: copy its text into a plain text file.'],
  ['version https://git-lfs.', 'It is a Git LFS pointer: fetch the file with `git lfs pull`.'],
];
const JSON_START = /^[\s\0]*(?:\[\s*(?:\][\s\uFEFF]*\[\s*)*)?\{\s*"/;
/** JSON after a title, a program's note, or the stump of a line. A code fence makes it an example in a text. */
const JSON_AFTER_PREAMBLE = /^(?:\s*\n)?(?:(?![ \t]*(?:```|~~~))[^\n]*\n){1,6}?(?=\[?\s{0,40}\{\s{0,40}")/;
/** Older versions of `opencode export` end their note with no line break. */
const JSON_AFTER_NOTE = /^Exporting session: \w{1,60}(?=\{\s{0,40}")/;

/** Tells a file that is no transcript from a transcript that is broken. */
export class UnknownFormat extends SteerlogError {
  constructor(name: string, hint = '') {
    const names = unique(FORMATS.map(({ from }) => from)).join(', ');
    super(`${name} is in no format that steerlog reads (${names}).${hint || ' Check that it is a transcript.'}`);
  }
}

/** Where the JSON in a text begins. */
export const jsonStart = (text: string): number | undefined =>
  JSON_START.test(text) ? 0 : (JSON_AFTER_NOTE.exec(text) ?? JSON_AFTER_PREAMBLE.exec(text))?.[0].length;

function byRecords(text: string, candidates: Format[]): Format | undefined {
  let seen = 0;
  for (const record of outlinesOf(text)) {
    const format = candidates.find(({ json }) => json?.(record));
    if (format || ++seen > MOST_RECORDS) return format;
  }
  return undefined;
}

function byJson(input: Input, first: string, candidates: Format[]): Format | undefined {
  let before = -1;
  for (const reach of REACHES) {
    const head = before < 0 ? first : input.head(reach);
    if (head.length === before) break;
    before = head.length;
    const start = jsonStart(head);
    const format = start === undefined ? undefined : byRecords(head.slice(start), candidates);
    // Only a long first line, or JSON that has shown no telling key yet, is worth reading further.
    if (format || (start === undefined && head.trimStart().split('\n', 8).length === 8)) return format;
  }
  return undefined;
}

function byContent(input: Input, head: string, candidates: Format[]): Format | undefined {
  const { store } = input;
  if (store)
    return store.read((query) => candidates.find(({ tables }) => tables?.some((table) => hasTable(query, table))));
  if (JSON_START.test(head)) return byJson(input, head, candidates);
  const text = withLineFeeds(head).trimStart();
  return candidates.find((format) => format.text?.test(text)) ?? byJson(input, head, candidates);
}

/** For an input that gave nothing when read as `from`. */
export function refuseOtherFormat(input: Input, from: string): void {
  const actual = byContent(input, input.head(), FORMATS)?.from ?? from;
  if (actual !== from)
    throw new SteerlogError(`${input.name} is in the ${actual} format, not ${from}. Leave out --from.`);
}

/** The format of an input, by its content. A blank input has none. */
export function formatOf(input: Input, from: string | undefined): Format | undefined {
  const candidates = FORMATS.filter((format) => from === undefined || format.from === from);
  // Claude Code's and Codex's readers take any JSON Lines, and say which lines they skip.
  const takesAnyLines = from === 'claude' || from === 'codex';
  const glance = input.head(GLANCE_BYTES);
  if (takesAnyLines && glance.startsWith('{"')) return candidates[0];
  const known = JSON_START.test(glance) ? byRecords(glance, candidates) : undefined;
  if (known && !known.isVague) return known;
  const head = input.head();
  if (head.trim() === '' && input.head(2 ** 20).trim() === '') return undefined;
  if (/^(?:\uFFFD\uFFFD(?:.\0|\0.)|.{0,200}?(?:[\t-~]\0){6})/s.test(head))
    throw new SteerlogError(`${input.name} is saved as UTF-16. Save it as UTF-8 and run again.`);
  const advice = WRAPPED.find(([start]) => head.startsWith(start))?.[1];
  if (advice) throw new UnknownFormat(input.name, ` ${advice}`);
  const [named] = candidates;
  if (takesAnyLines) return named;
  const format = byContent(input, head, candidates);
  if (format) return format;
  const isText = !input.store && head.split('\0', BINARY_ZEROS + 1).length <= BINARY_ZEROS && !JSON_START.test(head);
  if (isText && !WEB_PAGE.test(head) && candidates.includes(PASTED)) return PASTED;
  if (from === undefined) throw new UnknownFormat(input.name);
  refuseOtherFormat(input, from);
  if (input.store || !JSON_START.test(head) || named?.json === undefined) throw new UnknownFormat(input.name);
  return named;
}
