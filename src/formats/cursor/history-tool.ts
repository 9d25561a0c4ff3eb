import { type Fields, fieldsOf, listOf, parseJson, stringOf } from '../../common/json.ts';
import { isAbsolutePath } from '../../common/paths.ts';
import type { Reader } from '../../model/format.ts';
import type { Origin } from '../../model/session.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS, UNNAMED_AGENT } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, recordMessage } from '../role-messages.ts';
import { linesOf } from '../text/lines.ts';
import { sectionsOf, sectionsOutsideCode, titleIn } from '../text/sections.ts';
import { Bubbles } from './bubbles.ts';

// The cursor-history tool exports the bubbles of Cursor's store as messages. They are turned back, and read as the store is.

const TOOL_OF_TITLE = new Map([
  ['Read File', 'read_file'],
  ['Read File v2', 'read_file_v2'],
  ['List Directory', 'list_dir'],
  ['Terminal Command', 'run_terminal_cmd'],
  ['Edit File', 'edit_file'],
  ['Edit File v2', 'edit_file_v2'],
  ['Search & Replace', 'search_replace'],
  ['Create File', 'create_file'],
  ['Write File', 'write'],
  ['Search', 'codebase_search'],
]);
const CALL = '[Tool: ';
const NO_WORDS = /^\[(?:Tool: |Thinking\]\n|Error\]\n|(?:empty|corrupted) message\]$)/;
const FIELD =
  /\n(?=(?:File|Directory|Path|Pattern|Command|CommandDescription|Cwd|Old|New|Content|Output|Result|Status|User Decision|- (?:parameters|status|error|result|files)): )/;

/** A call as the text of its message spells it out. The first versions give it in no other way, nor does the Markdown. */
function spelledCall(content: string): Fields {
  const [head = '', ...fields] = content.split(FIELD);
  const pairs = fields.map((field) => [field.slice(0, field.indexOf(':')), field.slice(field.indexOf(':') + 2).trim()]);
  // An output may hold such lines too. It follows the arguments, and the way that the call ended follows it.
  const [first, last] = [Object.fromEntries(pairs.toReversed()), Object.fromEntries(pairs)];
  const title = head.slice(CALL.length, head.indexOf(']'));
  const path = (first.File ?? first.Directory ?? first.Path)?.split('\n', 1)[0];
  const shown = { path, pattern: first.Pattern, command: first.Command, old_string: first.Old };
  return {
    name: TOOL_OF_TITLE.get(title) ?? title,
    params: last['- parameters'] ?? { ...shown, new_string: first.New, code: first.Content },
    status: last['- status'] ?? last.Status?.split(/\s/, 2)[1],
    userDecision: last['User Decision']?.split(/\s/, 2)[1],
    result: (last['- result'] && parseJson(last['- result'])) ?? first.Output ?? first.Result,
    error: last['- error'],
  };
}

function addMessage(bubbles: Bubbles, message: Fields, content: string, line: number): void {
  const { id, role, timestamp, model, tokenUsage, toolCalls } = message;
  const text = NO_WORDS.test(content) && (role !== 'user' || content.endsWith('message]')) ? '' : content;
  const thinking = content.startsWith('[Thinking]\n');
  const bubble = { id, text, thinking, createdAt: timestamp, modelType: model, tokenCount: tokenUsage };
  bubbles.add({ ...bubble, type: role === 'user' ? role : 'ai' }, line);
  const spelled = role !== 'user' && content.startsWith(CALL) ? spelledCall(content) : undefined;
  const calls = listOf(toolCalls).map(fieldsOf);
  if (spelled && calls.length === 0) bubbles.addTool(spelled);
  for (const [index, call] of calls.entries()) {
    const { status, userDecision } = (index === 0 && spelled) || ({} as Fields);
    const listed = call.status ?? (call.result === undefined ? undefined : 'completed');
    // In the list, a call that was declined or is still running stands as completed.
    bubbles.addTool({
      ...call,
      toolCallId: call.id,
      params: call.params ?? call.args,
      userDecision,
      status: (listed === 'completed' && status) || listed,
    });
  }
}

/** The messages come in the order that their rows were written, with some that the conversation no longer has. */
function inOrderShown<Item extends { message: Fields }>(items: Item[], session: Fields): Item[] {
  const byId = new Map(items.map((item) => [item.message.id, item]));
  const shown = listOf(session.activeBranchMessageIds ?? session.activeBranchBubbleIds).flatMap(
    (id) => byId.get(id) ?? [],
  );
  return shown.length > 0 ? shown : items;
}

/** It may also be a word such as `Global`, a workspace's file, or a path from a home folder that is not named. */
const folderIn = (workspace = ''): string | undefined =>
  isAbsolutePath(workspace) && !workspace.endsWith('.code-workspace') ? workspace : undefined;

/** Whether a conversation has more than the `role` and `content` that any program might save. */
const isCursors = (session: Fields): boolean =>
  Object.keys(session).some((key) => /^(?:workspace|activeBranch|composer|messageCount$|createdAt$)/.test(key)) ||
  listOf(session.messages).some(
    (message) => fieldsOf(message).toolCalls || wordOf(fieldsOf(message).content).startsWith(CALL),
  );

const ANY_PROGRAMS: Origin = { ...ORIGINS.cursorJson, agent: UNNAMED_AGENT };

/** One conversation, or a list of them. Other tools write the same frame around a chat API's messages. */
export const readCursorJson: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const sessions = roots.flatMap((root) => (root.messages ? [root] : listOf(root.sessions).map(fieldsOf)));
  const transcripts = sessions.map((session) => {
    const recorder = new Recorder();
    const bubbles = new Bubbles(recorder);
    const messages = listOf(session.messages)
      .map(fieldsOf)
      .map((message) => ({ message, line: lineOf(message.role) }));
    for (const { message, line } of inOrderShown(messages, session)) {
      const { id, role, content, timestamp, model } = message;
      if ((role === 'user' || role === 'assistant') && typeof content === 'string' && !message.tool_calls)
        addMessage(bubbles, message, content, line);
      else if (!recordMessage(recorder.at(line, momentOf(timestamp), id), role, message, stringOf(model)))
        context.unknown(role);
    }
    return recorder.finish(context.named || isCursors(session) ? ORIGINS.cursorJson : ANY_PROGRAMS, {
      id: stringOf(session.id),
      file: input.name,
      title: stringOf(session.title),
      cwd: folderIn(stringOf(session.workspacePath)),
    });
  });
  return { transcripts };
};

const SPEAKER = /^### \*\*(User|Assistant)\*\*\s*$/;
const ID_AND_TIME = /^\s*(?:\*\*ID\*\*: `(.*)`\s+)?(?:\*\*Time\*\*: (\S+)\s*)?/;

/** A call that no text spells out is one item of a list: its name, its arguments, and how it ended. */
function listedCall(item: string): Fields {
  const name = item.slice(0, item.indexOf('**'));
  const [given = '', error] = (item.split(' — result: ', 1)[0] as string).split(' — error: ');
  const params: Fields = {};
  for (const [, key = '', value = ''] of given.matchAll(/`(\w{1,40})`=("(?:[^"\\]|\\.){0,20000}")/g))
    params[key] = parseJson(value);
  const result = item.split(' — result: ', 2)[1];
  return { name, params, result, error, status: / _\((\w+)\)_$/.exec(given.trimEnd().slice(-20))?.[1] };
}

export const readCursorHistoryMarkdown: Reader = (input) => {
  const lines = linesOf(input);
  const speakerAt = (index: number): string | false | undefined =>
    lines.first(index) === '#' && SPEAKER.exec(lines.at(index))?.[1];
  // The files that it read are shown without a fence, so theirs need not pair. An id makes a speaker certain.
  const certain = sectionsOf(lines, (index) => lines.at(index + 2).startsWith('**ID**: ') && speakerAt(index));
  const { before, sections } = certain.sections.length > 0 ? certain : sectionsOutsideCode(lines, speakerAt);
  const recorder = new Recorder();
  const bubbles = new Bubbles(recorder);
  for (const { mark, body, line } of sections) {
    const { text } = body;
    const [lead = '', id, timestamp] = ID_AND_TIME.exec(text) ?? [];
    const words = text.slice(lead.length);
    const [content = '', ...items] = mark === 'User' ? [words] : words.split(/^- 🔧 \*\*/m);
    const message = { id, timestamp, role: mark.toLowerCase(), toolCalls: items.map(listedCall) };
    addMessage(bubbles, message, content.trim(), line);
  }
  const cwd = folderIn(/^\*\*Workspace\*\*: (.+)/m.exec(before.text)?.[1]);
  const description = { file: input.name, title: titleIn(before), cwd };
  return { transcripts: [recorder.finish(ORIGINS.cursorHistoryMarkdown, description)] };
};
