import { NONE } from '../common/collections.ts';
import { CONTEXT_SHAPES } from './contexts.ts';
import { mayBeRandom, randomSpan } from './randomness.ts';
import type { ContextShape } from './shape.ts';
import { Sieve } from './sieve.ts';
import { TOKEN_SHAPES } from './tokens.ts';

export interface Hit {
  start: number;
  end: number;
  shape: string;
  /** How it was recognised: by a provider's prefix, by the text around it, or by its randomness alone. */
  by: 'token' | 'context' | 'entropy';
}

const TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${TOKEN_SHAPES.map(({ pattern }) => `(${pattern})`).join('|')})`,
  'g',
);
const BASE64_RUN = /[\w+/-]{24,}={0,2}/g;
/** The ids of messages and calls: most of a transcript's random text. */
const RECORD_ID = /(?:toolu|msg|(?:custom_)?call|resp|ses|prt)_[A-Za-z0-9]{20,50}(?![\w+/=.:-])/y;
const WRAPPED_REST = /[ \t]{0,4}\\?\r?\n[ \t>]{0,16}([\w-]{6,400})(?![\w=(/:-])/y;

/** A value can end in the name of the next secret, as in `Cookie: a=…,Cookie: b=…`. */
const LONGEST_NAME = 16;

const ALL_SHAPES = new Sieve(CONTEXT_SHAPES, { findsRuns: true });
const RUNS_ALONE = new Sieve([], { findsRuns: true });

function isRecordId(text: string, start: number): boolean {
  RECORD_ID.lastIndex = start;
  return RECORD_ID.test(text);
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

/** The secrets that a shape finds from an opening on. */
function contextAt(text: string, index: number, shape: ContextShape): Hit[] {
  shape.pattern.lastIndex = index;
  const match = shape.pattern.exec(text);
  const located = match && shape.locate(match);
  if (!located) return NONE;
  return [located]
    .flat()
    .filter(({ start }) => !/\[REDACTED:[\w:-]*$/.test(text.slice(Math.max(0, start - 60), start)))
    .map((span) => ({ ...span, shape: shape.id, by: 'context' }));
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
  for (const { start, end } of RUNS_ALONE.leadsIn(text))
    if (!isRecordId(text, start)) addTokens(text, start, end, hits);
  return hits;
}

/** Where the secrets of a text are, in order, none overlapping. */
export function findSecrets(text: string): Hit[] {
  const hits: Hit[] = [];
  const inContext: Hit[] = [];
  /** Where each shape is next tried. A harmless match may hold the start of a secret one, as in `key=x&token=…`. */
  const resumes = new Map<ContextShape, number>();
  for (const { start, end, shapes } of ALL_SHAPES.leadsIn(text)) {
    if (shapes) {
      for (const shape of shapes) {
        if (start < (resumes.get(shape) ?? 0)) continue;
        for (const hit of contextAt(text, start, shape)) {
          inContext.push(hit);
          if (!shape.reachesAhead) resumes.set(shape, hit.end - LONGEST_NAME);
        }
      }
    } else if (!isRecordId(text, start)) {
      addTokens(text, start, end, hits);
      addRandom(text, start, end, hits);
    }
  }
  return merged(hits.concat(inContext));
}
