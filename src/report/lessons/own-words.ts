// A prompt often carries other people's text: a page, a log, a review, a plan. Only what the person wrote may become an order.

import type { Turn } from '../../model/turn.ts';

const LONGEST_TYPED = 2000;
const LONGEST_OPENING = 400;

/** How a line of a document or of a program's output starts. */
const DOCUMENT_LINE =
  /^(?:#{1,4} \S|[|│⎿●⏺]|<\/?[a-zA-Z!][\w-]{0,30}[ >]|(?:[-*] |\d{1,2}\. )?\*\*\w|---|===|at \S{1,200} \(|npm (?:ERR|WARN|error|warn)|[Ee]rror:|Traceback|\$ )/;

// What people write ahead of a paste, in lower case. The first two end at a colon or at the end of a line.
const REPORTS =
  /\b(?:(?<!\b(?:i|we)(?: just| already| have)? )(?:says?|said|reads|wrote|writes|states|suggest(?:s|ed)|recommends|replied|prints|printed|shows|returned|has(?=$)|contains)|according to|pasted?|copied)\b.{0,50}$/;
const PRESENTS =
  /(?:\b(?:here's|here is|here are|this is|got|get|getting|found|saw|see|from|summari[sz]e|translate|explain|review|read|check|look at|about)\b.{0,50}\b|^)(?:(?<!^)this|following|below|page|site|docs?|readme|article|post|blog|issue|ticket|comments?|review|feedback|output|logs?|error|e-?mail|message|text|answer|prompt|source|http\S*)\b(?:(?<!^\w+).{0,50})?$/;
const CITES =
  /\b(?:page|site|docs?|readme|article|post|blog|issue|ticket|comment|output|log|error|e-?mail|message|file|it) (?:says|said|states|tells)\b/;
const CITING = [' says', ' said', ' states', ' tells'];

/** Where in a line its writer hands over to someone else's text. */
function handoverIn(line: string, isLast: boolean): number {
  const lower = line.toLowerCase();
  const cited = CITING.some((verb) => lower.includes(verb)) ? CITES.exec(lower) : null;
  const limit = cited ? cited.index + cited[0].length : lower.length;
  const introduces = (end: number): boolean => {
    const lead = lower.slice(Math.max(0, end - 120), end);
    return REPORTS.test(lead) || PRESENTS.test(lead);
  };
  for (let colon = lower.indexOf(': '); colon >= 0 && colon < limit; colon = lower.indexOf(': ', colon + 1))
    if (introduces(colon)) return colon;
  if (cited) return limit;
  const end = lower.endsWith(':') ? limit - 1 : limit;
  return !isLast && introduces(end) ? end : -1;
}

/** A quotation long enough to be a sentence. A quoted name stays. */
const QUOTATION =
  /["“](?=(?:[^"“”\s]{1,40}\s{1,4}){4})[^"“”]{1,1500}["”]|(?<=^|\s)'(?=(?:[^'\s]{1,40} ){4})[^'\n]{1,400}'(?!\w)/g;
export const QUOTED = '“…”';

/** The part of a prompt that its sender wrote. */
export function ownWords(prompt: string): string {
  let text = prompt.slice(0, LONGEST_TYPED * 4);
  if (text[0] === '/') text = text.replace(/^\/[\w:-]{1,60}\s/, '');
  if (text.includes('```'))
    text = text
      .split('```')
      .filter((_, index) => index % 2 === 0)
      .join('\n');
  if (text.length > LONGEST_TYPED) text = text.slice(0, Math.max(0, text.slice(0, LONGEST_OPENING).indexOf('\n')));
  const lines = text.replaceAll('’', "'").trim().split('\n');
  const own: string[] = [];
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (line === '' || line[0] === '>') continue;
    if (DOCUMENT_LINE.test(line)) break;
    const handover = handoverIn(line, index === lines.length - 1);
    own.push(handover < 0 ? line : `${line.slice(0, handover)}:`);
    if (handover >= 0) break;
  }
  text = own.join('\n');
  return text.includes('"') || text.includes('“') || text.includes(" '") ? text.replace(QUOTATION, QUOTED) : text;
}

const SENTENCE_END = /(?<=[.!?])(?<!e\.g\.|i\.e\.|etc\.|vs\.| \.\.\.) +|(?<=[。！？])|\n/;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]) +/;

export const ownSentences = ({ text }: Turn): string[] =>
  ownWords(text)
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim().replace(BULLET, ''))
    .filter((sentence) => sentence.length > 2);

const FILLER =
  /^(?:(?:(?:yes|yeah|yep|yup|ok|okay|oh|ah|hmm+|hey|nah|nope|also|and|but|so(?! far)|btw|similarly|please|pls|plz|actually|ugh|sorry|thanks)\b|(?:no|wait|well|again|great|good|cool|right|stop|note|important|one more thing)(?= ?[,:!.–—-]))[\s,:!.–—-]{0,6}){1,6}/;

/** Without the words that only join a sentence to its conversation. */
export const withoutFiller = (sentence: string): string =>
  sentence.slice(FILLER.exec(sentence.slice(0, 80).toLowerCase())?.[0].length ?? 0);
