import type { Reader } from '../../model/format.ts';
import { UnknownFormat } from '../detect.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { type Label, speakersIn } from './labels.ts';
import { linesOf, withoutRule } from './lines.ts';

/** What comes along when a chat is copied from a web page. */
const PAGE_FOOTER = /^(?:ChatGPT|Claude|Gemini) can make mistakes\b/;

/** A tag that closes a message, or the time above each entry of Copilot CLI's `/share`. */
const ENDING = /^(?:<\/(?:user|human|assistant)>|<sub>.{1,40}<\/sub>)\s*$/i;

/** A whole chat may have been copied with the fence around it. */
function withoutOuterFence(lines: string[]): string[] {
  const [first, last] = [lines.findIndex((line) => line.trim()), lines.findLastIndex((line) => line.trim())];
  const isFenced = /^`{3,}\w*\s*$/.test(lines[first] ?? '') && /^`{3,}\s*$/.test(lines[last] ?? '');
  return isFenced && speakersIn(lines).length === 0 ? lines.with(first, '').with(last, '') : lines;
}

function messageOf(lines: string[], { index, rest, margin, isUser }: Label, end: number | undefined): string {
  const own = lines.slice(index + 1, end);
  const ending = own.findIndex((line) => line[0] === '<' && ENDING.test(line));
  const body = own
    .slice(0, ending < 0 ? undefined : ending)
    .filter((line) => (line[0] !== 'C' && line[0] !== 'G') || !PAGE_FOOTER.test(line));
  // The lines of a quoted or indented message share its label's margin.
  const unwrapped = /^[ \t>]+$/.test(margin)
    ? body.map((line) =>
        line.startsWith(margin) ? line.slice(margin.length) : line.trim() === margin.trim() ? '' : line,
      )
    : body;
  return withoutRule([rest.trimEnd()].concat(isUser ? unwrapped.map((line) => line.trimEnd()) : unwrapped));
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
  const title = lines.slice(0, speakers[0]?.index).find((line) => line.startsWith('# '));
  return { transcripts: [recorder.finish(ORIGINS.pasted, { file: input.name, title: title?.slice(2).trim() })] };
};
