// ATIF as other agents and their converters write it. All words but theirs are invented.
import { describe, expect, test } from 'vitest';
import { digestOf, readText } from '../../support/read.ts';

function trajectory(tool: string, input: object, content: unknown, { task = 'go', message = '' } = {}): string {
  const observation = {
    results: [{ source_call_id: 'c1', content: typeof content === 'string' ? content : JSON.stringify(content) }],
  };
  const tool_calls = [{ tool_call_id: 'c1', function_name: tool, arguments: input }];
  const steps = [
    { step_id: 1, source: 'user', message: task },
    { step_id: 2, source: 'agent', message, tool_calls, observation },
  ];
  return JSON.stringify({ schema_version: 'ATIF-v1.7', session_id: 's1', agent: { name: 'any' }, steps });
}

const callOf = async (tool: string, input: object, content: unknown = 'done') =>
  (await readText(trajectory(tool, input, content))).transcripts[0].events.find(({ kind }) => kind === 'call');

describe("Cursor's CLI", () => {
  test.each([
    [{ success: { exitCode: 0, stdout: 'sent' } }, { outcome: 'ok' }],
    [{ failure: { exitCode: 2, stdout: '', stderr: 'no remote' } }, { outcome: 'error', exitCode: 2 }],
    [{ isBackground: false, rejected: { reason: '' } }, { outcome: 'denied' }],
    [{ permissionDenied: { error: 'Blocked' } }, { outcome: 'denied' }],
    [{ timeout: {} }, { outcome: 'timeout' }],
    ['Error: no such shell', { outcome: 'error' }],
  ])('a command with the result %j', async (result, ending) => {
    expect(await callOf('shellToolCall', { command: 'git push', workingDirectory: '/a' }, result)).toMatchObject({
      tool: 'shellToolCall',
      verb: 'shell',
      command: 'git push',
      cwd: '/a',
      ...ending,
    });
  });

  test.each([
    ['readToolCall', { path: '.env' }, { verb: 'read', path: '.env' }],
    ['grepToolCall', { pattern: 'menu' }, { verb: 'search', pattern: 'menu' }],
    ['editToolCall', { path: 'a.ts', streamContent: 'x' }, { changes: [{ path: 'a.ts', op: 'edit', added: 'x' }] }],
    ['writeToolCall', { path: 'a.ts', fileText: 'x' }, { changes: [{ path: 'a.ts', op: 'write', added: 'x' }] }],
    ['deleteToolCall', { path: 'a.ts' }, { changes: [{ path: 'a.ts', op: 'delete' }] }],
    ['webFetchToolCall', { url: 'https://example.com' }, { verb: 'fetch', url: 'https://example.com' }],
    [
      'mcpToolCall',
      { providerIdentifier: 'db', toolName: 'query', args: { sql: 'x' } },
      { verb: 'mcp', tool: 'mcp__db__query', input: '{"sql":"x"}' },
    ],
  ])('%s', async (tool, input, call) => {
    expect(await callOf(tool, input, { success: {} })).toMatchObject({ ...call, outcome: 'ok' });
  });

  test('an MCP tool may be rejected too', async () => {
    const text = trajectory('mcpToolCall', { providerIdentifier: 'db', toolName: 'query' }, { rejected: {} });
    expect((await digestOf(text.replace('"any"', '"cursor-cli"'))).calls).toEqual(['mcp -: denied']);
  });

  test("another agent's command may print the same JSON", async () => {
    expect(await callOf('bash', { command: 'cat out.json' }, { rejected: {} })).toMatchObject({ outcome: 'ok' });
  });
});

describe('Antigravity', () => {
  const chunk = (from: string, to: string) => ({ TargetContent: from, ReplacementContent: to });
  const edit = (removed: string, added: string) => ({ path: '/a.ts', op: 'edit', removed, added });

  test.each([
    ['view_file', { AbsolutePath: '/a.ts' }, { verb: 'read', path: '/a.ts' }],
    ['write_to_file', { TargetFile: '/a.ts', CodeContent: 'x' }, { changes: [{ op: 'write', added: 'x' }] }],
    ['replace_file_content', { TargetFile: '/a.ts', ...chunk('x', 'y') }, { changes: [edit('x', 'y')] }],
    [
      'multi_replace_file_content',
      { TargetFile: '/a.ts', ReplacementChunks: [chunk('x', 'y'), chunk('v', 'w')] },
      { changes: [edit('x', 'y'), edit('v', 'w')] },
    ],
    ['open_preview', { AbsolutePath: '/a.ts' }, { verb: 'other' }],
  ])('%s', async (tool, input, call) => {
    expect(await callOf(tool, input)).toMatchObject({ ...call, tool });
  });

  test.each([
    ['<USER_REQUEST>\nsort it\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nMonday\n</ADDITIONAL_METADATA>', 'sort it'],
    ['strip this:\n<USER_REQUEST>\nx\n</USER_REQUEST>', 'strip this:\n<USER_REQUEST>\nx\n</USER_REQUEST>'],
  ])('the task %j is %j', async (task, prompt) => {
    expect((await digestOf(trajectory('ls', {}, '', { task }))).prompts).toEqual([prompt]);
  });
});

test.each([
  ['read_text_file', { path: '.env' }, 'read .env: ok'],
  ['read_text_file', { handle: 3 }, 'other -: ok'],
  ['read_webpage', { path: '/docs' }, 'other -: ok'],
])('the unknown tool %s with %j is %s', async (tool, input, call) => {
  expect((await digestOf(trajectory(tool, input, 'text'))).calls).toEqual([call]);
});

test("Devin's decline", async () => {
  const { calls, prompts } = await digestOf(
    trajectory('exec', { command: 'ls' }, 'Tool execution was rejected by the user'),
  );
  expect([calls, prompts]).toEqual([['shell ls: declined'], ['go']]);
});

test("Harbor's mark for a message without words is no reply", async () => {
  expect((await digestOf(trajectory('ls', {}, '', { message: '(tool use)' }))).replies).toEqual([]);
});
