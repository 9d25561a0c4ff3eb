import { expect, test } from 'vitest';
import { copilotRequests, grokUpdate, jsonLines, talk, uuid, WRITERS } from '../support/agent-files.ts';
import { digestOf } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

const message = 'API Error: the quota is spent';
const after = (name: string, ...records) => WRITERS[name](talk()) + jsonLines(records);
const codex = (payload) => ({ type: 'event_msg', payload: { turn_id: 't1', ...payload } });
const claudeLog = jsonLines([
  { type: 'user', uuid: 'a', parentUuid: null, sessionId: 's', message: { role: 'user', content: 'Add a menu' } },
  {
    ...{ type: 'assistant', uuid: 'b', parentUuid: 'a', isApiErrorMessage: true },
    message: { model: '<synthetic>', content: [{ type: 'text', text: message }] },
  },
]);

test.each(
  Object.entries({
    'Claude Code': claudeLog,
    'Codex, which writes it twice': jsonLines([
      codex({ type: 'task_started' }),
      codex({ type: 'error', message }),
      codex({ type: 'task_complete', error: { message } }),
    ]),
    'Gemini CLI': after(
      'geminiLog',
      { id: 'x', type: 'error', content: 'No such command' },
      { id: 'y', type: 'error', content: message },
    ),
    'Copilot Chat': JSON.stringify({
      requests: [{ ...copilotRequests(talk())[0], result: { errorDetails: { message } } }],
    }),
    'Copilot CLI': after('copilotCli', { type: 'session.error', data: { message } }),
    Cursor: after('cursorTranscript', { type: 'turn_ended', status: 'error', error: message }),
    OpenCode: JSON.stringify({
      messages: [{ info: { role: 'assistant', error: { name: 'APIError', data: { message } } } }],
    }),
    'Grok, whose retries are no errors': after(
      'grokUpdates',
      grokUpdate(uuid(1), { sessionUpdate: 'retry_state', type: 'retrying', reason: 'slow' }),
      grokUpdate(uuid(1), { sessionUpdate: 'retry_state', type: 'failed', message }),
    ),
    "Grok's export": WRITERS.grokAccount(talk()).replace('"sender":"ASSISTANT"', `"error":"${message}",$&`),
    LoongSuite: after('loongSuite', { 'event.name': 'llm.response', 'error.type': 'quota', 'error.message': message }),
    SpecStory: `${WRITERS.specStory(talk())}\n_**Agent (<synthetic>)**_\n\n${message}\n`,
    "Claude Code's /export": `${WRITERS.claudeExport(talk())}\n❯ Go on\n  ⎿  ${message}\n`,
    aider: WRITERS.aider(talk()) + `> litellm.${message}  \n> Retrying in 1 second...  \n`.repeat(3),
  }),
)('%s: a failed request is an API error, and nothing else', async (_, text) => {
  const found = await digestOf(text);
  expect(found).toMatchObject({ apiErrors: [expect.stringContaining(message)], refusals: 0, interrupts: 0 });
  expect(found.replies.join()).not.toContain(message);
});

test('its node has it, `show` tells it, and it is no rejection', async () => {
  const box = sandbox();
  const file = box.write('session.jsonl', claudeLog);
  const { nodes } = await box.report({ file: [file] });
  expect(nodes).toMatchObject([{ apiErrors: [message], rejections: [], reply: null }]);
  expect((await box.run(['show', nodes[0].id, '--file', file])).stdout).toContain(`The request failed: ${message}`);
});
