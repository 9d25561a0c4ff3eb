import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { hasTable, jsonAtKey, jsonIn } from '../../common/store.ts';
import type { Query, ReadContext, Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { argumentsOf, Recorder } from '../recorder.ts';
import { momentOf, outcomeOfStatus, resultText } from '../role-messages.ts';
import { mcpName } from '../tools.ts';
import { outcomeOfText, typedText } from '../wording.ts';

const [USER, ASSISTANT] = [1, 2];
/** The `capabilityType` of the bubble that stands where the conversation was summarized. */
const SUMMARY = 22;
/** `;` follows `:`, so a range of keys is a prefix, and is found through the index. */
const WITH_PREFIX = "FROM cursorDiskKV WHERE key > ? || ':' AND key < ? || ';'";

const addedIn = (diff: unknown): string =>
  listOf(fieldsOf(diff).lines)
    .map(fieldsOf)
    .flatMap(({ type, content }) => (type === 'added' ? (stringOf(content) ?? []) : []))
    .join('\n');

function addTool(recorder: Recorder, tool: Fields, model: string | undefined): void {
  const { status, precomputedDiff } = fieldsOf(tool.additionalData);
  const input = { ...argumentsOf(tool.params), ...argumentsOf(tool.rawArgs) };
  // Newer versions keep an edit's text only as the diff that they show.
  if (precomputedDiff) input.streamingContent ??= addedIn(precomputedDiff);
  const { serverName, name } = fieldsOf(listOf(input.tools)[0]);
  const id = stringOf(tool.toolCallId)?.split('\n', 1)[0];
  const call = recorder.call(id, mcpName(serverName, name) ?? tool.name, input, model);
  const result = argumentsOf(tool.result);
  const error = argumentsOf(tool.error);
  const text =
    stringOf(error.modelVisibleErrorMessage ?? error.clientVisibleErrorMessage ?? error.input ?? result.input) ??
    (resultText(result) || (stringOf(tool.result) ?? ''));
  const stated =
    tool.userDecision === 'rejected' || status === 'rejected' || result.rejected === true
      ? 'declined'
      : outcomeOfStatus(tool.status);
  const outcome = stated === 'error' ? outcomeOfText(text, stated) : stated;
  if (outcome) recorder.result(call, outcome, text, result.exitCodeV2 ?? result.exitCode);
}

function addBubbles(recorder: Recorder, context: ReadContext, bubbles: Fields[], fallbackModel?: string): void {
  let model = fallbackModel;
  for (const [index, bubble] of bubbles.entries()) {
    const { type, text, rawText, tokenCount, thinking, toolFormerData } = bubble;
    const ts = momentOf(bubble.createdAt ?? fieldsOf(bubble.timingInfo).clientRpcSendTime);
    const named = stringOf(fieldsOf(bubble.modelInfo).modelName ?? bubble.modelType);
    if (named) model = named === 'default' ? undefined : named;
    // A store has no lines, so a bubble's place in its conversation stands for one.
    recorder.at(index + 1, ts, bubble.bubbleId ?? bubble.id);
    if (type === USER || type === 'user') {
      if (!bubble.isSimulatedMsg) recorder.prompt(typedText(stringOf(text || rawText) ?? ''));
    } else if (type === ASSISTANT || type === 'ai') {
      const { inputTokens: input, outputTokens: output } = fieldsOf(tokenCount);
      if (input || output || thinking || text) recorder.usage(model, { input, output, thinking: thinking ? 1 : 0 });
      recorder.reply(stringOf(text || rawText) ?? '');
      if (fieldsOf(toolFormerData).name) addTool(recorder, fieldsOf(toolFormerData), model);
      if (bubble.capabilityType === SUMMARY) recorder.compaction();
      if (bubble.errorDetails) recorder.apiError(fieldsOf(bubble.errorDetails).message);
    } else context.unknown(type);
  }
}

/** In the order of the conversation's headers. Older versions hold the bubbles in the conversation itself. */
function bubblesOf(query: Query, id: string, composer: Fields): Fields[] {
  const headers = listOf(composer.fullConversationHeadersOnly).map(fieldsOf);
  if (headers.length === 0) return listOf(composer.conversation).map(fieldsOf);
  const prefix = `bubbleId:${id}`;
  const rows = query(`SELECT key, CAST(value AS TEXT) AS json ${WITH_PREFIX}`, prefix, prefix);
  const byKey = new Map(rows.map(({ key, json }) => [key, json]));
  return headers.map((header) => ({ ...header, ...jsonIn(byKey.get(`${prefix}:${wordOf(header.bubbleId)}`)) }));
}

function readComposer(query: Query, context: ReadContext, id: string, file: string): Transcript {
  const composer = jsonAtKey(query, 'cursorDiskKV', `composerData:${id}`);
  const parent = stringOf(fieldsOf(composer.subagentInfo).parentComposerId);
  const model = stringOf(fieldsOf(composer.modelConfig).modelName);
  const recorder = new Recorder();
  recorder.subagent = parent !== undefined || undefined;
  addBubbles(recorder, context, bubblesOf(query, id, composer), model === 'default' ? undefined : model);
  const [first, last] = [recorder.events[0], recorder.events.at(-1)];
  if (first) first.ts ??= momentOf(composer.createdAt);
  if (last) last.ts ??= momentOf(composer.lastUpdatedAt);
  return recorder.finish(ORIGINS.cursorStore, {
    id: parent ?? id,
    part: id,
    file,
    subagent: recorder.subagent,
    title: stringOf(composer.name),
    branch: stringOf(composer.createdOnBranch),
    cwd: stringOf(fieldsOf(fieldsOf(composer.workspaceIdentifier).uri).fsPath),
  });
}

/** The oldest chats, in a workspace's own store. */
function readTabs(query: Query, context: ReadContext, file: string): Transcript[] {
  if (!hasTable(query, 'ItemTable')) return [];
  const { tabs } = jsonAtKey(query, 'ItemTable', 'workbench.panel.aichat.view.aichat.chatdata');
  return listOf(tabs).map((tab) => {
    const { tabId, chatTitle, bubbles } = fieldsOf(tab);
    const recorder = new Recorder();
    addBubbles(recorder, context, listOf(bubbles).map(fieldsOf));
    return recorder.finish(ORIGINS.cursorStore, { id: stringOf(tabId), file, title: stringOf(chatTitle) });
  });
}

export const readCursorStore: Reader = ({ name, store }, context) => {
  const read = (query: Query): Transcript[] => {
    if (store?.conversation) return [readComposer(query, context, store.conversation, name)];
    const rows = hasTable(query, 'cursorDiskKV')
      ? query(`SELECT key ${WITH_PREFIX}`, 'composerData', 'composerData')
      : [];
    const ids = rows.map(({ key }) => wordOf(key).replace('composerData:', ''));
    return [...ids.map((id) => readComposer(query, context, id, `${name}#${id}`)), ...readTabs(query, context, name)];
  };
  return { transcripts: store?.read(read) ?? [] };
};
