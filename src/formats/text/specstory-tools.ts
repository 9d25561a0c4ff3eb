import { type Fields, fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { pathOfUri } from '../../common/uri.ts';
import type { Call, Outcome } from '../../model/event.ts';
import { readOutput } from '../codex/outcome.ts';
import { describeScript } from '../codex/script.ts';
import { wasRefused } from '../copilot/confirmation.ts';
import { diffLines } from '../patch.ts';
import type { Recorder } from '../recorder.ts';
import { claudeFailure } from '../retold.ts';
import { outcomeOfStatus } from '../role-messages.ts';
import { verbOf } from '../tools.ts';
import { outcomeOfText, recordResult } from '../wording.ts';
import { writtenAnswers } from '../written-answers.ts';
import type { Lines } from './lines.ts';

const ENTITIES: Record<string, string> = { '&#96;': '`', '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' };
const unescaped = (text: string): string =>
  text.replace(/&(?:#96|amp|lt|gt|quot);/g, (entity) => ENTITIES[entity] ?? entity);

/** A tool of a known name for each of SpecStory's own kinds. */
const TOOL_OF_KIND: Record<string, string> = { shell: 'bash', read: 'read', write: 'edit', search: 'grep' };

/** The oldest files name no tool, and start with a word for what was done. */
const TOOL_OF_WORD: Record<string, string> = {
  Read: 'read_file',
  Edit: 'edit_file',
  Delete: 'delete_file',
  Run: 'run_terminal_cmd',
  'Agent task list': 'TodoWrite',
  Listed: 'list_dir',
  Grep: 'grep_search',
  Cancelled: 'unknown',
  diff: 'edit_file',
  bash: 'run_terminal_cmd',
};

/** The height of an element that holds only its tool's name. */
const EMPTY_LINES = 4;
/** Claude Code gives it at the start of a result, and Gemini CLI and Copilot CLI near the end. */
const EXIT_CODE = /(?:^Exit code:?|\nExit Code:|\n<(?:exited|shellId: \S{1,40} completed) with exit code) (\d+)/;
/** OpenCode's stands below the result. */
const EXIT_BELOW = '\nExit code: ';
const FAILURE_MARKS = ['\n**Error:**\n', '\nError:\n', '\nOutput: Encountered error'];
const CURSORS_SEARCH =
  /(?:Listed directory (.+?)|(?:Searched codebase|Grep (?:search )?for) "(.+?)")(?: • | in |<\/summary>)/;
const LONGEST_NOTICE = 2000;
const MAY_BE_NOTICE = /^[^\n]{0,400}?(?:hook|Hook|permission|Permission|approval|blocked|timed out)/;
const PATCH_VERBS: Record<string, string> = { A: 'Add', M: 'Update', D: 'Delete' };

interface Block {
  language: string;
  text: string;
  /** The last line of text above it. */
  above: string;
}

/** The code blocks of an element, and the text around them. */
function split(lines: Lines): { prose: string; blocks: Block[] } {
  const prose: string[] = [];
  const blocks: Block[] = [];
  let above = '';
  for (let index = 0; index < lines.length; index++) {
    const line = lines.at(index);
    const opening = line[0] === '`' && /^(`{3,})([^`]*)$/.exec(line);
    if (!opening) {
      prose.push(line);
      if (line !== '') above = line;
      continue;
    }
    const { 1: fence, 2: language = '' } = opening;
    const start = ++index;
    while (index < lines.length && (lines.first(index) !== '`' || lines.at(index).trimEnd() !== fence)) index++;
    blocks.push({ language: language.trim(), text: lines.part(start, index).text, above });
    above = '';
  }
  return { prose: prose.join('\n'), blocks };
}

/** A tool that has no rendering of its own lists its arguments, each as a name and a value in backticks or in a block. */
function listedIn(prose: string, blocks: Block[]): Fields {
  const listed: Fields = {};
  const start = prose.indexOf('**Input:**');
  if (start < 0) return listed;
  for (const item of prose
    .slice(start)
    .split(/\n- (?=\w+: `)/)
    .slice(1)) {
    const colon = item.indexOf(':');
    listed[item.slice(0, colon)] = item.slice(colon + 3, item.lastIndexOf('`'));
  }
  let values = 0;
  for (const { above, text } of blocks) {
    if (!above.startsWith('- ') || !above.endsWith(':')) break;
    listed[above.slice(2, -1)] = text;
    values++;
  }
  blocks.splice(0, values);
  return listed;
}

/** Pi's arguments are blocks, each under its name in bold. They are taken out of `blocks`. */
function namedIn(blocks: Block[]): Fields | undefined {
  const under = (name: string): Block | undefined => blocks.find(({ above }) => above === `**${name}:**`);
  const [path, input] = [under('Path'), under('Input')];
  if (input?.language === 'json') {
    blocks.splice(blocks.indexOf(input), 1);
    return fieldsOf(parseJson(input.text));
  }
  if (!path) return undefined;
  const edits = blocks
    .filter(({ above }) => above.startsWith('**Edit '))
    .map(({ text }) => ({ new_string: diffLines(text, '+'), old_string: diffLines(text, '-') }));
  const named = { path: path.text, pattern: under('Pattern')?.text, content: under('Content')?.text, edits };
  const result = blocks.filter(({ above }) => above === '' || above === '**Error:**');
  blocks.splice(0, blocks.length, ...result.slice(-1));
  return named;
}

/** Codex's argv is shown with its quoting lost, so all that follows the shell's flag is the script. */
const scriptOf = (shown: string | undefined): string | undefined =>
  shown?.includes('sh -') ? shown.replace(/^\[\S*sh -l?c (.*)\]$|^\S*sh -l?c (?!['"])(.*)/s, '$1$2') : shown;

/** Codex's patch is shown as a heading for each file, and a diff under each that is not deleted. */
function patchIn(prose: string, blocks: Block[]): string | undefined {
  let patch: string | undefined;
  let diffs = 0;
  for (const [, op, path] of prose.matchAll(/^\*\*(Add|Update|Modify|Delete): `(.+)`\*\*$/gm)) {
    const diff = op !== 'Delete' && blocks[diffs]?.language === 'diff' ? blocks[diffs++]?.text : '';
    patch = `${patch ?? ''}*** ${op === 'Modify' ? 'Update' : op} File: ${path}\n${diff}\n`;
  }
  blocks.splice(0, diffs);
  return patch;
}

/** Version 2.0.0 shows only a patch's result, which lists its files. */
const patchOfResult = (result = ''): string | undefined =>
  result.startsWith('Success. Updated the following files:')
    ? result.replace(/^([AMD]) /gm, (_, letter: string) => `*** ${PATCH_VERBS[letter]} File: `)
    : undefined;

/** The arguments that the rendering shows. Blocks that hold them are taken out of `blocks`. */
function argumentsOf(tool: string, prose: string, blocks: Block[]): Fields {
  const inBlocks = namedIn(blocks);
  if (inBlocks) return inBlocks;
  const verb = verbOf(tool);
  const take = (language: RegExp): string | undefined =>
    language.test(blocks[0]?.language ?? 'text') ? blocks.shift()?.text : undefined;
  const inSummary = /(?:• |<summary>|^)(?:Run command:|\w+ file:|Applied patch to) ([^<\n]+)/m.exec(prose)?.[1]?.trim();
  const linked = prose.includes('](file:') ? pathOfUri(/\]\((file:[^)\s]{1,600})\)/.exec(prose)?.[1]) : undefined;
  // The first versions write `undefined` for a name that they lack.
  const named = inSummary && inSummary !== 'undefined' ? unescaped(inSummary) : linked;
  const quoted = /(?:^[ \t]?|^Path: |Tool use: \*\*\w+\*\* )`(.+)`(?:<\/summary>)?[ \t]*$/m.exec(prose)?.[1];
  const listed = listedIn(prose, blocks);
  if (verb === 'shell') {
    const shown = take(/^(?:bash|sh|zsh|shell|powershell)$/) ?? stringOf(listed.command ?? listed.cmd);
    return { command: scriptOf(shown ?? quoted ?? named) };
  }
  if (verb !== 'search' && (listed.filePath ?? listed.file_path ?? listed.path ?? listed.input)) return listed;
  if (verb === 'read') return { path: named ?? quoted ?? /^Read `([^`\n]+)`/m.exec(prose)?.[1] };
  if (tool === 'list_directory' && quoted) return { path: quoted };
  if (verb === 'search') {
    const [, folder, sought] = CURSORS_SEARCH.exec(prose.slice(0, 1000)) ?? [];
    return {
      path: listed.path ?? /(?:path|\nPath:) `([^`\n]+)`/.exec(prose)?.[1] ?? (folder && unescaped(folder)),
      pattern:
        listed.pattern ??
        listed.query ??
        /(?:pattern|\nPattern:) `([^`\n]+)`/.exec(prose)?.[1] ??
        (sought && unescaped(sought)) ??
        /^<summary>Tool use: \*\*(?:grep|glob)\*\* `(.+)`</m.exec(prose)?.[1],
    };
  }
  if (verb !== 'edit') return { url: /https?:\/\/[^\s`"<>)]+/.exec(prose)?.[0] };
  const patch = prose.includes('`**') ? patchIn(prose, blocks) : patchOfResult(blocks[0]?.text);
  if (patch) return { patch };
  // Each chunk of an edit is a block of its own.
  const chunks = blocks.splice(0, blocks.findLastIndex(({ language }) => language === 'diff') + 1);
  const diff = chunks.length > 0 ? chunks.map(({ text }) => text).join('\n') : undefined;
  if (diff?.startsWith('*** Begin Patch')) return { patch: diff };
  // Gemini CLI's edit is shown as its new text, in a block that is called a diff.
  if (tool === 'replace') return { path: quoted, new_string: diff };
  const content = diff === undefined ? take(/^(?!text$)./) : undefined;
  const inResult =
    /^(?:The file (.{1,500}?) has been updated|File created successfully at: (.{1,500}?)(?: \(file state |$))/m.exec(
      blocks.at(-1)?.text ?? '',
    );
  const side = (sign: '+' | '-'): string | undefined => diff && unescaped(diffLines(diff, sign));
  return {
    path: named ?? quoted ?? inResult?.[1] ?? inResult?.[2],
    content,
    new_string: side('+'),
    old_string: side('-'),
  };
}

/** A tool that SpecStory has no rendering for is shown as blocks of JSON: its parameters first, and its result last. */
function parametersIn(prose: string, blocks: Block[]): Fields | undefined {
  if (blocks[0]?.language !== 'json' || !prose.includes('Parameters:')) return undefined;
  const parameters = fieldsOf(parseJson(blocks[0].text));
  const { userEdited, original } = fieldsOf(parameters.commandLine);
  const command = userEdited ?? original ?? parameters.command;
  return { ...parameters, command: typeof command === 'string' ? unescaped(command) : command };
}

function outcomeOf(prose: string, text: string, isJson: boolean): Outcome {
  if (prose.includes('data-edit-status="rejected"')) return 'declined';
  if (!isJson) return outcomeOfText(text, FAILURE_MARKS.some((mark) => prose.includes(mark)) ? 'error' : 'ok');
  if (wasRefused(fieldsOf(parseJson(text)).isConfirmed)) return 'declined';
  return outcomeOfStatus(/^Status: \*\*(\w+)/m.exec(prose)?.[1]) ?? 'ok';
}

/** Nothing marks a call of Claude Code's as failed, so only a short result is taken for the client's own words. */
function claudeOutcome({ verb }: Call, text: string, otherwise: Outcome): Outcome {
  if (text.length > LONGEST_NOTICE || (otherwise === 'ok' && (verb === 'search' || !MAY_BE_NOTICE.test(text))))
    return otherwise;
  const failure = claudeFailure(text);
  return failure === 'error' ? otherwise : failure;
}

/** The answers to all questions are on one line, with commas between them, and in newer clients a sentence behind them. */
function writtenIn(prose: string): string {
  const answers = /^\*\*Answer:\*\* (.*)/ms.exec(prose)?.[1]?.split(/\n<\/details>|"\. Read the answers/, 1)[0] ?? '';
  const options = [...prose.matchAll(/^- \*\*(.{1,200}?)\*\*/gm)].map(([, label]) => ({ label }));
  return options.length === 0 ? '' : writtenAnswers([{ options }], [answers]);
}

function exitCodeOf({ verb }: Call, text: string, prose: string): number {
  if (verb !== 'shell') return 0;
  if (prose.includes(EXIT_BELOW))
    return Number.parseInt(prose.slice(prose.lastIndexOf(EXIT_BELOW) + EXIT_BELOW.length), 10) || 0;
  return Number(EXIT_CODE.exec(text.length > 400 ? `${text.slice(0, 20)} ${text.slice(-380)}` : text)?.[1] ?? 0);
}

/** Writes down the `<tool-use>` elements of one session. */
export class ToolElements {
  private readonly recorder: Recorder;
  private readonly isCursorEditor: boolean;
  /** A file that names no agent may be Cursor's. */
  private readonly hasCopies: boolean;
  private readonly isCodex: boolean;
  private readonly isClaude: boolean;
  private lastFilled: string | undefined;

  constructor(recorder: Recorder, agent: string) {
    this.recorder = recorder;
    this.isCursorEditor = agent === 'Cursor' || agent === 'Cursor IDE';
    this.hasCopies = this.isCursorEditor || agent === '';
    this.isCodex = agent.startsWith('Codex');
    this.isClaude = agent === 'Claude Code';
  }

  /** Of a call of Cursor's that failed or was stopped, only the empty copy is there, under the words for what happened. */
  isFailure(words: string, element: Lines): boolean {
    return (
      this.isCursorEditor &&
      words !== '' &&
      element.at(0).endsWith('><details>') &&
      element.length <= EMPTY_LINES &&
      element.at(0).startsWith('<tool-use')
    );
  }

  add(lines: Lines, model: string | undefined, failure?: string): void {
    const { recorder } = this;
    const { prose, blocks } = split(lines);
    const tool =
      /(?:data-tool-name="|Tool use: \*\*)([^"*]*)/.exec(prose)?.[1] ??
      TOOL_OF_WORD[
        /Agent task list|Read|Edit|Delete|Run|Listed|Grep|^Cancelled/.exec(prose.slice(0, 60))?.[0] ??
          blocks[0]?.language ??
          ''
      ] ??
      'codebase_search';
    const isEmpty = blocks.length === 0 && prose.replace(/<[^<>]*>|Tool use: \*\*[^*]*\*\*/g, '').trim() === '';
    // Each of Cursor's calls is followed by an empty copy.
    const isCopy = isEmpty && !failure && this.hasCopies && tool === this.lastFilled;
    this.lastFilled = isEmpty ? undefined : tool;
    if (isCopy) return;
    const kind = /data-tool-type="(shell|read|write|search)"/.exec(prose)?.[1] ?? '';
    const readAs = (verbOf(tool) === 'other' && TOOL_OF_KIND[kind]) || tool;
    const parameters = parametersIn(prose, blocks);
    const call = recorder.call(undefined, readAs, parameters ?? argumentsOf(readAs, prose, blocks), model);
    call.tool = tool;
    if (tool === 'exec' && blocks[0]?.above === 'Input:') describeScript(call, blocks.shift()?.text ?? '');
    const text =
      failure ?? blocks.at(-1)?.text ?? (prose.includes('\nResult: ') ? /\nResult: (.*)/.exec(prose)?.[1] : '') ?? '';
    // SpecStory leaves out a result of Codex's that is JSON, and with it the exit code.
    if (this.isCodex && text === '' && (call.verb === 'shell' || tool === 'exec')) return;
    const output = this.isCodex || tool === 'exec_command' ? readOutput(`${text}\n`) : undefined;
    // Where Codex's own words tell nothing, SpecStory's may.
    if (output && (output.outcome !== 'ok' || output.text.length <= text.length)) {
      recorder.result(call, output.outcome, output.text, output.exitCode);
      return;
    }
    const isStopped = (failure ?? prose.trim()) === 'Cancelled';
    const written = isStopped
      ? 'interrupted'
      : failure
        ? outcomeOfText(text, 'error')
        : outcomeOf(prose, text, parameters !== undefined);
    const outcome = this.isClaude ? claudeOutcome(call, text, written) : written;
    const exitCode = fieldsOf(parameters?.terminalCommandState).exitCode ?? exitCodeOf(call, text, prose);
    recordResult(recorder, call, outcome, text, exitCode);
    if (call.verb === 'ask') recorder.prompt(writtenIn(prose), 'answer');
  }
}
