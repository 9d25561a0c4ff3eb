import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { keepAnswer, streamConversations } from '../json-stream.ts';
import { wordOf } from '../loose.ts';
import { recordTree } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';

/** A time is ISO text, or milliseconds in MongoDB's wrappers. */
function timeIn(value: unknown): number | undefined {
  const date = fieldsOf(value).$date ?? value;
  return momentOf(fieldsOf(date).$numberLong ?? date);
}

function transcriptOf({ conversation, responses }: Fields, file: string, line: number): Transcript {
  const { id, title, leaf_response_id: leaf } = fieldsOf(conversation);
  const messages = listOf(responses)
    .map((item) => fieldsOf(fieldsOf(item).response))
    .map((response) => ({ response, ts: timeIn(response.create_time) }))
    .sort((a, b) => (a.ts ?? 0) - (b.ts ?? 0));
  const ids = new Set(messages.map(({ response }) => response._id));
  const nodes = messages.map(({ response, ts }, order) => ({
    id: response._id ?? response,
    // A message that names no parent goes on from the one before: to guess a fork would call live prompts abandoned.
    parent: ids.has(response.parent_response_id ?? '')
      ? response.parent_response_id
      : (messages[order - 1]?.response._id ?? messages[order - 1]?.response),
    order,
    isPrompt: wordOf(response.sender).toLowerCase() === 'human',
    response,
    ts,
  }));
  const recorder = new Recorder();
  recordTree(recorder, nodes, ids.has(leaf ?? '') ? leaf : nodes.at(-1)?.id, ({ isPrompt, response, ts }) => {
    const text = stringOf(response.message) ?? '';
    recorder.at(line, ts, response._id);
    if (isPrompt) recorder.prompt(text);
    else {
      recorder.usage(stringOf(response.model) || undefined);
      recorder.reply(keepAnswer(text));
      if (response.error) recorder.apiError(fieldsOf(response.error).message ?? response.error);
    }
  });
  return recorder.finish(ORIGINS.grokAccount, { id: stringOf(id), file, title: stringOf(title) });
}

export const readGrokAccount: Reader = (input, context) =>
  streamConversations(input, context, 1, (item, line) =>
    item.responses ? transcriptOf(item, input.name, line) : undefined,
  );
