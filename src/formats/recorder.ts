import { isGlobalId, shortHash } from '../common/ids.ts';
import { countOf, type Fields, fieldsOf, isFields, parseJson, stringOf } from '../common/json.ts';
import { remembered } from '../common/remembered.ts';
import type { Call, Event, Outcome, Prompt, Usage } from '../model/event.ts';
import type { Fact, Origin, Transcript } from '../model/session.ts';
import { keepError } from './keep-error.ts';
import { keepReply, settle } from './keep-result.ts';
import { TOKENS } from './origins.ts';
import { newCall } from './tools.ts';

/** A long id counts once across all sessions, so only one that no other session can have may be so long. */
const isUsable = (id: unknown): id is string =>
  typeof id === 'string' &&
  id !== '' &&
  !id.includes('REDACTED') &&
  (!isGlobalId(id) || /[\da-f]{8}-[\da-f]{4}-|(?=[a-z]{0,30}\d)[a-z\d]{12}/i.test(id));

/** One copy of a name that recurs in every record. */
export const shared = remembered((name: string) => name);

/** As the format gives them. `input` leaves out cached tokens. */
export type Tokens = Partial<Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'thinking', unknown>>;

/** For formats whose input tokens should include the cached ones, but do not with every provider. */
export const uncached = (input: number, cached: number): number => (input >= cached ? input - cached : input);

export type Description = Partial<Omit<Transcript, 'events' | 'origin'>> & { file: string };

/** A tool's arguments, which formats hold as an object, as JSON text, or as a bare patch. */
export function argumentsOf(given: unknown): Fields {
  if (typeof given !== 'string') return fieldsOf(given);
  // A parse that fails costs far more than this test.
  const parsed = given.trimStart()[0] === '{' ? parseJson(given) : undefined;
  return isFields(parsed) ? parsed : { input: given };
}

/** Writes down one conversation in the shared terms. A reader says where it stands with `at`, then what happened. */
export class Recorder {
  readonly events: Event[] = [];
  /** The prompt that the conversation goes on from. */
  head: string | null = null;
  /** Set while the records are a subagent's, whose words are no person's. */
  subagent: true | undefined;
  private readonly ids = new Set<string>();
  private readonly calls = new Map<unknown, Call>();
  private line = 1;
  private ts: number | undefined;
  private record: string | undefined;
  private made = 0;
  /** This stop is on record, so its further markers are not new events. */
  private stopped = false;

  /** `record` is the id of the record that the next events come from. */
  at(line: number, ts?: number, record?: unknown): this {
    this.line = line;
    this.ts = ts;
    this.record = isUsable(record) ? record : undefined;
    this.made = 0;
    return this;
  }

  /** A short record id holds in its session only, and must not grow into one that holds everywhere. */
  private derivedId(): string | undefined {
    return this.record !== undefined && isGlobalId(this.record) ? `${this.record}#${this.made++}` : undefined;
  }

  private newId(own?: string): string {
    const id = own ?? this.derivedId();
    if (id === undefined || this.ids.has(id)) return `#${this.events.length}`;
    this.ids.add(id);
    return id;
  }

  /** Spreading this is slow, so the frequent kinds of event are written out. */
  private place(): Pick<Event, 'id' | 'line' | 'ts' | 'subagent'> {
    return { id: this.newId(), line: this.line, ts: this.ts, subagent: this.subagent };
  }

  prompt(raw: string, via: Prompt['via'] = 'typed'): Prompt | undefined {
    const text = raw.trim();
    if (text === '' || this.subagent) return undefined;
    const id = this.newId(via === 'decline' ? undefined : this.record);
    const prompt: Prompt = { kind: 'prompt', id, line: this.line, ts: this.ts, text, via };
    this.events.push(prompt);
    this.head = prompt.id;
    this.stopped = via === 'decline';
    return prompt;
  }

  reply(raw: string, model?: string): void {
    const text = this.subagent ? '' : raw.trim();
    if (text === '') return;
    const { line, ts } = this;
    this.events.push({
      kind: 'reply',
      id: this.newId(),
      line,
      ts,
      text: keepReply(text),
      model: model && shared(model),
    });
  }

  call(id: unknown, tool: unknown, input: unknown, model?: string): Call {
    const own = this.newId(isUsable(id) ? id : undefined);
    const call = newCall(own, this.line, this.ts, stringOf(tool) || 'unknown', argumentsOf(input));
    call.model = model && shared(model);
    call.subagent = this.subagent;
    if (id !== undefined) this.calls.set(id, call);
    this.events.push(call);
    return call;
  }

  /** A command or edit that the client took from a reply's text. */
  implied(tool: string, input: Fields, model?: string): Call {
    return Object.assign(this.call(undefined, tool, input, model), { implied: true });
  }

  /** The latest call that the format knows by this id. */
  callWith(id: unknown): Call | undefined {
    return this.calls.get(id);
  }

  /** A call that ran and gave an exit code other than 0 has failed, unless it is a search that found nothing. */
  result(call: Call | undefined, given: Outcome, text: string, exit?: unknown, ts = this.ts): void {
    if (!call) return;
    const exitCode = typeof exit === 'number' && exit !== 0 && call.verb !== 'search' ? exit : undefined;
    const outcome = given === 'ok' && exitCode !== undefined ? 'error' : given;
    settle(call, { outcome, text, exitCode, line: this.line, ts });
    if (outcome === 'interrupted') this.interrupt(call);
    else if (!this.subagent) this.stopped = outcome === 'declined' || (this.stopped && outcome !== 'ok');
  }

  /** One response. Where a format has no tokens it still carries the model. */
  usage(model: string | undefined, tokens: Tokens = {}): Usage {
    const usage: Usage = {
      kind: 'usage',
      id: this.newId(),
      line: this.line,
      ts: this.ts,
      subagent: this.subagent,
      model: model && shared(model),
      input: countOf(tokens.input),
      output: countOf(tokens.output),
      cacheRead: countOf(tokens.cacheRead),
      cacheWrite: countOf(tokens.cacheWrite),
      thinking: countOf(tokens.thinking) || undefined,
    };
    this.events.push(usage);
    return usage;
  }

  interrupt(call?: Call): void {
    if (this.stopped || this.subagent) return;
    this.stopped = true;
    this.events.push({ kind: 'interrupt', ...this.place(), callId: call?.id });
  }

  refusal(text: string): void {
    this.events.push({ kind: 'refusal', ...this.place(), text: keepReply(text) });
  }

  /** A client that tries again writes the same error again. */
  apiError(message: unknown): void {
    const text = keepError(stringOf(message));
    const last = this.events.at(-1);
    if (last?.kind !== 'api-error' || last.text !== text)
      this.events.push({ kind: 'api-error', ...this.place(), text });
  }

  compaction(): void {
    this.events.push({ kind: 'compaction', ...this.place() });
  }

  /** Goes back to an earlier value of `head`. */
  rewind(to: string | null): void {
    if (to === this.head) return;
    this.events.push({ kind: 'rewind', id: `#${this.events.length}`, line: this.line, to });
    this.head = to;
  }

  /** What the format can hold but this conversation does not, as when an older client wrote it. */
  private lacking(): Fact[] {
    const has = { answer: false, tokens: false, model: false, time: false };
    for (const event of this.events) {
      has.time ||= event.ts !== undefined;
      has.answer ||= event.kind === 'reply' || event.kind === 'call';
      has.model ||= 'model' in event && Boolean(event.model);
      has.tokens ||= event.kind === 'usage' && event.input + event.output > 0;
    }
    return [
      ...(has.answer && !has.tokens ? TOKENS : []),
      ...(has.answer && !has.model ? (['models'] as const) : []),
      ...(has.time ? [] : (['times'] as const)),
    ];
  }

  private openingWords(): string {
    let words = '';
    for (const event of this.events.slice(0, 40))
      if ('text' in event) words += `${event.text.slice(0, 80)}${event.text.slice(-40)}${event.text.length}`;
    return words;
  }

  /** Without an id of its own a conversation is named by its words, so the same text is the same session. */
  finish(origin: Origin, description: Description): Transcript {
    const id = description.id || shortHash(this.openingWords());
    const part = `${origin.sourceType}/${description.part ?? id}`;
    // The parts of a session share its short ids, so each part's own are told apart.
    if (description.part !== undefined && description.part !== id) this.markOwnIds(shortHash(part));
    const lacking = this.lacking().filter((fact) => !origin.notRecorded.includes(fact));
    const own = lacking.length === 0 ? origin : { ...origin, notRecorded: origin.notRecorded.concat(lacking) };
    return Object.assign({ id, part, origin: own, events: this.events.slice() }, description, { id, part });
  }

  private markOwnIds(mark: string): void {
    const marked = (id: string): string => (isGlobalId(id) ? id : `${id}@${mark}`);
    for (const event of this.events) {
      event.id = marked(event.id);
      if (event.kind === 'rewind') event.to &&= marked(event.to);
      else if (event.kind === 'interrupt') event.callId &&= marked(event.callId);
    }
  }
}
