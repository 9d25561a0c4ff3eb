// Records and copies of kinds that public files and the clients' sources show. All words are invented.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInput } from '../../src/formats/read.ts';
import { fileInput } from '../../src/sources/input.ts';
import { jsonLines, uuid } from '../support/agent-files.ts';
import { digest, digestOf, readText } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

const searchesIn = async (text: string) =>
  (await readText(text)).transcripts[0].events
    .filter(({ kind }) => kind === 'call')
    .map(({ pattern, path }) => [pattern, path]);

describe("Claude Code's screen", () => {
  const screen = (...messages: string[]) => [' ▐▛███▜▌   Claude Code v2.1.200', ...messages].join('\n\n');
  const wide = '● The limit is read before the settings are loaded, so I will move that line.';
  const narrow = '● The limit is read before the settings are\n  loaded, so I will move that line.';
  const edit = '● Update(limit.ts)\n  ⎿  Added 1 line';
  const run = '● Bash(npm test)\n  ⎿  Error: Exit code 1';
  const last = '● The line is moved, and the limit now follows the settings.';

  test.each([
    ['from an answer on', ['❯ fix the limit', wide, edit, '✻ Baked for 3s', narrow, edit]],
    [
      'from a prompt on',
      ['❯ fix the limit', wide, '● Reading 2 files… (ctrl+o to expand)', '❯ fix the\n  limit', narrow, edit],
    ],
    ['three times', ['❯ fix the limit', wide, edit, narrow, edit, wide, edit]],
    ['at the same width', ['❯ fix the limit', wide, edit, last, '❯ fix the limit', wide, edit, last]],
  ])('a part that was drawn again counts once: %s', async (_, messages) => {
    const { prompts, calls } = await digestOf(screen(...messages));
    expect([prompts.length, calls]).toEqual([1, ['edit limit.ts: ok']]);
  });

  test.each([
    ['a model in a loop', ['❯ go', wide, run, last, wide, run, last], 1, 2],
    ['a prompt that gets the same answer', ['❯ go on', wide, '❯ go on', wide], 2, 0],
    ['a check that finds something new', ['❯ go', wide, run, last, '❯ go', wide, run.replace('1', '2'), last], 2, 2],
    ['the same words with other work between', ['❯ go', wide, run, narrow, edit], 1, 2],
  ])('what was really repeated stays: %s', async (_, messages, prompts, calls) => {
    const read = await digestOf(screen(...messages));
    expect([read.prompts.length, read.calls.length]).toEqual([prompts, calls]);
  });

  test.each([
    ['a prompt', ['● Done.', '  > now the docs\n  and the title', '● I will.'], ['go', 'now the docs\nand the title']],
    ['a quotation that is introduced', ['● It says:', '  > no such file', '● I will look.'], ['go']],
    ['a quotation of several lines', ['● Done.', '  > one\n  > two', '● I will.'], ['go']],
    ['an example ahead of a call', ['● Like this.', '  > npm test', run], ['go']],
    ["a command's output", ['● Bash(npm test)\n  ⎿  start', '     > vitest run', '● Passed.'], ['go']],
    ['the end of a prompt', ['  > as you said', '● Yes.'], ['go\n\n> as you said']],
  ])('an indented sign is %s', async (_, messages, prompts) => {
    expect((await digestOf(screen('> go', ...messages))).prompts).toEqual(prompts);
  });

  test('every banner that tells the format also starts a drawing', async () => {
    const drawing = '│ ✻ Welcome to Claude Code research preview! │\n\n> go\n\n● Done.\n\n';
    expect((await digestOf(drawing + drawing)).prompts).toEqual(['go']);
  });

  test('subagents that run side by side are calls', async () => {
    const tree =
      '● 2 Explore agents finished (ctrl+o to expand)\n   ├─ Map it · 3 tool uses\n   │  ⎿  Done\n   └─ Time it · 1 tool use\n      ⎿  Done';
    expect(
      await digestOf(screen('❯ go', tree, '● Agent "Map it" finished · 1m 2s', '● 2 agents finished early.')),
    ).toMatchObject({
      calls: ['subagent -: ok', 'subagent -: ok'],
      replies: ['2 agents finished early.'],
    });
  });

  test('words given with a decline are a prompt, without the steps under them', async () => {
    const declined =
      '● Task(Tidy up)\n  ⎿  Tool use rejected with user message: list them first\n     +2 more tool uses';
    expect(await digestOf(screen('> go', declined))).toMatchObject({
      prompts: ['go', 'list them first'],
      calls: ['subagent -: declined'],
    });
  });

  test("a command's result on its own line, a limit under folded calls, and an approved plan", async () => {
    const text = screen(
      '❯ /status   ⎿  Settings dialog dismissed',
      '❯ go',
      "● User approved Claude's plan:\n  ⎿  Move the line",
      "  Read 1 file (ctrl+o to expand)\n  ⎿  You've hit your session limit",
    );
    expect(await digestOf(text)).toMatchObject({
      prompts: ['go'],
      calls: ['plan -: ok'],
      apiErrors: ["You've hit your session limit"],
    });
  });

  test('searches give their pattern and path', async () => {
    const calls = ['● List(src)', '● Search(pattern: "a, b", path: "lib", output_mode: "content")', '● Glob(*.md)'];
    expect(await searchesIn(screen('> go', ...calls.map((call) => `${call}\n  ⎿  Found 1`)))).toEqual([
      [undefined, 'src'],
      ['a, b', 'lib'],
      ['*.md', undefined],
    ]);
  });
});

describe("a client's record under a label", () => {
  const work = '⏺ Bash(ls)\n  ⎿  a.ts\n     Response: 200\n\n> now sort them\n\n⏺ Sorted.\n';
  const history = `${'Notes.\n'.repeat(9)}\n#### add a flag  \n\nAdded.\n\n> Tokens: 1k sent, 5 received.  \n\n#### name it quiet  \n\nNamed.\n`;

  test.each(['## Result', '## Response'])('a screen under # Prompt and %s', async (heading) => {
    expect(await digestOf(`# Prompt\n\n> list the files\n\n${heading}\n\n${work}`)).toMatchObject({
      prompts: [expect.stringMatching(/^list the files/), 'now sort them'],
      calls: ['shell ls: ok'],
    });
  });

  test.each(['# Prompt\n\n', 'User: tidy this\n\nAssistant: Tidied.\n'])('an aider history under %j', async (top) => {
    expect((await digestOf(top + history)).prompts).toEqual(['add a flag', 'name it quiet']);
  });

  test.each([
    ['> TypeError: x is undefined\nWhy?', 'Two causes:\n\n● x is not set\n● the import is wrong'],
    ['What does an aider log look like?', 'So:\n\n# aider chat started at 2026-01-01 10:00:00\n\n#### add a test'],
  ])('a chat whose answer only looks like one stays a chat: %j', async (prompt, answer) => {
    const { prompts } = await digestOf(`User: ${prompt}\n\nAssistant: ${answer}\n\nUser: > So?\n\nAssistant: Yes.\n`);
    expect(prompts).toEqual([prompt, '> So?']);
  });

  test.each([`> list the files\n\n${work}`, ` ▐▛███▜▌   Claude Code v2.1.200\n\n${work}`, history])(
    'one that a person asks about is part of the prompt',
    async (record) => {
      const { prompts, replies } = await digestOf(`User:\n${record}\nWhy?\n\nAssistant: By design.\n`);
      expect([prompts.length, replies]).toEqual([1, ['By design.']]);
    },
  );
});

test('a label may have two colons', async () => {
  const text = 'User:: fix it\n\nGitHub Copilot: Go on?\n\nUser:: @agent Try Again\n\nGitHub Copilot: Fixed.\n';
  expect((await digestOf(text)).prompts).toEqual(['fix it']);
});

describe("Cursor's transcripts", () => {
  const query = (text: string) => `<user_query>\n${text}\n</user_query>`;
  const said = (role: string, text: string) => ({ role, message: { content: [{ type: 'text', text }] } });
  const promptsAfter = async (...messages: string[]) => {
    const start = [said('user', query('fix it')), said('assistant', 'Looking.')];
    return (await digestOf(jsonLines([...start, ...messages.map((text) => said('user', text))]))).prompts.slice(1);
  };

  test.each([
    query('The above subagent result is already visible to the user.'),
    query('The beginning of the above subagent result is already visible to the user.'),
    query('You are the forked subagent; sort the list.'),
    query('Start multitasking'),
    query('Issue reproduced, please proceed.'),
    query('The issue has been fixed. Please clean up the instrumentation.'),
    'Your previous response was interrupted. Continue from where you left off.',
    '<timestamp>Monday, May 4, 2026, 3:07 PM (UTC+2)</timestamp>\n',
    '<available_subagent_types>\nshell\n</available_subagent_types>\n<dynamic_tools>\nnone\n</dynamic_tools>',
  ])('%j is no prompt', async (message) => {
    expect(await promptsAfter(message)).toEqual([]);
  });

  test.each([
    ['<attached_files>\na.ts\n</attached_files>\nrename it', 'rename it'],
    [query('<my_list>a</my_list>'), '<my_list>a</my_list>'],
    [query('Start multitasking on the docs'), 'Start multitasking on the docs'],
    [`[Image]\n<image_files>\na.png\n</image_files>\n${query('')}`, '[image]'],
    [query('fix it'), 'fix it'],
  ])('%j is one', async (message, prompt) => {
    expect(await promptsAfter(message)).toEqual([prompt]);
  });

  test('the prompt that Cursor repeats after a new context counts once', async () => {
    const notice = 'If the available MCP tools do not fully support the task, say so.';
    expect(await promptsAfter(notice, query('fix it'))).toEqual([]);
    expect(await promptsAfter(notice, query('and test it'))).toEqual(['and test it']);
  });
});

describe('Copilot Chat', () => {
  const request = (text: string, response = [], marks = {}) => ({
    requestId: text,
    message: { text },
    response,
    ...marks,
  });
  const chat = (...requests) => JSON.stringify({ responderUsername: 'GitHub Copilot', requests });

  test.each([
    request('check the branch', [], { hiddenFromTranscript: true }),
    request('check the branch', [], { requestHiddenFromTranscript: true }),
    request('check the branch', [], { origin: { kind: 'delegation' } }),
    request('<!-- vscode-hidden-from-transcript -->\ncheck the branch'),
    request('/compact keep the plan'),
  ])('%j is no prompt', async (other) => {
    expect((await digestOf(chat(request('go'), other))).prompts).toEqual(['go']);
  });

  test("a plan's feedback is a prompt, and its button is none", async () => {
    const reviews = [
      { rejected: true, feedback: 'leave the schema' },
      { rejected: false, action: 'Approve' },
    ];
    const response = reviews.map((data) => ({ kind: 'planReview', data }));
    expect((await digestOf(chat(request('go', response)))).prompts).toEqual(['go', 'leave the schema']);
  });

  test.each([
    [{ kind: 'externalEdit', editKind: 'edit' }, 'edit'],
    [{ kind: 'externalEdit', editKind: 'delete' }, 'delete'],
    [{ kind: 'notebookEditGroup', edits: [] }, 'edit'],
  ])('%j changes its file', async (item, op) => {
    const { transcripts } = await readText(chat(request('go', [{ ...item, uri: { path: '/p/a' } }])));
    expect(transcripts[0].events.flatMap(({ changes }) => changes ?? [])).toMatchObject([{ path: '/p/a', op }]);
  });

  test('a search whose arguments are not on record has the pattern that is shown', async () => {
    const shown = (toolId, invocationMessage) => ({ kind: 'toolInvocationSerialized', toolId, invocationMessage });
    const response = [
      shown('copilot_findFiles', { value: 'Searching for files matching `**/*.css`' }),
      shown('copilot_searchCodebase', 'Searching codebase for "rate limit"'),
    ];
    expect((await searchesIn(chat(request('go', response)))).map(([pattern]) => pattern)).toEqual([
      '**/*.css',
      'rate limit',
    ]);
  });
});

describe('Copilot CLI', () => {
  const event = (id: number, type: string, data = {}, marks = {}) => ({
    type,
    data,
    id: uuid(id),
    timestamp: new Date(1e12 + id),
    ...marks,
  });
  const start = event(1, 'session.start', { sessionId: 's' });
  const turn = (id: number, content: string, inputTokens: number) => [
    event(id, 'user.message', { content }),
    event(id + 1, 'assistant.message', { content: 'Done', model: 'm', outputTokens: 5 }),
    event(id + 2, 'session.shutdown', { modelMetrics: { m: { usage: { inputTokens, outputTokens: id / 2 } } } }),
  ];
  const following = (previousFile: string) => [
    event(19, 'session.journal_link', { previousFile, sessionId: 's' }),
    { ...start, checkpoint: true },
    event(18, 'user.message', { content: 'first' }, { checkpoint: true }),
    ...turn(20, 'second', 300),
  ];
  function session(files: Record<string, unknown[]>) {
    const { project } = sandbox();
    for (const [name, events] of Object.entries(files)) writeFileSync(join(project, name), jsonLines(events));
    return (name: string) => readInput(fileInput(join(project, name)));
  }

  test('a log that was moved aside is read once, whichever of its files are named', async () => {
    const read = session({
      'events.1.jsonl': [start, ...turn(10, 'first', 100)],
      'events.jsonl': following('events.1.jsonl'),
    });
    for (const names of [['events.jsonl'], ['events.1.jsonl'], ['events.1.jsonl', 'events.jsonl']]) {
      const transcripts = (await Promise.all(names.map(read))).flatMap(({ transcripts }) => transcripts);
      expect(digest({ transcripts })).toMatchObject({
        sessions: 1,
        prompts: ['first', 'second'],
        tokens: [300, 10, 0],
      });
      expect(transcripts[0].events[0]).toMatchObject({ file: expect.stringMatching(/events\.1\.jsonl$/), line: 2 });
    }
  });

  test.each(['events.2.jsonl', '../events.1.jsonl', 'events.jsonl'])(
    'where %s is no earlier file, its copies count',
    async (name) => {
      const read = await session({ 'events.jsonl': following(name) })('events.jsonl');
      expect([digest(read).prompts, read.unknownTypes]).toEqual([['first', 'second'], []]);
    },
  );

  test("a subagent's task is no prompt, and passing events are not unknown", async () => {
    const task = { toolCallId: 'c', name: 'runSubagent', arguments: '{"prompt":"map the code"}' };
    const read = await readText(
      jsonLines([
        event(1, 'session.tools_updated', {}, { ephemeral: true }),
        event(2, 'user.message', { content: 'go' }),
        event(3, 'assistant.message', { toolRequests: [task] }),
        event(4, 'user.message', { content: 'map the code' }),
        event(5, 'instruction.update'),
      ]),
    );
    expect([digest(read).prompts, read.unknownTypes]).toEqual([['go'], []]);
  });
});

describe('Gemini CLI', () => {
  const session = (...messages) =>
    JSON.stringify({ sessionId: 's', projectHash: 'h', messages: [{ type: 'user', content: 'go' }, ...messages] });

  test.each([
    ['user', 'User has manually exited Plan Mode. Switching to Default mode.'],
    ['user', '[System: You successfully executed a tool but returned an empty response.]'],
    ['gemini', '[The previous response was interrupted before it completed.]'],
  ])('the client wrote this %s message: %s', async (type, text) => {
    expect(await digestOf(session({ type, content: [{ text }] }))).toMatchObject({ prompts: ['go'], replies: [] });
  });

  test('a call that is on record only as a part counts, and one that is also listed counts once', async () => {
    const call = (id: string) => ({ id, name: 'read_file', args: { file_path: id } });
    const text = session(
      { type: 'gemini', content: [{ functionCall: call('a') }] },
      { type: 'user', content: [{ functionResponse: { id: 'a', response: { error: 'No such file' } } }] },
      { type: 'gemini', content: [{ functionCall: call('b') }], toolCalls: [{ ...call('b'), status: 'success' }] },
    );
    expect((await digestOf(text)).calls).toEqual(['read a: error', 'read b: ok']);
  });

  test('searches give their pattern and path', async () => {
    const toolCalls = [
      { name: 'grep_search', args: { pattern: 'limit', dir_path: 'src' } },
      { name: 'list_directory', args: { dir_path: 'docs' } },
      { name: 'read_many_files', args: { include: ['*.md'] } },
    ];
    expect(await searchesIn(session({ type: 'gemini', toolCalls }))).toEqual([
      ['limit', 'src'],
      [undefined, 'docs'],
      ['*.md', undefined],
    ]);
  });
});

test.each([
  [true, 'match this\n[Attached image/png: a.png]', 1],
  [true, 'now the footer', 2],
  [false, 'match this', 2],
])('OpenCode sends a prompt again only after an overflow: %s, %j', async (overflow, text, prompts) => {
  const sent = (part) => ({ info: { role: 'user' }, parts: [part] });
  const messages = [
    sent({ type: 'text', text: 'match this' }),
    sent({ type: 'compaction', auto: true, overflow }),
    { info: { role: 'assistant', summary: true }, parts: [] },
    sent({ type: 'text', text }),
  ];
  expect((await digestOf(JSON.stringify({ info: { id: 's' }, messages }))).prompts).toHaveLength(prompts);
});

test.each([
  ['{\\rtf1\\ansi\nUser: go\\\nAssistant: Done.}', 'RTF'],
  ['%PDF-1.7\n1 0 obj', 'PDF'],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n', 'git lfs pull'],
])('%j is refused with its cause', async (text, cause) => {
  await expect(readText(text)).rejects.toThrow(cause);
});

test("a search's pattern is its subject in the report", async () => {
  const box = sandbox();
  const toolCalls = [{ name: 'grep_search', args: { pattern: 'rateLimit' }, status: 'success' }];
  const messages = [
    { type: 'user', content: 'find the limit' },
    { type: 'gemini', toolCalls },
  ];
  const file = box.write('chat.json', JSON.stringify({ sessionId: 's', projectHash: 'h', messages }));
  await box.run(['--file', file, '--out-dir', 'out']);
  expect(box.read('out/report.html')).toContain(',"rateLimit",');
});

describe('JSON of other origins', () => {
  const messages = [{ info: { id: 'msg_1', role: 'user' }, parts: [{ type: 'text', text: 'sort it' }] }];
  const exported = { info: { id: 'ses_1', directory: '/menu' }, messages };

  test.each([0, 2])("OpenCode's note may share a line with its export, indented by %i", async (indent) => {
    const text = `Exporting session: ses_1${JSON.stringify(exported, null, indent)}\n`;
    expect((await digestOf(text)).prompts).toEqual(['sort it']);
  });

  test.each([
    ['Chat messages', {}, 'Done.', undefined],
    ['Cursor', {}, 'Done.', 'cursor'],
    ['Cursor', { workspacePath: '/menu' }, 'Done.', undefined],
    ['Cursor', {}, '[Tool: Read File]\nFile: a.ts', undefined],
  ])('a list under `messages` is by %s with %j, %j and --from %s', async (agent, more, content, from) => {
    const said = [
      { role: 'user', content: 'sort it' },
      { role: 'assistant', content },
    ];
    const { transcripts } = await readText(JSON.stringify({ title: 'Menu', ...more, messages: said }), from);
    expect(transcripts[0].origin.agent).toBe(agent);
  });
});
