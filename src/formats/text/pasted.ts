import type { Reader } from '../../model/format.ts';
import { UnknownFormat } from '../detect.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { isSaidForThem, typedText } from '../wording.ts';
import { COPILOT, type Label, speakersIn } from './labels.ts';
import { Lines, linesOf } from './lines.ts';
import { withFirstPrompt, withoutQuotations } from './page-labels.ts';
import { titleIn, withoutRule } from './sections.ts';
import { readerUnderLabel } from './under-label.ts';

/** What comes along when a chat is copied from a web page. */
const PAGE_FOOTER =
  /^(?:(?:ChatGPT|Claude|Gemini) (?:is AI and )?can make mistakes\b|Powered by \[?\w+ Exporter|No file chosenNo file chosen)/;
/** What ChatGPT's page shows between a label and the answer. */
const ABOVE_ANSWER = /^(?:ChatGPT\n+)?(?:Thought for (?:\d|a )[\w ]{1,24}\n+)?/;
/** The time that exporters put under a label. */
const STAMP =
  /^(?:> |message time: |\[)?\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? \d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?(?: [A-Z]{3,4})?\]?\n\n/;

/** Gemini's page has a heading for screen readers, which exporters keep under their own label. */
const SPOKEN_LABEL = /^(?:You|Gemini) said\n(?:-{3,}\n)?/;

/** A tag that closes a message, or the time above each entry of Copilot CLI's `/share`. */
const ENDING = /^(?:<\/(?:user|human|assistant)>|<sub>.{1,40}<\/sub>)\s*$/i;

/** In lines. */
const LONGEST_COMMAND = 40;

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
  const mayHaveFooter = !isUser || end === undefined;
  let hasFooter = false;
  let length = 0;
  for (; length < own.length; length++) {
    const first = own.first(length);
    if (first === '<' && ENDING.test(own.at(length))) break;
    hasFooter ||= mayHaveFooter && 'CGPN'.includes(first) && PAGE_FOOTER.test(own.at(length));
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
          .filter((line) => !hasFooter || !PAGE_FOOTER.test(line))
          .map(tidy)
          .join('\n')
      : body.text;
  const opening = rest.trim();
  // Claude's page has a heading for screen readers, which repeats the message's first words.
  const isRepeated = / (?:said|responded): /.test(lines.at(index).slice(0, 24)) && text.trimStart().startsWith(opening);
  if (opening !== '' && !isRepeated) return withoutRule(`${opening}\n${text}`);
  return withoutRule(text).replace(STAMP, '').replace(SPOKEN_LABEL, '').trimStart();
}

/** A paste of a coding agent's chat holds what its client said in the person's name. */
const typedIn = (text: string): string =>
  text.endsWith('</user_query>') ? typedText(text) : isSaidForThem(text) ? '' : text;

/** Windsurf and Antigravity list the agent's steps in italics, also under the person's words. */
const withoutSteps = (text: string): string =>
  text.split(
    /^\*(?:Viewed|Listed|Found|Edited|Checked|Updated|Searched|Grep searched) .*\* *$|^\*User accepted /m,
    1,
  )[0] as string;

/** The commands that their exports and VS Code's "Copy All" name. None says how one ended. */
function addCommands(recorder: Recorder, message: Lines, firstLine: number): void {
  for (const index of message.holding(' command')) {
    const opening = /^(?:(?:GitHub Copilot: )?Ran terminal command: |\*User accepted the command `)/.exec(
      message.at(index),
    );
    if (!opening) continue;
    const end = message.part(0, index + LONGEST_COMMAND).find((at) => message.widthOf(at) === 0, index);
    const command = message.part(index, end).text.slice(opening[0].length).trimEnd().replace(/`\*$/, '');
    recorder.at(firstLine + index).implied('shell', { command });
  }
}

export const readPasted: Reader = async (input, context) => {
  const lines = withoutOuterFence(linesOf(input));
  const labelled = speakersIn(lines);
  const readOwnForm = await readerUnderLabel(lines, labelled);
  if (readOwnForm) return readOwnForm(input, context);
  const speakers = withFirstPrompt(lines, withoutQuotations(lines, labelled));
  // Prompts alone are taken for a conversation only on the user's word.
  if (!speakers.some(({ isUser }) => isUser) || (!context.named && speakers.every(({ isUser }) => isUser))) {
    const hint =
      speakers[0]?.isUser === true
        ? ' If it is a chat with no answers, add --from transcript.'
        : ' If it is a chat, start each message with "User:" or "Assistant:".';
    throw new UnknownFormat(input.name, hint);
  }
  const recorder = new Recorder();
  for (const [at, label] of speakers.entries()) {
    const text = messageOf(lines, label, speakers[at + 1]?.index);
    recorder.at(Math.max(1, label.index + 1));
    const hasSteps = label.name === COPILOT || /user input$|planner response$/.test(label.form ?? '');
    if (label.isUser) recorder.prompt(typedIn(hasSteps ? withoutSteps(text) : text));
    else if (recorder.head !== null) recorder.reply(label.form ? text.replace(ABOVE_ANSWER, '') : text);
    if (hasSteps) addCommands(recorder, lines.part(label.index, speakers[at + 1]?.index), label.index + 1);
  }
  const title = titleIn(lines.part(0, speakers[0]?.index));
  return { transcripts: [recorder.finish(ORIGINS.pasted, { file: input.name, title })] };
};
