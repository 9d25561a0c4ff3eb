// Exports laid out as cursor-history's sources write them.
import { expect, test } from 'vitest';
import { digest, digestOf, readText } from '../../support/read.ts';

const TIME = '2026-05-01T10:00:00.000Z';
const shell = (command: string, status: string, more = {}) => [
  { name: 'run_terminal_cmd', status, params: { command }, ...more },
];
const spelled = (command: string, end: string) => `[Tool: Terminal Command]\nCommand: ${command}\n${end}`;
const DIFF = { diff: { chunks: [{ diffString: '- let a\n+ let b' }] } };

const MESSAGES = [
  { role: 'user', content: 'add a cart', model: 'big', tokenUsage: { inputTokens: 5000, outputTokens: 0 } },
  { role: 'assistant', content: '[Thinking]\nA cart needs items.' },
  { role: 'assistant', content: '[empty message]' },
  {
    role: 'assistant',
    content: spelled('npm ci\nnpm test', 'Output: 1 failed\nStatus: ✓ completed'),
    toolCalls: shell('npm ci\nnpm test', 'completed', { result: '{"output":"1 failed","exitCodeV2":1}' }),
  },
  {
    role: 'assistant',
    content: spelled('rm -r src', 'Status: ✓ completed\nUser Decision: ✗ rejected'),
    toolCalls: shell('rm -r src', 'completed'),
  },
  {
    role: 'assistant',
    content: spelled('npm start', 'Status: ❌ loading'),
    toolCalls: shell('npm start', 'completed'),
  },
  {
    role: 'assistant',
    content: '[Tool: Edit File]\nFile: a.js\n\n```diff\n- let a\n+ let b\n```\n\nStatus: ✓ completed',
    toolCalls: [
      {
        name: 'apply_patch',
        status: 'completed',
        params: { relativeWorkspacePath: 'a.js' },
        result: JSON.stringify(DIFF),
      },
    ],
  },
  { role: 'assistant', content: 'Added.', tokenUsage: { inputTokens: 90, outputTokens: 9 } },
  { role: 'user', content: '[empty message]' },
].map((message, index) => ({ id: `b${index}`, codeBlocks: [], timestamp: TIME, ...message }));

const CALLS = [
  'shell npm ci\nnpm test: error',
  'shell rm -r src: declined',
  'shell npm start: unknown',
  'edit a.js: ok',
];
const json = (more = {}) => JSON.stringify({ id: 'c1', title: 'Cart', messages: MESSAGES, ...more }, null, 2);

const markdown = (messages: typeof MESSAGES) =>
  `# Cart\n\n**Date**: 2026-05-01\n**Workspace**: /work/shop\n**Messages**: 9\n\n---\n\n${messages
    .map(({ id, role, content, toolCalls = [] }) => {
      const fields = toolCalls.map(
        ({ params, result }) => `- parameters: ${JSON.stringify(params)}\n${result ? `- result: ${result}\n` : ''}`,
      );
      return `### **${role === 'user' ? 'User' : 'Assistant'}**\n\n**ID**: \`${id}\`\n\n**Time**: ${TIME}\n\n${content}\n\n${fields.join('')}`;
    })
    .join('')}`;

test.each([
  ['JSON', json(), [90, 9, 0]],
  ['Markdown', markdown(MESSAGES), [0, 0, 0]],
])("%s: placeholders and reasoning are nobody's words, and calls end as they did", async (_, text, tokens) => {
  const read = await readText(text);
  expect(digest(read)).toMatchObject({ prompts: ['add a cart'], replies: ['Added.'], calls: CALLS, tokens });
  expect(read.transcripts[0].events.findLast(({ kind }) => kind === 'call')).toMatchObject({
    changes: [{ added: 'let b' }],
    ts: Date.parse(TIME),
  });
});

test('the model of a prompt holds for its answers', async () => {
  const [{ events }] = (await readText(json())).transcripts;
  expect(new Set(events.filter(({ kind }) => kind === 'usage').map(({ model }) => model))).toEqual(new Set(['big']));
});

test('the first versions have only the text of a call', async () => {
  const messages = MESSAGES.map((message) => ({ ...message, toolCalls: undefined }));
  expect((await digestOf(json({ messages }))).calls).toEqual(CALLS.with(0, 'shell npm ci\nnpm test: ok'));
});

test("the messages are in the conversation's order, without those that it has dropped", async () => {
  const messages = ['second', 'dropped', 'first'].map((id) => ({ id, role: 'user', content: id }));
  const { prompts } = await digestOf(json({ messages, activeBranchBubbleIds: ['first', 'second'] }));
  expect(prompts).toEqual(['first', 'second']);
});

test.each([
  ['/work/shop', '/work/shop'],
  ['~/shop', undefined],
  ['Global', undefined],
  ['/work/all.code-workspace', undefined],
])('the workspace %s', async (workspacePath, cwd) => {
  expect((await readText(json({ workspacePath }))).transcripts[0].cwd).toBe(cwd);
});

test('Markdown: a call that is only listed', async () => {
  const content =
    'Testing.\n\n- 🔧 **Shell** — `command`="echo \\"a\\"", `timeout`=5 _(error)_ — error: no shell\n- 🔧 **Read** — `path`="a.js" — result: let a';
  const text = markdown([MESSAGES[0], { ...MESSAGES[1], content }]);
  expect(await digestOf(text)).toMatchObject({
    replies: ['Testing.'],
    calls: ['shell echo "a": error', 'read a.js: ok'],
  });
});

test('the JSON and the Markdown of one conversation count once', async () => {
  const reads = [await readText(json()), await readText(markdown(MESSAGES))];
  const found = digest({ transcripts: reads.flatMap(({ transcripts }) => transcripts) });
  expect(found).toMatchObject({ sessions: 1, calls: CALLS, tokens: [90, 9, 0] });
});
