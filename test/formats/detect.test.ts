import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { formatOf } from '../../src/formats/detect.ts';
import { bytesInput } from '../../src/sources/input.ts';
import { jsonLines, talk, WRITERS } from '../support/agent-files.ts';
import { readText } from '../support/read.ts';

const detected = (text: string) => formatOf(bytesInput('input', Buffer.from(text)), undefined)?.from;

const HUGE = 'x\\"'.repeat(700_000);

describe.each([
  ['claude', (text) => ({ message: { content: text, role: 'user' }, uuid: 'u1', type: 'user' })],
  ['codex', (text) => ({ payload: { instructions: text, id: 's1' }, type: 'session_meta' })],
])('%s', (from, record) => {
  const lines = jsonLines([record('a'), record('b')]);

  test.each([
    ['keys in any order', lines],
    ['spaces', lines.replaceAll('":', '" : ').replaceAll(',', ' , ')],
    ['a huge first line', jsonLines([record(HUGE)])],
    ['a first line cut in a string', `{"type":"us\n${lines}`],
    ['a first line cut after a value', `{"a":{"b":1\n${lines}`],
    ['the end of a record ahead', `${HUGE}"}}\n${lines}`],
    ['zeros ahead', `${'\0'.repeat(500)}\n${lines}`],
    ['unknown records ahead', jsonLines(Array(50).fill({ type: 'new-kind' })) + lines],
    ["another format's text in a prompt", jsonLines([record(WRITERS.geminiLog(talk()))])],
  ])('is found with %s', (_, text) => expect(detected(text)).toBe(from));
});

test.each([
  ['JSON of another kind', '{"name":"shop","messages":["hello"]}'],
  ['an empty list', '[]'],
  ['prose', 'A note.\nNothing more.'],
  ['a page that shows a record', '# Format\n\n```json\n{"parentUuid":null}\n```\n'],
  ['binary data', Buffer.from([137, 80, 78, 71, 0, 0, 1, 2])],
  ['deep nesting', '{"a":'.repeat(200_000)],
])('%s gets an error that names the formats', async (_, text) => {
  await expect(readText(text)).rejects.toThrow(/no format that steerlog reads \(claude, codex, gemini, .*transcript\)/);
});

test('says what to do with a packed file, and with the wrong --from', async () => {
  await expect(readText(gzipSync('User: hi'))).rejects.toThrow('gzip');
  await expect(readText(WRITERS.atif(talk()), 'gemini')).rejects.toThrow('in the atif format, not gemini');
  await expect(readText(WRITERS.geminiLog(talk()), 'claude')).rejects.toThrow('in the gemini format, not claude');
});
