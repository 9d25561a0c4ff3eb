import { basename } from 'node:path';
import { countOf, type Fields, fieldsOf, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Call, Event } from '../../model/event.ts';
import type { ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { readJsonLines } from '../json-lines.ts';
import { keepError } from '../keep-error.ts';
import { keepReply } from '../keep-result.ts';
import { textOf } from '../tools.ts';
import { type CallState, Calls, type Moment } from './calls.ts';

export const CODEX: Origin = {
  from: 'codex',
  sourceType: 'codex-rollout',
  agent: 'Codex',
  notRecorded: [],
  shellKeeps: { cwd: false, variables: false },
};

const BOOKKEEPING = new Set(['world_state', 'inter_agent_communication_metadata']);
const REQUEST_HEADING = '## My request for Codex:';
const INJECTED =
  /^<(?:codex_delegation|environment_context|user_shell_command|turn_aborted|subagent_notification|user_action|heartbeat|user_instructions|skill)>/;

function humanText(message: string): string {
  const heading = message.lastIndexOf(REQUEST_HEADING);
  const text = (heading < 0 ? message : message.slice(heading + REQUEST_HEADING.length)).trim();
  return INJECTED.test(text) ? '' : text;
}

const hasImage = ({ images, local_images, content }: Fields): boolean =>
  listOf(images).length + listOf(local_images).length > 0 ||
  listOf(content).some((block) => stringOf(fieldsOf(block).type)?.endsWith('image'));

interface State extends CallState {
  /** The file's own thread, which for a subagent is not its session. */
  thread?: string;
  /** The outermost subagent among this thread and those that it copied. */
  firstSubagent?: string;
  firstOwnOrdinal: number;
  turn: string;
  /** Events of each kind in this turn. With the turn's id they make ids that survive a fork's copy. */
  counts: Record<string, number>;
  /** The prompts of each live turn, for rollbacks. */
  liveTurns: { turn: string; lastPrompt: string | null }[];
  model?: string;
  cwd?: string;
  hasUsageRecords: boolean;
  lastTotal: number;
  declinedTurn?: string;
  stoppedCall?: string;
}

class CodexReader {
  readonly transcript: Transcript;
  readonly state: State;
  private readonly context: ReadContext;
  private readonly calls: Calls;
  private moment: Moment = { turn: '', line: 0, ts: undefined };
  private ordinal: number | undefined;

  constructor(file: string, context: ReadContext) {
    const name = basename(file).replace(/\.jsonl(?:\.zst)?$/, '');
    this.context = context;
    this.transcript = context.earlier?.transcripts[0] ?? { id: name, part: name, file, origin: CODEX, events: [] };
    this.state = (context.earlier?.bookmark.state as State | undefined) ?? {
      firstOwnOrdinal: 0,
      turn: '',
      counts: {},
      liveTurns: [],
      hasUsageRecords: false,
      lastTotal: 0,
      scripts: [],
      running: {},
      polls: {},
    };
    this.calls = new Calls(this.transcript.events, this.state);
  }

  add(record: Fields, line: number): void {
    const payload = fieldsOf(record.payload);
    this.ordinal = typeof record.ordinal === 'number' ? record.ordinal : undefined;
    if (this.ordinal !== undefined && this.ordinal < this.state.firstOwnOrdinal) return;
    this.moment = { turn: stringOf(payload.turn_id) ?? this.state.turn, line, ts: timeOf(record.timestamp) };
    if (record.type === 'event_msg') this.addEvent(payload);
    else if (record.type === 'response_item') this.addItem(payload);
    else if (record.type === 'turn_context') this.setContext(payload);
    else if (record.type === 'session_meta') this.describeSession(payload);
    else if (record.type === 'compacted') this.push({ kind: 'compaction', ...this.place('compaction') });
    else if (record.type === 'token_usage_record') {
      this.state.hasUsageRecords = true;
      this.addUsage(
        stringOf(payload.response_id) ?? this.place('usage').id,
        fieldsOf(payload.usage),
        stringOf(payload.model),
      );
    } else if (!BOOKKEEPING.has(record.type as string)) this.context.unknown(record.type);
  }

  private describeSession(meta: Fields): void {
    const { transcript, state } = this;
    const { subagent } = fieldsOf(meta.source);
    if (subagent) state.firstSubagent = stringOf(meta.id);
    if (state.thread !== undefined) return;
    state.thread = stringOf(meta.id) ?? transcript.id;
    state.firstOwnOrdinal = countOf(meta.subagent_history_start_ordinal);
    const parent = meta.parent_thread_id ?? fieldsOf(fieldsOf(subagent).thread_spawn).parent_thread_id;
    const base = fieldsOf(meta.history_base);
    transcript.id = (subagent ? stringOf(meta.session_id ?? parent) : undefined) ?? state.thread;
    // After a backtrack the thread goes on in a new file, which only its name tells from the old one.
    transcript.part = /_([0-9a-f-]{36})$/.exec(transcript.part)?.[1] ?? state.thread;
    transcript.cwd = stringOf(meta.cwd);
    transcript.branch = stringOf(fieldsOf(meta.git).branch);
    transcript.commit = stringOf(fieldsOf(meta.git).commit_hash);
    transcript.clientVersion = stringOf(meta.cli_version);
    transcript.begunTs = this.moment.ts;
    if (subagent) transcript.subagent = true;
    else {
      transcript.forkedFrom = stringOf(meta.forked_from_id);
      transcript.base =
        typeof base.thread_id === 'string'
          ? { part: base.thread_id, position: countOf(base.end_ordinal_exclusive) }
          : null;
    }
  }

  private setContext(payload: Fields): void {
    this.state.model = stringOf(payload.model) ?? this.state.model;
    this.state.cwd = stringOf(payload.cwd) ?? this.state.cwd;
  }

  /** Ids are UUIDv7, so in a subagent's file a turn that sorts before the thread was copied from the parent. */
  private get isSubagentsOwn(): boolean {
    const { turn, firstSubagent = '' } = this.state;
    return this.transcript.subagent === true && (turn === '' || turn >= firstSubagent);
  }

  private place(kind: string): { id: string; line: number; ts: number | undefined } {
    const { counts, turn, thread } = this.state;
    counts[kind] = (counts[kind] ?? 0) + 1;
    return { id: `${turn || thread || ''}#${kind}${counts[kind]}`, line: this.moment.line, ts: this.moment.ts };
  }

  private push(event: Event): void {
    if (this.isSubagentsOwn) event.subagent = true;
    this.transcript.events.push(event);
  }

  private addItem(item: Fields): void {
    const type = stringOf(item.type) ?? '';
    if (type.endsWith('_output')) this.noteEnd(this.calls.finish(item, this.moment));
    if (!type.endsWith('_call')) return;
    const call = this.calls.start(item, this.place('call').id, this.moment);
    if (!call) return;
    // The turn went on after a decline, so a stop from here on is a new event.
    this.state.declinedTurn = undefined;
    call.model = this.state.model;
    call.cwd ??= this.state.cwd;
    if (call.cwd === this.transcript.cwd) call.cwd = undefined;
    if (call.verb === 'shell' && /^[A-Za-z]:\\/.test(this.transcript.cwd ?? '')) call.dialect = 'powershell';
    this.push(call);
  }

  private noteEnd(call: Call | undefined): void {
    if (call?.outcome === 'declined' && !call.output?.includes('rejected by user'))
      this.state.declinedTurn = this.moment.turn;
    if (call?.outcome === 'interrupted' && this.moment.turn === this.state.turn) this.state.stoppedCall = call.id;
  }

  private addEvent(event: Fields): void {
    const { state, moment } = this;
    const item = event.type === 'item_completed' ? fieldsOf(event.item) : event;
    switch (item.type) {
      case 'task_started':
        if (moment.turn !== state.turn) Object.assign(state, { turn: moment.turn, counts: {}, stoppedCall: undefined });
        break;
      case 'user_message':
      case 'UserMessage':
        this.addPrompt(humanText(stringOf(item.message) ?? textOf(item.content)) || (hasImage(item) ? '[image]' : ''));
        break;
      case 'agent_message':
      case 'AgentMessage':
      case 'Plan': {
        const text = stringOf(item.message ?? item.text) ?? textOf(item.content);
        if (text && !this.isSubagentsOwn) this.push({ kind: 'reply', ...this.place('reply'), text: keepReply(text) });
        break;
      }
      case 'exec_command_end':
      case 'CommandExecution':
        this.noteEnd(this.calls.commandEnded(item, moment));
        break;
      case 'patch_apply_end':
      case 'FileChange':
        this.noteEnd(this.calls.patchEnded(item, moment));
        break;
      case 'token_count':
        this.addTokenCount(fieldsOf(item.info));
        break;
      case 'turn_aborted':
        if (item.reason !== 'interrupted' || this.transcript.subagent || state.declinedTurn === moment.turn) break;
        this.push({ kind: 'interrupt', ...this.place('interrupt'), callId: state.stoppedCall });
        break;
      case 'thread_rolled_back':
        state.liveTurns.length = Math.max(0, state.liveTurns.length - countOf(item.num_turns));
        this.push({ kind: 'rewind', ...this.place('rewind'), to: state.liveTurns.at(-1)?.lastPrompt ?? null });
        break;
      case 'thread_name_updated':
        this.transcript.title = stringOf(item.thread_name);
        break;
      case 'error':
        this.addError(item);
        break;
      case 'task_complete':
        if (item.error) this.addError(fieldsOf(item.error));
    }
  }

  /** A turn's error can be written twice: when it happens, and when the turn ends. */
  private addError({ codex_error_info: cause, message }: Fields): void {
    const kind = cause === 'cyber_policy' ? 'refusal' : 'api-error';
    if (this.state.counts[kind] && this.state.turn !== '') return;
    const text = kind === 'refusal' ? keepReply(stringOf(message) ?? '') : keepError(stringOf(message));
    this.push({ kind, ...this.place(kind), text });
  }

  private addPrompt(text: string): void {
    const { liveTurns, turn } = this.state;
    if (this.isSubagentsOwn) return;
    const isMidTurn = turn !== '' && liveTurns.at(-1)?.turn === turn;
    if (text === '') {
      // A turn that a program started counts in a rollback too.
      if (!isMidTurn) liveTurns.push({ turn, lastPrompt: liveTurns.at(-1)?.lastPrompt ?? null });
      return;
    }
    const place = this.place('prompt');
    if (isMidTurn) liveTurns.pop();
    liveTurns.push({ turn, lastPrompt: place.id });
    this.push({ kind: 'prompt', ...place, text, via: isMidTurn ? 'queued' : 'typed', position: this.ordinal });
  }

  /** Older clients repeat this event, so it counts only when the running total has moved. */
  private addTokenCount(info: Fields): void {
    const total = countOf(fieldsOf(info.total_token_usage).total_tokens);
    if (this.state.hasUsageRecords || total === 0 || total === this.state.lastTotal) return;
    const last = fieldsOf(info.last_token_usage);
    // A file that goes on from another starts by repeating that one's total.
    const isInherited =
      this.state.lastTotal === 0 && this.transcript.base && !this.state.counts.call && !this.state.counts.reply;
    this.state.lastTotal = total;
    if (!isInherited) this.addUsage(`${this.state.turn || this.state.thread}#tokens${total}`, last);
  }

  private addUsage(id: string, usage: Fields, model = this.state.model): void {
    const cacheRead = countOf(usage.cached_input_tokens);
    const cacheWrite = countOf(usage.cache_write_input_tokens);
    const input = Math.max(0, countOf(usage.input_tokens) - cacheRead - cacheWrite);
    const thinking = countOf(usage.reasoning_output_tokens) > 0 ? 1 : undefined;
    const { line, ts } = this.moment;
    this.push({
      kind: 'usage',
      id,
      line,
      ts,
      model,
      input,
      output: countOf(usage.output_tokens),
      cacheRead,
      cacheWrite,
      thinking,
    });
  }
}

export const readCodex: Reader = (input, context) => {
  const reader = new CodexReader(input.name, context);
  const cursor = readJsonLines(input, context, (record, line) => reader.add(record, line));
  return { transcripts: [reader.transcript], bookmark: cursor && { cursor, state: reader.state } };
};
