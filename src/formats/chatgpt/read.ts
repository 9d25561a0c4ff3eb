import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Call } from '../../model/event.ts';
import type { Input, ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { streamConversations } from '../json-stream.ts';
import { keepAnswer, recordHostedCall } from '../keep-account.ts';
import { numberOf, wordOf } from '../loose.ts';
import { recordTree, type TreeNode } from '../message-tree.ts';
import { ORIGINS } from '../origins.ts';
import { outlinesOf } from '../outline.ts';
import { Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';

interface Node extends TreeNode {
  message: Fields;
}

/** A citation stands between private-use characters, and in older answers between lenticular brackets. */
const CITATION = /\uE200[^\uE200\uE201]{0,400}\uE201|[\uE200-\uE206]|【[\d:]{1,12}†[^【】]{0,200}】/g;

/** Newer exports leave out tools, and how an answer ended. */
const WORDS_ONLY: Origin = {
  ...ORIGINS.chatGpt,
  notRecorded: [...ORIGINS.chatGpt.notRecorded, 'toolUses', 'toolResults', 'interrupts'],
};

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
  !fieldsOf(metadata).is_visually_hidden_from_conversation &&
  !fieldsOf(metadata).is_user_system_message;

/** What stands for a prompt that has no words. */
function sentIn({ parts }: Fields, { attachments, canvas }: Fields): string {
  const media = listOf(parts).find((part) => typeof part === 'object');
  if (media) return wordOf(fieldsOf(media).content_type).includes('audio') ? '[audio]' : '[image]';
  return listOf(attachments).length > 0 || canvas ? '[file]' : '';
}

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
      recorder.prompt(wordsIn(content).trim() || sentIn(content, metadata));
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
    if (recipient !== 'all') this.lastCall = recordHostedCall(this.recorder, recipient, wordsIn(content), model);
    else if (isText(content)) this.recorder.reply(keepAnswer(wordsIn(content).replace(CITATION, '')), model);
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
  const isFull = nodes.some(({ message }) => message.recipient || fieldsOf(message.metadata).finish_details);
  return reader.recorder.finish(isFull ? ORIGINS.chatGpt : WORDS_ONLY, {
    id,
    file,
    title: stringOf(conversation.title),
  });
}

/** How many objects lie around a conversation: none in an export, and several in the data of a shared link's page. */
function levelOf(input: Input): number {
  const head = input.head();
  if (/^\s*\[/.test(head)) return 0;
  const [outline = new Map()] = outlinesOf(head);
  const path = [...outline.keys()].find((key) => /(?:^|\.)(?:mapping|serverResponse\.data)$/.test(key)) ?? '';
  return path.split('.').length - (path.endsWith('data') ? 0 : 1);
}

export const readChatGpt: Reader = (input, context) =>
  streamConversations(input, context, levelOf(input), (conversation, line) =>
    transcriptOf(conversation, input.name, line, context),
  );
