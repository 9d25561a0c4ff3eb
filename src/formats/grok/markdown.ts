import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { type Lines, linesOf } from '../text/lines.ts';
import { sectionsOf, sectionsOutsideCode } from '../text/sections.ts';
import { typedText } from '../wording.ts';

/** The tool that each word of the list stands for, and the argument that follows the word. */
const TOOLS: Record<string, [tool: string, argument: string]> = {
  Read: ['read_file', 'path'],
  Edit: ['edit', 'path'],
  Execute: ['run_terminal_command', 'command'],
  ListDir: ['list_dir', 'path'],
  Search: ['grep', 'pattern'],
  WebFetch: ['web_fetch', 'url'],
  WebSearch: ['web_search', 'query'],
};
const ITEM =
  /^- (?:(Read|Edit|Execute|ListDir|Search|WebFetch|WebSearch|UseTool|Tool): (.*)|(IntegrationSearch|MemorySearch|Lifecycle)\b)/;

/** A command's description, and the lines that were read of a file, follow in brackets. */
function withoutRemark(text: string): string {
  let depth = 0;
  for (let index = text.endsWith(')') ? text.length - 1 : -1; index > 0; index--) {
    if (text[index] === ')') depth++;
    else if (text[index] === '(' && --depth === 0) return text[index - 1] === ' ' ? text.slice(0, index - 1) : text;
  }
  return text;
}

function addCalls(recorder: Recorder, list: Lines, firstLine: number): void {
  for (const { mark, line, body } of sectionsOf(list, (index) => ITEM.exec(list.at(index))).sections) {
    const [, word = '', subject = '', bare] = mark;
    if (bare === 'Lifecycle') continue;
    const [tool, argument] = TOOLS[word] ?? [bare ?? (word === 'UseTool' ? `mcp__${subject}` : subject)];
    const given = `${subject}\n${body.text}`.trimEnd();
    const input = argument && { [argument]: word === 'Execute' || word === 'Read' ? withoutRemark(given) : given };
    recorder.at(firstLine + line).call(undefined, tool, input);
  }
}

/** What `/export` and `grok export` write. */
export const readGrokMarkdown: Reader = (input) => {
  const lines = linesOf(input);
  const { sections } = sectionsOutsideCode(lines, (index) => {
    const speaker = lines.first(index) === '#' && /^## (User|Assistant|Tools)\s*$/.exec(lines.at(index))?.[1];
    // An answer may have such a heading of its own.
    return (speaker !== 'Tools' || ITEM.test(lines.at(index + 2))) && speaker;
  });
  const recorder = new Recorder();
  for (const { mark, line, body } of sections) {
    if (mark === 'Tools') addCalls(recorder, body, line);
    else if (mark === 'User') recorder.at(line).prompt(typedText(body.text));
    else recorder.at(line).reply(body.text);
  }
  return { transcripts: [recorder.finish(ORIGINS.grokMarkdown, { file: input.name })] };
};
