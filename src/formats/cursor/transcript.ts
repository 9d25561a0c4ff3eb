import { type Fields, fieldsOf, listOf } from '../../common/json.ts';
import type { Input, Reader, Reading } from '../../model/format.ts';
import { readJsonLines } from '../json-lines.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { recordMessage } from '../role-messages.ts';
import { type Lines, linesOf } from '../text/lines.ts';
import { sectionsOf } from '../text/sections.ts';
import { mcpName, textOf } from '../tools.ts';
import { CursorPrompts } from './prompts.ts';

const UUID_NAME = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.\w+$/;
const SUBAGENT_FOLDER = /([^\\/]+)[\\/]subagents[\\/]([^\\/]+)\.\w+$/;

/** Such as `Monday, May 4, 2026, 3:07 PM (UTC+5:30)`. */
function timeAhead(message: string): number | undefined {
  const [, day, sign = '+', hours = '0', minutes = '00'] =
    /<timestamp>([^<(]{10,60})\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)/.exec(message) ?? [];
  return (day && Date.parse(`${day} GMT${sign}${hours.padStart(2, '0')}${minutes}`)) || undefined;
}

/** The file holds no id: its name is the id that the conversation has in Cursor's store. */
function readWith({ name, changedAt }: Input, fill: (recorder: Recorder, prompts: CursorPrompts) => void): Reading {
  const [, parent, child] = SUBAGENT_FOLDER.exec(name) ?? [];
  const recorder = new Recorder();
  recorder.subagent = parent !== undefined || undefined;
  fill(recorder, new CursorPrompts(recorder));
  const id = parent ?? UUID_NAME.exec(name)?.[1];
  const description = { id, part: child, file: name, subagent: recorder.subagent };
  const transcript = recorder.finish(ORIGINS.cursorTranscript, description);
  const last = transcript.events.at(-1);
  // Where Cursor itself keeps the file, its last change puts an undated session in its place among the others.
  if (last && name.includes('agent-transcripts') && transcript.origin.notRecorded.includes('times'))
    last.ts = changedAt?.();
  return { transcripts: [transcript] };
}

/** Tools that are loaded on demand are called through one that names them. */
function unwrapDynamicCalls(message: Fields): void {
  for (const item of listOf(message.content)) {
    const block = fieldsOf(item);
    if (block.name !== 'CallDynamicTool') continue;
    const { namespace, toolName, arguments: input } = fieldsOf(block.input);
    const name = namespace === 'cursor' ? toolName : mcpName(namespace, toolName);
    if (name) Object.assign(block, { name, input });
  }
}

export const readCursorTranscript: Reader = (input, context) =>
  readWith(input, (recorder, prompts) =>
    readJsonLines(input, context, ({ role, type, status, error, message: given }, line) => {
      const message = fieldsOf(given);
      unwrapDynamicCalls(message);
      const said = role === 'user' ? textOf(message.content) : '';
      recorder.at(line, said ? timeAhead(said) : undefined);
      if (said) prompts.add(said);
      else if (type === 'turn_ended') {
        if (status === 'aborted' || status === 'cancelled' || wordOf(error).startsWith('User aborted'))
          recorder.interrupt();
        else if (status === 'error') recorder.apiError(error);
      } else if (!recordMessage(recorder, role, message)) context.unknown(role ?? type);
    }),
  );

const CALL = '[Tool call]';
const ARGUMENT = / {2}[a-z_]\w*:/iy;
/** Code may have lines like an argument's, so only these can end it. */
const AFTER_EDIT = / {2}(?:path|old_string|new_string|replace_all):/y;
const AFTER_COMMAND =
  / {2}(?:description|working_directory|required_permissions|is_background|block_until_ms|timeout):/y;
const MARK = /(?:user|assistant): *$|\[(?:Thinking|Tool call|Tool result)\]/my;

/** The indented `name: value` lines under a call. A value's further lines follow it as they are. */
function argumentsIn(lines: Lines): Fields {
  const input: Fields = {};
  let next = ARGUMENT;
  const nameAt = (index: number): string => lines.at(index).slice(2, lines.at(index).indexOf(':'));
  const isNext = (index: number): boolean =>
    lines.opensWith(index, next) && (next === ARGUMENT || input[nameAt(index)] === undefined);
  for (let start = lines.find(isNext), end = start; start < lines.length; start = end) {
    const name = nameAt(start);
    if (name === 'command') next = AFTER_COMMAND;
    else if (name === 'contents' || name === 'old_string' || name === 'new_string') next = AFTER_EDIT;
    end = lines.find(isNext, start + 1);
    input[name] = lines
      .part(start, end)
      .text.slice(name.length + 3)
      .trim();
  }
  return input;
}

/** The older form, in plain text. */
export const readCursorText: Reader = (input) =>
  readWith(input, (recorder, prompts) => {
    const lines = linesOf(input);
    let isUser = false;
    function markAt(index: number): string | undefined {
      const first = lines.first(index);
      if (!(first === 'u' || first === 'a' || (first === '[' && !isUser)) || !lines.opensWith(index, MARK))
        return undefined;
      // A key in YAML, which a call writes or a person pastes, has its value indented under it.
      const mayBeKey = index > 0 && (first === 'u' || (isUser && lines.widthOf(index - 1) > 0));
      if (mayBeKey && lines.first(index + 1) === ' ') return undefined;
      if (first !== '[') isUser = first === 'u';
      return lines.at(index);
    }
    for (const { mark, body, line } of sectionsOf(lines, markAt).sections) {
      recorder.at(line, mark[0] === 'u' ? timeAhead(body.text) : undefined);
      if (mark[0] === 'u') prompts.add(body.text);
      else if (mark[0] === 'a') recorder.reply(body.text);
      else if (mark.startsWith(CALL)) recorder.call(undefined, mark.slice(CALL.length).trim(), argumentsIn(body));
      else {
        const blank = body.find((index) => body.widthOf(index) === 0);
        recorder.reply(body.part(blank < body.length ? blank : 0).text);
      }
    }
  });
