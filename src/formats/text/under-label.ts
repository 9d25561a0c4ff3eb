import type { Reader } from '../../model/format.ts';
import type { Label } from './labels.ts';
import type { Lines } from './lines.ts';
import { codeLines } from './sections.ts';

// People file a client's own record under a heading such as `# Prompt`. They also paste such records into a chat, to ask about them.

const AIDERS_OWN = /> Tokens: \d.* sent, .* {2}$|# aider chat started at \d/my;
const SCREENS_PROMPT = /[>❯] /y;
const SCREENS_ANSWER = /[⏺●]\uFE0F? /y;

/** Whether a client's lines start where no person pasted them: in an answer, or in a message that no label answers. */
function isNotPasted(lines: Lines, speakers: Label[], mark: RegExp): boolean {
  const inCode = codeLines(lines);
  const start = lines.find((index) => !inCode[index] && lines.opensWith(index, mark));
  if (start === lines.length) return false;
  const isInAnswer = speakers.findLast(({ index }) => index < start)?.isUser === false;
  return isInAnswer || speakers.every(({ isUser }) => isUser);
}

/** Where the labels carry prompts of their own, the screen would give fewer. */
function hasScreensPrompts(lines: Lines, speakers: Label[]): boolean {
  if (speakers.length === 1) return lines.some((index) => lines.opensWith(index, SCREENS_PROMPT));
  const openingOf = ({ index, rest }: Label): string =>
    rest.trim() || lines.at(lines.find((at) => lines.at(at).trim() !== '', index + 1));
  return speakers.length > 0 && speakers.every((label) => !label.isUser || /^[>❯] /.test(openingOf(label)));
}

/** The reader of a client's record that only looks like pasted text. */
export async function readerUnderLabel(lines: Lines, labels: Label[]): Promise<Reader | undefined> {
  // A record's own lines, such as `> Model: …` or `  Response: 200`, only look like labels.
  const speakers = labels.filter(({ margin }) => margin === labels[0]?.margin);
  // In a chat, `>` starts a quotation and `●` an item of a list.
  const mayBeScreen = speakers.every(({ isUser }) => isUser) || /[⏺⎿]/.test(lines.text);
  if (mayBeScreen && hasScreensPrompts(lines, speakers) && isNotPasted(lines, speakers, SCREENS_ANSWER))
    return (await import('./claude-export.ts')).readClaudeExport;
  // A chat that goes on after it has only quoted it.
  const fromLastPrompt = lines.part(speakers.findLast(({ isUser }) => isUser)?.index ?? 0);
  const isAider = fromLastPrompt.text.includes('#### ') && isNotPasted(lines, speakers, AIDERS_OWN);
  return isAider ? (await import('./aider.ts')).readAider : undefined;
}
