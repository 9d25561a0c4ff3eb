import { expect, test } from 'vitest';
import { analyze } from '../src/index.ts';

test.each([
  ['chat.txt', 'takes an object'],
  [{ file: ['chat.txt'] }, '"file" is no option'],
  [{ files: 'chat.txt' }, '"files" must be a list'],
  [{ since: '2026-01-01' }, '"since" must be a valid Date'],
  [{ from: 'Claude' }, '"from" must be the name of a format'],
])('analyze(%j) is a usage error', async (options, message) => {
  await expect(analyze(options)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
});
