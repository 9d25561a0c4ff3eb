import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { linesOf } from '../text/lines.ts';
import { sectionsOutsideCode, titleIn, withoutRule } from '../text/sections.ts';
import { typedText } from '../wording.ts';

/** What Cursor's own Export Chat writes. */
export const readCursorMarkdown: Reader = (input) => {
  const lines = linesOf(input);
  // An answer may hold a rule, or a speaker's name in bold, but not the one after the other.
  const followsRule = (index: number): boolean =>
    lines
      .part(index - 4, index)
      .toArray()
      .findLast((line) => line.trim() !== '')
      ?.trim() === '---';
  const { before, sections } = sectionsOutsideCode(lines, (index) => {
    const speaker = lines.first(index) === '*' && /^\*\*(User|Cursor)\*\*\s*$/.exec(lines.at(index))?.[1];
    return speaker && followsRule(index) ? speaker : null;
  });
  const recorder = new Recorder();
  for (const { mark, body, line } of sections) {
    if (mark === 'User') recorder.at(line).prompt(typedText(withoutRule(body.text)));
    else recorder.at(line).reply(withoutRule(body.text));
  }
  const title = titleIn(before);
  return { transcripts: [recorder.finish(ORIGINS.cursorMarkdown, { file: input.name, title })] };
};
