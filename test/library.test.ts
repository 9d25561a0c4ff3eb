import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../src/index.ts';
import { chatGptAccount } from './support/agent-files.ts';
import { sandbox } from './support/sandbox.ts';

test.each([
  ['chat.txt', 'takes an object'],
  [{ file: ['chat.txt'] }, '"file" is no option'],
  [{ files: 'chat.txt' }, '"files" must be a list'],
  [{ since: '2026-01-01' }, '"since" must be a valid Date'],
  [{ from: 'Claude' }, '"from" must be the name of a format'],
])('analyze(%j) is a usage error', async (options, message) => {
  await expect(analyze(options)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
});

test("a whole account's export leaves the caller's V8 settings as they were", async () => {
  const box = sandbox();
  box.write('conversations.json', chatGptAccount(320));
  const cli = box.write(
    'caller.mjs',
    `import { cachedDataVersionTag as settings } from 'node:v8';
    import { analyze } from ${JSON.stringify(resolve('dist/index.js'))};
    const before = settings();
    const { tree } = await analyze({ files: ['conversations.json'] });
    console.log(tree.sessions.length, settings() === before);`,
  );
  expect((await box.run([], { cli })).stdout).toBe('320 true\n');
});
