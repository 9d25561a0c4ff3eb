import { countOf, type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Call, Outcome } from '../../model/event.ts';
import type { Input, ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { documentsOrLog } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { recordTree } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { outcomeOfStatus } from '../role-messages.ts';
import { outcomeOfText, typedText } from '../wording.ts';
import { GeminiLog, type Message } from './log.ts';

const ATTACHED_FILES = '--- Content from referenced files ---';
const FROM_CLIENT =
  /^(?:System: |Please continue\.$|<state_snapshot>|This is the Gemini CLI\. We are setting up|I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context)/;
const HOUSEKEEPING =
  /^(?:\?$|\/(?:about|auth|chat|compress|directory|docs|editor|extensions|privacy|restore|settings|tools)(?: .{0,40})?$)/;
const OPENING = /^(?:<untrusted_context>\n)?(?:Output: )?/;
const CLOSING = '\n</untrusted_context>';
const REFUSED = /Response stopped due to (?:safety|prohibited|forbidden|sensitive)/;

/** Content is a string, one part, or a list of parts. */
const partsOf = (content: unknown): Fields[] =>
  (Array.isArray(content) ? content : [content]).map((part) =>
    typeof part === 'string' ? { text: part } : fieldsOf(part),
  );

const wordsIn = (content: unknown): string =>
  stringOf(content) ??
  partsOf(content)
    .map(({ text, thought }) => (thought ? '' : (stringOf(text) ?? '')))
    .join('');

function promptIn({ content, displayContent }: Fields): string {
  const parts = partsOf(displayContent ?? content);
  if (parts.some(({ functionResponse }) => functionResponse)) return '';
  const words = wordsIn(parts.filter(({ text }) => !stringOf(text)?.trimStart().startsWith('<hook_context>')));
  const [typed = ''] = words.split(ATTACHED_FILES, 1);
  return FROM_CLIENT.test(typed.trimStart()) || HOUSEKEEPING.test(typed) ? '' : typedText(typed);
}

function addResult(recorder: Recorder, call: Call, response: Fields, status: unknown, ts?: number): void {
  const wrapped = stringOf(response.error ?? response.output) ?? '';
  const text = wrapped.slice(
    OPENING.exec(wrapped)?.[0].length,
    wrapped.endsWith(CLOSING) ? -CLOSING.length : undefined,
  );
  const stated = outcomeOfStatus(status) ?? (response.error ? 'error' : response.output ? 'ok' : undefined);
  if (stated === undefined) return;
  let outcome: Outcome = stated === 'ok' ? stated : outcomeOfText(text, stated);
  let exitCode: number | undefined;
  if (call.verb === 'shell' && outcome === 'ok') {
    exitCode = Number(/^Exit Code: (\d+)$/m.exec(text.slice(-400))?.[1] ?? 0);
    const stop = /^Command was (automatically cancelled because it exceeded|cancelled by user)/m.exec(
      text.slice(0, 200),
    );
    if (stop) outcome = stop[1] === 'cancelled by user' ? 'interrupted' : 'timeout';
  }
  recorder.result(call, outcome, text, exitCode, ts);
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
  recorder.reply(wordsIn(record.content));
  for (const { id, name, args, result, status, timestamp } of listOf(record.toolCalls).map(fieldsOf)) {
    const response = fieldsOf(fieldsOf(partsOf(result)[0]?.functionResponse).response);
    addResult(recorder, recorder.call(id, name, args, model), response, status, timeOf(timestamp));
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
    recorder.prompt(promptIn(record));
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
  const cwd = input
    .beside?.(parent ? '../../.project_root' : '../.project_root')
    ?.text()
    .trim();
  // On Windows its shell is PowerShell.
  if (cwd?.[1] === ':')
    for (const event of recorder.events)
      if (event.kind === 'call' && event.verb === 'shell') event.dialect = 'powershell';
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
