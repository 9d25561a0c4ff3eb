// Cut from what Grok 1.0.41 wrote against a scripted API.
import { expect, test } from 'vitest';
import { jsonLines, uuid } from '../../support/agent-files.ts';
import { digest, digestOf, readText } from '../../support/read.ts';

const [ORIGINAL, FORK] = [uuid(1), uuid(2)];

/** One run of the client, which numbers its events from the start. */
const run = (session: string, promptIndex: number, text: string) =>
  [
    { sessionUpdate: 'user_message_chunk', content: { text }, _meta: { promptIndex } },
    {
      sessionUpdate: 'tool_call',
      toolCallId: `call_${promptIndex}`,
      title: 'run_terminal_command',
      rawInput: { command: `echo ${text}` },
    },
    { sessionUpdate: 'tool_call_update', toolCallId: `call_${promptIndex}`, status: 'completed' },
    { sessionUpdate: 'turn_completed', usage: { inputTokens: 100, outputTokens: 7 } },
  ].map((update, index) => ({
    update,
    _meta: { eventId: `${session}-${index}`, agentTimestampMs: 1780000000000 + promptIndex * 9000 + index },
  }));
const log = (sessionId: string, events) => jsonLines(events.map((event) => ({ params: { sessionId, ...event } })));

test('a fork of a session that was resumed repeats nothing', async () => {
  const shared = [...run(ORIGINAL, 0, 'one'), ...run(ORIGINAL, 1, 'two')];
  const reads = [
    await readText(log(ORIGINAL, shared), undefined, 'a'),
    await readText(log(FORK, [...shared, ...run(FORK, 2, 'three')]), undefined, 'b'),
  ];
  expect(digest({ transcripts: reads.flatMap(({ transcripts }) => transcripts) })).toMatchObject({
    sessions: 2,
    prompts: ['one', 'two', 'three'],
    calls: ['shell echo one: ok', 'shell echo two: ok', 'shell echo three: ok'],
    tokens: [300, 21, 0],
  });
});

test("the Markdown export's lists of tools are calls, and no part of a message", async () => {
  const reply = 'One file.\n\n## Tools\n\n- A hammer';
  const tools = [
    'Edit: config.yaml',
    'Read: config.yaml (1-20)',
    'Execute: echo a\n(cd b && ls) (List (all) files)',
    'ListDir: .',
    'UseTool: shop__order',
  ];
  const text = `## User\n\n/compact\n\n## User\n\nnow list\n\n## Tools\n\n- ${tools.join('\n- ')}\n\n## Assistant\n\n${reply}`;
  expect(await digestOf(text)).toMatchObject({
    prompts: ['now list'],
    replies: [reply],
    calls: ['edit config.yaml', 'read config.yaml', 'shell echo a\n(cd b && ls)', 'search .', 'mcp -'].map(
      (call) => `${call}: unknown`,
    ),
  });
});
