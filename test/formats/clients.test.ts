// What Copilot, Gemini CLI and OpenCode write in their other versions and forms.
import { describe, expect, test } from 'vitest';
import { jsonLines, talk, WRITERS } from '../support/agent-files.ts';
import { digest, digestOf, readText } from '../support/read.ts';

const transcriptOf = async (text: string) => (await readText(text)).transcripts[0];
const fence = (text: string, language = '') => `\`\`\`${language}\n${text}\n\`\`\``;
const json = (value: unknown) => fence(JSON.stringify(value, null, 2), 'json');

describe('Copilot Chat', () => {
  const chat = (response: unknown[], more = {}, header = {}) =>
    JSON.stringify({ ...header, requests: [{ requestId: 'r1', message: { text: 'Add a menu' }, response, ...more }] });
  const tool = (toolId: string, path?: string, more = {}) => ({
    kind: 'toolInvocationSerialized',
    toolId,
    invocationMessage: { uris: path && { [`file://${path}`]: { path } } },
    ...more,
  });
  const edit = (path: string, text: string) => ({ kind: 'textEditGroup', uri: { path }, edits: [[{ text }]] });
  const changesIn = async (response: unknown[]) =>
    (await transcriptOf(chat(response))).events.flatMap(({ changes }) =>
      changes ? [changes.map(({ path, added }) => `${path} ${added}`)] : [],
    );

  test('edits that ran side by side each go to their own call', async () => {
    const calls = [tool('copilot_createFile', '/a.css'), tool('copilot_createFile', '/b.css')];
    expect(await changesIn([...calls, edit('/a.css', 'red'), edit('/B.css', 'blue')])).toEqual([
      ['/a.css red'],
      ['/B.css blue'],
    ]);
  });

  test('a call that edits two files keeps both', async () => {
    const first = [tool('copilot_createFile', '/a.css'), edit('/a.css', 'red')];
    const both = [tool('copilot_multiReplaceString'), edit('/a.css', 'green'), edit('/b.css', 'blue')];
    expect(await changesIn([...first, ...both])).toEqual([['/a.css red'], ['/a.css green', '/b.css blue']]);
  });

  test("an agent host's response has its totals, results and times", async () => {
    const resultDetails = {
      input: '{"path":"/a.css"}',
      output: [{ type: 'embed', value: 'Path does not exist' }],
      isError: true,
    };
    const view = tool('view', undefined, { resultDetails, startedAt: 1.8e12 + 5, completedAt: 1.8e12 + 9 });
    const modelTotals = [{ model: 'demo', inputTokens: 900, cachedTokens: 700, outputTokens: 30 }];
    const read = await readText(chat([view], { timestamp: 1.8e12, promptTokens: 300, modelTotals }));
    const [{ events, origin }] = read.transcripts;
    expect(digest(read).tokens).toEqual([200, 30, 700]);
    expect(origin.notRecorded).not.toContain('cacheReadTokens');
    expect(events[1]).toMatchObject({
      path: '/a.css',
      output: 'Path does not exist',
      ts: 1.8e12 + 5,
      endTs: 1.8e12 + 9,
    });
  });

  test.each([
    [[{ kind: 'autoModeResolution', resolved: { id: 'demo' } }], 'demo'],
    [[], undefined],
  ])('"auto" is no model', async (response, model) => {
    const { events } = await transcriptOf(chat(response, { modelId: 'copilot/auto' }));
    expect(events.at(-1)).toMatchObject({ kind: 'usage', model });
  });

  test("the folder is the session's, or the base of an answer's links", async () => {
    const answer = [{ value: 'Done.', baseUri: { path: '/c:/shop/' } }];
    expect((await transcriptOf(chat(answer))).cwd).toBe('c:/shop');
    expect((await transcriptOf(chat(answer, {}, { workingDirectory: 'file:///work/shop' }))).cwd).toBe('/work/shop');
  });

  test('an answer that was written is a prompt, and one that was picked is not', async () => {
    const data = { a: { selectedValue: 'yes' }, b: { freeformValue: 'prices in euros' } };
    const { prompts } = await digestOf(chat([{ kind: 'questionCarousel', data }]));
    expect(prompts).toEqual(['Add a menu', 'prices in euros']);
  });

  test("a terminal's notice is no prompt", async () => {
    const text = '[Terminal 4f2a notification: command completed with exit code 1.]\nTerminal output:\nno rule';
    expect((await digestOf(chat([], { message: { text } }))).prompts).toEqual([]);
  });
});

describe('Copilot CLI', () => {
  const log = (start, ...events) =>
    jsonLines([['session.start', start], ...events].map(([type, data]) => ({ type, data })));
  const NOW = '<current_datetime>2025-11-03T08:00:00.000Z</current_datetime>';

  test.each([
    [{ content: `add a menu\n\n${NOW}` }, ['add a menu']],
    [{ content: `${NOW}\n\nadd a menu\n\n<reminder>\nBe brief.\n</reminder>` }, ['add a menu']],
    [{ content: 'what is <current_datetime> for?' }, ['what is <current_datetime> for?']],
    [{ content: 'Time is short.', source: 'jit-instruction' }, []],
    [{ content: 'Go on.', source: 'thinking-exhausted-continuation' }, []],
    [{ content: 'sent from my phone', source: 'command-7' }, ['sent from my phone']],
  ])('takes what was typed from %j', async (message, prompts) =>
    expect((await digestOf(log({}, ['user.message', message]))).prompts).toEqual(prompts),
  );

  test.each([
    ['start anew and are smaller', [30, 20], [130, 30]],
    ['start anew and are larger', [300, 20], [400, 30]],
    ['go on counting', [300, 30], [300, 30]],
  ])('totals that %s after a resume', async (_, second, [input, output]) => {
    const run = (said: number, [inputTokens, outputTokens]: number[]) => [
      ['assistant.message', { model: 'demo', outputTokens: said }],
      ['session.shutdown', { modelMetrics: { demo: { usage: { inputTokens, outputTokens } } } }],
    ];
    expect((await digestOf(log({}, ...run(10, [100, 10]), ...run(20, second)))).tokens).toEqual([input, output, 0]);
  });

  test('an early log has the folder that the model was told', async () => {
    const told = ['system.message', { content: 'Be brief.\n* Current working directory: c:\\shop\n* Git' }];
    expect((await transcriptOf(log({}, told))).cwd).toBe('c:\\shop');
  });

  test("VS Code's copy of a chat is not the CLI's", async () => {
    expect((await transcriptOf(log({ vscodeVersion: '1.110.0' }))).origin.agent).toBe('Copilot Chat');
    expect((await transcriptOf(log({}))).origin.agent).toBe('Copilot CLI');
  });
});

describe('Gemini CLI', () => {
  const session = (...messages) => JSON.stringify({ sessionId: 's', projectHash: 'h', messages });
  const result = (name: string, output: string) => ({ functionResponse: { name, response: { output } } });
  const used = (name: string, args, output: string) => ({
    type: 'gemini',
    toolCalls: [{ name, args, status: 'success', result: [result(name, output)] }],
  });
  const SETUP = 'This is the Gemini CLI. We are setting up the context for our chat.';

  test("an older client's decline is no interrupt", async () => {
    const response = { error: '[Operation Cancelled] Reason: User did not allow tool call' };
    const call = { name: 'web_fetch', status: 'cancelled', result: [{ functionResponse: { response } }] };
    const found = await digestOf(session({ type: 'gemini', toolCalls: [call] }));
    expect(found).toMatchObject({ calls: ['fetch -: declined'], interrupts: 0 });
  });

  test('a rejected plan is a decline, and its feedback a prompt', async () => {
    const rejected = 'Plan rejected. User feedback: keep the old menu\n\nThe plan is stored at: /plan.md\nRevise it.';
    expect(await digestOf(session(used('exit_plan_mode', {}, rejected)))).toMatchObject({
      calls: ['plan -: declined'],
      prompts: ['keep the old menu'],
    });
  });

  test('of the answers to questions, only written ones are a prompt', async () => {
    const options = [{ label: 'Soup' }, { label: 'Soup of the day' }, { label: 'Tea' }];
    const questions = [{ options }, { type: 'yesno' }, { options }];
    const answers = { 0: 'Soup of the day, Tea', 1: 'No', 2: 'only cakes' };
    const { prompts } = await digestOf(session(used('ask_user', { questions }, JSON.stringify({ answers }))));
    expect(prompts).toEqual(['only cakes']);
  });

  test("words typed while it works are a prompt, also beside a tool's result", async () => {
    const text = 'User steering update:\n<user_input>\nskip the drinks\n</user_input>\nInternal instruction: adapt.';
    const { prompts } = await digestOf(session({ type: 'user', content: [{ text }, result('glob', 'none')] }));
    expect(prompts).toEqual(['skip the drinks']);
  });

  test('a session away from its folder has the one that the model was told', async () => {
    const content = `<session_context>\n${SETUP}\n- **Workspace Directories:**\n  - C:\\shop\n</session_context>`;
    const { cwd, events } = await transcriptOf(session({ type: 'user', content }, used('run_shell_command', {}, 'x')));
    expect([cwd, events.at(-1).dialect]).toEqual(['C:\\shop', 'powershell']);
  });

  const ran = (command: string) => ({ functionCall: { name: 'run_shell_command', args: { command } } });
  const ended = (id: string, response) => ({ functionResponse: { id, name: 'run_shell_command', response } });
  const declined = ended('b', { error: '[Operation Cancelled] Reason: User denied execution.' });
  const HISTORY = [
    { role: 'user', parts: [{ text: `${SETUP}\nI'm currently working in the directory: /work/shop` }] },
    { role: 'model', parts: [{ text: 'Got it. Thanks for the context!' }] },
    { role: 'user', parts: [{ text: 'Build it\n\n## MODEL ✨\n\nis a heading' }] },
    { role: 'model', parts: [{ text: 'Building.' }, ran('make'), ran('make install')] },
    { role: 'user', parts: [ended('a', { output: 'Output: no rule\nExit Code: 2' }), declined] },
    { role: 'user', parts: [declined] },
  ];
  const inMarkdown = ({ text, functionCall, functionResponse }) =>
    text ?? `**Tool ${functionCall ? 'Command' : 'Response'}**:\n${json(functionCall ?? functionResponse)}`;
  const shared = (heading) =>
    HISTORY.map(
      ({ role, parts }) =>
        `${heading(role.toUpperCase(), role === 'user' ? '🧑‍💻' : '✨')}\n\n${parts.map(inMarkdown).join('')}`,
    ).join('\n\n---\n\n');

  test.each([
    ['a list', JSON.stringify(HISTORY, null, 2)],
    ['an object', JSON.stringify({ history: HISTORY, authType: 'key' })],
    ['Markdown', shared((role, icon) => `## ${role} ${icon}`)],
    ['older Markdown', shared((role, icon) => `${icon} ## ${role}`)],
  ])('reads a chat that was saved as %s', async (_, text) => {
    const read = await readText(text);
    expect(read.transcripts[0].cwd).toBe('/work/shop');
    expect(digest(read)).toMatchObject({
      prompts: [HISTORY[2].parts[0].text],
      replies: ['Building.'],
      calls: ['shell make: error', 'shell make install: declined'],
    });
  });
});

test.each([
  ['geminiSaved', 'geminiLog', (text: string) => text],
  ['openCodeMarkdown', 'openCodeExport', (text: string) => text.replace(/"id": "[^"]+"/, '"id": "ses_1"')],
])('%s beside %s counts once', async (copy, own, renamed) => {
  const reads = await Promise.all([WRITERS[copy](talk()), renamed(WRITERS[own](talk()))].map((text) => readText(text)));
  const found = digest({ transcripts: reads.flatMap(({ transcripts }) => transcripts) });
  expect([found.sessions, found.prompts.length, found.tokens[1]]).toEqual([1, 2, 18]);
});

describe('OpenCode', () => {
  const exported = (parts: unknown[], info = {}) =>
    JSON.stringify({ info: { id: 's', directory: '/shop', ...info }, messages: [{ info: { role: 'user' }, parts }] });
  const MARK = '\n<!-- OMO_INTERNAL_INITIATOR -->';

  test.each([
    [`Keep going until all is done.${MARK}`, []],
    ['[SYSTEM DIRECTIVE: OH-MY-OPENCODE - TODO CONTINUATION]\n\nTwo tasks are left.', []],
    ['[SYSTEM REMINDER - TODO CONTINUATION]\n\nTwo tasks are left.', []],
    ['<system-reminder>\nA task has ended.\n</system-reminder>', []],
    ['▣ DCP | 9K removed', []],
    ['[search-mode]\nLook widely.\n---\nName skills.\n\n---\n\nfind it\n\n---\n\nsoon', ['find it\n\n---\n\nsoon']],
    ['<ultrawork-mode>\nWork.\n\n---\n\nHard.\n</ultrawork-mode>\n\n---\n\nulw add a menu', ['ulw add a menu']],
    ['<auto-slash-command>\n# /loop Command\n\n**User Arguments**: the menu\n\nRepeat.', ['/loop the menu']],
    ['[dark-mode]\nis broken', ['[dark-mode]\nis broken']],
    ['<div> is not closed', ['<div> is not closed']],
  ])("tells a plugin's words from the person's in %j", async (text, prompts) =>
    expect((await digestOf(exported([{ type: 'text', text }]))).prompts).toEqual(prompts),
  );

  test('a command that runs in a subagent is a prompt', async () =>
    expect((await digestOf(exported([{ type: 'subtask', command: 'review' }]))).prompts).toEqual(['/review']));

  test('a sanitized export has no folder or title', async () => {
    const { cwd, title } = await transcriptOf(exported([], { directory: '[redacted:a:s]', title: '[redacted:b:s]' }));
    expect([cwd, title]).toEqual([undefined, undefined]);
  });

  test("reads version 2's export, with a timeout, an answer and a stop between two answers", async () => {
    const tool = (name, input, metadata) => ({ type: 'tool', name, state: { status: 'completed', input, metadata } });
    const content = [
      tool('shell', { command: 'make' }, { timeout: true }),
      tool('question', { questions: [{ options: [{ label: 'Tea' }] }] }, { answers: [['Tea', 'and cake']] }),
    ];
    const error = { type: 'provider.quota', message: 'Spent' };
    const messages = [
      { type: 'user', text: 'Add a menu' },
      { type: 'assistant', content },
      { type: 'idle', outcome: 'interrupted' },
      { type: 'user', text: 'Sort it', id: 'm2' },
      { type: 'assistant', content: [], error },
      { type: 'idle', outcome: 'failed', error },
    ];
    const info = { id: 's', projectID: 'p', location: { directory: '/shop' }, revert: { messageID: 'm2' } };
    const read = await readText(JSON.stringify({ info, messages }));
    expect([read.transcripts[0].cwd, read.unknownTypes]).toEqual(['/shop', []]);
    expect(digest(read)).toMatchObject({
      prompts: ['Add a menu', 'and cake', 'Sort it'],
      calls: ['shell make: timeout', 'ask -: ok'],
      ...{ abandoned: ['Sort it'], interrupts: 1, apiErrors: ['Spent'] },
    });
  });

  describe('Markdown', () => {
    const page = (title: string, ...messages: string[]) =>
      [`# ${title}\n\n**Session ID:** ses_1`, ...messages, ''].join('\n\n---\n\n');
    const input = (command: string) => `**Input:**\n${json({ command })}`;
    const REJECTED = 'The user rejected permission to use this tool with the following feedback: use pnpm';
    const README = `## User\n\n${fence('make', 'sh')}\n\`\`\``;

    test.each([
      ['current', (command, kind, text) => `**Tool: bash**\n\n${input(command)}\n\n**${kind}:**\n${fence(text)}`],
      ['older', (command, kind, text) => fence(`Tool: bash\n\n${input(command)}\n**${kind}:**\n${fence(text)}`)],
    ])('reads the %s form of calls, and leaves reasoning out', async (_, call) => {
      const text = page(
        'Menu',
        '## User\n\nAdd a menu\n\n---\n\nwith prices',
        `## Assistant (Build (Fast) · demo · 2.0s)\n\n_Thinking:_\n\nHm.\n\nI shall look.\n\n${call('cat README.md', 'Output', README)}\n\n${call('npm i', 'Error', REJECTED)}`,
        '## User',
        '## Assistant (Compaction · demo · 9.0s)\n\nAll so far.',
        '## Assistant\n\n_Thinking:_\n\nHm.\n\nIt is added.',
      );
      const read = await readText(text);
      expect(read.transcripts[0].events.find(({ kind }) => kind === 'call')).toMatchObject({
        model: 'demo',
        output: README,
      });
      expect(digest(read)).toMatchObject({
        prompts: ['Add a menu\n\n---\n\nwith prices', 'use pnpm'],
        calls: ['shell cat README.md: ok', 'shell npm i: declined'],
        ...{ replies: ['It is added.'], compactions: 1 },
      });
    });

    test("reads version 2's results, and calls without details", async () => {
      const call = (command, text) => `## Assistant\n\n**Tool: shell**\n\n${input(command)}\n\n${text}`;
      const text = page(
        'Menu',
        call('make', 'no rule\nExited with code 2'),
        call('sudo make', 'Permission denied: shell'),
        call('npm i', 'The user declined this tool call'),
        '## Shell\n\n```\n$ ls\n```',
        '## Assistant\n\n**Tool: grep**\n\nNothing found.',
      );
      expect(await digestOf(text)).toMatchObject({
        calls: ['shell make: error', 'shell sudo make: denied', 'shell npm i: declined', 'search -: unknown'],
        replies: ['Nothing found.'],
      });
    });

    test("a subagent's task is no prompt", async () => {
      const text = page('Count files (@general subagent)', '## User\n\nCount.', '## Assistant\n\n**Tool: glob**');
      expect(await digestOf(text)).toMatchObject({ prompts: [], calls: ['search -: unknown'] });
    });
  });
});
