import { isGlobalId } from '../../common/ids.ts';
import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Call, Prompt } from '../../model/event.ts';
import type { Input, Reader } from '../../model/format.ts';
import { readJsonLines } from '../json-lines.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, outcomeOfStatus } from '../role-messages.ts';
import { textOf } from '../tools.ts';
import { recordResult, typedText } from '../wording.ts';
import { describe } from './folder.ts';
import { grokOutcome, isDeclinedWithWords, notesIn } from './outcome.ts';
import { tokensOfTurn } from './tokens.ts';

const BOOKKEEPING =
  /^(?:plan$|(?:auto|available|background|compaction|config|current|diff|feedback|goal|hooks?|image|interaction|last|memory|model|monitor|pending|plugins?|relay|scheduled|session|subagent|task|tool_call_delta|workflow)_)/;

/** The pieces of one prompt are written at once. The same index later than this is the prompt sent anew. */
const ONE_MESSAGE_MS = 1000;

type Place = Parameters<Recorder['at']>;

/** A message that arrives in pieces. */
interface Chunks {
  /** Nothing for the agent's words. */
  via: Prompt['via'] | undefined;
  /** Only a prompt that starts a turn has one. */
  index: number | undefined;
  ts: number | undefined;
  text: string;
  hasImage: boolean;
}

interface Turn {
  index?: number;
  /** The person's own `!command`, which is no prompt and no work of the agent's. */
  isOwnCommand?: boolean;
  wasDeclined?: boolean;
  running: Set<Call | undefined>;
  /** Each subagent that the turn started, and whether it has finished. */
  subagents: Map<string, boolean>;
}

const newTurn = (): Turn => ({ running: new Set(), subagents: new Map() });

class UpdateReader {
  readonly recorder = new Recorder();
  private readonly input: Input;
  private chunks: Chunks | undefined;
  private turn = newTurn();
  private model: string | undefined;
  private thoughts = 0;
  private wasThinking = false;
  /** Early clients number no prompt. */
  private numbersPrompts = false;
  private readonly ended = new Set<unknown>();
  private readonly calls = new Map<unknown, Call>();
  /** The commands that went on in the background, by task. */
  private readonly tasks = new Map<unknown, Call | undefined>();
  /** Where the conversation stood before each prompt of the live path. Indexes repeat after a rewind. */
  private readonly headBefore = new Map<number, string | null>();

  constructor(input: Input) {
    this.input = input;
  }

  /** False for an update of no known kind. */
  add(update: Fields, place: Place): boolean {
    const kind = update.sessionUpdate;
    if (kind === 'agent_thought_chunk' && !this.wasThinking) this.thoughts++;
    this.wasThinking = kind === 'agent_thought_chunk';
    if (this.wasThinking) return true;
    if (kind === 'agent_message_chunk') this.addAnswer(update, place);
    else if (kind === 'user_message_chunk') this.addWords(update, place);
    else if (kind === 'tool_call') this.addCall(update, place);
    else if (kind === 'tool_call_update') this.addResult(update, place);
    else if (kind === 'turn_completed') this.endTurn(update, place);
    else if (kind === 'retry_state') this.addRetry(update, place);
    else if (kind === 'auto_compact_completed') this.at(place).compaction();
    else if (kind === 'rewind_marker') this.rewind(countOf(update.target_prompt_index), place);
    else if (kind === 'task_backgrounded') this.addTask(update);
    else if (kind === 'task_completed') this.endTask(fieldsOf(update.task_snapshot), place);
    else if (kind === 'subagent_spawned' || kind === 'subagent_finished') this.addSubagent(update);
    else return BOOKKEEPING.test(wordOf(kind));
    return true;
  }

  /** Ends the message that was arriving, and moves on. */
  private at(place: Place): Recorder {
    this.flush();
    return this.recorder.at(...place);
  }

  private open(place: Place, via?: Chunks['via'], index?: number): Chunks {
    this.at(place);
    this.chunks = { via, index, ts: place[1], text: '', hasImage: false };
    return this.chunks;
  }

  flush(): void {
    if (!this.chunks) return;
    const { via, text, hasImage } = this.chunks;
    this.chunks = undefined;
    if (via) this.recorder.prompt(typedText(text) || (hasImage ? '[image]' : ''), via);
    else this.recorder.reply(text);
  }

  private addAnswer({ content }: Fields, place: Place): void {
    const chunks = this.chunks && !this.chunks.via ? this.chunks : this.open(place);
    chunks.text += stringOf(fieldsOf(content).text) ?? '';
  }

  private addWords(update: Fields, place: Place): void {
    const content = fieldsOf(update.content);
    const marks = { ...fieldsOf(update._meta), ...fieldsOf(content._meta) };
    const index = typeof marks.promptIndex === 'number' ? marks.promptIndex : undefined;
    const text = stringOf(marks.displayText ?? content.text) ?? '';
    this.model = stringOf(marks.modelId) ?? this.model;
    if (marks.bash_command) {
      this.turn.isOwnCommand = true;
      return;
    }
    let { chunks } = this;
    const isLater = (place[1] ?? 0) - (chunks?.ts ?? 0) > ONE_MESSAGE_MS;
    if (!chunks?.via || chunks.index !== index || isLater || (marks.interjection && text)) {
      const via = marks.interjection ? 'queued' : this.turn.wasDeclined && index === undefined ? 'decline' : 'typed';
      if (via === 'typed' && (index !== undefined || !this.numbersPrompts)) this.startTurn(index, place);
      this.turn.wasDeclined = false;
      chunks = this.open(place, via, index);
    }
    if (marks.hostTurn || marks.syntheticPrompt || marks.hideFromScrollback) return;
    chunks.hasImage ||= content.type === 'image';
    // The words of a decline are written twice.
    if (chunks.via !== 'decline' || chunks.text !== text) chunks.text += text;
  }

  private startTurn(given: number | undefined, place: Place): void {
    const index = given ?? this.headBefore.size;
    this.numbersPrompts ||= given !== undefined;
    this.flush();
    // Stopping a turn before its first answer takes the prompt back, with no marker and no end of the turn.
    if (this.turn.index === index) {
      this.recorder.interrupt();
      this.rewind(index, place);
    }
    if (!this.headBefore.has(index)) this.headBefore.set(index, this.recorder.head);
    this.turn = { ...newTurn(), index };
  }

  private rewind(target: number, place: Place): void {
    const recorder = this.at(place);
    const head = this.headBefore.get(target);
    if (head !== undefined) recorder.rewind(head);
    for (let index = target; this.headBefore.delete(index); ) index++;
    this.turn = newTurn();
  }

  private addRetry({ type, message, reason }: Fields, place: Place): void {
    if (type === 'failed' || type === 'exhausted') this.at(place).apiError(message ?? reason);
  }

  private addCall({ toolCallId, title, rawInput, _meta }: Fields, place: Place): void {
    if (this.turn.isOwnCommand) return;
    const name = fieldsOf(fieldsOf(_meta)['x.ai/tool']).name ?? title;
    // Every MCP tool is called through this one.
    const { tool_name: inner, tool_input: given } = name === 'use_tool' ? fieldsOf(rawInput) : ({} as Fields);
    const tool = stringOf(inner) ? `mcp__${inner}` : name;
    // By a short id, a fork's copy of the call would not be known for one. By its record it is.
    const id = isGlobalId(wordOf(toolCallId)) ? toolCallId : undefined;
    const call = this.at(place).call(id, tool, given ?? rawInput, this.model);
    this.calls.set(toolCallId, call);
    this.turn.running.add(call);
  }

  private addResult({ toolCallId, status, content, rawOutput }: Fields, place: Place): void {
    const stated = outcomeOfStatus(status);
    if (!stated || this.turn.isOwnCommand) return;
    const text = textOf(listOf(content).map((block) => fieldsOf(block).content));
    const { exit_code: exitCode, timed_out: timedOut } = fieldsOf(rawOutput);
    const ranWell = stated === 'ok' && !text.startsWith('User ');
    const outcome = timedOut ? 'timeout' : ranWell ? stated : grokOutcome(text, stated);
    const call = this.calls.get(toolCallId);
    this.turn.running.delete(call);
    recordResult(this.at(place), call, outcome, text, exitCode);
    if (call?.verb === 'ask') this.recorder.prompt(notesIn(text), 'answer');
    if (outcome === 'declined') this.turn.wasDeclined = isDeclinedWithWords(text);
  }

  private addTask({ task_id: task, tool_call_id: id }: Fields): void {
    const call = this.calls.get(id);
    this.tasks.set(task, call);
    this.turn.running.delete(call);
  }

  private endTask(
    { task_id: task, exit_code: exitCode, output, explicitly_killed: killed }: Fields,
    place: Place,
  ): void {
    const call = this.tasks.get(task);
    if (call && !killed && typeof exitCode === 'number')
      this.at(place).result(call, 'ok', stringOf(output) ?? '', exitCode);
  }

  private addSubagent({ sessionUpdate: kind, child_session_id: child }: Fields): void {
    const { subagents } = this.turn;
    if (kind === 'subagent_spawned') subagents.set(wordOf(child), false);
    else if (subagents.has(wordOf(child))) subagents.set(wordOf(child), true);
  }

  private endTurn({ usage, stop_reason: reason, prompt_id: id }: Fields, place: Place): void {
    const recorder = this.at(place);
    // A turn's end can be written again, with the same tokens.
    if (this.ended.has(id)) return;
    if (id && usage) this.ended.add(id);
    const { isOwnCommand, running, subagents } = this.turn;
    this.turn = newTurn();
    if (isOwnCommand) return;
    const finished = [...subagents.keys()].filter((subagent) => subagents.get(subagent));
    for (const [model, tokens] of tokensOfTurn(usage, this.model, this.input, finished)) {
      recorder.usage(model, { ...tokens, thinking: this.thoughts });
      this.thoughts = 0;
    }
    if (reason === 'refusal') recorder.refusal('');
    if (reason !== 'cancelled') return;
    for (const call of running) recorder.result(call, 'interrupted', '');
    recorder.interrupt();
  }
}

export const readGrokUpdates: Reader = (input, context) => {
  const reader = new UpdateReader(input);
  const description = describe(input);
  reader.recorder.subagent = description.subagent;
  readJsonLines(input, context, (record, line) => {
    const { sessionId, update, _meta } = fieldsOf(record.params);
    const { agentTimestampMs, eventId } = fieldsOf(_meta);
    description.id ??= stringOf(sessionId);
    const ts = momentOf(agentTimestampMs ?? record.timestamp);
    // The numbers of events start anew with each resume.
    if (!reader.add(fieldsOf(update), [line, ts, stringOf(eventId) && `${eventId}@${ts}`]))
      context.unknown(fieldsOf(update).sessionUpdate);
  });
  reader.flush();
  return { transcripts: [reader.recorder.finish(ORIGINS.grokUpdates, description)] };
};
