import type { Outline } from '../model/format.ts';

const DEEPEST = 4;
const MOST_KEYS = 2000;
const LONGEST_WORD = 80;
const STRING_STOP = /["\\\n]/g;

/** Where a string that opens at `start` ends: at its quote, or at the line's end if it is cut short. */
function endOfString(text: string, start: number): number {
  STRING_STOP.lastIndex = start + 1;
  while (STRING_STOP.test(text)) {
    if (text[STRING_STOP.lastIndex - 1] !== '\\') return STRING_STOP.lastIndex - 1;
    if (text[STRING_STOP.lastIndex] !== '\n') STRING_STOP.lastIndex++;
  }
  return text.length;
}

/**
 * The outline of each outermost object in JSON or JSON Lines, whatever its key order and spacing.
 * The text may stop anywhere, and a damaged line costs only itself.
 */
export function* outlinesOf(text: string): Generator<Outline> {
  const tokens = /["{}:]|\n(?=[{[])/g;
  let outline = new Map<string, string>();
  /** The path of each open object. */
  let open: string[] = [];
  /** The current key's path in each open object. */
  let keys: string[] = [];
  let word = '';
  let keyEnd = -1;
  while (tokens.test(text)) {
    const at = tokens.lastIndex - 1;
    const token = text[at];
    let isOver = false;
    if (token === '"') {
      const end = endOfString(text, at);
      word = text.slice(at + 1, Math.min(end, at + LONGEST_WORD));
      const key = keys.at(-1) ?? '';
      const isValue = at - keyEnd < 40 && text.slice(keyEnd, at).trim() === '';
      if (isValue && outline.get(key) === '') outline.set(key, word);
      isOver = text[end] !== '"';
      tokens.lastIndex = isOver ? end : end + 1;
    } else if (token === ':') {
      if (open.length === 0 || open.length > DEEPEST) continue;
      const key = open.at(-1) + word;
      keys[open.length - 1] = key;
      keyEnd = tokens.lastIndex;
      if (outline.size < MOST_KEYS && !outline.has(key)) outline.set(key, '');
    } else if (token === '{') {
      open.push(open.length === 0 || open.length >= DEEPEST ? '' : `${keys.at(-1)}.`);
      keys.push('');
    } else if (token === '}') {
      open.pop();
      keys.pop();
      isOver = open.length === 0;
    } else {
      // An object at the start of a line begins a record, unless the line before asks for a value.
      isOver = !/[[,:]\s*$/.test(text.slice(Math.max(0, at - 4), at));
    }
    if (!isOver) continue;
    if (outline.size > 0) {
      yield outline;
      outline = new Map();
    }
    open = [];
    keys = [];
  }
  if (outline.size > 0) yield outline;
}
