import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { hasTable, jsonIn } from '../../common/store.ts';
import type { Query, Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, recordMessage } from '../role-messages.ts';

// Command-line clients for Grok that are not xAI's own.

export const readGrokExport: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const transcripts = roots.map(({ conversation, model, timestamp }) => {
    const recorder = new Recorder();
    for (const message of listOf(conversation).map(fieldsOf)) {
      recorder.at(lineOf(message.role), momentOf(message.timestamp ?? timestamp));
      if (!recordMessage(recorder, message.role, message, stringOf(model))) context.unknown(message.role);
    }
    return recorder.finish(ORIGINS.grokExport, { file: input.name });
  });
  return { transcripts };
};

export const readGrokStore: Reader = ({ name, store }, context) => {
  function readSession(query: Query, session: Fields, file: string): Transcript {
    const id = wordOf(session.id);
    const recorder = new Recorder();
    const rowsOf = (table: string): Fields[] => query(`SELECT * FROM ${table} WHERE session_id = ?`, id);
    const kept = new Set(hasTable(query, 'compactions') ? rowsOf('compactions').map((row) => row.first_kept_seq) : []);
    for (const [index, row] of query('SELECT * FROM messages WHERE session_id = ? ORDER BY seq', id).entries()) {
      recorder.at(index + 1, momentOf(row.created_at));
      if (kept.has(row.seq)) recorder.compaction();
      if (!recordMessage(recorder, row.role, jsonIn(row.message_json), stringOf(session.model)))
        context.unknown(row.role);
    }
    for (const row of rowsOf('usage_events'))
      recorder.usage(stringOf(row.model), { input: row.input_tokens, output: row.output_tokens });
    const description = { id, file, title: stringOf(session.title), cwd: stringOf(session.cwd_at_start) };
    return recorder.finish(ORIGINS.grokStore, description);
  }
  const read = (query: Query): Transcript[] =>
    store?.conversation
      ? query('SELECT * FROM sessions WHERE id = ?', store.conversation).map((row) => readSession(query, row, name))
      : query('SELECT * FROM sessions').map((row) => readSession(query, row, `${name}#${row.id}`));
  return { transcripts: store?.read(read) ?? [] };
};
