import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInput } from '../../src/formats/read.ts';
import { openFile } from '../../src/sources/open.ts';
import { grokUpdate, jsonLines } from '../support/agent-files.ts';
import { digest, digestOf, readText } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

const transcriptOf = async (text: string) => (await readText(text)).transcripts[0];
const eventsOf = async (text: string, wanted: string) =>
  (await transcriptOf(text)).events.filter(({ kind }) => kind === wanted);

describe('ChatGPT', () => {
  const message = (role: string, part: unknown, more = {}) => ({
    author: { role },
    content: { content_type: typeof part === 'string' ? 'text' : 'multimodal_text', parts: [part] },
    ...more,
  });
  const conversation = (...messages: object[]) => ({
    title: 'Bread',
    mapping: Object.fromEntries(messages.map((given, n) => [`n${n}`, { message: given, parent: `n${n - 1}` }])),
    current_node: `n${messages.length - 1}`,
  });
  const asked = message('user', 'how long does dough rise?');

  test('an export that holds words alone leaves tools and interrupts unknown', async () => {
    const lacking = async (answer: object) =>
      (await transcriptOf(JSON.stringify([conversation(asked, answer)]))).origin.notRecorded;
    expect(await lacking(message('assistant', 'An hour.'))).toEqual(expect.arrayContaining(['toolUses', 'interrupts']));
    expect(await lacking(message('assistant', 'An hour.', { recipient: 'all' }))).not.toContain('toolUses');
  });

  test.each([
    ["a shared link's page", (data) => ({ props: { pageProps: { serverResponse: { type: 'data', data } } } })],
    ['an object round one conversation', (data) => ({ savedAt: 'today', conversation: data })],
    ['an object round a list', (data) => ({ conversations: [data] })],
  ])('reads %s', async (_, wrap) => {
    expect(await digestOf(JSON.stringify(wrap(conversation(asked, message('assistant', 'An hour.')))))).toMatchObject({
      sessions: 1,
      prompts: ['how long does dough rise?'],
      replies: ['An hour.'],
    });
  });

  test('leaves out custom instructions and citations, and names a recording that has no words', async () => {
    const given = conversation(
      message('user', 'I bake in grams.', { metadata: { is_user_system_message: true } }),
      message('user', { content_type: 'audio_asset_pointer' }),
      message('assistant', 'An hour【4†source】.'),
    );
    expect(await digestOf(JSON.stringify([given]))).toMatchObject({ prompts: ['[audio]'], replies: ['An hour.'] });
  });
});

describe("Grok's updates.jsonl", () => {
  const words = (text: string, _meta = {}) => ({
    sessionUpdate: 'user_message_chunk',
    content: { type: 'text', text },
    _meta,
  });
  const prompt = (text: string, promptIndex: number) => words(text, { promptIndex });
  const answer = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Done.' } };
  const run = (command: string) => ({
    sessionUpdate: 'tool_call',
    toolCallId: command,
    title: 'run_terminal_command',
    rawInput: { command },
  });
  const ended = (toolCallId: string, status: string, text: string) => ({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status,
    content: [{ type: 'content', content: { type: 'text', text } }],
  });
  const end = (more = {}) => ({ sessionUpdate: 'turn_completed', stop_reason: 'end_turn', ...more });
  /** Five seconds lie between updates. */
  const log = (...updates: object[]) => jsonLines(updates.map((update, n) => grokUpdate('s1', update, 1.78e9 + 5 * n)));

  test('a prompt that was taken back before its first answer is abandoned', async () => {
    expect(await digestOf(log(prompt('use xml', 0), prompt('use toml', 0), answer, end()))).toMatchObject({
      prompts: ['use xml', 'use toml'],
      abandoned: ['use xml'],
      interrupts: 1,
    });
  });

  test('a decline with words is a decline, and its words count once', async () => {
    const declined = ended('npm i', 'failed', 'The user elected to avoid running the tool.');
    const updates = [prompt('install it', 0), run('npm i'), declined, words('we use pnpm'), words('we use pnpm')];
    const text = jsonLines([...updates, answer, end()].map((update) => grokUpdate('s1', update)));
    expect(await digestOf(text)).toMatchObject({
      prompts: ['install it', 'we use pnpm'],
      calls: ['shell npm i: declined'],
    });
  });

  test('an answer that was written is a prompt, and one that was picked is not', async () => {
    const answers = '"Store?"="Other" user notes: plain files, "for now", "Port?"="80"';
    const text = log(
      prompt('set it up', 0),
      { sessionUpdate: 'tool_call', toolCallId: 'q1', title: 'ask_user_question', rawInput: {} },
      ended('q1', 'completed', `User has answered your questions: ${answers}. You can now continue with them.`),
    );
    expect((await digestOf(text)).prompts).toEqual(['set it up', 'plain files, "for now"']);
  });

  test("the person's own command is no prompt and no call", async () => {
    const own = [words('ls', { bash_command: 'ls' }), run('ls'), ended('ls', 'completed', 'a'), end()];
    expect(await digestOf(log(...own, prompt('tidy up', 0), answer, end()))).toMatchObject({
      prompts: ['tidy up'],
      calls: [],
    });
  });

  test('tells a denial, a stopped call and a command that failed in the background', async () => {
    const text = log(
      prompt('build it', 0),
      run('rm -r out'),
      ended('rm -r out', 'failed', 'Denied by permission policy'),
      run('make'),
      { sessionUpdate: 'task_backgrounded', task_id: 't1', tool_call_id: 'make' },
      run('sleep 60'),
      end({ stop_reason: 'cancelled' }),
      { sessionUpdate: 'background_tasks' },
      { sessionUpdate: 'task_completed', task_snapshot: { task_id: 't1', exit_code: 2, output: 'no rule' } },
    );
    const read = await readText(text);
    expect([...read.unknownTypes]).toEqual([]);
    expect(digest(read)).toMatchObject({
      calls: ['shell rm -r out: denied', 'shell make: error', 'shell sleep 60: interrupted'],
      interrupts: 1,
    });
  });

  test('words typed in mid-turn do not move the target of a rewind', async () => {
    const text = log(
      ...[prompt('add a menu', 0), answer, words('with tabs', { interjection: true }), answer, end()],
      ...[prompt('make it red', 1), answer, end(), { sessionUpdate: 'rewind_marker', target_prompt_index: 1 }],
      ...[prompt('make it blue', 1), answer, end()],
    );
    expect((await digestOf(text)).abandoned).toEqual(['make it red']);
  });

  test("a turn's tokens are without those of a subagent that finished in it", async () => {
    const box = sandbox();
    const child = { child_session_id: 'child' };
    box.write('logs/child/updates.jsonl', log(end({ usage: { inputTokens: 30, outputTokens: 4 } })));
    box.write(
      'logs/parent/updates.jsonl',
      log(
        prompt('count the files', 0),
        { sessionUpdate: 'subagent_spawned', ...child },
        { sessionUpdate: 'subagent_finished', ...child },
        end({ usage: { inputTokens: 100, outputTokens: 10 } }),
      ),
    );
    const read = await readInput(await openFile(join(box.project, 'logs/parent/updates.jsonl')));
    expect(digest(read).tokens).toEqual([70, 6, 0]);
  });
});

describe("Grok's chat_history.jsonl", () => {
  const typed = (text: string, more = {}) => ({
    type: 'user',
    content: [{ type: 'text', text: `<user_query>${text}</user_query>` }],
    ...more,
  });
  const ran = (command: string, content: string) => [
    {
      type: 'assistant',
      content: '',
      tool_calls: [{ id: command, name: 'run_terminal_command', arguments: JSON.stringify({ command }) }],
    },
    { type: 'tool_result', tool_call_id: command, content },
  ];
  const history = (...records: object[]) => jsonLines([{ type: 'system', content: 'You are Grok.' }, ...records]);

  test('reads how each call ended from its text', async () => {
    const text = history(
      typed('build it'),
      ...ran('make', 'exit: 2\nno rule'),
      ...ran('make all', 'exit: 0\nbuilt'),
      ...ran('make docs', '[Tool result omitted]'),
      ...ran('sleep 60', 'Tool execution was cancelled by the user'),
      { type: 'user', content: [{ type: 'text', text: 'I executed a terminal command: `ls`' }] },
    );
    expect(await digestOf(text)).toMatchObject({
      prompts: ['build it'],
      calls: ['shell make: error', 'shell make all: ok', 'shell make docs: unknown', 'shell sleep 60: interrupted'],
    });
  });

  test('has times where the client wrote them', async () => {
    const { origin, events } = await transcriptOf(history(typed('build it', { timestamp: '2026-05-01T10:00:00Z' })));
    expect(origin.notRecorded).not.toContain('times');
    expect(events[0].ts).toBe(Date.UTC(2026, 4, 1, 10));
  });
});

describe("Grok's account export", () => {
  const said = (sender: string, _id: string, parent: string | undefined, second: number, more = {}) => ({
    response: {
      _id,
      sender,
      message: _id,
      parent_response_id: parent,
      create_time: { $date: { $numberLong: String(1.78e12 + 1000 * second) } },
      ...more,
    },
  });
  const exported = (...responses: object[]) =>
    JSON.stringify({ conversations: [{ conversation: { id: 'c1', leaf_response_id: null }, responses }] });

  test('an edit of the first prompt abandons it, though their parent is not in the export', async () => {
    const text = exported(
      said('human', 'name a cat', 'root', 1),
      said('assistant', 'Tom', 'name a cat', 2),
      said('human', 'name a dog', 'root', 3),
      said('assistant', 'Rex', 'name a dog', 4),
    );
    expect((await digestOf(text)).abandoned).toEqual(['name a cat']);
  });

  test('an answer that is stamped ahead of its prompt still follows it', async () => {
    const text = exported(
      said('human', 'name a cat', undefined, 2),
      said('assistant', 'Tom', 'name a cat', 1),
      said('human', 'another', undefined, 4, { message: '', file_attachments: ['f1'] }),
    );
    const { events } = await transcriptOf(text);
    expect(events.flatMap((event) => event.text ?? [])).toEqual(['name a cat', 'Tom', '[file]']);
    expect((await digestOf(text)).abandoned).toEqual([]);
  });

  const card = { tool_usage_card_id: 'k1', tool: { WebSearch: { args: { query: 'cats' } } } };
  const markup = '<xai:tool_usage_card><xai:tool_name>web_search</xai:tool_name></xai:tool_usage_card>';
  test.each([
    ['cards', { steps: [{ tool_usage_cards: [card] }, { tool_usage_cards: [card] }], thinking_trace: markup }],
    ["a step's markup", { steps: [{ tagged_text: { tool_usage_card: markup } }] }],
    ['the markup of its thinking', { thinking_trace: markup }],
  ])('counts a tool once from %s, under the model that answered', async (_, tools) => {
    const more = { ...tools, model: 'auto', metadata: { request_metadata: { resolved_model: 'demo-model' } } };
    const text = exported(said('human', 'name a cat', 'root', 1), said('assistant', 'Tom', 'name a cat', 2, more));
    expect(await eventsOf(text, 'call')).toMatchObject([{ verb: 'web-search', model: 'demo-model' }]);
  });
});

describe('ATIF', () => {
  const trajectory = (agent: object, ...steps: object[]) =>
    JSON.stringify({
      schema_version: 'ATIF-v1.6',
      session_id: 'run-1',
      agent: { name: 'demo', ...agent },
      steps: steps.map((step, n) => ({ step_id: n + 1, ...step })),
    });
  const task = { source: 'user', message: 'fix the menu' };
  const called = (name: string, given: object, content: string, extra = {}) => ({
    source: 'agent',
    message: '',
    tool_calls: [{ tool_call_id: name, function_name: name, arguments: given }],
    observation: { results: [{ source_call_id: name, content, extra }] },
  });

  test('a tool of an unknown name is a command or an edit when its arguments say so too', async () => {
    const text = trajectory(
      {},
      task,
      called('apply_edit', { path: 'menu.go', old_text: 'a', new_text: 'b' }, 'done'),
      called('run_in_box', { command: 'go test' }, '<returncode>1</returncode>'),
      called('run_query', { sql: 'select 1' }, 'no table', { is_error: true }),
    );
    expect((await digestOf(text)).calls).toEqual(['edit menu.go: ok', 'shell go test: error', 'other -: error']);
    expect((await eventsOf(text, 'call')).map(({ tool }) => tool)).toEqual(['apply_edit', 'run_in_box', 'run_query']);
  });

  test("takes mini-swe-agent's template off the task, and runs the block in its answer", async () => {
    const agent = {
      name: 'mini-swe-agent',
      extra: { agent_config: { instance_template: 'Solve this: {{task}}\n\nWork in steps on {{system}}.' } },
    };
    const text = trajectory(
      agent,
      { source: 'user', message: 'Solve this: fix the menu\n\nWork in steps on Linux.' },
      {
        source: 'agent',
        message: 'I look first.\n```bash\nls menus\n```',
        observation: { results: [{ content: '<returncode>2</returncode>' }] },
      },
    );
    expect(await digestOf(text)).toMatchObject({ prompts: ['fix the menu'], calls: ['shell ls menus: error'] });
  });

  test("a subagent's trajectory has no prompt, also when it is read alone", async () => {
    const text = trajectory({ extra: { parent_session_id: 'run-0' } }, task, { source: 'agent', message: 'Done.' });
    expect(await transcriptOf(text)).toMatchObject({ id: 'run-0', subagent: true });
    expect((await digestOf(text)).prompts).toEqual([]);
  });

  test("Claude Code's own message is a failed request, and no answer", async () => {
    const text = trajectory({}, task, { source: 'agent', model_name: '<synthetic>', message: 'Out of credit' });
    expect(await digestOf(text)).toMatchObject({ replies: [], apiErrors: ['Out of credit'] });
  });

  test.each(['cache_creation_input_tokens', 'cache_write_input_tokens', 'cache_write_tokens'])(
    'takes %s out of the input',
    async (key) => {
      const metrics = { prompt_tokens: 100, cached_tokens: 60, completion_tokens: 5, extra: { [key]: 30 } };
      const text = trajectory({}, task, { source: 'agent', message: 'Done.', metrics });
      expect(await eventsOf(text, 'usage')).toMatchObject([{ input: 10, cacheRead: 60, cacheWrite: 30 }]);
    },
  );
});

describe('LoongSuite', () => {
  const log = (...events: [string, object][]) =>
    jsonLines(
      events.map(([name, fields], n) => ({
        time_unix_nano: `${1_780_000_000 + n}000000000`,
        'event.id': `e${n}`,
        'event.name': name,
        'gen_ai.session.id': 's1',
        'gen_ai.turn.id': 't1',
        'gen_ai.agent.type': 'claude-code',
        ...fields,
      })),
    );
  const asked: [string, object] = [
    'llm.request',
    { 'gen_ai.input.messages_delta': [{ role: 'user', parts: [{ type: 'text', content: 'fix the menu' }] }] },
  ];
  const answer = (...parts: object[]) => ({ 'gen_ai.output.messages': [{ role: 'assistant', parts }] });

  test('a request that was tried again is no error, and the last one is', async () => {
    const failed = { 'gen_ai.response.finish_reasons': ['error'], 'error.message': 'Overloaded' };
    const done = answer({ type: 'text', content: 'Done.' });
    expect((await digestOf(log(asked, ['llm.response', failed], ['llm.response', done]))).apiErrors).toEqual([]);
    expect((await digestOf(log(asked, ['llm.response', failed]))).apiErrors).toEqual(['Overloaded']);
  });

  test('counts the call that starts a subagent, and reads a result that is wrapped as a message', async () => {
    const call = { 'gen_ai.tool.call.id': 'c2', 'gen_ai.tool.name': 'Bash' };
    const response = "The user doesn't want to proceed with this tool use.";
    const result = [{ role: 'tool', parts: [{ type: 'tool_call_response', response }] }];
    const text = log(
      asked,
      ['llm.response', answer({ type: 'tool_call', id: 'c1', name: 'Agent', arguments: { prompt: 'Look.' } })],
      ['tool.call', { ...call, 'gen_ai.tool.call.arguments': { command: 'make' } }],
      ['tool.result', { ...call, 'gen_ai.tool.call.result': result, 'tool.result.status': 'failure' }],
    );
    expect(await eventsOf(text, 'call')).toMatchObject([{ tool: 'Agent' }, { command: 'make', outcome: 'declined' }]);
  });
});
