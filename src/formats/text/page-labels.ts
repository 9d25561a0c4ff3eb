import type { Label } from './labels.ts';
import type { Lines } from './lines.ts';

// A chat's page has a heading for screen readers above each message. It is in the person's language, and names a custom GPT.

const HEADING = /^(?:#{1,6} )?\*{0,2}(\S.{0,99}?) ?[:：]\*{0,2} *$|^((?:You|Gemini) said) *$/;
const PERSON = /^(?:You said|Vous avez dit|Dijiste|Você disse|Hai detto|Вы сказали|Bạn đã nói|나의 말|您[说說])$/;
/** These also stand alone in answers. */
const MAYBE_PERSON = /^(?:你[说說]|あなた|Du)$/;
const SAID = '(?: (?:said|a dit|dijo|disse|ha detto|сказал|đã nói|sagte|[说說])|의 말)$';
const PRODUCT = new RegExp(`^(?:(?:O )?ChatGPT|Gemini)${SAID}`);
const ANY_NAME = new RegExp(`.${SAID}`);
/** The German and the Japanese page have no verb. */
const BARE_PRODUCT = 'ChatGPT';
const LONGEST_HEADING = 120;
/** Gemini's heading may go on with the prompt's first words. */
const ECHO = 'You said ';

interface Heading {
  index: number;
  name: string;
}

interface Turn {
  prompt?: Heading;
  answers: Heading[];
}

const nameOn = (line: string): string => {
  const match = line.length <= LONGEST_HEADING ? HEADING.exec(line) : null;
  return match?.[1] ?? match?.[2] ?? '';
};

function isEchoed(lines: Lines, index: number): boolean {
  const unspaced = (text: string): string => text.replace(/\s+/g, '');
  const echo = unspaced(lines.at(index).slice(ECHO.length)).replace(/…$/, '').slice(0, 40);
  return echo !== '' && unspaced(lines.part(index + 1, index + 20).text).startsWith(echo);
}

const isPerson = (name: string): boolean => PERSON.test(name) || MAYBE_PERSON.test(name);

/** Nothing where the first heading is not ahead of line `limit`. */
function turnsIn(lines: Lines, inCode: Uint8Array, limit: number): Turn[] {
  const turns: Turn[] = [];
  for (let index = 0; index < (turns.length > 0 ? lines.length : limit); index++) {
    const line = inCode[index] ? '' : lines.at(index);
    const name = line.startsWith(ECHO) && isEchoed(lines, index) ? ECHO.trim() : nameOn(line);
    if (name === '') continue;
    const last = turns.at(-1);
    if (isPerson(name)) turns.push({ prompt: { index, name }, answers: [] });
    else if (!last && PRODUCT.test(name)) turns.push({ answers: [{ index, name }] });
    else if (ANY_NAME.test(name) || (name === BARE_PRODUCT && MAYBE_PERSON.test(last?.prompt?.name ?? '')))
      last?.answers.push({ index, name });
  }
  return turns.filter(({ prompt, answers }) => answers.length > 0 || PERSON.test(prompt?.name ?? ''));
}

/** Messages quote people too, so of other names than the product's only the one that most turns have is a speaker. */
function answersOf(turns: Turn[]): Heading[][] {
  const uses = new Map<string, number>();
  for (const { answers } of turns)
    for (const name of new Set(answers.map((answer) => answer.name))) uses.set(name, (uses.get(name) ?? 0) + 1);
  const usesOf = ({ name }: Heading): number => uses.get(name) ?? 0;
  return turns.map(({ answers }, at) => {
    const products = answers.filter(({ name }) => name === BARE_PRODUCT || PRODUCT.test(name));
    if (products.length > 0) return products;
    const mayBeUnanswered = at > 0 && at === turns.length - 1;
    return answers
      .filter((answer) => !mayBeUnanswered || usesOf(answer) > 1)
      .sort((a, b) => usesOf(b) - usesOf(a))
      .slice(0, 1);
  });
}

export const alternate = (labels: Label[]): boolean =>
  labels.every(({ isUser }, at) => isUser !== labels[at - 1]?.isUser);

const labelOf = ({ index, name }: Heading, isUser: boolean): Label => ({
  index,
  isUser,
  name,
  rest: '',
  margin: '',
  strength: 2,
  form: name.toLowerCase(),
});

/** The speakers of a page whose headings start ahead of line `limit`. `found` are the labels that any chat might have. */
export function labelsOfPage(lines: Lines, inCode: Uint8Array, limit: number, found: Label[]): Label[] | undefined {
  const turns = turnsIn(lines, inCode, limit);
  const answers = answersOf(turns);
  const labels = turns.flatMap(({ prompt }, at) => [
    ...(prompt ? [labelOf(prompt, true)] : []),
    ...(answers[at] ?? []).map((answer) => labelOf(answer, false)),
  ]);
  if (labels.every(({ isUser }) => isUser)) return undefined;
  const own = new Set(labels.map(({ index }) => index));
  const rivals = found.filter(({ index }) => !own.has(index));
  if (!labels.some(({ isUser }) => isUser)) return rivals.some(({ isUser }) => isUser) ? undefined : labels;
  // Someone who pastes several pieces may mix forms, and their turns then alternate only with all of them.
  const mixed = [...labels, ...rivals].sort((a, b) => a.index - b.index);
  if (!alternate(labels) && alternate(mixed)) return mixed;
  return labels.some(({ name }) => PRODUCT.test(name)) || rivals.length < turns.length ? labels : undefined;
}

/** A line that is one quotation to its end, with more after it. */
const WHOLE_QUOTATION = /^\s*(?:> ?)?[*_]{0,2}["“«„「](?:[^"“”»」\n]*|.*["“”»」][*_.]{0,3} *)\n\s*\S/;
/** Markdown sets one off with a blank line. On a page, a prompt stands right under its heading. */
const BLOCK_QUOTATION = /^\n>/;

/** A prompt may open with a quotation too: of an answer or an error, and then with the person's own words beside it. */
function opensQuotation(lines: Lines, index: number): boolean {
  const heading = lines.at(index);
  if (heading[0] === '#' || !/[:：]/.test(heading) || !isPerson(nameOn(heading))) return false;
  const below = lines.part(index + 1, index + 8).text.slice(0, 2000);
  return BLOCK_QUOTATION.test(below) || WHOLE_QUOTATION.test(below);
}

/** Answers introduce the person's words as the page does. A quotation follows then, and no answer to it. */
export function withoutQuotations(lines: Lines, speakers: Label[]): Label[] {
  // A copy may start in the middle of an answer.
  let isInAnswer = speakers.some(({ isUser }) => !isUser);
  return speakers.filter(({ index, isUser }, at) => {
    if (isUser && isInAnswer && speakers[at + 1]?.isUser !== false && opensQuotation(lines, index)) return false;
    isInAnswer = !isUser;
    return true;
  });
}

/** A clipper's front matter, or the page's first link: the copy starts above the chat, and not in a prompt. */
const TOP_OF_PAGE = /^\s*(?:---\n\w+: |\[?Skip to content\b)/;

/**
 * A selection that starts at the first prompt's words leaves out its heading. Where later prompts have none either,
 * nothing parts them from the answers.
 */
export function withFirstPrompt(lines: Lines, speakers: Label[]): Label[] {
  const [first] = speakers;
  if (!first || first.isUser || !PRODUCT.test(nameOn(lines.at(first.index)))) return speakers;
  const above = lines.part(0, first.index);
  const hasWords = above.some((index) => above.first(index) !== '#' && /[\p{L}\d]/u.test(above.at(index)));
  const isParted = speakers.length === 1 || speakers.some(({ isUser }) => isUser);
  return hasWords && isParted && !TOP_OF_PAGE.test(above.text)
    ? [labelOf({ index: -1, name: '' }, true), ...speakers]
    : speakers;
}
