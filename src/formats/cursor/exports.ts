import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { readDocument } from '../json-document.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, recordMessage } from '../role-messages.ts';
import { linesOf } from '../text/lines.ts';
import { sectionsOutsideCode, titleIn, withoutRule } from '../text/sections.ts';
import { typedText } from '../wording.ts';

/** cursor-history's titles for Cursor's tools. */
const TOOL_OF_TITLE = new Map([
  ['Read File', 'read_file'],
  ['List Directory', 'list_dir'],
  ['Terminal Command', 'run_terminal_cmd'],
  ['Edit File', 'edit_file'],
  ['Create File', 'create_file'],
  ['Search', 'codebase_search'],
]);

/** cursor-history spells a call out as the message's text, and its older versions give it in no other way. */
function withoutSpelledCall(message: Fields): Fields {
  const content = stringOf(message.content);
  if (message.role !== 'assistant' || !content?.startsWith('[Tool: ')) return message;
  const title = content.slice('[Tool: '.length, content.indexOf(']'));
  const path = /^(?:File|Directory|Path): (.+)/m.exec(content)?.[1];
  const command = /^Command: (.+)/m.exec(content)?.[1];
  const call = { name: TOOL_OF_TITLE.get(title) ?? title, params: { path, command } };
  return { ...message, content: '', toolCalls: message.toolCalls ?? [call] };
}

/** What tools such as cursor-history write: one conversation, or a list of them. */
export const readCursorJson: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const sessions = roots.flatMap((root) => (root.messages ? [root] : listOf(root.sessions).map(fieldsOf)));
  const transcripts = sessions.map(({ id, title, workspacePath, messages }) => {
    const recorder = new Recorder();
    for (const message of listOf(messages).map(fieldsOf)) {
      recorder.at(lineOf(message.role), momentOf(message.timestamp), message.id);
      if (!recordMessage(recorder, message.role, withoutSpelledCall(message), stringOf(message.model)))
        context.unknown(message.role);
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
  const title = titleIn(before);
  return { transcripts: [recorder.finish(ORIGINS.cursorMarkdown, { file: input.name, title })] };
};
