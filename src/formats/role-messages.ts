import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../common/json.ts';
import type { Outcome } from '../model/event.ts';
import { numberOf, wordOf } from './loose.ts';
import type { Recorder } from './recorder.ts';
import { textOf } from './tools.ts';
import { outcomeOfText, typedText } from './wording.ts';

/** Milliseconds since 1970, from ISO text or a count of seconds or milliseconds. */
export function momentOf(value: unknown): number | undefined {
  const moment =
    typeof value === 'string' && (value[4] === '-' || !/^[\d.]+$/.test(value)) ? Date.parse(value) : numberOf(value);
  // The upper bound is the last moment that a `Date` can hold.
  return moment > 0 && moment < 8.64e15 ? Math.round(moment < 1e11 ? moment * 1000 : moment) : undefined;
}

/** A result of any shape as text. */
export function resultText(result: unknown): string {
  if (typeof result === 'string' || Array.isArray(result)) return textOf(result);
  const fields = fieldsOf(result);
  const { output, content, error, value, text, stdout, message } = fields;
  const inner = output || content || error || value || text || stdout || message;
  return inner === undefined
    ? ''
    : (stringOf(inner) ?? (textOf(inner) || textOf(fieldsOf(inner).output || fieldsOf(inner).error)));
}

const OUTCOMES = new Map<unknown, Outcome>([
  ['completed', 'ok'],
  ['success', 'ok'],
  ['error', 'error'],
  ['failed', 'error'],
  ['failure', 'error'],
  ['rejected', 'declined'],
  ['cancelled', 'interrupted'],
]);

export const outcomeOfStatus = (status: unknown): Outcome | undefined => OUTCOMES.get(status);

/** steerlog's own exports name the outcome. */
export const outcomeNamed = (name: unknown): Outcome | undefined =>
  /^(?:ok|error|declined|denied|interrupted|timeout|unknown)$/.test(wordOf(name)) ? (name as Outcome) : undefined;

function addCall(recorder: Recorder, given: Fields, model: string | undefined): void {
  const { name, toolName, input, params, arguments: json, args } = isFields(given.function) ? given.function : given;
  const call = recorder.call(given.id ?? given.toolCallId, name ?? toolName, input ?? params ?? json ?? args, model);
  if ((given.status ?? given.result) === undefined) return;
  const text = resultText(given.error ?? given.result);
  const outcome = outcomeOfStatus(given.status) ?? (given.result === undefined ? undefined : outcomeOfText(text));
  if (outcome) recorder.result(call, outcome, text);
}

/** The first versions of the community Grok CLI have only words for it. */
const isFailure = (text: string): boolean =>
  ['Command failed: ', 'String not found in file', 'File not found: ', 'File or directory not found: '].some((words) =>
    text.startsWith(words),
  );

function addResult(recorder: Recorder, given: Fields): void {
  const result = given.output ?? given.result ?? given.content;
  const text = resultText(result);
  const { type, value = result } = fieldsOf(result);
  const { success } = fieldsOf(value);
  const failed = given.is_error === true || wordOf(type).startsWith('error') || success === false;
  const call = recorder.callWith(given.tool_call_id ?? given.toolCallId ?? given.tool_use_id);
  if (success === true) recorder.result(call, 'ok', text);
  else if (text.startsWith('[Hook blocked]')) recorder.result(call, 'denied', text);
  else recorder.result(call, outcomeOfText(text, failed || isFailure(text) ? 'error' : 'ok'), text);
}

/** The AI SDK keeps reasoning under `text`, as it does an answer. */
const isThought = (block: unknown): boolean => fieldsOf(block).type === 'reasoning';

/** One message of the `role` and `content` kind that chat APIs use, and many tools save. False for an unknown role. */
export function recordMessage(recorder: Recorder, role: unknown, message: Fields, model?: string): boolean {
  const content = message.content ?? message.text;
  const calls: unknown[] = [];
  let hasResults = false;
  let thoughts = 0;
  for (const block of listOf(content)) {
    const { type } = fieldsOf(block);
    if (isThought(block)) thoughts++;
    if (type === 'tool_use' || type === 'tool-call') calls.push(block);
    if (type !== 'tool_result' && type !== 'tool-result') continue;
    addResult(recorder, fieldsOf(block));
    hasResults = true;
  }
  if (role === 'user' || role === 'human') {
    recorder.prompt(typedText(textOf(content)));
  } else if (role === 'assistant' || role === 'ai') {
    if (model) recorder.usage(model, { thinking: thoughts });
    // Cursor puts this in place of the reasoning that it leaves out.
    recorder.reply(
      textOf(thoughts > 0 ? listOf(content).filter((block) => !isThought(block)) : content).replaceAll(
        '[REDACTED]',
        '',
      ),
    );
    for (const call of calls.concat(listOf(message.toolCalls ?? message.tool_calls)))
      addCall(recorder, fieldsOf(call), model);
  } else if (role === 'tool' || role === 'tool_result') {
    if (!hasResults) addResult(recorder, message);
  } else return role === 'system' || role === 'developer' || role === 'reasoning';
  return true;
}
