import { shortHash } from '../../common/ids.ts';
import { countOf, type Fields, fieldsOf, stringOf } from '../../common/json.ts';
import type { Outcome } from '../../model/event.ts';
import type { ReadContext } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { numberOf, wordOf } from '../loose.ts';
import { Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';
import { outcomeOfText, recordResult } from '../wording.ts';
import { writtenAnswers } from '../written-answers.ts';
import { typedInOpenCode } from './prompt.ts';

export interface Message {
  info: Fields;
  parts: Fields[];
  line: number;
}

const BOOKKEEPING = new Set(['reasoning', 'file', 'patch', 'step-start', 'step-finish', 'snapshot', 'agent', 'retry']);

function outcomeOf(tool: unknown, { status, metadata }: Fields, text: string): Outcome | undefined {
  if (status === 'error') return outcomeOfText(text, 'error');
  if (status !== 'completed') return undefined;
  if (fieldsOf(metadata).timeout === true) return 'timeout';
  const note =
    (tool === 'bash' || tool === 'shell') && typeof fieldsOf(metadata).exit !== 'number' ? text.slice(-400) : '';
  if (note.includes('User aborted the command')) return 'interrupted';
  if (note.includes('terminated command after exceeding timeout')) return 'timeout';
  return tool === 'invalid' ? 'error' : 'ok';
}

function addTool(recorder: Recorder, { callID, tool, state: given }: Fields, model: string | undefined): void {
  const state = fieldsOf(given);
  const call = recorder.call(callID, tool, state.input, model);
  const text = stringOf(state.error ?? state.output) ?? '';
  const outcome = outcomeOf(tool, state, text);
  if (outcome)
    recordResult(recorder, call, outcome, text, fieldsOf(state.metadata).exit, momentOf(fieldsOf(state.time).end));
  if (call.verb === 'ask')
    recorder.prompt(writtenAnswers(fieldsOf(state.input).questions, fieldsOf(state.metadata).answers), 'answer');
}

function addAnswer(recorder: Recorder, context: ReadContext, { info, parts }: Message): void {
  const model = stringOf(info.modelID);
  const { input, output, reasoning, cache } = fieldsOf(info.tokens);
  recorder.usage(model, {
    input,
    output: countOf(output) + countOf(reasoning),
    cacheRead: fieldsOf(cache).read,
    cacheWrite: fieldsOf(cache).write,
    thinking: parts.filter(({ type }) => type === 'reasoning').length,
  });
  for (const part of parts) {
    if (part.type === 'tool') addTool(recorder, part, model);
    else if (part.type === 'text') recorder.reply(info.summary === true ? '' : (stringOf(part.text) ?? ''));
    else if (!BOOKKEEPING.has(part.type as string)) context.unknown(part.type);
  }
  addEnding(recorder, info);
}

function addEnding(recorder: Recorder, info: Fields): void {
  const error = fieldsOf(info.error);
  if (error.name === 'MessageAbortedError') recorder.interrupt();
  else if (info.finish === 'content-filter') recorder.refusal(stringOf(fieldsOf(error.data).message) ?? '');
  else if (error.name) recorder.apiError(fieldsOf(error.data).message ?? error.name);
}

const wordsOf = ({ parts }: Message): string =>
  parts
    .filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored)
    .map(({ text }) => stringOf(text) ?? '')
    .join('\n')
    .trim();

/** When a request was too large, the client compacts the session and sends the last prompt again, with its pictures as notes. */
function isSentAgain(words: string, earlier: Message[]): boolean {
  const [original, last] = [earlier.at(-2), earlier.at(-1)];
  if (!original || !last?.parts.some(({ type, overflow }) => type === 'compaction' && overflow)) return false;
  return wordsOf(original) !== '' && words.includes(wordsOf(original));
}

/** `earlier` has the messages in the user's role so far. */
function addPrompt(recorder: Recorder, message: Message, earlier: Message[]): void {
  const { info, parts } = message;
  if (parts.some(({ type }) => type === 'compaction')) recorder.compaction();
  const words = wordsOf(message);
  if (isSentAgain(words, earlier)) return;
  // A command that runs in a subagent leaves no text.
  const command = words === '' && stringOf(parts.find(({ type }) => type === 'subtask')?.command);
  const prompt = command ? recorder.prompt(`/${command}`, 'slash') : recorder.prompt(typedInOpenCode(words));
  if (prompt) prompt.recordId = stringOf(info.id);
}

/** A fork copies its messages under new ids and with their old times, so a message is known by its time and place. */
const identityOf = (session: Fields, { info }: Message, ts: number | undefined): unknown =>
  ts === undefined || session.parentID ? info.id : `${ts}-${shortHash(wordOf(session.directory) + wordOf(info.role))}`;

/** `opencode export --sanitize` puts a mark in the place of each text. */
const unlessSanitized = (value: unknown): string | undefined =>
  wordOf(value).startsWith('[redacted:') ? undefined : stringOf(value);

/** `rootId` is the session that a person started, where this one is a subagent's. */
export function transcriptOf(
  session: Fields,
  messages: Message[],
  { origin, file, rootId }: { origin: Origin; file: string; rootId: string | undefined },
  context: ReadContext,
): Transcript {
  const recorder = new Recorder();
  recorder.subagent = rootId !== undefined || undefined;
  const revert = fieldsOf(session.revert);
  let undoneFrom: string | null | undefined;
  const sent: Message[] = [];
  for (const message of messages) {
    const { id, role, time } = message.info;
    const ts = momentOf(fieldsOf(time).created);
    recorder.at(message.line, ts, identityOf(session, message, ts));
    if (id !== undefined && id === revert.messageID) undoneFrom = recorder.head;
    if (role === 'user') {
      addPrompt(recorder, message, sent);
      sent.push(message);
    } else if (role === 'assistant') addAnswer(recorder, context, message);
    // OpenCode 2 ends each turn with this, which alone tells of a stop between two answers.
    else if (role === 'idle') addEnding(recorder, message.info);
    else context.unknown(role);
  }
  if (undoneFrom !== undefined) recorder.rewind(undoneFrom);
  const title = unlessSanitized(session.title);
  const isFork = numberOf(fieldsOf(session.time).created) > (recorder.events[0]?.ts ?? Infinity);
  return recorder.finish(origin, {
    id: rootId ?? stringOf(session.id),
    part: stringOf(session.id),
    file,
    subagent: recorder.subagent,
    title: title?.startsWith('New session - ') ? undefined : title,
    cwd: unlessSanitized(session.directory),
    clientVersion: stringOf(session.version),
    // Older versions do not record which session it was.
    forkedFrom: stringOf(session.fork_session_id) ?? (isFork ? '' : undefined),
  });
}
