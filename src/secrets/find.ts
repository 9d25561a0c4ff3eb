import { CONTEXT_SHAPES, type ContextShape, KEYWORDS } from './contexts.ts';
import { mayBeRandom, randomSpan } from './randomness.ts';
import { TOKEN_SHAPES } from './tokens.ts';

export interface Hit {
  start: number;
  end: number;
  shape: string;
  /** How it was recognised: by a provider's prefix, by the text around it, or by its randomness alone. */
  by: 'token' | 'context' | 'entropy';
}

const SHORTEST_RUN = 20;
const TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${TOKEN_SHAPES.map(({ pattern }) => `(${pattern})`).join('|')})`,
  'g',
);
const BASE64_RUN = /[\w+/-]{24,}={0,2}/g;
/** The ids of messages and calls: most of a transcript's random text. */
const RECORD_ID = /(?:toolu|msg|(?:custom_)?call|resp|ses|prt)_[A-Za-z0-9]{20,50}(?![\w+/=.:-])/y;
const WRAPPED_REST = /[ \t]{0,4}\\?\r?\n[ \t>]{0,16}([\w-]{6,400})(?![\w=(/:-])/y;

const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const JOINER = 4;
const CLASSES = new Uint8Array(128).fill(LOWER, 97, 123).fill(UPPER, 65, 91).fill(DIGIT, 48, 58);
for (const joiner of '_-+/=.:') CLASSES[joiner.charCodeAt(0)] = JOINER;

const classAt = (text: string, index: number): number => {
  const code = text.charCodeAt(index);
  return code < 128 ? (CLASSES[code] as number) : 0;
};

/**
 * Visits each long unbroken run that is busy enough to hold a key; most are paths and names, and are not.
 * It looks ahead by the shortest run and so never reads most of the text.
 */
function forEachBusyRun(text: string, visit: (start: number, end: number) => void): void {
  const { length } = text;
  let start = 0;
  while (start + SHORTEST_RUN <= length) {
    let back = start + SHORTEST_RUN - 1;
    while (back >= start && classAt(text, back) !== 0) back--;
    if (back >= start) {
      start = back + 1;
      continue;
    }
    RECORD_ID.lastIndex = start;
    if (RECORD_ID.test(text)) {
      start = RECORD_ID.lastIndex + 1;
      continue;
    }
    let end = start;
    let piece = 0;
    let longestPiece = 0;
    let humps = 0;
    for (let previous = 0; end < length; end++) {
      const current = classAt(text, end);
      if (current === 0) break;
      piece = current === JOINER ? 0 : piece + 1;
      if (piece > longestPiece) longestPiece = piece;
      if (current === UPPER && previous !== UPPER && previous !== JOINER) humps++;
      previous = current;
    }
    if (longestPiece >= 16 || humps >= 4) visit(start, end);
    start = end + 1;
  }
}

/** A terminal or an editor may have broken a long token into lines. */
function unwrappedEnd(text: string, end: number): number {
  WRAPPED_REST.lastIndex = end;
  const rest = WRAPPED_REST.exec(text)?.[1]?.replace(/[_-]/g, '');
  if (!rest || !mayBeRandom(rest)) return end;
  const next = WRAPPED_REST.lastIndex;
  TOKEN.lastIndex = 0;
  return TOKEN.test(text.slice(end, next)) ? end : next;
}

function addTokens(text: string, start: number, end: number, hits: Hit[]): void {
  const from = Math.max(0, start - 1);
  const run = text.slice(from, end);
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(run); match; match = TOKEN.exec(run)) {
    const resume = TOKEN.lastIndex;
    const shape = TOKEN_SHAPES[match.indexOf(match[0], 1) - 1]?.id as string;
    let tokenEnd = from + resume;
    for (let lines = 0; lines < 8; lines++) tokenEnd = unwrappedEnd(text, tokenEnd);
    if (!/[xX]{12}|EXAMPLE$/.test(match[0]))
      hits.push({ start: from + match.index, end: tokenEnd, shape, by: 'token' });
    TOKEN.lastIndex = resume;
  }
}

function addRandom(text: string, start: number, end: number, hits: Hit[]): void {
  const run = text.slice(start, end);
  BASE64_RUN.lastIndex = 0;
  for (let match = BASE64_RUN.exec(run); match; match = BASE64_RUN.exec(run)) {
    const at = start + match.index;
    const span = randomSpan(match[0], text.slice(Math.max(0, at - 24), at));
    if (span) hits.push({ start: at + span.start, end: at + span.end, shape: 'high-entropy', by: 'entropy' });
  }
}

const AT_KEYWORD = CONTEXT_SHAPES.filter(({ pattern }) => pattern.sticky);
const ANYWHERE = CONTEXT_SHAPES.filter(({ pattern }) => pattern.global);

function addContexts(text: string, hits: Hit[]): void {
  /** Returns where the search goes on. A harmless match may hold the start of a secret one, as in `key=x&token=…`. */
  const take = ({ id, locate }: ContextShape, match: RegExpExecArray): number => {
    const span = locate(match);
    if (!span || /\[REDACTED:[\w:-]*$/.test(text.slice(Math.max(0, span.start - 60), span.start)))
      return match.index + 2;
    hits.push({ ...span, shape: id, by: 'context' });
    return span.end;
  };
  KEYWORDS.lastIndex = 0;
  for (let keyword = KEYWORDS.exec(text); keyword; keyword = KEYWORDS.exec(text)) {
    for (const shape of AT_KEYWORD) {
      shape.pattern.lastIndex = keyword.index;
      const match = shape.pattern.exec(text);
      if (match) KEYWORDS.lastIndex = Math.max(KEYWORDS.lastIndex, take(shape, match));
    }
  }
  for (const shape of ANYWHERE) {
    const { pattern, needs } = shape;
    if (needs && !needs.some((part) => text.includes(part))) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) pattern.lastIndex = take(shape, match);
  }
}

const RANK = { token: 0, context: 1, entropy: 2 };

/** Overlapping hits become one, named after the surest. Randomness never widens a token: it only guesses at the edges. */
function merged(hits: Hit[]): Hit[] {
  const result: Hit[] = [];
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || hit.start >= last.end) {
      result.push(hit);
      continue;
    }
    const [surer, other] = RANK[hit.by] < RANK[last.by] ? [hit, last] : [last, hit];
    const start = other.by === 'entropy' && surer.start - other.start < 12 ? surer.start : last.start;
    result[result.length - 1] = { ...surer, start, end: Math.max(hit.end, last.end) };
  }
  return result;
}

/** Only the secrets that a provider's prefix gives away. They are safe to seek in JSON, HTML or any other rendering. */
export function findTokens(text: string): Hit[] {
  const hits: Hit[] = [];
  forEachBusyRun(text, (start, end) => addTokens(text, start, end, hits));
  return hits;
}

/** Where the secrets of a text are, in order, none overlapping. */
export function findSecrets(text: string): Hit[] {
  const hits: Hit[] = [];
  forEachBusyRun(text, (start, end) => {
    addTokens(text, start, end, hits);
    addRandom(text, start, end, hits);
  });
  addContexts(text, hits);
  return merged(hits);
}
