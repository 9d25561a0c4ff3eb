import { crc32 } from 'node:zlib';
import { openCodeFamily, openCodeSessions } from '../common/opencode-sessions.ts';
import { hasTable } from '../common/store.ts';
import type { Query } from '../model/format.ts';
import { openStore } from './sqlite.ts';

// `octet_length` is in a row's header, so these read none of a conversation's text.

function inCursor(query: Query, id: string): unknown[] {
  const prefix = `bubbleId:${id}`;
  return [
    query('SELECT CAST(value AS TEXT) FROM cursorDiskKV WHERE key = ?', `composerData:${id}`),
    query(
      "SELECT count(*), total(rowid), total(octet_length(value)) FROM cursorDiskKV WHERE key > ? || ':' AND key < ? || ';'",
      prefix,
      prefix,
    ),
  ];
}

function inOpenCode(query: Query, id: string): unknown[] {
  const tables = ['message', 'part', 'session_message'].filter((table) => hasTable(query, table));
  const sums = 'SELECT count(*), max(time_updated), total(octet_length(data))';
  return openCodeSessions(query, 'id = ?', id)
    .flatMap((root) => openCodeFamily(query, root))
    .map((session) => [
      session,
      tables.map((table) => query(`${sums} FROM ${table} WHERE session_id = ?`, `${session.id}`)),
    ]);
}

const inGrok = (query: Query, id: string): unknown[] => [
  query('SELECT * FROM sessions WHERE id = ?', id),
  query('SELECT count(*), max(seq), total(octet_length(message_json)) FROM messages WHERE session_id = ?', id),
  query('SELECT count(*) FROM usage_events WHERE session_id = ?', id),
];

/** Changes when one conversation of a store does. Nothing, where that cannot be told. */
export async function revisionOf(path: string, conversation: string): Promise<string | undefined> {
  try {
    const facts = (await openStore(path)).read((query) => {
      const factsOf = hasTable(query, 'cursorDiskKV')
        ? inCursor
        : hasTable(query, 'usage_events')
          ? inGrok
          : inOpenCode;
      return factsOf(query, conversation);
    });
    return crc32(JSON.stringify(facts)).toString(16);
  } catch {
    // The reading that follows says what is wrong, if anything is.
    return undefined;
  }
}
