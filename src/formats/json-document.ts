import { SteerlogError } from '../common/errors.ts';
import { type Fields, fieldsOf, isFields, parseJson, stringOf } from '../common/json.ts';
import { GLANCE_BYTES, type Input, type ReadContext } from '../model/format.ts';
import { jsonStart } from './detect.ts';
import { readJsonLines } from './json-lines.ts';

export interface JsonDocument {
  /** The object, or the objects of an array or of JSON Lines. */
  roots: Fields[];
  /** The line where a value next stands. Values must be asked for in the order of the file. */
  lineOf(value: unknown): number;
}

/** Each miss searches to the end of the file. */
const MOST_MISSES = 8;

function lineFinder(text: string): JsonDocument['lineOf'] {
  let nextBreak = text.indexOf('\n');
  let position = 0;
  let line = 1;
  let misses = 0;
  return (value) => {
    if (nextBreak < 0 || nextBreak === text.length - 1 || misses > MOST_MISSES || !stringOf(value)) return line;
    const found = text.indexOf(`${value}"`, position);
    if (found < 0) misses++;
    else position = found + 1;
    for (; nextBreak >= 0 && nextBreak < position; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    return line;
  };
}

/** A file that is JSON as a whole. */
export function readDocument(input: Input): JsonDocument {
  const text = input.text();
  const json = text.slice(jsonStart(text));
  const whole = parseJson(json);
  const values =
    whole === undefined
      ? json
          .trim()
          .split(/\n(?=\{)/)
          .map(parseJson)
      : Array.isArray(whole)
        ? whole
        : [whole];
  if (values.includes(undefined))
    throw new SteerlogError(`${input.name} is not valid JSON: it is damaged or cut short. Save or export it again.`);
  return { roots: values.filter(isFields), lineOf: lineFinder(text) };
}

const OPENS_DOCUMENT = /^[[{]\r?\n/;
/** The first line of VS Code's log of changes, which can hold a whole chat. */
const OPENS_CHANGES = /^\{\s*"(?:kind"\s*:\s*\d|v")/;

/** Whether a format that comes in both shapes is here as one document, with `key` in it, and not as a log of lines. */
function isDocument(input: Input, key: string): boolean {
  const glance = input.head(GLANCE_BYTES);
  if (OPENS_DOCUMENT.test(glance)) return true;
  if (glance.startsWith('{"kind":0,')) return false;
  const head = glance.startsWith('{"') && glance.includes('}\n') ? glance : input.head();
  const json = head.slice(jsonStart(head)).trimStart();
  const lineEnd = json.indexOf('\n');
  const first = lineEnd < 0 ? json : json.slice(0, lineEnd);
  if (/^[[{]\s*$/.test(first)) return true;
  const record = parseJson(first);
  if (record !== undefined) return Array.isArray(record) || key in fieldsOf(record);
  // A first line that is longer than the head, or damaged.
  return lineEnd < 0 ? !OPENS_CHANGES.test(first) : !/\n\{/.test(input.head().slice(head.length - json.length));
}

/**
 * Reads a format that comes as a log of lines, or as documents that each have `key`. Gives the documents,
 * or nothing once it has replayed a log. A log that was turned into one array is still a log.
 */
export function documentsOrLog(
  input: Input,
  context: ReadContext,
  key: string,
  replay: (entry: Fields, line: number) => void,
): JsonDocument | undefined {
  const document = isDocument(input, key) ? readDocument(input) : undefined;
  if (document?.roots.some((root) => key in root)) return document;
  if (document) for (const entry of document.roots) replay(entry, 1);
  else readJsonLines(input, context, replay);
  return undefined;
}

/** A small JSON file that the agent keeps near the input. */
export const fieldsBeside = (input: Input, path: string): Fields =>
  fieldsOf(parseJson(input.beside?.(path)?.text() ?? '{}'));
