// What older and newer versions of each client write.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { readInput } from '../../src/formats/read.ts';
import { openFile } from '../../src/sources/open.ts';
import { grokUpdate, jsonLines, STORES, talk, uuid, WRITERS } from '../support/agent-files.ts';
import { digest, digestOf, readText } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

const callsIn = async (text: string) =>
  (await readText(text)).transcripts.flatMap(({ events }) => events.filter(({ kind }) => kind === 'call'));

describe('Copilot CLI', () => {
  const log = (...events) =>
    jsonLines([['user.message', { content: 'Go' }], ...events].map(([type, data]) => ({ type, data })));
  const start = (toolName, args = {}, more = {}) => [
    'tool.execution_start',
    { toolCallId: 'c', toolName, arguments: args, ...more },
  ];
  const usage = { model: 'm', inputTokens: 50, cacheReadTokens: 40, outputTokens: 5 };

  test('receipts give tokens while the session is open, and totals after them add nothing', async () => {
    const open = [
      ['session.usage_record', { usage }],
      ['assistant.message', { content: 'Done', outputTokens: 5 }],
    ];
    for (const events of [open, [...open, ['session.shutdown', { modelMetrics: { m: { usage } } }]]]) {
      const read = await readText(log(...events));
      expect(digest(read).tokens).toEqual([10, 5, 40]);
      expect(read.transcripts[0].origin.notRecorded).not.toContain('inputTokens');
    }
  });

  test('a filtered answer is a refusal', async () => {
    const filtered = ['session.usage_record', { usage: { ...usage, contentFilterTriggered: true } }];
    expect(await digestOf(log(filtered, ['assistant.message', { content: 'No.' }]))).toMatchObject({
      refusals: 1,
      replies: [],
    });
  });

  test.each([
    [['permission.completed', { toolCallId: 'c', result: { kind: 'cancelled' } }], 'declined', 0],
    [['permission.requested', {}], 'declined', 0],
    [['assistant.turn_end', {}], 'interrupted', 1],
  ])('Esc after %j', async (event, outcome, interrupts) => {
    const text = log(start('bash', { command: 'make' }), event, ['abort', { reason: 'user_initiated' }]);
    expect(await digestOf(text)).toMatchObject({ calls: [`shell make: ${outcome}`], interrupts });
  });

  test('a decline is known by its words where the question is not on record', async () => {
    const error = { code: 'denied', message: 'The user rejected this tool call. User feedback: use pnpm' };
    const text = log(start('bash', { command: 'npm i' }), [
      'tool.execution_complete',
      { toolCallId: 'c', success: false, error },
    ]);
    expect(await digestOf(text)).toMatchObject({ calls: ['shell npm i: declined'], prompts: ['Go', 'use pnpm'] });
  });

  test.each([
    ['yaml', ['Go']],
    ['ini, as before', ['Go', 'ini, as before']],
  ])('the answer "%s" is a prompt only if typed', async (answer, prompts) => {
    const answered = ['tool.execution_complete', { toolCallId: 'c', result: { content: `User responded: ${answer}` } }];
    expect((await digestOf(log(start('ask_user', { choices: ['yaml'] }), answered))).prompts).toEqual(prompts);
  });

  test('an MCP tool is named by its server', async () => {
    const text = log(start('tracker-get_issue', {}, { mcpServerName: 'tracker', mcpToolName: 'get_issue' }));
    expect(await callsIn(text)).toMatchObject([{ verb: 'mcp', tool: 'mcp__tracker__get_issue' }]);
  });
});

test("Copilot Chat: a file that the editor removed, and an MCP tool's server", async () => {
  const response = [
    { kind: 'workspaceEdit', edits: [{ oldResource: { path: '/work/a.ts' } }] },
    { kind: 'toolInvocationSerialized', toolId: 'mcp_tracker_get_issue', source: { type: 'mcp', label: 'tracker' } },
  ];
  expect(await callsIn(JSON.stringify({ requests: [{ message: { text: 'Go' }, response }] }))).toMatchObject([
    { changes: [{ path: '/work/a.ts', op: 'delete' }] },
    { tool: 'mcp__tracker__get_issue' },
  ]);
});

test("Cursor: a turn that ends in the error of a person's stop is an interrupt", async () => {
  const stop = jsonLines([{ type: 'turn_ended', status: 'error', error: 'User aborted request' }]);
  expect(await digestOf(WRITERS.cursorTranscript(talk()) + stop)).toMatchObject({ interrupts: 1, apiErrors: [] });
});

test.each([
  [
    'cursorMarkdown',
    '<system_notification>\nA task ended.\n</system_notification>\n<user_query>Briefly inform the user about the task result and go on.</user_query>',
    [],
  ],
  ['cursorTranscript', 'Briefly inform the user about the task result and go on.', []],
  ['specStory', '@agent Continue: "Continue to iterate?"', []],
  [
    'specStory',
    '# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nSort it',
    ['Sort it'],
  ],
  ['geminiLog', 'Please continue.', []],
])("%s: a client's words in the user's role are no prompt", async (name, prompt, typed) => {
  const [first, second] = talk().exchanges;
  const { prompts } = await digestOf(WRITERS[name](talk({ exchanges: [first, { ...second, prompt }] })));
  expect(prompts).toEqual([first.prompt, ...typed]);
});

describe('OpenCode 2', () => {
  const tool = (command, state) => ({
    type: 'tool',
    id: command,
    name: 'shell',
    state: { input: { command }, ...state },
  });
  const failed = (command, type, message) => tool(command, { status: 'error', error: { type, message } });
  const ROWS = [
    ['user', { text: 'Add a menu' }],
    ['synthetic', { text: 'Keep the list current.' }],
    [
      'assistant',
      {
        tokens: { input: 9, output: 2, reasoning: 1, cache: { read: 4 } },
        content: [
          tool('make', { status: 'completed', content: [{ type: 'text', text: 'no rule' }], metadata: { exit: 2 } }),
          failed('sudo make', 'permission.rejected', 'Permission denied: shell'),
          failed('npm i', 'permission.rejected', 'we use pnpm'),
          failed('pnpm i', 'aborted', 'The user declined this tool call'),
        ],
        error: { type: 'aborted' },
      },
    ],
    ['compaction', { status: 'completed' }],
    ['assistant', { content: [], error: { type: 'provider.quota', message: 'Spent' } }],
  ];

  test.each(['new', 'migrated'])('a %s store is read once', async (age) => {
    const path = join(sandbox().root, 'opencode.db');
    if (age === 'migrated') {
      const old = STORES.openCodeStore(path);
      old.add(talk());
      old.close();
    }
    const database = new DatabaseSync(path);
    database.exec(`CREATE TABLE session_v2 (id, parent_id, directory, time_created);
      CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
      INSERT INTO session_v2 VALUES ('${uuid(1)}', NULL, '/work/shop', 1)`);
    const insert = database.prepare(`INSERT INTO session_message VALUES (?, '${uuid(1)}', ?, ?, 1, ?)`);
    for (const [seq, [type, data]] of ROWS.entries()) insert.run(`msg_${9 - seq}`, type, seq, JSON.stringify(data));
    database.close();
    const read = await readInput(await openFile(path));
    expect(read.unknownTypes).toEqual([]);
    expect(digest(read)).toMatchObject({
      prompts: ['Add a menu', 'we use pnpm'],
      calls: ['shell make: error', 'shell sudo make: denied', 'shell npm i: declined', 'shell pnpm i: declined'],
      ...{ interrupts: 0, compactions: 1, apiErrors: ['Spent'], tokens: [9, 3, 4] },
    });
  });
});

describe('Grok', () => {
  test("a search that finds nothing is no error, and the client's own turn is no prompt", async () => {
    const updates = [
      { sessionUpdate: 'user_message_chunk', content: { text: 'A task has ended.' }, _meta: { syntheticPrompt: true } },
      { sessionUpdate: 'tool_call', toolCallId: 'c', title: 'grep', rawInput: { path: 'src' } },
      { sessionUpdate: 'tool_call_update', toolCallId: 'c', status: 'completed', rawOutput: { exit_code: 1 } },
    ];
    const text = jsonLines(updates.map((update) => grokUpdate('s', update)));
    expect(await digestOf(text)).toMatchObject({ prompts: [], calls: ['search src: ok'] });
  });

  test('a history with roles, and a search that the server ran', async () => {
    const history = [
      { role: 'user', content: 'Add a menu' },
      { type: 'backend_tool_call', kind: { tool_type: 'web_search', action: { query: 'menus' }, status: 'completed' } },
      { role: 'assistant', content: 'Added.', model_id: 'm' },
    ];
    expect(await digestOf(jsonLines(history))).toMatchObject({
      prompts: ['Add a menu'],
      calls: ['web-search -: ok'],
      replies: ['Added.'],
    });
  });
});

describe("Claude Code's /export from the real client", () => {
  const recorded = readFileSync(join(import.meta.dirname, '../fixtures/claude-export/recorded.txt'), 'utf8');

  test.each([recorded, recorded.replace(/ +$/gm, '')])(
    'folded calls are no part of a prompt, and wraps are undone',
    async (text) => {
      expect(await digestOf(text)).toMatchObject({
        prompts: [
          'add a config file',
          'install the parser',
          'install the linter',
          'check the folder and then tell me in a great many words what you found in it, so that this line has to wrap on the screen',
          'spend it all',
        ],
        calls: [
          'edit app.ts: ok',
          'edit config.yaml: ok',
          'shell touch installed-with-npm: declined',
          'shell touch linter: declined',
        ],
        interrupts: 0,
        apiErrors: [expect.stringContaining('Credit balance too low')],
      });
    },
  );

  test('a new file has its text', async () => {
    expect((await callsIn(recorded))[0].changes).toMatchObject([
      { op: 'write', added: 'import x from "left-padd";\nexport const a = 1;' },
    ]);
  });
});

describe('SpecStory', () => {
  const block = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
  const withTool = (name, body) =>
    `_**User**_\n\nGo\n\n---\n\n_****_\n\n<tool-use data-tool-type="unknown" data-tool-name="${name}">\n<details>\n${body}\n</details>\n</tool-use>\n`;

  test.each([
    [{ terminalCommandState: { exitCode: 2 } }, { isConfirmed: { type: 4 } }, 'error'],
    [{}, { isConfirmed: { type: 0 } }, 'declined'],
  ])("Copilot's commands are in its parameters", async (state, result, outcome) => {
    const parameters = JSON.stringify({ commandLine: { original: 'cd web &amp;&amp; make' }, ...state });
    const body = `Parameters:\n\n${block('json', parameters)}Result:\n\n${block('json', JSON.stringify(result))}Status: **completed**`;
    expect((await digestOf(withTool('run_in_terminal', body))).calls).toEqual([`shell cd web && make: ${outcome}`]);
  });

  test("Codex's command is in the summary", async () => {
    const body = `<summary>Tool use: **exec_command** \`make\`</summary>\n${block('', 'Chunk ID: 1\nProcess exited with code 2\nOutput:')}`;
    expect((await digestOf(withTool('exec_command', body))).calls).toEqual(['shell make: error']);
  });

  test('an edit has all of its chunks', async () => {
    const body = `<summary>Tool use: **code_edit** • Edit file: a.ts</summary>\n${block('diff', '+one')}**Chunk 2**\n${block('diff', '+two')}`;
    expect(await callsIn(withTool('search_replace', body))).toMatchObject([
      { changes: [{ path: 'a.ts', added: 'one\ntwo' }] },
    ]);
  });
});

describe('aider', () => {
  const run = (answer, after) =>
    `# aider chat started at 2026-05-01 10:00:00\n\n#### Go  \n\n${answer}\n\n> Tokens: 9 sent, 9 received.  \n${after}`;

  test.each([(text) => text, (text) => text.replace(/ +$/gm, '')])(
    "a declined script of several lines is aider's message, and no reply",
    async (save) => {
      const text = run('Run this.', '> mkdir web   \nrm -rf old  \n> Run shell commands? (Y)es/(N)o [Yes]: n  \n');
      expect(await digestOf(save(text))).toMatchObject({
        calls: ['shell mkdir web\nrm -rf old: declined'],
        replies: ['Run this.'],
      });
    },
  );

  test.each([
    ['whole', 'a.py\n```python\nimport yaml\n```'],
    ['udiff', '```diff\n--- a.py\n+++ a.py\n@@ ... @@\n+import yaml\n```'],
  ])('an edit in the %s format has its text', async (_, answer) => {
    expect(await callsIn(run(answer, '> Applied edit to a.py  \n'))).toMatchObject([
      { changes: [{ path: 'a.py', added: 'import yaml' }] },
    ]);
  });
});
