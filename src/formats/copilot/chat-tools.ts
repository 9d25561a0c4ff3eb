import { groupBy } from '../../common/collections.ts';
import { type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import { withoutDriveSlash } from '../../common/uri.ts';
import type { Call, Outcome } from '../../model/event.ts';
import { keepChange } from '../keep-change.ts';
import { wordOf } from '../loose.ts';
import { argumentsOf, type Recorder } from '../recorder.ts';
import { momentOf } from '../role-messages.ts';
import { mcpName, verbOf } from '../tools.ts';
import { outcomeOfText } from '../wording.ts';
import { wasRefused } from './confirmation.ts';

const DEEPEST_RESULT = 40;

export function pathOf(uri: unknown): string | undefined {
  const path = stringOf(fieldsOf(uri).path);
  return path && withoutDriveSlash(path);
}

/** The model and the editor spell a path differently where the system lets them. */
const fileKey = (path: string): string => path.replaceAll('\\', '/').toLowerCase();

/** A result is kept as the tree of prompt elements that it was rendered to. */
function textIn(node: unknown, depth = 0): string {
  if (typeof node === 'string') return node;
  if (depth > DEEPEST_RESULT || !node) return '';
  if (Array.isArray(node)) return node.map((child) => textIn(child, depth + 1)).join('');
  const { text, children, content, value, node: inner } = fieldsOf(node);
  return textIn(text ?? children ?? content ?? value ?? inner, depth + 1);
}

/**
 * The model's own calls, which hold the arguments, by the response item that shows each.
 * Older files give the two different ids, and then only equal counts make their order safe to go by.
 */
function pairWithRounds(items: Fields[], metadata: Fields): Map<Fields, Fields | undefined> {
  const asked = listOf(metadata.toolCallRounds).flatMap((round) => listOf(fieldsOf(round).toolCalls).map(fieldsOf));
  const byId = new Map<unknown, Fields>(asked.map((call) => [wordOf(call.id).replace(/__vscode-\d+$/, ''), call]));
  const askedByVerb = groupBy(asked, ({ name }) => verbOf(wordOf(name)));
  const pairs = new Map<Fields, Fields | undefined>();
  for (const [verb, shown] of groupBy(items, ({ toolId }) => verbOf(wordOf(toolId)))) {
    const same = askedByVerb.get(verb);
    for (const [index, item] of shown.entries())
      pairs.set(item, byId.get(item.toolCallId) ?? (same?.length === shown.length ? same[index] : undefined));
  }
  return pairs;
}

/** Where a call's arguments are not on record, the sentence that shows it has its file and what it looked for. */
function addShownArguments(input: Fields, { toolId, invocationMessage: message }: Fields): void {
  const { value = message, uris } = fieldsOf(message);
  input.filePath ??= pathOf(Object.values(fieldsOf(uris))[0]);
  if (verbOf(wordOf(toolId)) === 'search') input.query ??= /(`{1,3}|")(.{1,400}?)\1/.exec(wordOf(value))?.[2]?.trim();
}

function outcomeOf(item: Fields, text: string, wasStopped: boolean): Outcome | undefined {
  if (wasRefused(item.isConfirmed)) return 'declined';
  if (item.isComplete === false) return wasStopped ? 'interrupted' : undefined;
  const failed =
    fieldsOf(item.resultDetails).isError === true ||
    /^(?:ERROR while calling tool|String replacement failed)/.test(text);
  return failed ? 'error' : outcomeOfText(text);
}

/** The tool calls and edits of one response. */
export class ResponseTools {
  private readonly recorder: Recorder;
  private readonly model: string | undefined;
  private readonly results: Fields;
  private readonly latest: Map<unknown, Fields>;
  private readonly pairs: Map<Fields, Fields | undefined>;
  private lastEdit: Call | undefined;
  /** Calls that run side by side all come ahead of their edits. These are the latest such calls, by the files that they name. */
  private readonly editing = new Map<string, Call>();
  private hasEdited = false;
  /** Calls whose changes are taken from the editor's edits. */
  private readonly filledIn = new Set<Call>();

  constructor(recorder: Recorder, response: Fields[], metadata: Fields, model: string | undefined) {
    const items = response.filter(({ kind }) => kind === 'toolInvocationSerialized');
    this.recorder = recorder;
    this.model = model;
    this.results = fieldsOf(metadata.toolCallResults);
    this.latest = new Map(items.map((item) => [item.toolCallId ?? item, item]));
    this.pairs = pairWithRounds([...this.latest.values()], metadata);
  }

  addCall(item: Fields, wasStopped: boolean): void {
    if (this.latest.get(item.toolCallId ?? item) !== item) return;
    const { recorder } = this;
    const asked = this.pairs.get(item);
    const data = fieldsOf(item.toolSpecificData);
    const typed = fieldsOf(data.commandLine);
    const input = { ...argumentsOf(asked?.arguments ?? data.rawInput ?? fieldsOf(item.resultDetails).input) };
    input.command = typed.userEdited ?? typed.toolEdited ?? typed.original ?? data.command ?? input.command;
    if (!asked) addShownArguments(input, item);
    recorder.subagent = Boolean(item.subAgentInvocationId || item.fromSubAgent) || undefined;
    const source = fieldsOf(item.source);
    const mcpTool = source.type === 'mcp' && mcpName(source.label, wordOf(item.toolId).replace(/^mcp_[^_]*_/, ''));
    const call = recorder.call(item.toolCallId, mcpTool || item.toolId, input, this.model);
    if (call.verb === 'shell' && /^(?:pwsh|powershell)$/.test(wordOf(data.language))) call.dialect = 'powershell';
    if (call.verb === 'edit') this.expectEdits(call);
    const text =
      textIn(this.results[wordOf(asked?.id)]) ||
      textIn(data.terminalCommandOutput) ||
      textIn(fieldsOf(item.resultDetails).output);
    const outcome = outcomeOf(item, text, wasStopped);
    if (outcome)
      recorder.result(call, outcome, text, fieldsOf(data.terminalCommandState).exitCode, momentOf(item.completedAt));
    recorder.subagent = undefined;
  }

  private expectEdits(call: Call): void {
    if (this.hasEdited) this.editing.clear();
    this.hasEdited = false;
    this.lastEdit = call;
    for (const { path } of call.changes ?? []) this.editing.set(fileKey(path), call);
  }

  /** Files that the editor removed. An entry that also names a new file is a move or a creation. */
  addDeletions({ edits }: Fields): void {
    for (const { oldResource, newResource } of listOf(edits).map(fieldsOf)) {
      if (!newResource) this.addDeletion(oldResource);
    }
  }

  private addDeletion(uri: unknown): void {
    const path = pathOf(uri);
    if (path === undefined || this.lastEdit?.changes?.some((change) => change.path === path)) return;
    this.recorder.result(this.recorder.implied('delete', { path }, this.model), 'ok', '');
  }

  /** A file that an agent changed outside the editor. Its text is not on record. */
  addOutsideEdit(item: Fields): void {
    if (item.editKind === 'delete') this.addDeletion(item.uri);
    else this.addEdit(item);
  }

  /** An edit as the editor made it. It stands for the arguments where those are not on record. */
  addEdit({ uri, edits }: Fields): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    const call = this.editing.get(fileKey(path)) ?? this.lastEdit ?? this.recorder.implied('edit', {}, this.model);
    this.hasEdited = true;
    if (call.implied) this.recorder.result(call, 'ok', '');
    if (!this.filledIn.has(call)) {
      if (call.changes?.some(({ op, added, removed }) => added || removed || op === 'delete')) return;
      this.filledIn.add(call);
      call.changes = [];
    }
    const added = listOf(edits).flatMap((group) => listOf(group).map((edit) => stringOf(fieldsOf(edit).text) ?? ''));
    call.changes?.push(keepChange(path, /create/i.test(call.tool) ? 'write' : 'edit', added.join('\n')));
  }
}
