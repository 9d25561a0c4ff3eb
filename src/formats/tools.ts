import { type Fields, fieldsOf, listOf, stringOf } from '../common/json.ts';
import { remembered } from '../common/remembered.ts';
import type { Call, Change, Verb } from '../model/event.ts';
import { clip } from '../secrets/clip.ts';
import { keepChange } from './keep-change.ts';
import { changesInPatch } from './patch.ts';

/** Every agent's names for the shared verbs, in lower case. */
const TOOLS_BY_VERB: [Verb, string][] = [
  [
    'shell',
    `bash powershell monitor shell shell_command exec_command local_shell container.exec run_shell_command
    run_terminal_cmd run_terminal_command run_terminal_command_v2 run_in_terminal execute_bash bash_command
    execute_command run_command terminal send_to_terminal copilot_runinterminal`,
  ],
  [
    'read',
    'read notebookread view_image view view_file read_file read_file_v2 readfile read_many_files copilot_readfile',
  ],
  [
    'edit',
    `write edit multiedit notebookedit apply_patch applypatch patch write_file writefile replace create create_file
    edit_file edit_file_v2 search_replace str_replace strreplace str_replace_editor str_replace_based_edit_tool
    file_editor replace_string_in_file multi_replace_string_in_file insert_edit_into_file delete delete_file
    copilot_createfile copilot_replacestring copilot_multireplacestring copilot_insertedit copilot_applypatch
    multistrreplace editnotebook edit_notebook edit_notebook_file copilot_editnotebook deletefile write_to_file`,
  ],
  [
    'search',
    `grep glob search ls rg list list_dir list_dir_v2 list_directory grep_search search_file_content file_search
    glob_file_search ripgrep_raw_search codebase_search semantic_search semanticsearch semantic_search_full
    copilot_findtextinfiles copilot_findfiles copilot_listdirectory copilot_searchcodebase listdir
    search_workspace_symbols copilot_searchworkspacesymbols`,
  ],
  ['fetch', 'webfetch web_fetch fetch fetch_webpage copilot_fetchwebpage vscode_fetchwebpage_internal'],
  ['web-search', 'websearch web_search web.run google_web_search codesearch search_web search_x web_search_call'],
  [
    'subagent',
    'task task_v2 agent subagent spawn_agent spawn_subagent invoke_agent delegate delegate_to_agent runsubagent',
  ],
  [
    'plan',
    'exitplanmode exit_plan_mode todowrite todo_write write_todos update_plan create_plan createplan generate_plan manage_todo_list',
  ],
  [
    'ask',
    'askuserquestion request_user_input ask_user question askquestion ask_question ask_user_question vscode_askquestions',
  ],
  ['mcp', 'callmcptool call_mcp_tool'],
];
const VERBS = new Map(
  TOOLS_BY_VERB.flatMap(([verb, tools]) => tools.split(/\s+/).map((tool) => [tool, verb] as const)),
);

export const verbOf = remembered(
  (tool: string): Verb =>
    tool.startsWith('mcp_') || tool.startsWith('mcp-') ? 'mcp' : (VERBS.get(tool.toLowerCase()) ?? 'other'),
);

/** The name that Claude Code and Codex give an MCP tool, for formats that name its server apart. */
export const mcpName = (server: unknown, tool: unknown): string | undefined =>
  typeof server === 'string' && typeof tool === 'string' ? `mcp__${server}__${tool}` : undefined;

const firstOf = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);

const pathIn = (input: Fields): string | undefined =>
  stringOf(
    input.file_path ??
      input.notebook_path ??
      input.path ??
      input.filePath ??
      input.target_file ??
      input.targetFile ??
      input.absolute_path ??
      input.relativeWorkspacePath ??
      input.relative_workspace_path ??
      input.dir_path ??
      input.target_directory ??
      input.targetDirectory ??
      input.target_notebook ??
      firstOf(input.paths ?? input.target_directories),
  );

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A command as shell text. An argv of the form `bash -lc SCRIPT` is its script. */
export function commandText(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOf(command);
  const argv = command.map((word) => stringOf(word) ?? '');
  const isScript =
    argv.length >= 3 &&
    /(?:sh|powershell)(?:\.exe)?$/i.test(argv[0] ?? '') &&
    /^-(?:l?c|command)$/i.test(argv.at(-2) ?? '');
  return isScript ? argv.at(-1) : argv.map(quoted).join(' ');
}

function changesIn(tool: string, input: Fields, path: string | undefined): Change[] {
  const patch = stringOf(input.input ?? input.patch ?? input.patchText);
  const patched = patch ? changesInPatch(patch) : [];
  if (patched.length > 0) return patched;
  const whole = stringOf(input.content ?? input.contents ?? input.file_text);
  if (path !== undefined && whole !== undefined) return [keepChange(path, 'write', whole)];
  if (path !== undefined && /^delete/i.test(tool)) return [keepChange(path, 'delete')];
  const listed = input.edits ?? input.replacements;
  return (Array.isArray(listed) ? listed.map(fieldsOf) : [input]).flatMap((edit) => {
    const file = pathIn(edit) ?? path;
    const added = edit.new_string ?? edit.new_source ?? edit.newString ?? edit.new_str ?? edit.newText;
    const sketched = edit.code_edit ?? edit.code ?? edit.newCode ?? edit.streamingContent;
    const removed = edit.old_string ?? edit.oldString ?? edit.old_str ?? edit.oldText;
    return file === undefined ? [] : [keepChange(file, 'edit', stringOf(added ?? sketched), stringOf(removed))];
  });
}

/** Gemini CLI's fetch takes a sentence with the address in it. */
const addressIn = ({ urls, prompt }: Fields): string | undefined =>
  stringOf(listOf(urls)[0]) ?? /https?:\/\/[^\s"'<>)]+/.exec(stringOf(prompt) ?? '')?.[0];

/** A call in the shared terms, before its result is known. */
export function newCall(id: string, line: number, ts: number | undefined, tool: string, input: Fields): Call {
  let verb = verbOf(tool);
  // One editor tool also reads, and `exec` is a shell only where it is given a command.
  if (verb === 'edit' && input.command === 'view') verb = 'read';
  if (tool === 'exec' && typeof input.command === 'string') verb = 'shell';
  const call: Call = { kind: 'call', id, line, ts, tool, verb, outcome: 'unknown' };
  if (verb === 'shell') {
    call.command = commandText(input.command ?? input.cmd ?? input.keystrokes) ?? '';
    call.cwd =
      stringOf(input.workdir ?? input.working_directory ?? input.cwd ?? input.dir_path ?? input.directory) || undefined;
    if (/^powershell$/i.test(tool)) call.dialect = 'powershell';
    if (
      input.dangerouslyDisableSandbox === true ||
      input.sandbox_permissions === 'require_escalated' ||
      input.with_escalated_permissions === true ||
      listOf(input.required_permissions).includes('all')
    )
      call.unsandboxed = true;
  } else if (verb === 'edit') {
    call.changes = changesIn(tool, input, pathIn(input));
  } else if (verb === 'read' || verb === 'search') {
    call.path = pathIn(input);
    call.pattern = stringOf(
      input.pattern ??
        input.glob_pattern ??
        input.globPattern ??
        input.query ??
        input.symbolName ??
        firstOf(input.include),
    );
  } else {
    call.url = stringOf(input.url) ?? (verb === 'fetch' ? addressIn(input) : undefined);
    call.input = boundedJson(input, verb === 'other' ? 200 : 800);
  }
  return call;
}

/** Long values are cut one by one, so the result is still JSON. */
function boundedJson(input: Fields, limit: number): string | undefined {
  try {
    const json = JSON.stringify(input, (_, value) =>
      typeof value === 'string' ? clip(value, limit) : Array.isArray(value) ? value.slice(0, 20) : value,
    );
    return json.length <= limit * 8 ? json : undefined;
  } catch {
    // Nested too deeply to write out again.
    return undefined;
  }
}

/** The text of a result or message that is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  let whole: string | undefined;
  for (const block of listOf(content)) {
    const text = stringOf(fieldsOf(block).text);
    if (text !== undefined) whole = whole === undefined ? text : `${whole}\n${text}`;
  }
  return whole ?? '';
}
