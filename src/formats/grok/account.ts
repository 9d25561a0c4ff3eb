import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { streamConversations } from '../json-stream.ts';
import { keepAnswer, recordHostedCall } from '../keep-account.ts';
import { wordOf } from '../loose.ts';
import { recordTree } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';

const CITATION = /<grok:render\b[^>]{0,400}>[\s\S]{0,400}?<\/grok:render>/g;
const CARD = /<xai:tool_name>([^<]{1,80})<\/xai:tool_name>\s*(?:<xai:tool_args>(?:<!\[CDATA\[)?([^<]{0,400}))?/g;

/** A time is ISO text, or milliseconds in MongoDB's wrappers. */
function timeIn(value: unknown): number | undefined {
  const date = fieldsOf(value).$date ?? value;
  return momentOf(fieldsOf(date).$numberLong ?? date);
}

/** An answer has a card for each tool that it used: as an object, which later steps repeat, or else as markup. */
function toolsIn(response: Fields): [tool: string, input: string][] {
  if (!response.steps && !response.thinking_trace) return [];
  const steps = listOf(response.steps).map(fieldsOf);
  const cards = steps.flatMap((step) => listOf(step.tool_usage_cards).map(fieldsOf));
  if (cards.length > 0)
    return [...new Map(cards.map((card) => [card.tool_usage_card_id ?? card, card])).values()].flatMap(({ tool }) =>
      Object.entries(fieldsOf(tool)).map(([name, given]): [string, string] => [
        name,
        JSON.stringify(fieldsOf(given).args ?? given),
      ]),
    );
  const markup = steps.map((step) => wordOf(fieldsOf(step.tagged_text).tool_usage_card)).join('');
  return [...(markup || wordOf(response.thinking_trace)).matchAll(CARD)].map(([, name = '', input = '']) => [
    name,
    input,
  ]);
}

function recordAnswer(recorder: Recorder, response: Fields): void {
  // `model` is what the person picked, which can be "auto".
  const resolved = fieldsOf(fieldsOf(response.metadata).request_metadata).resolved_model;
  const model = stringOf(resolved || response.model) || undefined;
  recorder.usage(model);
  for (const [tool, input] of toolsIn(response)) recordHostedCall(recorder, tool, input, model);
  recorder.reply(keepAnswer(wordOf(response.message).replace(CITATION, '')));
  if (response.error) recorder.apiError(fieldsOf(response.error).message ?? response.error);
}

function transcriptOf({ conversation, responses }: Fields, file: string, line: number): Transcript {
  const { id, title, leaf_response_id: leaf } = fieldsOf(conversation);
  const messages = listOf(responses).map((item) => {
    const response = fieldsOf(fieldsOf(item).response);
    const ts = timeIn(response.create_time);
    return { response, ts, place: ts ?? 0 };
  });
  const places = new Map<unknown, number>();
  for (const { response, place } of messages) places.set(response._id ?? response, place);
  for (const message of messages) {
    // An answer can be stamped a moment before its prompt.
    const asked = places.get(message.response.parent_response_id) ?? 0;
    if (message.place < asked) message.place = asked + 0.5;
  }
  messages.sort((a, b) => a.place - b.place);
  // The first prompt, and each edit of it, names a root that is not exported.
  const root = messages[0]?.response.parent_response_id;
  const isKnown = (parent: unknown): boolean => Boolean(parent) && (parent === root || places.has(parent));
  const nodes = messages.map(({ response, ts }, order) => ({
    id: response._id ?? response,
    // A message that names no parent goes on from the one before: to guess a fork would call live prompts abandoned.
    parent: isKnown(response.parent_response_id)
      ? response.parent_response_id
      : (messages[order - 1]?.response._id ?? messages[order - 1]?.response),
    order,
    isPrompt: wordOf(response.sender).toLowerCase() === 'human',
    response,
    ts,
  }));
  const recorder = new Recorder();
  recordTree(recorder, nodes, places.has(leaf) ? leaf : nodes.at(-1)?.id, ({ isPrompt, response, ts }) => {
    recorder.at(line, ts, response._id);
    if (!isPrompt) recordAnswer(recorder, response);
    else
      recorder.prompt(
        wordOf(response.message).trim() || (listOf(response.file_attachments).length > 0 ? '[file]' : ''),
      );
  });
  return recorder.finish(ORIGINS.grokAccount, { id: stringOf(id), file, title: stringOf(title) });
}

export const readGrokAccount: Reader = (input, context) =>
  streamConversations(input, context, 1, (item, line) =>
    item.responses ? transcriptOf(item, input.name, line) : undefined,
  );
