import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Call } from '../../model/event.ts';
import type { ReadContext, Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { clip } from '../../secrets/clip.ts';
import { keepAnswer, streamConversations } from '../json-stream.ts';
import { numberOf, wordOf } from '../loose.ts';
import { recordTree, type TreeNode } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder, shared } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';

interface Node extends TreeNode {
  message: Fields;
}

/** Private-use characters that enclose a citation. */
const CITATION = /\uE200[^\uE200\uE201]{0,400}\uE201|[\uE200-\uE206]/g;

/** Enough for a query, or to tell one program from another. */
const HOSTED_INPUT = 80;

const isText = ({ content_type: type }: Fields): boolean => type === 'text' || type === 'multimodal_text';

/** Spoken words are parts with a `text` of their own. */
const wordsIn = ({ parts, text, result }: Fields): string =>
  stringOf(text ?? result) ??
  listOf(parts)
    .flatMap((part) => stringOf(part) ?? stringOf(fieldsOf(part).text) ?? [])
    .join('\n');

const isPrompt = ({ author, content, metadata }: Fields): boolean =>
  fieldsOf(author).role === 'user' &&
  isText(fieldsOf(content)) &&
  !fieldsOf(metadata).is_visually_hidden_from_conversation;

class ConversationReader {
  readonly recorder = new Recorder();
  private lastCall: Call | undefined;

  /** False for a role that is not known. */
  add({ id, message, isPrompt: typed }: Node, line: number): boolean {
    const { role } = fieldsOf(message.author);
    const content = fieldsOf(message.content);
    const metadata = fieldsOf(message.metadata);
    const recorder = this.recorder.at(line, momentOf(message.create_time), id);
    if (typed) {
      this.lastCall = undefined;
      const hasUpload = listOf(metadata.attachments).length > 0;
      const hasImage = listOf(content.parts).some((part) => typeof part === 'object');
      recorder.prompt(wordsIn(content).trim() || (hasImage ? '[image]' : hasUpload ? '[file]' : ''));
    } else if (role === 'assistant') {
      this.addAnswer(content, metadata, stringOf(message.recipient) ?? 'all');
    } else if (role === 'tool' && this.lastCall?.outcome === 'unknown') {
      const failed =
        content.content_type === 'system_error' || /fail/.test(wordOf(fieldsOf(metadata.aggregate_result).status));
      recorder.result(this.lastCall, failed ? 'error' : 'ok', wordsIn(content));
      // The person never saw the pages that a search read.
      if (!failed) this.lastCall.output = undefined;
    }
    const ending = fieldsOf(metadata.finish_details).type;
    if (ending === 'interrupted') recorder.interrupt();
    if (ending === 'content_filter') recorder.refusal(wordsIn(content));
    return role === undefined || role === 'user' || role === 'assistant' || role === 'tool' || role === 'system';
  }

  private addAnswer(content: Fields, metadata: Fields, recipient: string): void {
    const model = stringOf(metadata.model_slug);
    if (recipient === 'all') {
      if (isText(content)) this.recorder.reply(keepAnswer(wordsIn(content).replace(CITATION, '')), model);
      return;
    }
    // These tools run on OpenAI's machines, so none is a command or an edit in the project.
    this.lastCall = this.recorder.call(undefined, 'hosted', { input: clip(wordsIn(content), HOSTED_INPUT) }, model);
    this.lastCall.tool = shared(recipient);
    if (/^(?:browser|web)\b/.test(recipient)) this.lastCall.verb = 'web-search';
  }
}

function transcriptOf(conversation: Fields, file: string, line: number, context: ReadContext): Transcript {
  const mapping = fieldsOf(conversation.mapping);
  const nodes = Object.keys(mapping).map((id): Node => {
    const { parent, message: given } = fieldsOf(mapping[id]);
    const message = fieldsOf(given);
    return { id, parent, order: numberOf(message.create_time) || 0, isPrompt: isPrompt(message), message };
  });
  const current = stringOf(conversation.current_node) ?? '';
  const live = Object.hasOwn(mapping, current) ? current : nodes.toSorted((a, b) => a.order - b.order).at(-1)?.id;
  const reader = new ConversationReader();
  recordTree(reader.recorder, nodes, live, (node) => {
    if (!reader.add(node, line)) context.unknown(fieldsOf(node.message.author).role);
  });
  const id = stringOf(conversation.conversation_id ?? conversation.id);
  return reader.recorder.finish(ORIGINS.chatGpt, { id, file, title: stringOf(conversation.title) });
}

export const readChatGpt: Reader = (input, context) => {
  const isWrapped = /^\s*\{[^{]{0,400}"conversations"\s*:\s*\[/.test(input.head());
  return streamConversations(input, context, isWrapped ? 1 : 0, (conversation, line) =>
    transcriptOf(conversation, input.name, line, context),
  );
};
