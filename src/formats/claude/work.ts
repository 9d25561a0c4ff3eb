import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Call, Event, Usage } from '../../model/event.ts';
import { keepReply, settle } from '../keep-result.ts';
import { newCall, textOf } from '../tools.ts';
import { outcomeOf } from './outcome.ts';

/** Where and when a record stands. */
export interface Place {
  id: string;
  line: number;
  ts: number | undefined;
  subagent: true | undefined;
}

/** On resuming after an interrupt, the client answers so in the model's place. */
export const NO_RESPONSE = 'No response requested.';

/** Tools that publish transcripts blank out ids that look like secrets, and those ids then tell nothing apart. */
export const usableId = (id: unknown): string | undefined =>
  typeof id === 'string' && id !== '' && !id.includes('REDACTED') ? id : undefined;

/** Collects the agent's side of a conversation: replies, calls with their results, and usage. */
export class Work {
  private readonly events: Event[];
  private readonly calls = new Map<string, Call>();
  private readonly usages = new Map<string, Usage>();

  constructor(events: Event[]) {
    this.events = events;
    for (const event of events) {
      if (event.kind === 'call') this.calls.set(event.id, event);
      else if (event.kind === 'usage') this.usages.set(event.id, event);
    }
  }

  /** `cwd` is given only where it differs from the session's. */
  addResponse(record: Fields, place: Place, cwd: string | undefined): void {
    const message = fieldsOf(record.message);
    const model = stringOf(message.model);
    const usage = model === '<synthetic>' ? undefined : this.usageOf(record, message, place);
    if (!usage && textOf(message.content) === NO_RESPONSE) return;
    const blocks = typeof message.content === 'string' ? [{ text: message.content }] : listOf(message.content);
    for (const [index, item] of blocks.entries()) {
      const block = fieldsOf(item);
      const id = index === 0 ? place.id : `${place.id}#${index}`;
      if (block.type === 'tool_use') {
        const call = newCall(
          usableId(block.id) ?? `${id}#call`,
          place.line,
          place.ts,
          stringOf(block.name) ?? 'unknown',
          fieldsOf(block.input),
        );
        if (this.calls.has(call.id)) continue;
        call.model = model;
        call.cwd ??= cwd;
        call.subagent = place.subagent;
        this.calls.set(call.id, call);
        this.events.push(call);
      } else if (block.type === 'thinking' && usage) {
        usage.thinking = (usage.thinking ?? 0) + 1;
      } else if (typeof block.text === 'string' && !place.subagent && !record.isApiErrorMessage && block.text.trim()) {
        this.events.push({ kind: 'reply', id, line: place.line, ts: place.ts, text: keepReply(block.text) });
      }
    }
  }

  /** Every block of a response repeats its usage, and the last value is the whole. */
  private usageOf(record: Fields, message: Fields, place: Place): Usage {
    const id = usableId(message.id) ?? usableId(record.requestId) ?? this.idOfUnnamed(message, place);
    let usage = this.usages.get(id);
    if (!usage) {
      usage = {
        kind: 'usage',
        id,
        line: place.line,
        ts: place.ts,
        subagent: place.subagent,
        model: stringOf(message.model),
        input: 0,
        output: 0,
        cacheRead: 0,
        cacheWrite: 0,
      };
      this.usages.set(id, usage);
      this.events.push(usage);
    }
    const counts = fieldsOf(message.usage);
    usage.input = countOf(counts.input_tokens);
    usage.output = countOf(counts.output_tokens);
    usage.cacheRead = countOf(counts.cache_read_input_tokens);
    usage.cacheWrite = countOf(counts.cache_creation_input_tokens);
    usage.cacheWriteHour = countOf(fieldsOf(counts.cache_creation).ephemeral_1h_input_tokens) || undefined;
    usage.fast = counts.speed === 'fast' || undefined;
    return usage;
  }

  /** Without an id, the blocks of one response are known by their equal input. */
  private idOfUnnamed(message: Fields, place: Place): string {
    const counts = fieldsOf(message.usage);
    const last = this.events.findLast((event) => event.kind === 'usage');
    const isSame =
      last &&
      last.cacheRead > 0 &&
      last.cacheRead === counts.cache_read_input_tokens &&
      last.cacheWrite === counts.cache_creation_input_tokens;
    return isSame ? last.id : `${place.id}#usage`;
  }

  /** Settles the call that a `tool_result` block answers, and returns it with the result's whole text. */
  addResult(block: Fields, record: Fields, place: Place): { call: Call; text: string } | undefined {
    const id = usableId(block.tool_use_id);
    const call =
      this.calls.get(id ?? `${record.sourceToolAssistantUUID ?? record.parentUuid}#call`) ??
      (id ? undefined : this.oldestUnnamed());
    if (!call || call.resultLine !== undefined) return undefined;
    const text = textOf(block.content);
    const outcome = call.outcome === 'denied' ? call.outcome : outcomeOf(block, text, record);
    const exitCode = outcome === 'ok' ? undefined : Number(/^Exit code (\d+)/.exec(text)?.[1]) || undefined;
    settle(call, { outcome, text, exitCode, line: place.line, ts: place.ts });
    return { call, text };
  }

  private oldestUnnamed(): Call | undefined {
    const waiting = (event: Event): event is Call =>
      event.kind === 'call' && event.resultLine === undefined && event.id.endsWith('#call');
    return this.events.slice(-50).find(waiting);
  }

  /** Older clients report a hook's block as a plain error, and name the hook in a record of its own. */
  markBlocked(callId: unknown): void {
    const call = this.calls.get(stringOf(callId) ?? '');
    if (call) call.outcome = 'denied';
  }
}
