import { fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { readDocument } from '../json-document.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, recordMessage } from '../role-messages.ts';
import { linesOf } from '../text/lines.ts';
import { sectionsOutsideCode, withoutRule } from '../text/sections.ts';
import { typedText } from '../wording.ts';

/** What tools such as cursor-history write: one conversation, or a list of them. */
export const readCursorJson: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const sessions = roots.flatMap((root) => (root.messages ? [root] : listOf(root.sessions).map(fieldsOf)));
  const transcripts = sessions.map(({ id, title, workspacePath, messages }) => {
    const recorder = new Recorder();
    for (const message of listOf(messages).map(fieldsOf)) {
      recorder.at(lineOf(message.role), momentOf(message.timestamp), message.id);
      if (!recordMessage(recorder, message.role, message, stringOf(message.model))) context.unknown(message.role);
    }
    const description = { id: stringOf(id), file: input.name, title: stringOf(title), cwd: stringOf(workspacePath) };
    return recorder.finish(ORIGINS.cursorJson, description);
  });
  return { transcripts };
};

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
  const title = before
    .toArray()
    .find((line) => line.startsWith('# '))
    ?.slice(2)
    .trim();
  return { transcripts: [recorder.finish(ORIGINS.cursorMarkdown, { file: input.name, title })] };
};
