import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { wordOf } from '../loose.ts';
import { textOf } from '../tools.ts';
import type { Message } from './session.ts';

// OpenCode 2 keeps a message and its parts in one row of `session_message`. These put it in the first model's terms.

/** What the client, or a person at its shell, put into the conversation. */
const NO_ONES = /^(?:system|synthetic|skill|shell|[a-z]+-switched)$/;

/** A person's words at a question are the whole message of a rejection. */
function errorText({ type, message }: Fields): string {
  const text = wordOf(message);
  if (type === 'aborted')
    return text.startsWith('The user d') ? 'The user rejected permission' : 'Tool execution aborted';
  if (type !== 'permission.rejected') return text;
  return text.startsWith('Permission denied')
    ? `The user has specified a rule: ${text}`
    : `The user rejected permission with the following feedback: ${text}`;
}

/** In a Markdown export a call's result and its error look alike. */
export function stateOfText(text: string): Fields {
  if (/^(?:The user declined this|Tool execution interrupted)/.test(text))
    return { status: 'error', error: errorText({ type: 'aborted', message: text }) };
  if (/^Permission denied: \w+$/.test(text))
    return { status: 'error', error: errorText({ type: 'permission.rejected', message: text }) };
  const exit = Number(/Exited with code (\d+)$/.exec(text.slice(-40))?.[1] ?? 0);
  return {
    status: 'completed',
    output: text,
    metadata: { exit, timeout: text.endsWith('Timed out before completion') },
  };
}

function partOf(block: Fields): Fields {
  if (block.type !== 'tool') return block;
  const { status, input, content, error, metadata, structured } = fieldsOf(block.state);
  const time = { end: fieldsOf(block.time).completed };
  const ending = error ? { error: errorText(fieldsOf(error)) } : { output: textOf(content) };
  const state = { status, input, metadata: metadata ?? structured, time, ...ending };
  return { type: 'tool', callID: block.id, tool: block.name, state };
}

export function inFirstModel(id: unknown, type: unknown, data: Fields): Omit<Message, 'line'> | undefined {
  const { time, text, status, model, tokens, content } = data;
  if (NO_ONES.test(wordOf(type))) return undefined;
  if (type === 'compaction')
    return (status ?? 'completed') === 'completed'
      ? { info: { id, role: 'user', time }, parts: [{ type }] }
      : undefined;
  if (type !== 'assistant' && type !== 'idle')
    return { info: { id, role: type, time }, parts: [{ type: 'text', text }] };
  const { type: cause, message } =
    data.outcome === 'interrupted' ? { type: 'aborted', message: '' } : fieldsOf(data.error);
  const error = { name: cause === 'aborted' ? 'MessageAbortedError' : cause, data: { message } };
  const finish = cause === 'provider.content-filter' ? 'content-filter' : data.finish;
  return {
    info: { id, role: type, time, modelID: stringOf(fieldsOf(model).id), tokens, error, finish },
    parts: listOf(content).map(fieldsOf).map(partOf),
  };
}
