import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { damageAt, hasTable, jsonIn } from '../../common/store.ts';
import type { Query, ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS, UNNAMED_AGENT } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, recordMessage } from '../role-messages.ts';

// Command-line clients for Grok that are not xAI's own.

/** What @vibe-kit/grok-cli says in the model's place, where that only called a tool. */
const FILLER = 'Using tools to help you...';

/** These clients save or print a bare list of messages. Any program might, so it is given no agent's name. */
function originOfList({ events }: Recorder): Origin {
  const { notRecorded } = events.some(({ kind }) => kind === 'call') ? ORIGINS.grokExport : ORIGINS.pasted;
  return { ...ORIGINS.pasted, agent: UNNAMED_AGENT, notRecorded: notRecorded.filter((fact) => fact !== 'times') };
}

export const readGrokExport: Reader = (input, context) => {
  const { roots, lineOf } = readDocument(input);
  const isBare = !roots.some(({ conversation }) => conversation);
  const chats = isBare ? [{ conversation: roots }] : roots;
  const transcripts = chats.map(({ conversation, model, timestamp }: Fields) => {
    const recorder = new Recorder();
    for (const message of listOf(conversation).map(fieldsOf)) {
      recorder.at(lineOf(message.role), momentOf(message.timestamp ?? timestamp));
      if (message.content === FILLER) message.content = '';
      if (!recordMessage(recorder, message.role, message, stringOf(model))) context.unknown(message.role);
    }
    return recorder.finish(isBare ? originOfList(recorder) : ORIGINS.grokExport, { file: input.name });
  });
  return { transcripts };
};

interface Turn {
  /** All of a turn's messages are written when it ends. */
  ended: number | undefined;
  firstLine: number;
  messages: Fields[];
  usages: Fields[];
  compactions: Fields[];
}

const timeOfRow = (row: Fields): number | undefined => momentOf(row.created_at);

function turnsOf(query: Query, id: string): Turn[] {
  const turns: Turn[] = [];
  for (const [index, row] of query('SELECT * FROM messages WHERE session_id = ? ORDER BY seq', id).entries()) {
    if (row.role === 'user' || index === 0)
      turns.push({ ended: timeOfRow(row), firstLine: index + 1, messages: [], usages: [], compactions: [] });
    turns.at(-1)?.messages.push(row);
  }
  // The other tables name no message. A row is written during its turn, but for the recap, which follows it.
  function deal(table: string, list: 'usages' | 'compactions'): void {
    let at = 0;
    for (const row of query(`SELECT * FROM ${table} WHERE session_id = ? ORDER BY rowid`, id)) {
      const written = timeOfRow(row) ?? Infinity;
      while (at < turns.length && (turns[at]?.ended ?? 0) < written) at++;
      turns[Math.min(row.source === 'recap' ? Math.max(0, at - 1) : at, turns.length - 1)]?.[list].push(row);
    }
  }
  deal('usage_events', 'usages');
  if (hasTable(query, 'compactions')) deal('compactions', 'compactions');
  return turns;
}

function readSession(query: Query, context: ReadContext, session: Fields, file: string): Transcript {
  const id = wordOf(session.id);
  const recorder = new Recorder();
  for (const { firstLine, messages, usages, compactions } of turnsOf(query, id)) {
    // The session names only the model that was picked last.
    const model = stringOf(usages.findLast(({ source }) => source === 'message')?.model ?? session.model);
    for (const [index, row] of messages.entries()) {
      recorder.at(firstLine + index, timeOfRow(row));
      const message = jsonIn(row.message_json, damageAt(context, firstLine + index));
      if (!recordMessage(recorder, row.role, message, model)) context.unknown(row.role);
      if (index === 0 && compactions.length > 0) recorder.compaction();
    }
    for (const row of usages)
      recorder.usage(stringOf(row.model), { input: row.input_tokens, output: row.output_tokens });
  }
  const description = { id, file, title: stringOf(session.title), cwd: stringOf(session.cwd_at_start) };
  return recorder.finish(ORIGINS.grokStore, description);
}

export const readGrokStore: Reader = ({ name, store }, context) => {
  const read = (query: Query): Transcript[] =>
    store?.conversation
      ? query('SELECT * FROM sessions WHERE id = ?', store.conversation).map((row) =>
          readSession(query, context, row, name),
        )
      : query('SELECT * FROM sessions').map((row) => readSession(query, context, row, `${name}#${row.id}`));
  return { transcripts: store?.read(read) ?? [] };
};
