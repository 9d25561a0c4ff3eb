import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { type Lines, linesOf } from '../text/lines.ts';
import { codeLines, sectionsOf, titleIn, withoutRule } from '../text/sections.ts';
import { typedText } from '../wording.ts';

/** An answer may hold a rule, or a speaker's name in bold, but not the one after the other. */
function speakerAt(lines: Lines, index: number): string | undefined {
  const speaker = lines.first(index) === '*' ? /^\*\*(User|Cursor)\*\*\s*$/.exec(lines.at(index))?.[1] : undefined;
  const above = speaker && lines.part(index - 4, index).toArray();
  return above && above.findLast((line) => line.trim() !== '')?.trim() === '---' ? speaker : undefined;
}

/** Two bare fences that were left open look like one block, in which both speakers go on taking turns. */
function isBetweenStrayFences(fence: string, block: Lines, speaking: string | undefined): boolean {
  // An export puts an empty line ahead of its rules, so this is the start of a quoted chat.
  if (fence.trim() !== '```' || /^(?:---|\*\*(?:User|Cursor)\*\*)\s*$/.test(block.at(0))) return false;
  const { before, sections } = sectionsOf(block, (index) => speakerAt(block, index));
  return sections.length > 1 && sections[0]?.mark !== speaking && !before.text.includes('_Exported on ');
}

function turnsIn(lines: Lines): ReturnType<typeof sectionsOf<string>> {
  const inCode = codeLines(lines);
  let speaking: string | undefined;
  return sectionsOf(lines, (index) => {
    if (inCode[index] && !inCode[index - 1]) {
      const end = lines.find((at) => !inCode[at], index);
      if (isBetweenStrayFences(lines.at(index - 1), lines.part(index, end), speaking)) inCode.fill(0, index, end);
    }
    const speaker = inCode[index] ? undefined : speakerAt(lines, index);
    speaking = speaker ?? speaking;
    return speaker;
  });
}

/** What Cursor's own Export Chat writes. */
export const readCursorMarkdown: Reader = (input) => {
  const { before, sections } = turnsIn(linesOf(input));
  const recorder = new Recorder();
  for (const { mark, body, line } of sections) {
    if (mark === 'User') recorder.at(line).prompt(typedText(withoutRule(body.text)));
    else recorder.at(line).reply(withoutRule(body.text).replace(/^> Auto routed to .*/, ''));
  }
  const title = titleIn(before);
  return { transcripts: [recorder.finish(ORIGINS.cursorMarkdown, { file: input.name, title })] };
};
