import { countOf, type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Input, ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { documentsOrLog } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { recordTree } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { GeminiLog, type Message } from './log.ts';
import { addReply, addResult, addUserParts, folderToldIn, markDialect, partsOf, wordsIn } from './parts.ts';

const REFUSED = /Response stopped due to (?:safety|prohibited|forbidden|sensitive)/;

/** A history that was loaded from a saved chat has its calls only as parts. */
function callsIn({ toolCalls, content }: Fields): Fields[] {
  const calls = toolCalls ?? listOf(content).flatMap((part) => fieldsOf(part).functionCall ?? []);
  return listOf(calls).map(fieldsOf);
}

function addAnswer(recorder: Recorder, record: Fields): void {
  const model = stringOf(record.model);
  const { input, output, cached, thoughts, tool } = fieldsOf(record.tokens);
  recorder.usage(model, {
    input: countOf(input) + countOf(tool) - countOf(cached),
    output: countOf(output) + countOf(thoughts),
    cacheRead: cached,
    thinking: listOf(record.thoughts).length,
  });
  addReply(recorder, record.content);
  for (const { id, name, args, result, status, timestamp } of callsIn(record)) {
    const response = fieldsOf(fieldsOf(partsOf(result)[0]?.functionResponse).response);
    addResult(recorder, recorder.call(id, name, args, model), { args, response, status, ts: timeOf(timestamp) });
  }
}

/** The results of calls that are on record only as parts. */
function addResponses(recorder: Recorder, content: unknown): void {
  for (const part of listOf(content)) {
    const { id, response } = fieldsOf(fieldsOf(part).functionResponse);
    const call = recorder.callWith(id);
    if (call?.outcome === 'unknown') addResult(recorder, call, { args: undefined, response: fieldsOf(response) });
  }
}

function addMessage(recorder: Recorder, context: ReadContext, { record, line, synthetic }: Message): void {
  const { type } = record;
  recorder.at(line, timeOf(record.timestamp), record.id);
  if (synthetic) {
    if (wordsIn(record.content).includes('<state_snapshot>')) recorder.compaction();
  } else if (type === 'gemini') {
    addAnswer(recorder, record);
  } else if (type === 'user') {
    addResponses(recorder, record.content);
    addUserParts(recorder, record.displayContent ?? record.content);
  } else if (type === 'info' || type === 'warning' || type === 'error') {
    const text = wordsIn(record.content);
    if (/^(?:Request cancelled|User cancelled the request)/.test(text)) recorder.interrupt();
    else if (REFUSED.test(text)) recorder.refusal(text);
    else if (type === 'error' && text.includes('API Error')) recorder.apiError(text);
  } else context.unknown(type);
}

function transcriptOf(log: GeminiLog, origin: Origin, input: Input, context: ReadContext): Transcript {
  const { sessionId, startTime, kind, summary } = log.header;
  const recorder = new Recorder();
  recorder.subagent = kind === 'subagent' || undefined;
  recordTree(recorder, [...log.messages.values()], log.liveId, (message) => addMessage(recorder, context, message));
  const parent = recorder.subagent && /[\\/]chats[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(input.name)?.[1];
  const [first] = log.messages.values();
  const root = input.beside?.(parent ? '../../.project_root' : '../.project_root');
  const cwd = root?.text().trim() ?? folderToldIn(first?.record.content);
  markDialect(recorder, cwd);
  return recorder.finish(origin, {
    id: parent || stringOf(sessionId),
    // Older clients go on in a new file, with the same id, after they compress a conversation.
    part: `${wordOf(sessionId)}/${wordOf(startTime)}`,
    file: input.name,
    subagent: recorder.subagent,
    title: stringOf(summary),
    cwd,
  });
}

export const readGemini: Reader = (input, context) => {
  const replayed = new GeminiLog();
  const document = documentsOrLog(
    input,
    context,
    'messages',
    (record, line) => replayed.apply(record, line) || context.unknown(record.type),
  );
  if (!document) return { transcripts: [transcriptOf(replayed, ORIGINS.geminiLog, input, context)] };
  const { roots, lineOf } = document;
  const transcripts = roots.map(({ messages, ...header }) => {
    const log = new GeminiLog();
    log.apply(header, 1);
    for (const record of listOf(messages).filter(isFields)) log.put(record, lineOf(record.id));
    return transcriptOf(log, ORIGINS.geminiJson, input, context);
  });
  return { transcripts };
};
