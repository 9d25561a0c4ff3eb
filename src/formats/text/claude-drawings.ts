import type { Section } from './sections.ts';

// Claude Code draws its screen anew, whole or in part, and a terminal's scrollback keeps every drawing.

export type Mark = { voice: 'user' | 'agent' | 'folded' | 'client'; first: string };

const CALL_START = /^[\w-]+(?:| [A-Z][a-z]+| - \S+ )\(/;
/** So much of an answer's first line fits on any screen. */
const OPENING = 30;
/** In messages. */
const LONGEST_PART = 200;

/** Whether a message of the agent's is words, and no call. */
export function isProse({ voice, first }: Mark): boolean {
  return voice === 'agent' && !CALL_START.test(first);
}

/** What stays the same when a session is drawn anew: its prompts, the agent's first message, and its first that is no call. */
function outlineOf(drawing: Section<Mark>[]): string[][] {
  const startsOf = (voice: Mark['voice']): string[] =>
    drawing.filter(({ mark }) => mark.voice === voice).map(({ mark }) => mark.first.trim().slice(0, 30));
  const answers = startsOf('agent');
  return [startsOf('user'), answers.slice(0, 1), answers.filter((start) => !start.includes('(')).slice(0, 1)];
}

const isContinued = (outline: string[][], later: string[][]): boolean =>
  outline.every((starts, list) => starts.every((start, at) => later[list]?.[at]?.startsWith(start)));

/** A drawing of the whole session starts with the banner. */
function withoutWholeDrawings(sections: Section<Mark>[], banners: number[]): Section<Mark>[] {
  if (banners.length < 2) return sections;
  const drawings: Section<Mark>[][] = [[], ...banners.map(() => [])];
  let at = 0;
  for (const section of sections) {
    while (section.line > (banners[at] ?? Infinity)) at++;
    drawings[at]?.push(section);
  }
  const kept: Section<Mark>[][] = [];
  let later: string[][] = [];
  for (const drawing of drawings.reverse()) {
    const outline = outlineOf(drawing);
    if (isContinued(outline, later)) continue;
    kept.push(drawing);
    later = outline;
  }
  return kept.reverse().flat();
}

/** One drawing may break off in a message or a line, or the next may start in one. */
const agree = (a: string, b: string): boolean => (a.length < b.length ? b.startsWith(a) : a.startsWith(b));

const opensAlike = (earlier: Mark | undefined, later: Mark | undefined): boolean =>
  earlier !== undefined && earlier.voice === later?.voice && agree(earlier.first.trimEnd(), later.first.trimEnd());

/** A model in a loop repeats itself too, and a prompt that is sent again may get the same error. Neither is wrapped anew. */
function isDrawnAgain(earlier: Section<Mark>[], later: Section<Mark>[]): boolean {
  const isRewrapped = earlier.some(
    ({ mark }, at) =>
      mark.first.trimEnd() !== later[at]?.mark.first.trimEnd() && (mark.voice === 'user' || isProse(mark)),
  );
  if (!isRewrapped) {
    const hasPrompt = earlier.some(({ mark }) => mark.voice === 'user');
    if (!hasPrompt || earlier.filter(({ mark }) => isProse(mark)).length < 2) return false;
  }
  // Results are cut to the screen's width, so they can be compared only where that is the same.
  const wordsOf = ({ mark, body }: Section<Mark>): string =>
    (mark.first + (isRewrapped ? body.text.split('⎿', 1)[0] : body.text)).replace(/\s+/g, '');
  return earlier.every((message, at) => agree(wordsOf(message), wordsOf(later[at] as Section<Mark>)));
}

/** The last messages are drawn again with no banner, as after a resize, so they stand twice in a row. */
function withoutPartDrawings(sections: Section<Mark>[]): Section<Mark>[] {
  const messages = sections.filter(
    ({ mark: { voice, first } }) =>
      voice === 'user' || (voice === 'agent' && !(first.endsWith('expand)') && first.includes('…'))),
  );
  const lastSeen = new Map<string, number>();
  const stale = new Set<Section<Mark>>();
  let judged = 0;
  for (let at = 0; at < messages.length; at++) {
    const { mark } = messages[at] as Section<Mark>;
    if (mark.first.length < OPENING || !isProse(mark)) continue;
    const opening = mark.first.slice(0, OPENING);
    const length = at - (lastSeen.get(opening) ?? -Infinity);
    lastSeen.set(opening, at);
    const repeats = (index: number): boolean => opensAlike(messages[index - length]?.mark, messages[index]?.mark);
    if (length > LONGEST_PART || at < judged || !repeats(at)) continue;
    let start = at;
    while (start > judged && at - start < length - 1 && repeats(start - 1)) start--;
    for (judged = at + 1; judged < start + length && repeats(judged); ) judged++;
    if (judged < start + length) continue;
    const earlier = messages.slice(start - length, start);
    if (isDrawnAgain(earlier, messages.slice(start, judged))) for (const message of earlier) stale.add(message);
  }
  return stale.size === 0 ? sections : sections.filter((section) => !stale.has(section));
}

/** Of several drawings the last counts. `banners` are the lines that have one. */
export const withoutRedrawn = (sections: Section<Mark>[], banners: number[]): Section<Mark>[] =>
  withoutPartDrawings(withoutWholeDrawings(sections, banners));
