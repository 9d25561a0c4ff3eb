import { remembered } from '../../common/remembered.ts';

// Cues are lists of phrases and not patterns, because compiling a long pattern takes longer than a small run does.

declare const flattened: unique symbol;

/** Lower-case words without apostrophes, a space on both sides of each, and `|` where a clause starts. */
export type Speech = string & { readonly [flattened]: true };

export const speechOf = (text: string): Speech =>
  ` | ${text} `
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[,;!?\n]|[.:](?!\w)/g, ' | ')
    .replace(/[^a-z\d|]+/g, ' ') as Speech;

/** Each also without its spaces: a search that starts with a space stops at every word. */
const listOf = remembered((phrases: string) => phrases.split(', ').map((bare) => ({ bare, spaced: ` ${bare} ` })));

/** Whether any of the phrases, which are separated by commas, is said. */
export const says = (speech: Speech, phrases: string): boolean =>
  listOf(phrases).some(({ bare, spaced }) => speech.includes(bare) && speech.includes(spaced));

/** The last words, back to the start of their clause or to one of the `breaks`. */
export function lastWords(speech: Speech, count: number, breaks: readonly string[]): Speech {
  const words = speech.trim().split(' ').slice(-count);
  const start = words.findLastIndex((word) => word === '|' || breaks.includes(word));
  return ` ${words.slice(start + 1).join(' ')} ` as Speech;
}
