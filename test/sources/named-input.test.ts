import { crc32, deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openPipe } from '../../src/sources/open.ts';
import { talk, uuid, WRITERS } from '../support/agent-files.ts';
import { sandbox } from '../support/sandbox.ts';

/** `declared` overstates or understates each member's unpacked size. */
function zip(members: Record<string, string>, declared?: number) {
  const numbers = (size: number, ...values: number[]) =>
    Buffer.concat(values.map((value) => Buffer.from(new Uint32Array([value]).buffer, 0, size)));
  let body = Buffer.alloc(0);
  let index = Buffer.alloc(0);
  for (const [name, text] of Object.entries(members)) {
    const packed = deflateRawSync(text);
    const sizes = numbers(4, crc32(text), packed.length, declared ?? Buffer.byteLength(text));
    const shared = [numbers(2, 20, 0, 8, 0, 0), sizes, numbers(2, name.length, 0)];
    const place = [numbers(2, 0, 0, 0), numbers(4, 0, body.length), Buffer.from(name)];
    index = Buffer.concat([index, numbers(4, 0x02014b50), numbers(2, 20), ...shared, ...place]);
    body = Buffer.concat([body, numbers(4, 0x04034b50), ...shared, Buffer.from(name), packed]);
  }
  const count = Object.keys(members).length;
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, count, count),
    numbers(4, index.length, body.length),
    numbers(2, 0),
  ];
  return Buffer.concat([body, index, ...end]);
}

const hexOf = (number: number) => Buffer.from(new Uint32Array([number]).buffer).toString('hex');

const SPLIT_EXPORT = {
  'conversations-000.json': '[]',
  'conversations-001.json': WRITERS.chatGpt(talk()),
  'conversations-002.json': WRITERS.chatGpt(talk({ seed: 2 })),
  'user.json': '{"id":"u1"}',
};

test('a split export gives the same zipped, unpacked and on standard input', async () => {
  const box = sandbox();
  for (const [name, text] of Object.entries(SPLIT_EXPORT)) box.write(`folder/${name}`, text);
  box.write('download', zip(SPLIT_EXPORT));
  const piped = await box.run(['--json', '--stdin'], { input: zip(SPLIT_EXPORT) });
  for (const { stats } of [
    await box.report({ file: ['folder'] }),
    await box.report({ file: ['download'] }),
    JSON.parse(piped.stdout),
  ])
    expect(stats).toMatchObject({ sessions: 2, rawPrompts: 4 });
});

test("Grok's export is read from its archive", async () => {
  const box = sandbox();
  box.write('a.zip', zip({ 'ttl/30d/export_data/u/prod-grok-backend.json': WRITERS.grokAccount(talk()) }));
  expect((await box.report({ file: ['a.zip'] })).sessions).toMatchObject([{ agent: 'Grok', promptCount: 2 }]);
});

test.each([
  [{ session: 'chat 2' }, uuid(2)],
  [{ session: uuid(1).slice(0, 8) }, uuid(1)],
  [{ last: true }, uuid(2)],
  [{ since: Date.UTC(2026, 4, 1, 2) }, uuid(2)],
])('%j chooses a conversation of an export', async (options, id) => {
  const box = sandbox();
  expect((await box.report({ file: [box.write('a.zip', zip(SPLIT_EXPORT))], ...options })).sessions).toMatchObject([
    { id },
  ]);
});

test.each([
  ['is too large unpacked', zip(SPLIT_EXPORT, 4e9), 'limit of 8 GiB'],
  ['unpacks to more than it says', zip(SPLIT_EXPORT, 2), 'damaged'],
  ['is cut short', zip(SPLIT_EXPORT).subarray(0, 300), 'cut short'],
  [
    'has a wrong checksum',
    Buffer.from(
      zip(SPLIT_EXPORT)
        .toString('hex')
        .replaceAll(hexOf(crc32('[]')), '00000000'),
      'hex',
    ),
    'damaged',
  ],
  ['is no export', zip({ 'notes.txt': 'a' }), 'no conversations.json'],
])('an archive that %s is refused', async (_, bytes, message) => {
  const box = sandbox();
  await expect(box.report({ file: [box.write('a.zip', bytes)] })).rejects.toThrow(message);
});

test.each([
  ['in a conversation', (text) => text.slice(0, 200)],
  ['between two', (text) => `${WRITERS.chatGpt(talk({ seed: 3 })).slice(0, -1)},${'\0'.repeat(text.length)}`],
])('a part of an export that is cut %s is named, and the parts after it are read', async (where, cut) => {
  const box = sandbox();
  const parts = { ...SPLIT_EXPORT, 'conversations-001.json': cut(WRITERS.chatGpt(talk())) };
  const { sessions, warnings } = await box.report({ file: [box.write('a.zip', zip(parts))] });
  expect(sessions.map(({ id }) => id)).toContain(uuid(2));
  expect(warnings).toEqual([expect.stringContaining(where === 'between two' ? where : 'cut short in the')]);
});

test('in a folder, content decides, --from chooses, and other files are only named', async () => {
  const box = sandbox();
  box.write('in/no-extension', WRITERS.geminiLog(talk()));
  box.write('in/deep/wrong.png', WRITERS.atif(talk({ seed: 2 })));
  box.write('in/README.md', 'Notes.');
  const { stdout, stderr } = await box.run(['--json', '--file', 'in']);
  expect(JSON.parse(stdout).stats.sessions).toBe(2);
  expect(stderr).toContain('Left out 1 file in no known format: README.md');
  expect((await box.report({ file: ['in'], from: 'atif' })).sessions).toMatchObject([{ source: 'atif' }]);

  box.write('other/README.md', 'Notes.');
  await expect(box.report({ file: ['other'] })).rejects.toThrow('no format that steerlog reads');
});

test('a pipe without end is refused at its limit', async () => {
  const chunk = Buffer.alloc(2 ** 22);
  async function* endless() {
    for (;;) yield chunk;
  }
  await expect(openPipe('stdin', endless())).rejects.toThrow('limit of 1 GiB for a pipe');
});
