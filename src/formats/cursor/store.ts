import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { damageAt, hasTable, jsonAtKey, jsonIn } from '../../common/store.ts';
import type { Query, ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';
import { Bubbles } from './bubbles.ts';

/** `;` follows `:`, so a range of keys is a prefix, and is found through the index. */
const WITH_PREFIX = "FROM cursorDiskKV WHERE key > ? || ':' AND key < ? || ';'";

function addBubbles(recorder: Recorder, context: ReadContext, bubbles: Fields[], model?: string): void {
  const conversation = new Bubbles(recorder, model);
  // A store has no lines, so a bubble's place in its conversation stands for one.
  for (const [index, bubble] of bubbles.entries())
    if (!conversation.add(bubble, index + 1)) context.unknown(bubble.type);
}

/** In the order of the conversation's headers. Older versions hold the bubbles in the conversation itself. */
function bubblesOf(composer: Fields, rowOf: (bubbleId: string, place: number) => Fields | undefined): Fields[] {
  const headers = listOf(composer.fullConversationHeadersOnly).map(fieldsOf);
  if (headers.length === 0) return listOf(composer.conversation).map(fieldsOf);
  return headers.map((header, index) => ({ ...header, ...rowOf(wordOf(header.bubbleId), index + 1) }));
}

function transcriptOf(
  composer: Fields,
  bubbles: Fields[],
  { origin, id, file }: { origin: Origin; id: string | undefined; file: string },
  context: ReadContext,
): Transcript {
  const parent = stringOf(fieldsOf(composer.subagentInfo).parentComposerId);
  const model = stringOf(fieldsOf(composer.modelConfig).modelName);
  const recorder = new Recorder();
  recorder.subagent = parent !== undefined || undefined;
  addBubbles(recorder, context, bubbles, model);
  const [first, last] = [recorder.events[0], recorder.events.at(-1)];
  if (first) first.ts ??= momentOf(composer.createdAt);
  if (last) last.ts ??= momentOf(composer.lastUpdatedAt);
  return recorder.finish(origin, {
    id: parent ?? id,
    part: id,
    file,
    subagent: recorder.subagent,
    title: stringOf(composer.name),
    branch: stringOf(composer.createdOnBranch),
    cwd: stringOf(fieldsOf(fieldsOf(composer.workspaceIdentifier).uri).fsPath),
  });
}

function readComposer(query: Query, context: ReadContext, id: string, file: string): Transcript {
  const composer = jsonAtKey(query, 'cursorDiskKV', `composerData:${id}`, damageAt(context, 1));
  const prefix = `bubbleId:${id}`;
  const rows = query(`SELECT key, CAST(value AS TEXT) AS json ${WITH_PREFIX}`, prefix, prefix);
  const byKey = new Map(rows.map(({ key, json }) => [key, json]));
  const bubbles = bubblesOf(composer, (key, place) => jsonIn(byKey.get(`${prefix}:${key}`), damageAt(context, place)));
  return transcriptOf(composer, bubbles, { origin: ORIGINS.cursorStore, id, file }, context);
}

/** A conversation's rows, copied out of the store as JSON: its own row alone, or as `data` beside its `bubbles`. */
export const readCursorRows: Reader = (input, context) => ({
  transcripts: readDocument(input).roots.map((root) => {
    const composer = { ...fieldsOf(root.head), ...fieldsOf(root.data ?? root) };
    const byId = new Map(listOf(root.bubbles).map((bubble) => [fieldsOf(bubble).bubbleId, fieldsOf(bubble)]));
    const place = { origin: ORIGINS.cursorJson, id: stringOf(composer.composerId), file: input.name };
    return transcriptOf(
      composer,
      bubblesOf(composer, (id) => byId.get(id)),
      place,
      context,
    );
  }),
});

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
