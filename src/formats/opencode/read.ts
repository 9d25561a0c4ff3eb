import { groupBy } from '../../common/collections.ts';
import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { openCodeFamily, openCodeSessions } from '../../common/opencode-sessions.ts';
import { damageAt, hasTable, jsonIn } from '../../common/store.ts';
import type { Query, ReadContext, Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { inFirstModel } from './second-model.ts';
import { type Message, transcriptOf } from './session.ts';

type Row = Omit<Message, 'line'>;

const exportedRow = (message: Fields): Row | undefined =>
  'info' in message
    ? { info: fieldsOf(message.info), parts: listOf(message.parts).map(fieldsOf) }
    : inFirstModel(message.id, message.type, message);

export const readOpenCodeExport: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const transcripts = roots.map((root) => {
    const given = fieldsOf(root.info);
    const session = { ...fieldsOf(given.location), fork_session_id: fieldsOf(given.fork).sessionID, ...given };
    const messages = listOf(root.messages).flatMap((message): Message[] => {
      const row = exportedRow(fieldsOf(message));
      return row ? [{ info: row.info, parts: row.parts, line: lineOf(row.info.id) }] : [];
    });
    const place = { origin: ORIGINS.openCodeExport, file: input.name, rootId: stringOf(given.parentID) };
    return transcriptOf(session, messages, place, context);
  });
  return { transcripts };
};

function firstModelRows(query: Query, context: ReadContext, sessionId: string): Row[] {
  const rows = query('SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id', sessionId);
  const parts = groupBy(
    query('SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id', sessionId),
    (part) => part.message_id,
  );
  return rows.map(({ id, data }, index) => ({
    info: { ...jsonIn(data, damageAt(context, index + 1)), id },
    parts: (parts.get(id) ?? []).map((part) => jsonIn(part.data, damageAt(context, index + 1))),
  }));
}

const secondModelRows = (query: Query, context: ReadContext, sessionId: string): Row[] =>
  query('SELECT * FROM session_message WHERE session_id = ? ORDER BY time_created, id', sessionId)
    .sort((a, b) => countOf(a.seq) - countOf(b.seq))
    .flatMap(({ id, type, data }, index) => inFirstModel(id, type, jsonIn(data, damageAt(context, index + 1))) ?? []);

const createdAt = ({ info }: Row): number => countOf(fieldsOf(info.time).created);

/** A session can have messages of both models. A store has no lines, so a message's place stands for one. */
function messagesOf(query: Query, context: ReadContext, sessionId: string, wasMigrated: boolean): Message[] {
  const newer = hasTable(query, 'session_message', 'data') ? secondModelRows(query, context, sessionId) : [];
  const older = !wasMigrated && hasTable(query, 'part') ? firstModelRows(query, context, sessionId) : [];
  const ids = new Set(older.map(({ info }) => info.id));
  const rows = older.concat(newer.filter(({ info }) => !ids.has(info.id)));
  if (older.length > 0 && rows.length > older.length) rows.sort((a, b) => createdAt(a) - createdAt(b));
  return rows.map((row, index) => ({ ...row, line: index + 1 }));
}

export const readOpenCodeStore: Reader = ({ name, store }, context) => {
  function readFamily(query: Query, root: Fields, file: string): Transcript[] {
    return openCodeFamily(query, root).map((session) => {
      const rootId = session === root ? undefined : wordOf(root.id);
      const { parent_id: parentID, revert, time_created: created } = session;
      const info = { ...session, parentID, revert: jsonIn(revert), time: { created } };
      const messages = messagesOf(query, context, wordOf(session.id), session.isSecond === 1);
      return transcriptOf(info, messages, { origin: ORIGINS.openCodeStore, file, rootId }, context);
    });
  }
  const read = (query: Query): Transcript[] =>
    store?.conversation
      ? openCodeSessions(query, 'id = ?', store.conversation).flatMap((root) => readFamily(query, root, name))
      : openCodeSessions(query, 'parent_id IS NULL').flatMap((root) => readFamily(query, root, `${name}#${root.id}`));
  return { transcripts: store?.read(read) ?? [] };
};
