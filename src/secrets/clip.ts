import { joinedWide } from '../common/rewrite.ts';
import { GAP } from '../common/text.ts';
import { findSecrets } from './find.ts';

const MARGIN = 300;

/** A cut near `at`, on the side of `direction`, that leaves no part of a secret without the rest. */
function safeCut(text: string, at: number, reach: number, direction: 1 | -1): number {
  const near = direction < 0 ? text.slice(at - reach, at) : text.slice(at, at + reach);
  const lineBreak = direction < 0 ? near.lastIndexOf('\n') : near.indexOf('\n');
  let cut = lineBreak < 0 ? at : direction < 0 ? at - reach + lineBreak : at + lineBreak + 1;
  // The start of a line has all of its context, unless it goes on with a wrapped key.
  if (lineBreak >= 0 && (direction < 0 || !/^[ \t>]*[\w+/=-]{6,}\r?(?:\n|$)/.test(text.slice(cut, cut + 200))))
    return cut;
  const from = Math.max(0, cut - MARGIN);
  for (let steps = 0; steps < MARGIN && /[\w@.+-]|[\uDC00-\uDFFF]/.test(text.charAt(cut)); steps++) cut += direction;
  const hit = findSecrets(joinedWide([text.slice(from, cut + MARGIN)])).find(
    ({ start, end }) => from + start - 40 < cut && cut < from + end,
  );
  return Math.max(0, hit ? from + (direction < 0 ? Math.min(hit.start, cut - from) : hit.end) : cut);
}

/** About the first `head` and last `tail` characters of text that is not masked yet. */
export function clip(text: string, head: number, tail = 0): string {
  if (text.length <= head + tail + 40) return text;
  const start = text.slice(0, safeCut(text, head, head >> 1, -1));
  const end = tail > 0 ? text.slice(safeCut(text, text.length - tail, tail >> 1, 1)) : '';
  // Joining copies. A slice or a `+` would keep the whole text alive.
  return [start, GAP, end].join('');
}

/** A name from a transcript, which could be any text, cut to fit a label. */
export const shortName = (name: string): string => clip(name, 40).replace(GAP, '…');
