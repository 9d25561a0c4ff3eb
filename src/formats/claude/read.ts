import { basename } from 'node:path';
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Event, Prompt } from '../../model/event.ts';
import type { ReadContext, Reader } from '../../model/format.ts';
import type { Origin, Transcript } from '../../model/session.ts';
import { readJsonLines } from '../json-lines.ts';
import { keepError } from '../keep-error.ts';
import { keepReply } from '../keep-result.ts';
import { textOf } from '../tools.ts';
import { Branches, type BranchState } from './branches.ts';
import { humanContent, humanText } from './human.ts';
import { parseWithoutResultCopy } from './lean.ts';
import { declineReason, isCancelledSibling, writtenAnswers } from './outcome.ts';
import { MessageQueue } from './queue.ts';
import { type Place, usableId, Work } from './work.ts';

export const CLAUDE: Origin = {
  from: 'claude',
  sourceType: 'claude-code-jsonl',
  agent: 'Claude Code',
  notRecorded: [],
  shellKeeps: { cwd: true, variables: false },
};

/** Labels, client state, and copies of what other records hold. */
const BOOKKEEPING = new Set(
  `agent-name agent-setting agent-color mode permission-mode atis-latch tools-used worktree-state relocated cost-state tag
  file-history-snapshot file-history-delta last-prompt call-started declined-call api-request api-request-route
  api-request-shape api-request-blob pr-link bridge-session`.split(/\s+/),
);

interface State {
  branches?: BranchState;
  promptIndex: number;
  /** The stop or refusal of this turn is on record, so its further markers are not new events. */
  stopped: boolean;
  refused: boolean;
  hasCustomTitle: boolean;
}

class ClaudeReader {
  readonly transcript: Transcript;
  readonly queue = new MessageQueue();
  private readonly context: ReadContext;
  private readonly events: Event[];
  private readonly state: State;
  private readonly branches: Branches;
  private readonly work: Work;

  constructor(file: string, context: ReadContext) {
    this.context = context;
    this.transcript = context.earlier?.transcripts[0] ?? { id: '', part: '', file, origin: CLAUDE, events: [] };
    this.events = this.transcript.events;
    this.state = (context.earlier?.bookmark.state as State | undefined) ?? {
      promptIndex: 0,
      stopped: false,
      refused: false,
      hasCustomTitle: false,
    };
    this.branches = new Branches(this.state.branches);
    this.work = new Work(this.events);
  }

  save(): State {
    return { ...this.state, branches: this.branches.save() };
  }

  add(record: Fields, line: number): void {
    const { type } = record;
    if (type === 'user' || type === 'assistant' || type === 'attachment' || type === 'system' || type === 'progress') {
      this.addLinked(record, line);
    } else if (type === 'queue-operation') {
      const text = this.queue.apply(record);
      const place = {
        id: `queued@${stringOf(record.timestamp) ?? line}`,
        line,
        ts: timeOf(record.timestamp),
        subagent: undefined,
      };
      if (text) this.addQueued(text, place, record);
    } else if (type === 'custom-title' || type === 'ai-title' || type === 'summary') {
      if (type === 'custom-title') this.state.hasCustomTitle = true;
      else if (this.state.hasCustomTitle) return;
      this.transcript.title = stringOf(record.customTitle ?? record.aiTitle ?? record.summary);
    } else if (!BOOKKEEPING.has(type as string)) {
      this.context.unknown(type);
      // A new kind of record may still be a link in the chain.
      if (typeof record.uuid === 'string') this.branches.link(record.uuid, usableId(record.parentUuid));
    }
  }

  private addLinked(record: Fields, line: number): void {
    const uuid = usableId(record.uuid);
    if (uuid && this.branches.has(uuid)) return;
    const id = uuid ?? `L${line}`;
    this.branches.link(id, usableId(record.parentUuid) ?? usableId(record.logicalParentUuid));
    if (this.transcript.cwd === undefined) this.describeSession(record);
    // Most progress records only tell that a command is still running.
    if (record.type === 'progress' && !isFields(fieldsOf(record.data).message)) return;
    const place: Place = { id, line, ts: timeOf(record.timestamp), subagent: record.isSidechain === true || undefined };
    if (record.type === 'assistant') this.addAssistant(record, place);
    else if (record.type === 'user') this.addUser(record, place);
    else if (record.type === 'attachment') this.addAttachment(record, place);
    else if (record.type === 'progress') this.addProgress(record, place);
    else if (record.subtype === 'compact_boundary') this.events.push({ kind: 'compaction', ...place });
    else if (record.subtype === 'model_refusal_no_fallback') this.addRefusal('', place);
  }

  private describeSession(record: Fields): void {
    const { transcript } = this;
    transcript.id ||= usableId(record.sessionId) ?? '';
    transcript.cwd = stringOf(record.cwd);
    transcript.branch = stringOf(record.gitBranch) || undefined;
    transcript.clientVersion = stringOf(record.version);
    if (record.isSidechain === true) transcript.subagent = true;
  }

  private addAssistant(record: Fields, place: Place): void {
    const message = fieldsOf(record.message);
    const original = usableId(record.requestSessionId ?? fieldsOf(record.forkedFrom).sessionId);
    if (original && original !== this.transcript.id && !place.subagent) this.transcript.forkedFrom = original;
    if (!place.subagent && message.model !== '<synthetic>') this.state.stopped = false;
    this.work.addResponse(record, place, record.cwd === this.transcript.cwd ? undefined : stringOf(record.cwd));
    if (message.stop_reason === 'refusal') this.addRefusal(textOf(message.content), place);
    else if (record.isApiErrorMessage)
      this.events.push({ kind: 'api-error', ...place, text: keepError(textOf(message.content)) });
  }

  /** Older clients copy a subagent's messages into the parent's file. */
  private addProgress(record: Fields, place: Place): void {
    const inner = fieldsOf(fieldsOf(record.data).message);
    const innerPlace: Place = { ...place, id: usableId(inner.uuid) ?? place.id, subagent: true };
    if (inner.type === 'assistant') this.addAssistant({ cwd: record.cwd, ...inner }, innerPlace);
    else if (inner.type === 'user') this.addUser(inner, innerPlace);
  }

  private addAttachment(record: Fields, place: Place): void {
    const attachment = fieldsOf(record.attachment);
    if (attachment.type === 'hook_blocking_error' && attachment.hookEvent !== 'PostToolUse')
      this.work.markBlocked(attachment.toolUseID);
    if (attachment.type !== 'queued_command' || place.subagent || attachment.isMeta) return;
    const isHuman =
      (attachment.commandMode ?? 'prompt') === 'prompt' && (fieldsOf(attachment.origin).kind ?? 'human') === 'human';
    const text = isHuman ? humanContent(attachment.prompt) : '';
    if (text) this.addQueued(text, place, record);
  }

  private addUser(record: Fields, place: Place): void {
    const { content } = fieldsOf(record.message);
    const results = listOf(content)
      .map(fieldsOf)
      .filter((block) => block.type === 'tool_result');
    for (const block of results) this.addResult(block, record, place);
    if (record.refusalRetry === true) this.addRefusal('', place);
    if (
      place.subagent ||
      record.isMeta ||
      record.isCompactSummary ||
      (fieldsOf(record.origin).kind ?? 'human') !== 'human'
    )
      return;
    if (results.length === 0 && textOf(content).startsWith('[Request interrupted by user')) this.addInterrupt(place);
    const text = humanContent(content);
    if (text === '') return;
    if (results.length > 0) this.addPrompt(text, 'answer', place, record);
    else this.addTyped(text, place, record);
  }

  private addResult(block: Fields, record: Fields, place: Place): void {
    const { call, text = '' } = this.work.addResult(block, record, place) ?? {};
    if (call?.outcome === 'interrupted' && !isCancelledSibling(text) && !place.subagent)
      this.addInterrupt(place, call.id);
    if (call?.outcome === 'declined') {
      this.state.stopped = true;
      this.addPrompt(humanText(declineReason(text, record)), 'decline', place, record);
    }
    if (call?.verb === 'ask') this.addPrompt(writtenAnswers(record).join('\n'), 'answer', place, record);
  }

  private addTyped(text: string, place: Place, record: Fields): void {
    const index = fieldsOf(record.turnPosition).promptIndex;
    const restartsCount = index === 1 && this.state.promptIndex >= 1;
    if (typeof index === 'number') this.state.promptIndex = index;
    this.dropQueuedCopy(text);
    const rewind = this.branches.startTurn(place.id, restartsCount || record.parentUuid === null);
    if (rewind) this.events.push({ kind: 'rewind', ...place, id: `${place.id}#rewind`, to: rewind.to });
    this.queue.forget(text);
    this.state.stopped = this.state.refused = false;
    this.addPrompt(
      text,
      text.startsWith('/') && textOf(fieldsOf(record.message).content).includes('<command-name>') ? 'slash' : 'typed',
      place,
      record,
    );
  }

  /** A queued message is on record as a queue operation, and in newer clients once more as a message. */
  private dropQueuedCopy(text: string): void {
    for (let index = this.events.length - 1; index >= Math.max(0, this.events.length - 200); index--) {
      const event = this.events[index] as Event;
      if (event.kind !== 'prompt') continue;
      if (event.via !== 'queued') return;
      if (event.text !== text || !event.id.startsWith('queued@')) continue;
      const wasAnswered = this.events.slice(index).some((later) => later.kind === 'usage' && !later.subagent);
      if (wasAnswered) return;
      this.events.splice(index, 1);
      const last = this.events.findLast(({ kind }) => kind === 'prompt');
      if (last) this.branches.extendTurn(last.id);
      return;
    }
  }

  private addQueued(text: string, place: Place, record: Fields): void {
    if (record.type === 'attachment') this.dropQueuedCopy(text);
    else if (
      this.events
        .slice(-4)
        .some((event) => event.kind === 'prompt' && event.text === text && !event.id.startsWith('queued@'))
    )
      return;
    this.addPrompt(text, 'queued', place, record);
  }

  private addPrompt(text: string, via: Prompt['via'], { id, line, ts }: Place, record: Fields): void {
    if (text === '') return;
    const last = this.events.findLast((event) => event.kind === 'prompt');
    // One reason can be given for several parallel calls.
    if (via === 'decline' && last?.via === via && last.text === text && line - last.line < 8) return;
    const isShared = last?.id === id || last?.recordId === id;
    const branch = stringOf(record.gitBranch) || undefined;
    const prompt: Prompt = { kind: 'prompt', id: isShared ? `${last.id}+` : id, line, ts, text, via, branch };
    if (isShared) prompt.recordId = id;
    this.events.push(prompt);
    this.branches.extendTurn(prompt.id);
  }

  private addInterrupt(place: Place, callId?: string): void {
    if (!this.state.stopped) this.events.push({ kind: 'interrupt', ...place, id: `${place.id}#stop`, callId });
    this.state.stopped = true;
  }

  private addRefusal(text: string, place: Place): void {
    if (!this.state.refused)
      this.events.push({ kind: 'refusal', ...place, id: `${place.id}#refusal`, text: keepReply(text) });
    this.state.refused = true;
  }
}

export const readClaude: Reader = (input, context) => {
  const reader = new ClaudeReader(input.name, context);
  const cursor = readJsonLines(input, context, (record, line) => reader.add(record, line), parseWithoutResultCopy);
  const { transcript, queue } = reader;
  const name = basename(input.name, '.jsonl');
  // A bookmark holds no text, so there is none while a message waits, or may yet be repeated by its attachment.
  const endsQueued = transcript.events.slice(-8).some((event) => event.id.startsWith('queued@'));
  const bookmark =
    cursor && transcript.id && queue.isEmpty && !endsQueued ? { cursor, state: reader.save() } : undefined;
  transcript.id ||= name;
  transcript.part = transcript.subagent ? `${transcript.id}/${name}` : transcript.id;
  return { transcripts: [transcript], bookmark };
};
