import { type Fields, fieldsOf } from '../../common/json.ts';
import type { Input, Reader, Reading } from '../../model/format.ts';
import { readJsonLines } from '../json-lines.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { recordMessage } from '../role-messages.ts';
import { linesOf, sectionsOf } from '../text/lines.ts';
import { textOf } from '../tools.ts';
import { typedText } from '../wording.ts';

const UUID_NAME = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.\w+$/;
const SUBAGENT_FOLDER = /([^\\/]+)[\\/]subagents[\\/]([^\\/]+)\.\w+$/;

/** Such as `Monday, May 4, 2026, 3:07 PM (UTC+5:30)`. */
function timeAhead(message: string): number | undefined {
  const [, day, sign = '+', hours = '0', minutes = '00'] =
    /<timestamp>([^<(]{10,60})\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)/.exec(message) ?? [];
  return (day && Date.parse(`${day} GMT${sign}${hours.padStart(2, '0')}${minutes}`)) || undefined;
}

/** The file holds no id: its name is the id that the conversation has in Cursor's store. */
function readWith({ name, changedAt }: Input, fill: (recorder: Recorder) => void): Reading {
  const [, parent, child] = SUBAGENT_FOLDER.exec(name) ?? [];
  const recorder = new Recorder();
  recorder.subagent = parent !== undefined || undefined;
  fill(recorder);
  const id = parent ?? UUID_NAME.exec(name)?.[1];
  const description = { id, part: child, file: name, subagent: recorder.subagent };
  const transcript = recorder.finish(ORIGINS.cursorTranscript, description);
  const last = transcript.events.at(-1);
  // Where Cursor itself keeps the file, its last change puts an undated session in its place among the others.
  if (last && name.includes('agent-transcripts') && transcript.origin.notRecorded.includes('times'))
    last.ts = changedAt?.();
  return { transcripts: [transcript] };
}

export const readCursorTranscript: Reader = (input, context) =>
  readWith(input, (recorder) =>
    readJsonLines(input, context, ({ role, type, status, error, message: given }, line) => {
      const message = fieldsOf(given);
      recorder.at(line, role === 'user' ? timeAhead(textOf(message.content)) : undefined);
      if (type === 'turn_ended') {
        if (status === 'aborted' || status === 'cancelled' || wordOf(error).startsWith('User aborted'))
          recorder.interrupt();
        else if (status === 'error') recorder.apiError(error);
      } else if (!recordMessage(recorder, role, message)) context.unknown(role ?? type);
    }),
  );

/** The indented `name: value` lines under a call. A value's further lines follow it as they are. */
function argumentsIn(lines: string[]): Fields {
  const input: Fields = Object.create(null);
  for (const { mark, body } of sectionsOf(lines, (line) => /^ {2}([a-z_]\w*): ?(.*)$/is.exec(line)).sections)
    input[mark[1] as string] = `${mark[2]}\n${body.join('\n')}`.trim();
  return input;
}

/** The older form, in plain text. */
export const readCursorText: Reader = (input) =>
  readWith(input, (recorder) => {
    let isUser = false;
    const markOf = (line: string): RegExpExecArray | null => {
      if (line[0] !== 'u' && line[0] !== 'a' && line[0] !== '[') return null;
      const mark = /^(?:(user|assistant): *|\[(Thinking|Tool call|Tool result)\] ?(.*))$/s.exec(line);
      if (mark?.[1]) isUser = mark[1] === 'user';
      return isUser && !mark?.[1] ? null : mark;
    };
    for (const { mark, body, line } of sectionsOf(linesOf(input), markOf).sections) {
      const { 1: role, 2: block, 3: rest = '' } = mark;
      const text = role ? body.join('\n') : '';
      recorder.at(line, role === 'user' ? timeAhead(text) : undefined);
      if (role === 'user') recorder.prompt(typedText(text));
      else if (block === 'Tool call') recorder.call(undefined, rest.trim(), argumentsIn(body));
      else if (role) recorder.reply(text);
      else recorder.reply(body.slice(Math.max(0, body.indexOf(''))).join('\n'));
    }
  });
