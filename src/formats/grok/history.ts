import { type Fields, fieldsOf, stringOf } from '../../common/json.ts';
import type { Call } from '../../model/event.ts';
import type { Reader } from '../../model/format.ts';
import type { Origin } from '../../model/session.ts';
import { readJsonLines } from '../json-lines.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, outcomeOfStatus, recordMessage } from '../role-messages.ts';
import { textOf } from '../tools.ts';
import { typedText } from '../wording.ts';
import { describe } from './folder.ts';
import { grokOutcome, isDeclinedWithWords, notesIn } from './outcome.ts';

/** Few clients write times here. */
const DATED: Origin = {
  ...ORIGINS.grokHistory,
  notRecorded: ORIGINS.grokHistory.notRecorded.filter((fact) => fact !== 'times'),
};

class HistoryReader {
  readonly recorder = new Recorder();
  /** The calls of the last answer whose results the client has since dropped to save room. */
  private forgotten: (Call | undefined)[] = [];
  private wasDeclined = false;

  /** False for a record of no known type. */
  add(record: Fields): boolean {
    // Older clients name the speaker `role`.
    const type = record.type ?? record.role;
    if (type === 'user') this.addWords(record);
    else if (type === 'tool_result' || type === 'tool') this.addResult(record);
    else if (type === 'backend_tool_call') {
      const { id, tool_type: tool, action, status } = fieldsOf(record.kind);
      this.recorder.result(this.recorder.call(id, tool, action), outcomeOfStatus(status) ?? 'unknown', '');
    } else {
      this.forgotten = [];
      this.wasDeclined = false;
      return recordMessage(this.recorder, type, record, stringOf(record.model_id));
    }
    return true;
  }

  private addWords({ content, synthetic_reason: reason, prior_turn_interrupt: stop }: Fields): void {
    const { recorder } = this;
    const text = textOf(content);
    if (stop === 'permission_rejected') {
      if (this.forgotten.length === 1) recorder.result(this.forgotten[0], 'declined', '');
    } else if (stop) recorder.interrupt();
    if (reason === 'compaction_meta' && text.startsWith('This session is being continued')) recorder.compaction();
    // An interjection wraps words that the person typed in mid-turn.
    if (reason && reason !== 'interjection') return;
    if (text.startsWith('I executed a terminal command: `')) return;
    recorder.prompt(typedText(text), reason ? 'queued' : this.wasDeclined ? 'decline' : 'typed');
    this.wasDeclined = false;
  }

  private addResult({ tool_call_id: id, content }: Fields): void {
    const call = this.recorder.callWith(id);
    const text = textOf(content);
    const exit = text.startsWith('exit: ') ? /^exit: (-?\d+)\n?/.exec(text) : null;
    this.wasDeclined ||= isDeclinedWithWords(text);
    if (text.startsWith('[Tool result omitted')) this.forgotten.push(call);
    else if (exit) this.recorder.result(call, 'ok', text.slice(exit[0].length), Number(exit[1]));
    else if (!text.startsWith('Command was moved to the background'))
      this.recorder.result(call, grokOutcome(text, 'ok'), text);
    if (call?.verb === 'ask') this.recorder.prompt(notesIn(text), 'answer');
  }
}

/** `chat_history.jsonl`: the conversation as the model saw it. */
export const readGrokHistory: Reader = (input, context) => {
  const reader = new HistoryReader();
  const description = describe(input);
  reader.recorder.subagent = description.subagent;
  let origin: Origin = ORIGINS.grokHistory;
  readJsonLines(input, context, (record, line) => {
    if (record.timestamp) origin = DATED;
    reader.recorder.at(line, momentOf(record.timestamp));
    if (!reader.add(record)) context.unknown(record.type ?? record.role);
  });
  return { transcripts: [reader.recorder.finish(origin, description)] };
};
