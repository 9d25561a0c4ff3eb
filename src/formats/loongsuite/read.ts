import { sumBy, unique } from '../../common/collections.ts';
import { isGlobalId, shortHash } from '../../common/ids.ts';
import { countOf, type Fields, fieldsOf, listOf, parseJson, stringOf } from '../../common/json.ts';
import type { Usage } from '../../model/event.ts';
import type { Reader } from '../../model/format.ts';
import type { Transcript } from '../../model/session.ts';
import { shortName } from '../../secrets/clip.ts';
import { recordForeignCall } from '../foreign.ts';
import { readJsonLines } from '../json-lines.ts';
import { numberOf, wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder, uncached } from '../recorder.ts';
import { recordRetoldResult } from '../retold.ts';
import { momentOf, outcomeNamed, outcomeOfStatus, resultText } from '../role-messages.ts';
import { recordUserText, typedText } from '../wording.ts';

const BOOKKEEPING = new Set(['skill.use', 'tool.approve', 'guardrail.evaluation', 'agent.invoke', 'agent.result']);
const PLACING_IDS = ['time_unix_nano', 'gen_ai.turn.id', 'gen_ai.response.id', 'gen_ai.tool.call.id'];
const UNUSED = ['gen_ai.system_instructions', 'gen_ai.tool.definitions'];

interface Logged {
  event: Fields;
  line: number;
  nanos: number;
}

/** A backend that holds only strings turns lists and objects into JSON text. */
const structured = (value: unknown): unknown =>
  typeof value === 'string' && /^[[{]/.test(value) ? (parseJson(value) ?? value) : value;
const messagesIn = (value: unknown): Fields[] => listOf(structured(value)).map(fieldsOf);
const partsIn = ({ parts }: Fields, type: string): Fields[] =>
  listOf(parts)
    .map(fieldsOf)
    .filter((part) => part.type === type);
const wordsIn = (message: Fields): string =>
  stringOf(message.content) ??
  // Some collectors write a part twice.
  unique(partsIn(message, 'text').map(({ content }) => stringOf(content) ?? '')).join('\n');

const reasonsIn = (event: Fields): unknown[] => [structured(event['gen_ai.response.finish_reasons'])].flat();

/** The last thing that was said in the user's role. A full list of messages repeats all that came before. */
function inputOf(event: Fields): string | undefined {
  const messages = messagesIn(event['gen_ai.input.messages_delta'] ?? event['gen_ai.input.messages']);
  return messages
    .filter(({ role }) => role === 'user')
    .map(wordsIn)
    .findLast((words) => words.trim() !== '');
}

/** Some collectors wrap a result as the message that the model got. */
function resultOf(event: Fields): unknown {
  const result = structured(event['gen_ai.tool.call.result']);
  const [wrapped] = partsIn(fieldsOf(listOf(result)[0]), 'tool_call_response');
  return wrapped ? structured(wrapped.response) : result;
}

function errorOf({ 'error.type': type, 'http.response.status_code': status }: Fields): string {
  return wordOf(status) ? `HTTP ${status} ${wordOf(type)}` : wordOf(type);
}

function nameOf(event: Fields): string {
  const name = wordOf(event['event.name']);
  return name[0] === 'g' ? name.replace('gen_ai.model.', 'llm.').replace('gen_ai.', '') : name;
}

class SessionReader {
  readonly recorder = new Recorder();
  private readonly turns = new Set<unknown>();
  private readonly responses = new Map<unknown, Usage>();
  private model: string | undefined;
  private readonly log: Logged[];
  private lastResponses: Map<unknown, Fields> | undefined;

  private readonly session: string;
  private readonly seen = new Set<string>();
  private place: Parameters<Recorder['at']> = [1];

  constructor(log: Logged[], session: string) {
    this.log = log;
    this.session = shortHash(session);
  }

  /** An id that is the same in every log that holds the thing, since the logs of one session can overlap. */
  private idOf(kind: string, name: unknown): string {
    return `${this.session}-${shortHash(`${kind} ${typeof name === 'string' ? name : JSON.stringify(name)}`)}`;
  }

  /** Logs that were joined into one hold their common events twice. */
  private isNew(key: string): boolean {
    return this.seen.size < this.seen.add(key).size;
  }

  private eventId(event: Fields, name: string): string {
    const own = wordOf(event['event.id']);
    if (isGlobalId(own)) return own;
    const words = own ? '' : JSON.stringify(event['gen_ai.output.messages'] ?? event['gen_ai.tool.call.arguments']);
    const ids = PLACING_IDS.map((key) => wordOf(event[key]));
    return this.idOf(name, `${own} ${ids} ${words}`);
  }

  /** A log that starts in mid-turn names the same turn by another event. */
  private recordTurn({ 'gen_ai.turn.id': turn, 'event.id': own }: Fields, record: () => void): void {
    const { recorder } = this;
    const [line, ts] = this.place;
    const first = recorder.events.length;
    if (turn !== undefined) recorder.at(line, ts, this.idOf('turn', turn));
    record();
    for (const made of recorder.events.slice(first)) if (made.kind === 'prompt') made.recordId = stringOf(own);
    if (turn !== undefined) recorder.at(...this.place);
  }

  /** False for an event of no known name. */
  add({ event, line, nanos }: Logged): boolean {
    const { recorder } = this;
    const name = nameOf(event);
    const isSubagent = event['gen_ai.agent.scope'] === 'subagent' || event['gen_ai.agent.parent.invocation.id'];
    this.place = [line, momentOf(nanos / 1e6), this.eventId(event, name)];
    recorder.at(...this.place).subagent = Boolean(isSubagent) || undefined;
    const model = stringOf(event['gen_ai.response.model'] ?? event['gen_ai.request.model']);
    if (model && model !== 'unknown') this.model = model;
    // The collector makes this call up for a skill that the person started.
    if (event['gen_ai.tool.name'] === 'load_skill' && event['gen_ai.tool.type'] === 'extension') return true;
    if (event['event.id'] && event.time_unix_nano && !this.isNew(`${this.place[2]} ${name} ${nanos}`)) return true;
    if (name === 'llm.request' && event['gen_ai.agent.type'] === 'claude-code') this.addNotes(event);
    if (name === 'llm.response' || name === 'tool.call') this.openTurn(event);
    if (name === 'other' || name === 'agent.input' || name === 'llm.request') this.addInput(event);
    else if (name === 'llm.response') this.addResponse(event);
    else if (name === 'tool.call') this.addCall(event);
    else if (name === 'tool.result') this.addResult(event);
    else return BOOKKEEPING.has(name);
    // A turn that ended before any request has only its input to say so.
    if (name === 'other' && event['gen_ai.response.finish_reasons']) this.addEnding(event);
    return true;
  }

  /** One input is one turn, however many events repeat it. */
  private addInput(event: Fields): void {
    if (this.recorder.subagent || this.turns.has(event['gen_ai.turn.id'])) return;
    const words = inputOf(event);
    const turn = event['gen_ai.turn.id'] ?? words;
    if (words === undefined || this.turns.has(turn)) return;
    this.turns.add(turn);
    this.recordTurn(event, () => recordUserText(this.recorder, words));
  }

  /** What a person typed while allowing a call is sent with its result. */
  private addNotes(event: Fields): void {
    for (const message of messagesIn(event['gen_ai.input.messages_delta']))
      if (message.role === 'tool') this.recorder.prompt(typedText(wordsIn(message)), 'answer');
  }

  /** With content capture off a turn has no text, and its work still needs a prompt to stand under. */
  private openTurn(event: Fields): void {
    const turn = event['gen_ai.turn.id'];
    if (turn === undefined || this.recorder.subagent || this.turns.has(turn)) return;
    this.turns.add(turn);
    this.recordTurn(event, () => this.recorder.prompt(`[prompt ${this.turns.size}: its text was not recorded]`));
  }

  private addResponse(event: Fields): void {
    const { recorder } = this;
    const count = (name: string): number => countOf(numberOf(event[`gen_ai.usage.${name}_tokens`]));
    const id = event['gen_ai.response.id'] ?? event;
    const usage = this.responses.get(id) ?? recorder.usage(this.model);
    const messages = messagesIn(event['gen_ai.output.messages']);
    // A response that is split over events repeats its tokens.
    this.responses.set(id, usage);
    if (id !== event) usage.id = this.idOf('response', id);
    usage.cacheRead = Math.max(usage.cacheRead, count('cache_read.input'));
    usage.cacheWrite = Math.max(usage.cacheWrite, count('cache_creation.input'));
    usage.input = Math.max(usage.input, uncached(count('input'), usage.cacheRead + usage.cacheWrite));
    usage.output = Math.max(usage.output, count('output'));
    usage.thinking =
      (usage.thinking ?? 0) + sumBy(messages, (message) => partsIn(message, 'reasoning').length) || undefined;
    const words = messages.map(wordsIn).join('\n');
    if (reasonsIn(event).some((reason) => reason === 'content_filter' || reason === 'refusal')) recorder.refusal(words);
    else recorder.reply(words);
    // Claude Code's collector writes no events for the call that starts a subagent.
    if (event['gen_ai.agent.type'] === 'claude-code')
      for (const part of messages.flatMap((message) => partsIn(message, 'tool_call')))
        if (part.name === 'Agent' && !recorder.callWith(part.id))
          recorder.call(part.id, part.name, part.arguments, this.model);
    this.addEnding(event);
  }

  private addEnding(event: Fields): void {
    const reasons = reasonsIn(event);
    if (reasons.includes('cancelled')) this.recorder.interrupt();
    else if ((reasons.includes('error') || event['error.type']) && !this.wasTriedAgain(event))
      this.recorder.apiError(event['error.message'] ?? errorOf(event));
  }

  /** A response that failed was tried again unless it is the last of its turn. */
  private wasTriedAgain(failed: Fields): boolean {
    this.lastResponses ??= new Map(
      this.log.flatMap(({ event }) => (nameOf(event) === 'llm.response' ? [[event['gen_ai.turn.id'], event]] : [])),
    );
    const turn = failed['gen_ai.turn.id'];
    return turn !== undefined && (this.lastResponses.get(turn) ?? failed) !== failed;
  }

  private addCall(event: Fields): void {
    const id = event['gen_ai.tool.call.id'];
    if (this.recorder.callWith(id)?.outcome === 'unknown') return;
    recordForeignCall(this.recorder, id, event['gen_ai.tool.name'], event['gen_ai.tool.call.arguments'], this.model);
    const call = this.recorder.callWith(id);
    // A short id may be given again in each step.
    if (call && !isGlobalId(call.id)) call.id = `${this.place[2]}#call`;
  }

  private addResult(event: Fields): void {
    const id = event['gen_ai.tool.call.id'];
    if (id !== undefined && !this.recorder.callWith(id)) this.addCall(event);
    const result = resultOf(event);
    const text = resultText(result) || (stringOf(event['gen_ai.tool.call.result'] || event['error.message']) ?? '');
    const status = outcomeOfStatus(event['tool.result.status']) ?? 'ok';
    const stated = status === 'ok' && event['error.type'] ? 'error' : status;
    const { exit_code, exitCode, details } = fieldsOf(result);
    const exit = event['process.exit.code'] ?? exit_code ?? exitCode ?? fieldsOf(details).exitCode;
    const call = this.recorder.callWith(id);
    const named = outcomeNamed(event['error.type']);
    if (named) this.recorder.result(call, named, text, exit);
    else recordRetoldResult(this.recorder, event['gen_ai.agent.type'], call, { stated, text, exitCode: exit });
  }
}

export const readLoongSuite: Reader = (input, context) => {
  const sessions = new Map<unknown, Logged[]>();
  readJsonLines(input, context, (event, line) => {
    // These are most of a log, and every event is held until its session can be sorted.
    for (const key of UNUSED) if (key in event) event[key] = undefined;
    if (event['gen_ai.input.messages']) event['gen_ai.input.messages'] = [{ role: 'user', content: inputOf(event) }];
    const logged = { event, line, nanos: numberOf(event.time_unix_nano) || 0 };
    const id = event['gen_ai.session.id'];
    sessions.get(id)?.push(logged) ?? sessions.set(id, [logged]);
  });
  const transcripts = [...sessions].map(([id, log]): Transcript => {
    const reader = new SessionReader(
      log.sort((a, b) => a.nanos - b.nanos),
      wordOf(id) || input.name,
    );
    for (const logged of log) if (!reader.add(logged)) context.unknown(nameOf(logged.event));
    const first = (key: string): string | undefined => stringOf(log.find(({ event }) => event[key])?.event[key]);
    const agent = shortName(first('gen_ai.agent.type') ?? '');
    return reader.recorder.finish(
      agent ? { ...ORIGINS.loongSuite, agent: `${agent} (LoongSuite)` } : ORIGINS.loongSuite,
      {
        id: stringOf(id),
        // A session can span the files of several days.
        part: `${wordOf(id)}/${log[0]?.nanos}`,
        file: input.name,
        cwd: first('workspace.path') ?? first('workspace.current_root') ?? first(`agent.${agent}.cwd`),
        branch: first('git.branch'),
      },
    );
  });
  return { transcripts };
};
