import { fieldsOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { readJsonLines } from '../json-lines.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { outcomeOfStatus, recordMessage } from '../role-messages.ts';
import { describe } from './folder.ts';

/** `chat_history.jsonl`: the conversation as the model saw it. */
export const readGrokHistory: Reader = (input, context) => {
  const recorder = new Recorder();
  const description = describe(input);
  recorder.subagent = description.subagent;
  readJsonLines(input, context, (record, line) => {
    // An interjection wraps words that the person typed in mid-turn.
    if ((record.synthetic_reason ?? 'interjection') !== 'interjection') return;
    // Older clients name the speaker `role`.
    const type = record.type ?? record.role;
    recorder.at(line);
    if (type === 'backend_tool_call') {
      const { id, tool_type: tool, action, status } = fieldsOf(record.kind);
      recorder.result(recorder.call(id, tool, action), outcomeOfStatus(status) ?? 'unknown', '');
    } else if (!recordMessage(recorder, type, record, stringOf(record.model_id))) context.unknown(type);
  });
  return { transcripts: [recorder.finish(ORIGINS.grokHistory, description)] };
};
