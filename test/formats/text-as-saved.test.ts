import { describe, expect, test } from 'vitest';
import { readCursorStore } from '../../src/formats/cursor/store.ts';
import { digestOf, readText } from '../support/read.ts';

// Shapes that real files have, in invented words.

const FENCE = '```';
const block = (language, text) => `${FENCE}${language}\n${text}\n${FENCE}`;
const eventsOf = async (text, name?) => (await readText(text, undefined, name)).transcripts[0].events;
const PLAN_BUTTON =
  'Menu cache\n\nImplement the plan as specified, it is attached for your reference. Stop when you have completed all the to-dos.';

describe('aider', () => {
  const run = (text) => `# aider chat started at 2026-05-01 10:00:00\n\n${text}\n`.replaceAll('$', '  ');
  const REPORT = '> Tokens: 9 sent, 9 received.';

  test('a history that a Markdown formatter has been over', async () => {
    const text = run(
      `> Aider v0.50.1$\n> Git repo: none\n\n#### /add a.py\n\n> Added a.py\n\n#### sort the menu\n\n#### by price\n\nSorted.\n\n${REPORT}$\n> Applied edit to a.py\n\n#### /clear\n\n#### thanks\n\nWelcome.`,
    );
    expect(await digestOf(text)).toMatchObject({
      prompts: ['sort the menu\nby price', 'thanks'],
      calls: ['edit a.py: ok'],
    });
  });

  test('a run that was trimmed while it went on', async () => {
    const text = run(`#### one\n\nA.\n\n${REPORT}\n\n#### two$\n\nB.\n\n#### A heading\n\n${REPORT}$`);
    expect((await digestOf(text)).prompts).toEqual(['one', 'two']);
  });

  test('in a trimmed file, a prompt may follow an answer that was stopped', async () => {
    const text = run(`#### one\n\nA.\n\n${REPORT}\n\n#### two\n> ^C again to exit\n\nHalf an ans\n\n#### three`);
    expect(await digestOf(text)).toMatchObject({ prompts: ['one', 'two', 'three'], interrupts: 1 });
  });

  test("a model's heading with two spaces, its thinking, and aider's long messages", async () => {
    const thinking = '<thinking-content-0a>\n\nHm.\n\n</thinking-content-0a>';
    const text = run(
      `#### one$\n\n${thinking}\n\n#### Steps$\nDo it.\n\n${REPORT}$\n\n#### /settings$\n> Arguments: none\n\nDefaults:\n  - vim: False$`,
    );
    expect(await digestOf(text)).toMatchObject({ prompts: ['one'], replies: ['#### Steps  \nDo it.'] });
  });

  test.each([
    '> Allow creation of new file a.py? n$',
    '> Allow edits to a.py which was not previously added to chat? n$',
    '> a.py$\n> Allow edits to file that has not been added to the chat? (Y)es/(N)o [Yes]: n$',
  ])('the file of %j', async (question) => {
    expect((await digestOf(run(`#### one$\n\nA.\n\n${question}`))).calls).toEqual(['edit a.py: declined']);
  });

  test.each([
    '> Removed: bbb2222 sort$',
    '> Commit `bbb2222` was reset and removed from git.$',
    '> sort\nThe above commit bbb2222 was reset and removed from git.$',
  ])("%j undoes a prompt, whatever was committed ahead of the model's edit", async (undone) => {
    const commits =
      '> Committing a.py before applying edits.$\n> Commit aaa1111 mine$\n> Applied edit to a.py$\n> Commit bbb2222 sort$';
    expect((await digestOf(run(`#### one$\n\nA.\n\n${commits}\n\n#### /undo$\n${undone}`))).abandoned).toEqual(['one']);
  });
});

describe("Claude Code's screen", () => {
  const BANNER = ' ▐▛███▜▌   Claude Code v2.1.0\n\n';
  const padded = (line) => line.padEnd(80);

  test('a copy that starts in mid-session, with calls whose sign was off', async () => {
    const text = `Bash(npm test)\n\n  ⎿  ok\n\n● Next:\n\n  Bash(npm run\n      lint)\n  ⎿  ok\n\n● Read(a.ts)\n  ⎿  Read 1 line\n\n> go on\n\n● Like so:\n\n  Read(file)\n`;
    expect(await digestOf(text)).toMatchObject({
      prompts: ['go on'],
      calls: ['shell npm test: ok', 'shell npm run lint: ok', 'read a.ts: ok'],
      replies: ['Next:', 'Like so:\n\nRead(file)'],
    });
  });

  test('a chat that quotes the screen stays a chat', async () => {
    const text = 'User: why this?\n● Bash(ls)\n  ⎿  Error\nAssistant: No idea.';
    expect(await digestOf(text)).toMatchObject({ prompts: { length: 1 }, calls: [], replies: ['No idea.'] });
  });

  test('a session that was drawn twice counts once, without spinner and draft', async () => {
    const start = `${BANNER}> one\n\n● Read(a.ts)\n  ⎿  Read 1 line\n\n● A.\n\n`;
    const bottom = '· Musing… (esc to interrupt)\n\n────\n> Try "a draft"\n────\n';
    const other = `${BANNER}> three\n\n● C.\n`;
    expect(await digestOf(`${start}${bottom}${start}> two\n\n● B.\n\n${bottom}${other}`)).toMatchObject({
      prompts: ['one', 'two', 'three'],
      calls: ['read a.ts: ok'],
      replies: ['A.', 'B.', 'C.'],
    });
  });

  test('wraps are told from line breaks, though a note is wider than the screen', async () => {
    const full = 'word '.repeat(15).trim();
    const text = `${BANNER}${padded(`❯ ${full}`)}\n${padded('  wrapped')}\n${padded('  typed')}\n\n● Bash(cd build\n      rm -rf ${'x'.repeat(64)}\n      old)\n  ⎿  ok\n\n  ${'A note. '.repeat(20)}\n`;
    expect(await digestOf(text)).toMatchObject({
      prompts: [`${full} wrapped\ntyped`],
      calls: [`shell cd build\nrm -rf ${'x'.repeat(64)} old: ok`],
    });
  });

  test('calls that have no name on the screen, and words that are no answer', async () => {
    const text = [
      `${BANNER}> /tidy is running… the menu`,
      '● Compact summary (ctrl+r to expand)',
      '● First a list.\n\n  ⎿  ☐ Sort',
      '● reviewer(Check the menu)\n  ⎿  Done (2 tool uses)',
      "● User answered Claude's questions:\n  ⎿  · Which? → Both",
      "● Updated plan\n  ⎿  /plan to preview\n  ⎿  User rejected Claude's plan:",
      '● shop - list (MCP)(all: true)',
      '● fetch(url)',
      '● Claude Big 9 is not available with the Claude Small plan.',
      '● How is Claude doing this session? (optional)',
    ].join('\n\n');
    expect(await digestOf(text)).toMatchObject({
      prompts: ['/tidy the menu'],
      calls: ['plan -: ok', 'other -: ok', 'ask -: ok', 'edit -: ok', 'plan -: declined', 'mcp -: unknown'],
      replies: ['First a list.', 'fetch(url)'],
      compactions: 1,
      apiErrors: { length: 1 },
    });
  });
});

describe('SpecStory', () => {
  const file = (agent, ...parts) =>
    [`<!-- ${agent} Session s1 (2026-05-01_10-00-07Z) -->`, '_**User**_\n\ngo', '_**Agent**_', ...parts].join('\n\n');
  const tool = (name, body) =>
    `<tool-use data-tool-type="unknown" data-tool-name="${name}"><details>\n<summary>Tool use: **${name}**</summary>\n${body}\n</details></tool-use>`;

  test('the calls that had no name until mid-2025', async () => {
    const text = [
      '## SpecStory\n\n## Menu (4/5/2025, 9:08:07 AM)\n\n_**User**_\n\ngo',
      `_**Assistant**_\n\n${block('bash', 'only an example')}`,
      block('diff', '+ let a'),
      `${block('bash', 'npm i')}\n\n${block('', 'added 1 package')}`,
      `${block('bash', 'npm start')}\n\nstarts it.`,
      'Cancelled',
    ].join('\n\n---\n\n');
    expect(await digestOf(text)).toMatchObject({
      calls: ['edit -: ok', 'shell npm i: ok', 'other -: interrupted'],
      interrupts: 1,
    });
    const [{ title, events }] = (await readText(text, undefined, '2025-04-05_09-08Z-menu.md')).transcripts;
    expect([title, events[0].ts]).toEqual(['Menu', Date.UTC(2025, 3, 5, 9, 8)]);
  });

  test("the CLI's first versions: a subagent in brackets, a task list and an error", async () => {
    const text = file(
      'Claude Code',
      '**Agent task list:**\n- [ ] Read the menu',
      '_**User (sidechain)**_\n\nA task.',
      '_**Agent (demo) (sidechain)**_',
      `Tool use: **Bash** Install\n\n\`npm i\`\n\nError:\n\n${block('', 'not found')}`,
    );
    expect(await digestOf(text)).toMatchObject({ prompts: ['go'], calls: ['plan -: ok', 'shell npm i: error'] });
    expect((await eventsOf(text)).at(-1)).toMatchObject({ model: 'demo', subagent: true });
  });

  test.each(['[Terminal 7 notification: command completed]', '<subagent_notification>\n{}\n</subagent_notification>'])(
    '%j is no prompt',
    async (said) => expect((await digestOf(file('vscode', `_**User**_\n\n${said}`))).prompts).toEqual(['go']),
  );

  test("times in a name's form, and with milliseconds", async () => {
    const events = await eventsOf(file('Claude Code', '_**Agent (demo 2026-05-01T10:00:09.250Z)**_\n\nDone.'));
    expect(events[0].ts).toBe(Date.UTC(2026, 4, 1, 10, 0, 7));
    expect(events.findLast(({ model }) => model)).toMatchObject({
      model: 'demo',
      ts: Date.UTC(2026, 4, 1, 10, 0, 9, 250),
    });
  });

  test("Cursor's calls that failed or were stopped", async () => {
    const text = file('cursoride', 'No such file', tool('read_file', ''), '_**Agent**_', 'Cancelled', tool('grep', ''));
    expect(await digestOf(text)).toMatchObject({ calls: ['read -: error', 'search -: interrupted'], replies: [] });
    expect((await readText(text)).transcripts[0].origin.agent).toBe('Cursor (SpecStory)');
  });

  test.each([
    [
      'shell',
      "**Input:**\n\n- command: `[bash -lc cat <<'E'\nx\nE]`\n- workdir: `/a`",
      "shell cat <<'E'\nx\nE: unknown",
    ],
    ['shell', '`bash -lc rm -rf old`', 'shell rm -rf old: unknown'],
    ['read_file', `**Input:**\n\n- filePath: \`/a/b.ts\`\n\n**Error:**\n\n${block('', 'gone')}`, 'read /a/b.ts: error'],
    ['copilot_readFile', 'Read `b.ts`, lines 1 to 9', 'read b.ts: ok'],
    ['write_file', `Path: \`b.ts\`\n\n${block('ts', 'let a')}\n\nResult: User rejected it`, 'edit b.ts: declined'],
  ])('%s shown as %j', async (name, body, call) => {
    expect((await digestOf(file('Codex CLI', tool(name, body)))).calls).toEqual([call]);
  });

  test("Codex's patch of several files", async () => {
    const patch = `**Delete: \`a.ts\`**\n\n**Update: \`b.ts\`**\n\n${block('diff', '-x\n+y')}\n\n**Add: \`c.ts\`**\n\n${block('diff', '+z')}`;
    expect((await eventsOf(file('Codex CLI', tool('apply_patch', patch)))).at(-1).changes).toMatchObject([
      { path: 'a.ts', op: 'delete' },
      { path: 'b.ts', op: 'edit', added: 'y', removed: 'x' },
      { path: 'c.ts', op: 'write', added: 'z' },
    ]);
  });

  test('version 2.0.0: a result under its element, and a prompt after a built-in command', async () => {
    const command = '<command-name>/clear</command-name>\n<command-message>clear</command-message>';
    const list = `${tool('TodoWrite', '- [ ] Sort')}\n${block('', 'Noted.')}`;
    const text = file('Claude Code', list, `_**User**_\n\n${command}`, '_**User**_\n\nnext');
    expect(await digestOf(text)).toMatchObject({ prompts: ['go', 'next'], replies: [] });
  });
});

describe('pasted text', () => {
  const EXAMPLE = 'For example:\n\nUser: hello\n\nAssistant: hi';

  test.each([
    [
      'an exporter that names the account',
      '# Menu\n\n**User:** Anonymous  \n**Created:** 5/1/2026 10:00:00  \n\n',
      '## Prompt:\n5/1/2026, 10:00:00 AM\n\n',
      '## Response:\n1.5.2026, 10:00:09\n\n',
      '\n---\nPowered by [ChatGPT Exporter](https://example.com)',
    ],
    ['quoted times', '', '## User:\n\n> 5/1/2026 10:00:00\n\n', '## Assistant:\n\n', ''],
    ['"you asked"', '', '# you asked\n\nmessage time: 2026-05-01 10:00:00\n\n', '---\n\n# gemini response\n\n', ''],
    [
      'Windsurf',
      '# Chat Conversation\n\n',
      '### User Input\n\n',
      '*Edited relevant file*\n\n### Planner Response\n\n',
      '',
    ],
    ["ChatGPT's page", 'Skip to content\n', 'You said:\n', 'ChatGPT said:\n', ''],
    ['"Copy All" under a note', 'Date: Monday\n\n', 'an-account: ', 'GitHub Copilot: ', ''],
  ])('%s, with a dialogue in an answer', async (_, head, user, agent, foot) => {
    const text = `${head}${user}one\n\n${agent}${EXAMPLE}\n\n${user}two\n\n${agent}b\n${foot}`;
    expect(await digestOf(text)).toMatchObject({ prompts: ['one', 'two'], replies: [EXAMPLE, 'b'] });
  });

  test('headings and plain labels may still be mixed', async () => {
    const text = '## User\none\n## Assistant\na\nUser: two\n## Assistant\nb';
    expect((await digestOf(text)).prompts).toEqual(['one', 'two']);
  });

  test("Claude's page repeats the first words of each message", async () => {
    const text =
      'You said: Sort it.\nSort it. By price.\nClaude responded: Done.\nDone.\nClaude is AI and can make mistakes.';
    expect(await digestOf(text)).toMatchObject({ prompts: ['Sort it. By price.'], replies: ['Done.'] });
  });

  test.each([
    'me-2: go\n\nGitHub Copilot: Ran terminal command: rm -rf old\n\nme-2: @agent Continue: "More?"\n\nGitHub Copilot: b',
    '### User Input\n\ngo\n\n### Planner Response\n\na\n\n### User Input\n\n*User accepted the command `rm -rf old`*\n',
  ])('commands are actions, and buttons are no prompts: %j', async (text) => {
    expect(await digestOf(text)).toMatchObject({ prompts: ['go'], calls: ['shell rm -rf old: unknown'] });
  });
});

describe('Cursor', () => {
  const markdown = (...messages) =>
    `# Menu\n_Exported on 5/1/2026 from Cursor (3.0.0)_\n\n${messages.map((text, at) => `---\n\n**${at % 2 ? 'Cursor' : 'User'}**\n\n${text}\n\n`).join('')}`;

  test("a plan's Build button is no prompt, but words of one's own after it are", async () => {
    const own = `${PLAN_BUTTON} Skip the tests.`;
    expect((await digestOf(markdown('plan it', 'a', PLAN_BUTTON, 'b', own))).prompts).toEqual(['plan it', own]);
  });

  test('words after a closing fence hide no turn', async () => {
    const prompt = `${FENCE}\nan error\n${FENCE} what is this`;
    const text = markdown(prompt, `Try\n${block('', 'a')}`, prompt, 'b', `${FENCE}\nanother\n${FENCE}`);
    expect(await digestOf(text)).toMatchObject({ prompts: { length: 3 }, replies: { length: 2 } });
  });

  test("code in a call's arguments is no argument and no speaker", async () => {
    const contents = 'route:\n  path: /menu\n  color: red\nuser:\n  name: a';
    const text = `user:\n<user_query>\ngo\n</user_query>\n\nassistant:\n[Tool call] Write\n  path: a.yml\n  contents: ${contents}\n`;
    const [prompt, ...rest] = await eventsOf(text);
    expect([prompt.text, rest]).toMatchObject(['go', [{ changes: [{ path: 'a.yml', added: contents }] }]]);
  });

  test('cursor-history: a call that is spelled out as text', async () => {
    const toolCalls = [{ name: 'read_file', status: 'completed', params: { path: 'a.ts' } }];
    const messages = [
      { role: 'user', content: 'go' },
      { role: 'assistant', content: '[Tool: Terminal Command]\nCommand: npm test\nOutput: ok' },
      { role: 'assistant', content: '[Tool: Read File]\nFile: a.ts', toolCalls },
    ];
    expect(await digestOf(JSON.stringify({ messages }))).toMatchObject({
      calls: ['shell npm test: unknown', 'read a.ts: ok'],
      replies: [],
    });
  });

  test("the store: a summary, a refused command, and an edit's diff", () => {
    const precomputedDiff = { lines: ['unchanged', 'added'].map((type) => ({ type, content: `let ${type}` })) };
    const conversation = [
      { type: 1, text: 'go' },
      { type: 2, capabilityType: 22 },
      { type: 2, toolFormerData: { name: 'run_terminal_cmd', additionalData: { status: 'rejected' } } },
      {
        type: 2,
        toolFormerData: { name: 'edit_file_v2', params: { path: 'a.ts' }, additionalData: { precomputedDiff } },
      },
    ];
    const query = () => [{ json: JSON.stringify({ conversation }) }];
    const store = { conversation: 'c1', read: (use) => use(query) };
    expect(readCursorStore({ name: 'state.vscdb', store }, {}).transcripts[0].events).toMatchObject([
      { kind: 'prompt' },
      { kind: 'compaction' },
      { outcome: 'declined' },
      { changes: [{ added: 'let added' }] },
    ]);
  });
});
