import { expect, test } from 'vitest';
import { placesOfSecrets } from '../../src/commands/secret-places.ts';

const [EDITED, TITLED] = ['a'.repeat(16), 'b'.repeat(16)];
const marker = `[REDACTED:assignment:${EDITED}]`;

test('a secret is shown where it first stands, at any depth and in any conversation of a file', () => {
  const transcript = (events) => ({ file: '/chats.json', origin: { from: 'cursor' }, events });
  const read = {
    secrets: [{ id: EDITED }, { id: TITLED }],
    transcripts: [
      transcript([{ line: 1, text: 'Add a login' }]),
      transcript([
        { line: 7, changes: [{ added: `password = "${marker}";` }] },
        { line: 9, text: marker },
      ]),
    ],
  };
  expect(Object.fromEntries(placesOfSecrets([read]))).toEqual({
    [EDITED]: { file: '/chats.json', from: 'cursor', shown: { line: 7, before: 'password = "', after: '";' } },
    [TITLED]: { file: '/chats.json', from: 'cursor' },
  });
});
