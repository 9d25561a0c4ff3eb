import type { Reader } from '../../model/format.ts';
import { UnknownFormat } from '../detect.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { type Label, speakersIn } from './labels.ts';
import { Lines, linesOf } from './lines.ts';
import { withoutRule } from './sections.ts';

/** What comes along when a chat is copied from a web page. */
const PAGE_FOOTER = /^(?:ChatGPT|Claude|Gemini) can make mistakes\b/;

/** A tag that closes a message, or the time above each entry of Copilot CLI's `/share`. */
const ENDING = /^(?:<\/(?:user|human|assistant)>|<sub>.{1,40}<\/sub>)\s*$/i;

/** A whole chat may have been copied with the fence around it. */
function withoutOuterFence(lines: Lines): Lines {
  const first = lines.find((index) => lines.at(index).trim() !== '');
  if (!/^`{3,}\w*\s*$/.test(lines.at(first))) return lines;
  const all = lines.toArray();
  const last = all.findLastIndex((line) => line.trim());
  const isFenced = /^`{3,}\s*$/.test(lines.at(last)) && speakersIn(lines).length === 0;
  return isFenced ? Lines.of(all.with(first, '').with(last, '').join('\n')) : lines;
}

function messageOf(lines: Lines, { index, rest, margin, isUser }: Label, end: number | undefined): string {
  const own = lines.part(index + 1, end);
  let hasFooter = false;
  let length = 0;
  for (; length < own.length; length++) {
    const first = own.first(length);
    if (first === '<' && ENDING.test(own.at(length))) break;
    hasFooter ||= (first === 'C' || first === 'G') && PAGE_FOOTER.test(own.at(length));
  }
  const body = own.part(0, length);
  const isSetOff = margin !== '' && /^[ \t>]+$/.test(margin);
  function tidy(line: string): string {
    // The lines of a quoted or indented message share its label's margin.
    const inner = !isSetOff
      ? line
      : line.startsWith(margin)
        ? line.slice(margin.length)
        : line.trim() === margin.trim()
          ? ''
          : line;
    return isUser ? inner.trimEnd() : inner;
  }
  const text =
    isUser || isSetOff || hasFooter
      ? body
          .toArray()
          .filter((line) => !PAGE_FOOTER.test(line))
          .map(tidy)
          .join('\n')
      : body.text;
  return withoutRule(rest.trim() === '' ? text : `${rest.trimEnd()}\n${text}`);
}

export const readPasted: Reader = (input, { named }) => {
  const lines = withoutOuterFence(linesOf(input));
  const speakers = speakersIn(lines);
  // Prompts alone are taken for a conversation only on the user's word.
  if (!speakers.some(({ isUser }) => isUser) || (!named && speakers.every(({ isUser }) => isUser))) {
    const hint =
      speakers[0]?.isUser === true
        ? ' If it is a chat with no answers, add --from transcript.'
        : ' If it is a chat, start each message with "User:" or "Assistant:".';
    throw new UnknownFormat(input.name, hint);
  }
  const recorder = new Recorder();
  for (const [at, label] of speakers.entries()) {
    const text = messageOf(lines, label, speakers[at + 1]?.index);
    if (label.isUser) recorder.at(label.index + 1).prompt(text);
    else if (recorder.head !== null) recorder.at(label.index + 1).reply(text);
  }
  const title = lines
    .part(0, speakers[0]?.index)
    .toArray()
    .find((line) => line.startsWith('# '));
  return { transcripts: [recorder.finish(ORIGINS.pasted, { file: input.name, title: title?.slice(2).trim() })] };
};
