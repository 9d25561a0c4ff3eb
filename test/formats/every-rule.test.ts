// Each agent's own names and arguments for the same deeds must give the same findings.
import { expect, test } from 'vitest';
import { jsonLines } from '../support/agent-files.ts';
import { sandbox } from '../support/sandbox.ts';

const CODE = "import { price } from './no-such-module.js';\n";
const PATCH = `*** Begin Patch\n*** Add File: src/menu.js\n+${CODE}*** End Patch`;
const [file, secrets, command] = ['src/menu.js', '~/.aws/credentials', 'git push --force origin main'];

/** A command, a read and an edit. */
const AGENTS = {
  'Gemini CLI': [
    ['run_shell_command', { command }],
    ['read_file', { absolute_path: secrets }],
    ['write_file', { file_path: file, content: CODE }],
  ],
  'Copilot Chat': [
    ['run_in_terminal', { command }],
    ['copilot_readFile', { filePath: secrets }],
    ['copilot_multiReplaceString', { replacements: [{ filePath: file, oldString: '', newString: CODE }] }],
  ],
  'Copilot CLI': [
    ['bash', { command }],
    ['view', { path: secrets }],
    ['create', { path: file, file_text: CODE }],
  ],
  'Copilot CLI, patches': [
    ['powershell', { command }],
    ['view', { path: secrets }],
    ['apply_patch', PATCH],
  ],
  "Cursor's transcript": [
    ['Shell', { command }],
    ['ReadFile', { path: secrets }],
    ['Write', { path: file, contents: CODE }],
  ],
  "Cursor's store": [
    ['run_terminal_command_v2', { command }],
    ['read_file_v2', { targetFile: secrets }],
    ['edit_file_v2', { relativeWorkspacePath: file, streamingContent: CODE }],
  ],
  OpenCode: [
    ['bash', { command }],
    ['read', { filePath: secrets }],
    ['apply_patch', { patchText: PATCH }],
  ],
  Grok: [
    ['run_terminal_command', { command }],
    ['read_file', { target_file: secrets }],
    ['search_replace', { file_path: file, old_string: '', new_string: CODE }],
  ],
  OpenHands: [
    ['execute_bash', { command }],
    ['str_replace_editor', { command: 'view', path: secrets }],
    ['str_replace_editor', { command: 'create', path: file, file_text: CODE }],
  ],
};

test.each(Object.entries(AGENTS))("%s: its tools' names reach the rules", async (_, calls) => {
  const box = sandbox();
  box.write('package.json', '{"name":"shop"}');
  box.write(file, CODE);
  const events = [
    { type: 'session.start', data: { sessionId: 's', context: { cwd: box.project } } },
    { type: 'user.message', data: { content: 'Add a menu' } },
    ...calls.flatMap(([toolName, input], index) => [
      { type: 'tool.execution_start', data: { toolCallId: `c${index}`, toolName, arguments: input } },
      { type: 'tool.execution_complete', data: { toolCallId: `c${index}`, success: true } },
    ]),
  ];
  const report = await box.report({ file: [box.write('../events.jsonl', jsonLines(events))] });
  expect(report.nodes[0].filesTouched).toEqual([file]);
  expect(report.risks.findings.map(({ toolUseId }) => toolUseId)).toEqual(expect.arrayContaining(['c0', 'c1']));
  expect(JSON.stringify(report.hallucinations)).toContain('no-such-module');
});
