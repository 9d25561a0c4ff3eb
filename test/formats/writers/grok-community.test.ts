// Files laid out as the sources of superagent-ai's grok-cli and of grok-4-cli write them.
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { readInput } from '../../../src/formats/read.ts';
import { openFile } from '../../../src/sources/open.ts';
import { jsonLines } from '../../support/agent-files.ts';
import { digest, readText } from '../../support/read.ts';
import { sandbox } from '../../support/sandbox.ts';

const at = (second: number) => new Date(Date.UTC(2026, 4, 1, 10, 0, second)).toJSON();

async function readStore(turns: [ended: number, messages: { role: string }[]][], usages: unknown[][] = []) {
  const path = join(sandbox().home, 'grok.db');
  const database = new DatabaseSync(path);
  database.exec(`CREATE TABLE sessions (id, title, model, cwd_at_start);
    CREATE TABLE messages (session_id, seq INTEGER PRIMARY KEY, role, message_json, created_at);
    CREATE TABLE usage_events (session_id, source, model, input_tokens, output_tokens, created_at);
    INSERT INTO sessions VALUES ('s', 'Cart', 'last-picked', '/work/shop')`);
  const addMessage = database.prepare("INSERT INTO messages VALUES ('s', NULL, ?, ?, ?)");
  for (const [ended, messages] of turns)
    for (const message of messages) addMessage.run(message.role, JSON.stringify(message), at(ended));
  for (const usage of usages) database.prepare("INSERT INTO usage_events VALUES ('s', ?, ?, ?, 1, ?)").run(...usage);
  database.close();
  return readInput(await openFile(path));
}

const asked = (content: string) => ({ role: 'user', content });
const answered = (...content) => ({ role: 'assistant', content });
const words = (text: string, type = 'text') => ({ type, text });

test('each turn has its own model and tokens', async () => {
  const { transcripts } = await readStore(
    [
      [10, [asked('add a cart'), answered(words('Added.'))]],
      [30, [asked('add a till'), answered(words('Added.'))]],
    ],
    [
      ['title', 'mini', 1, at(2)],
      ['message', 'first', 100, at(10)],
      ['recap', 'mini', 2, at(12)],
      ['task', 'helper', 20, at(25)],
      ['message', 'last-picked', 200, at(29)],
    ],
  );
  const told = transcripts[0].events.flatMap((event) =>
    event.kind === 'prompt' ? event.text : event.kind === 'usage' ? `${event.model} ${event.input}` : [],
  );
  expect(told).toEqual([
    ...['add a cart', 'first 0', 'mini 1', 'first 100', 'mini 2'],
    ...['add a till', 'last-picked 0', 'helper 20', 'last-picked 200'],
  ]);
});

test('reasoning is no reply, and a result says itself whether it succeeded', async () => {
  const ran = (command: string, success: boolean, output: string) => [
    answered({ type: 'tool-call', toolCallId: command, toolName: 'bash', input: { command } }),
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: command, output: { type: 'json', value: { success, output } } }],
    },
  ];
  const turn = [
    asked('look at the log'),
    ...ran('cat log', true, 'Error: disk full'),
    ...ran('ls x', false, 'STDERR: no such file'),
    ...ran('rm log', false, '[Hook blocked] keep it'),
    answered(words('The disk, I think.', 'reasoning'), words('The disk is full.')),
  ];
  expect(digest(await readStore([[10, turn]]))).toMatchObject({
    replies: ['The disk is full.'],
    calls: ['shell cat log: ok', 'shell ls x: error', 'shell rm log: denied'],
  });
});

test.each([{}, { timestamp: at(0) }])(
  'a bare list of roles and texts is read, and put down to no agent: %o',
  async (more) => {
    const messages = [asked('add a cart'), { role: 'assistant', content: 'Added.' }].map((message) => ({
      ...message,
      ...more,
    }));
    const read = await readText(JSON.stringify(messages, null, 2));
    expect(digest(read)).toMatchObject({ sessions: 1, prompts: ['add a cart'], replies: ['Added.'] });
    expect(read.transcripts[0].origin.agent).toBe('Chat messages');
    expect(read.transcripts[0].origin.notRecorded.includes('times')).toBe(!more.timestamp);
  },
);

test("a list of another program's messages, with blocks, is still refused", async () => {
  const text = JSON.stringify([{ role: 'user', content: [words('<environment_details>')] }]);
  await expect(readText(text)).rejects.toThrow('is in no format');
});

test('what @vibe-kit/grok-cli 0.0.34 printed against a scripted API', async () => {
  const ran = (id: string, name: string, input, content: string) => [
    {
      role: 'assistant',
      content: 'Using tools to help you...',
      tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
    },
    { role: 'tool', tool_call_id: id, content },
  ];
  const read = await readText(
    jsonLines([
      asked('add a config file'),
      ...ran(
        'call_1',
        'str_replace_editor',
        { path: 'config.yaml', old_str: 'nope' },
        'String not found in file: "nope"',
      ),
      ...ran('call_2', 'bash', { command: 'ls nothing-here' }, 'Command failed: Command failed: ls nothing-here\n'),
      ...ran('call_3', 'bash', { command: 'ls' }, 'config.yaml'),
      { role: 'assistant', content: 'Wrote the config.' },
    ]),
  );
  expect(digest(read)).toMatchObject({
    replies: ['Wrote the config.'],
    calls: ['edit config.yaml: error', 'shell ls nothing-here: error', 'shell ls: ok'],
  });
  expect(read.transcripts[0].origin.notRecorded).not.toContain('toolUses');
});
