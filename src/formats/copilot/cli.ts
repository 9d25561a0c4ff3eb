import { workspaceValue } from '../../common/copilot-workspace.ts';
import { type Fields, fieldsOf, listOf, stringOf, timeOf } from '../../common/json.ts';
import type { Call } from '../../model/event.ts';
import type { Reader } from '../../model/format.ts';
import type { Fact } from '../../model/session.ts';
import { readJsonLines } from '../json-lines.ts';
import { wordOf } from '../loose.ts';
import { CACHE_TOKENS, ORIGINS } from '../origins.ts';
import { argumentsOf, type Description, Recorder } from '../recorder.ts';
import { resultText } from '../role-messages.ts';
import { mcpName, verbOf } from '../tools.ts';
import { outcomeOfText, recordResult, typedText } from '../wording.ts';
import { CliUsage } from './cli-usage.ts';
import { journalsOf } from './journals.ts';

const BOOKKEEPING =
  /^(?:result$|(?:hook|instruction|subagent|skill|system|permission|external_tool|human_response|mcp|model|tool_search)\.|assistant\.(?:turn_|reasoning|intent|usage|fusion_)|tool\.(?:execution_p|user_requested)|session\.(?:warning|idle|mode|plan_changed|context_|truncation|compaction_start|task_complete|usage_|workspace_file_changed|auto|binary_asset|canvas\.|completion_receipt|fusion_|handoff|permission|remote_|request_body|schedule_|session_limits))/;
const EXIT_CODE = /<(?:exited|shellId: \S+ completed) with exit code (\d+)>\s*$/;
const FORKED = /^Forked from .{0,400}?\(([\da-f-]{36})\) as /s;
const ENVELOPE = '<cross_session_message>';
const FROM_CLIENT = /^(?:skill-|agent-|autopilot|system|schedule)|instruction|continuation/;

/** Early clients keep no copy of what was typed, only the text with the time and reminders that they put around it. */
function withoutNotes(content: string): string {
  const start = content.indexOf('<current_datetime>');
  if (start < 0) return content;
  const note = /^<current_datetime>[\d:.TZ+-]{10,40}<\/current_datetime>/.exec(content.slice(start, start + 100))?.[0];
  if (note === undefined) return content;
  return start > 0 ? content.slice(0, start) : content.slice(note.length).split('\n<reminder>', 1).join('');
}

/** Another session's message has no source, only an envelope around what the model is given. */
const isFromSession = (content: string, transformed: string): boolean =>
  transformed.includes(ENVELOPE) && !content.includes(ENVELOPE);

class CopilotCliReader {
  readonly recorder = new Recorder();
  readonly usage = new CliUsage(this.recorder);
  readonly description: Description;
  /** VS Code keeps a copy of its chats in this form. */
  isEditors = false;
  private model: string | undefined;
  private lastCall: Call | undefined;
  private isFiltered = false;
  private isAsking = false;
  /** What the agent gave its subagents to do, which VS Code writes down as the user's messages. */
  private readonly tasks = new Set<unknown>();

  constructor(file: string) {
    this.description = { file };
  }

  /** False for an event of no known type. */
  add({ type, id, timestamp, agentId, ephemeral, data: given }: Fields, line: number): boolean {
    const { recorder } = this;
    const data = fieldsOf(given);
    recorder.at(line, timeOf(timestamp), id);
    recorder.subagent = Boolean(agentId || data.parentToolCallId) || undefined;
    if (type === 'user.message') this.addPrompt(data);
    else if (type === 'assistant.message') this.addAnswer(data);
    else if (type === 'tool.execution_start') this.addCall(data.toolCallId, data.toolName, data, data.model);
    else if (type === 'tool.execution_complete') this.addResult(data);
    else if (type === 'permission.requested') this.isAsking = true;
    else if (type === 'permission.completed') this.addDecision(data);
    else if (type === 'session.usage_record') this.addReceipt(fieldsOf(data.usage));
    else if (type === 'session.start') this.describe(data);
    else if (type === 'session.resume') this.description.cwd ??= stringOf(fieldsOf(data.context).cwd);
    else if (type === 'session.journal_link') this.description.id ??= stringOf(data.sessionId);
    else if (type === 'system.message')
      this.description.cwd ??= /Current working directory: (.+)/.exec(wordOf(data.content))?.[1]?.trim();
    else if (type === 'session.title_changed') this.description.title = stringOf(data.title);
    else if (type === 'session.info') this.description.forkedFrom ??= FORKED.exec(wordOf(data.message))?.[1];
    else if (type === 'session.model_change')
      this.model = data.newModel === 'auto' ? undefined : stringOf(data.newModel);
    else if (type === 'session.compaction_complete') recorder.compaction();
    else if (type === 'session.error') recorder.apiError(data.message);
    else if (type === 'session.shutdown') this.usage.addTotals(fieldsOf(data.modelMetrics));
    else if (type === 'abort') this.abort(data);
    else return ephemeral === true || BOOKKEEPING.test(wordOf(type));
    return true;
  }

  private describe({ sessionId, copilotVersion, vscodeVersion, selectedModel, context }: Fields): void {
    const { cwd, branch, headCommit } = fieldsOf(context);
    this.model = stringOf(selectedModel);
    this.isEditors = vscodeVersion !== undefined;
    Object.assign(this.description, {
      id: stringOf(sessionId),
      cwd: stringOf(cwd),
      branch: stringOf(branch),
      commit: stringOf(headCommit),
      clientVersion: stringOf(copilotVersion),
    });
  }

  private addPrompt({ content, transformedContent, source, isAutopilotContinuation, delivery }: Fields): void {
    if (this.tasks.delete(content)) return;
    this.lastCall = undefined;
    this.isAsking = false;
    if (isAutopilotContinuation || (source && FROM_CLIENT.test(wordOf(source)))) return;
    if (isFromSession(wordOf(content), wordOf(transformedContent))) return;
    const via = delivery === 'queued' || delivery === 'steering' ? 'queued' : 'typed';
    this.recorder.prompt(typedText(withoutNotes(stringOf(content) ?? '')), via);
  }

  private addReceipt(receipt: Fields): void {
    this.usage.addReceipt(receipt);
    this.isFiltered = receipt.contentFilterTriggered === true;
  }

  private addAnswer(data: Fields): void {
    const model = stringOf(data.model) ?? this.model;
    this.usage.addResponse(model, data);
    if (this.isFiltered) this.recorder.refusal(stringOf(data.content) ?? '');
    else this.recorder.reply(stringOf(data.content) ?? '');
    this.isFiltered = false;
    for (const request of listOf(data.toolRequests).map(fieldsOf))
      this.addCall(request.toolCallId, request.name, request, model);
  }

  /** A call is on record when it is asked for, and again when it starts. */
  private addCall(id: unknown, name: unknown, data: Fields, model: unknown): void {
    const known = this.recorder.callWith(id);
    if (!known && verbOf(wordOf(name)) === 'subagent') this.tasks.add(argumentsOf(data.arguments).prompt);
    const mcpTool = mcpName(data.mcpServerName, data.mcpToolName ?? name);
    if (!known || (id === 'REDACTED' && data.toolName === undefined))
      this.lastCall = this.recorder.call(id, mcpTool ?? name, data.arguments, stringOf(model) ?? this.model);
    else if (mcpTool) Object.assign(known, { tool: mcpTool, verb: 'mcp' });
  }

  private addDecision({ toolCallId, result }: Fields): void {
    const { kind, feedback } = fieldsOf(result);
    this.isAsking = false;
    // Esc at the question cancels it.
    const byPerson = kind === 'denied-interactively-by-user' || kind === 'cancelled';
    if (!byPerson && !wordOf(kind).startsWith('denied')) return;
    this.recorder.result(this.recorder.callWith(toolCallId), byPerson ? 'declined' : 'denied', wordOf(kind));
    this.recorder.subagent = undefined;
    if (byPerson) this.recorder.prompt(stringOf(feedback) ?? '', 'decline');
  }

  private addResult({ toolCallId, success, result, error, model, shellExecution }: Fields): void {
    const call = this.recorder.callWith(toolCallId);
    if (!call || call.outcome === 'declined' || call.outcome === 'denied') return;
    call.model ??= stringOf(model);
    const text = resultText(error ?? result);
    const { code } = fieldsOf(error);
    // Clients that keep no record of the question call a person's "no" denied too, and only the words tell.
    const failure = code === 'rejected' ? 'declined' : code === 'denied' ? 'denied' : 'error';
    const worded = success === false ? outcomeOfText(text, 'error') : 'ok';
    const outcome = worded === 'error' ? failure : worded;
    const printed = call.verb === 'shell' ? EXIT_CODE.exec(text.slice(-100))?.[1] : undefined;
    recordResult(this.recorder, call, outcome, text, fieldsOf(shellExecution).exitCode ?? Number(printed ?? 0));
    if (call.verb === 'ask') this.addWrittenAnswer(call, /^User responded: (.+)/s.exec(text)?.[1] ?? '');
  }

  /** A form's answer has the same words whether it was picked or typed. */
  private addWrittenAnswer({ input }: Call, answer: string): void {
    if (!input?.includes(JSON.stringify(answer))) this.recorder.prompt(answer, 'answer');
  }

  /** A call that was running gets no result. After Esc at a question, this may come before the decision. */
  private abort({ reason }: Fields): void {
    if (!wordOf(reason).startsWith('user')) return;
    if (this.lastCall?.outcome === 'unknown')
      this.recorder.result(this.lastCall, this.isAsking ? 'declined' : 'interrupted', '');
    this.recorder.interrupt();
  }
}

export const readCopilotCli: Reader = (input, context) => {
  const journals = journalsOf(input);
  const newest = journals.at(-1) ?? input;
  const reader = new CopilotCliReader(newest.name);
  const { recorder, usage, description } = reader;
  for (const [index, journal] of journals.entries()) {
    const start = recorder.events.length;
    const skip = (line: number): void => context.skip(1, `line ${line} of ${journal.name} is not valid JSON`);
    readJsonLines(journal, journal === input ? context : { ...context, skip }, (event, line) => {
      // A file opens with copies from the one before, which count only where that is gone.
      if (!(event.checkpoint && index > 0) && !reader.add(event, line)) context.unknown(event.type);
    });
    if (journal !== newest) for (const event of recorder.events.slice(start)) event.file = journal.name;
  }
  usage.finish();
  const workspace = input.beside?.('workspace.yaml')?.text() ?? '';
  description.cwd ??= workspaceValue(workspace, 'cwd');
  description.title ??= workspaceValue(workspace, 'name') ?? workspaceValue(workspace, 'summary');
  const { copilotCli } = ORIGINS;
  const whileOpen: Fact[] = usage.knowsInput ? [] : ['inputTokens', ...CACHE_TOKENS];
  const { agent } = reader.isEditors ? ORIGINS.copilotLog : copilotCli;
  const origin = { ...copilotCli, agent, notRecorded: [...copilotCli.notRecorded, ...whileOpen] };
  return { transcripts: [recorder.finish(origin, description)] };
};
