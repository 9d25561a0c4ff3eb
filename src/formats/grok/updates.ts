import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { readJsonLines } from '../json-lines.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { momentOf, outcomeOfStatus } from '../role-messages.ts';
import { textOf } from '../tools.ts';
import { declineReason, outcomeOfText, typedText } from '../wording.ts';
import { describe } from './folder.ts';

const BOOKKEEPING =
  /^(?:hook_|plan$|available_commands_update|current_mode_update|task_|subagent_|session_|auto_compact_started|compaction_checkpoint)/;

/** A message that arrives in pieces. */
interface Chunks {
  /** A prompt's index, or nothing for the agent's words. */
  prompt: number | undefined;
  text: string;
}

class UpdateReader {
  readonly recorder = new Recorder();
  private chunks: Chunks | undefined;
  private model: string | undefined;
  private thoughts = 0;
  private wasThinking = false;
  private readonly ended = new Set<unknown>();
  /** Where the conversation stood before each prompt of the live path. Indexes repeat after a rewind. */
  private readonly headBefore = new Map<number, string | null>();

  /** False for an update of no known kind. */
  add(update: Fields, place: Parameters<Recorder['at']>): boolean {
    const kind = update.sessionUpdate;
    if (kind === 'agent_thought_chunk' && !this.wasThinking) this.thoughts++;
    this.wasThinking = kind === 'agent_thought_chunk';
    if (this.wasThinking || BOOKKEEPING.test(wordOf(kind))) return true;
    if (kind === 'user_message_chunk' || kind === 'agent_message_chunk') {
      this.addChunk(update, kind === 'user_message_chunk', place);
      return true;
    }
    if (kind === 'retry_state' && update.type === 'retrying') return true;
    this.flush();
    const recorder = this.recorder.at(...place);
    if (kind === 'tool_call') {
      const name = fieldsOf(fieldsOf(update._meta)['x.ai/tool']).name ?? update.title;
      recorder.call(update.toolCallId, name, update.rawInput, this.model);
    } else if (kind === 'tool_call_update') this.addResult(update);
    else if (kind === 'turn_completed') this.endTurn(update);
    else if (kind === 'retry_state') this.addRetry(update);
    else if (kind === 'auto_compact_completed') recorder.compaction();
    else if (kind === 'rewind_marker') this.rewind(countOf(update.target_prompt_index));
    else return false;
    return true;
  }

  private addChunk(update: Fields, isUser: boolean, place: Parameters<Recorder['at']>): void {
    const content = fieldsOf(update.content);
    const marks = { ...fieldsOf(update._meta), ...fieldsOf(content._meta) };
    const { promptIndex, modelId, displayText } = marks;
    const unnumbered = this.chunks?.prompt ?? this.headBefore.size;
    const prompt = isUser ? (typeof promptIndex === 'number' ? promptIndex : unnumbered) : undefined;
    if (!this.chunks || this.chunks.prompt !== prompt) {
      this.flush();
      this.recorder.at(...place);
      this.chunks = { prompt, text: '' };
    }
    this.model = stringOf(modelId) ?? this.model;
    if (!marks.hostTurn && !marks.syntheticPrompt && !marks.hideFromScrollback)
      this.chunks.text += stringOf(displayText ?? content.text) ?? '';
  }

  flush(): void {
    if (!this.chunks) return;
    const { prompt, text } = this.chunks;
    this.chunks = undefined;
    if (prompt === undefined) {
      this.recorder.reply(text);
      return;
    }
    if (!this.headBefore.has(prompt)) this.headBefore.set(prompt, this.recorder.head);
    this.recorder.prompt(typedText(text));
  }

  private addRetry({ type, message, reason }: Fields): void {
    if (type === 'failed' || type === 'exhausted') this.recorder.apiError(message ?? reason);
  }

  private rewind(target: number): void {
    const head = this.headBefore.get(target);
    if (head !== undefined) this.recorder.rewind(head);
    for (let index = target; this.headBefore.delete(index); ) index++;
  }

  private addResult({ toolCallId, status, content, rawOutput }: Fields): void {
    const stated = outcomeOfStatus(status);
    if (!stated) return;
    const text = textOf(listOf(content).map((block) => fieldsOf(block).content));
    const { exit_code: exitCode, timed_out: timedOut } = fieldsOf(rawOutput);
    const outcome = timedOut
      ? 'timeout'
      : stated === 'ok' && !text.startsWith('User ')
        ? stated
        : outcomeOfText(text, stated);
    this.recorder.result(this.recorder.callWith(toolCallId), outcome, text, exitCode);
    if (outcome === 'declined') this.recorder.prompt(declineReason(text), 'decline');
  }

  private endTurn({ usage, stop_reason: reason, prompt_id: turn }: Fields): void {
    // A turn's end can be written again, with the same tokens.
    if (this.ended.has(turn)) return;
    if (turn && usage) this.ended.add(turn);
    const byModel = Object.entries(fieldsOf(fieldsOf(usage).modelUsage));
    for (const [model, counts] of byModel.length > 0 ? byModel : [[this.model, usage] as const]) {
      const {
        inputTokens,
        outputTokens: output,
        cachedReadTokens: cacheRead,
        cacheCreationTokens: cacheWrite,
      } = fieldsOf(counts);
      const input = countOf(inputTokens) - countOf(cacheRead) - countOf(cacheWrite);
      this.recorder.usage(model, { input, output, cacheRead, cacheWrite, thinking: this.thoughts });
      this.thoughts = 0;
    }
    if (reason === 'cancelled') this.recorder.interrupt();
    if (reason === 'refusal') this.recorder.refusal('');
  }
}

export const readGrokUpdates: Reader = (input, context) => {
  const reader = new UpdateReader();
  const description = describe(input);
  reader.recorder.subagent = description.subagent;
  readJsonLines(input, context, (record, line) => {
    const { sessionId, update, _meta } = fieldsOf(record.params);
    const { agentTimestampMs, eventId } = fieldsOf(_meta);
    description.id ??= stringOf(sessionId);
    if (!reader.add(fieldsOf(update), [line, momentOf(agentTimestampMs ?? record.timestamp), eventId]))
      context.unknown(fieldsOf(update).sessionUpdate);
  });
  reader.flush();
  return { transcripts: [reader.recorder.finish(ORIGINS.grokUpdates, description)] };
};
