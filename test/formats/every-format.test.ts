import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ORIGINS } from '../../src/formats/origins.ts';
import { readInput } from '../../src/formats/read.ts';
import { openFile } from '../../src/sources/open.ts';
import { EXCHANGES, STORES, talk, WRITERS } from '../support/agent-files.ts';
import { digest, digestOf, readText } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

const originOf = (name: string) => ORIGINS[name === 'cursorText' ? 'cursorTranscript' : name];

/** Holds a reader to what the coverage table says of it. */
function expectWholeStory(name: string, read) {
  const { from, sourceType, notRecorded } = originOf(name);
  const found = digest(read);
  const [{ origin, events }] = read.transcripts;
  expect(origin).toMatchObject({ from, sourceType });
  expect([...read.unknownTypes, ...read.warnings]).toEqual([]);
  expect(found.prompts).toEqual(EXCHANGES.map(({ prompt }) => prompt));
  expect(found.replies).toEqual(EXCHANGES.map(({ reply }) => reply));
  expect(found.abandoned).toEqual([]);
  const outcome = notRecorded.includes('toolResults') || name === 'aider' ? 'unknown' : 'ok';
  const hosted = name === 'chatGpt' || name === 'grokAccount';
  const calls = EXCHANGES.map(({ command }) => `${hosted ? 'other -' : `shell ${command}`}: ${outcome}`);
  expect(found.calls).toEqual(notRecorded.includes('toolUses') && name !== 'aider' ? [] : calls);
  expect(found.tokens[1]).toBe(notRecorded.includes('outputTokens') ? 0 : 18);
  expect(found.tokens[0]).toBe(origin.notRecorded.includes('inputTokens') ? 0 : 180);
  expect(events.some(({ model }) => model === 'demo-model')).toBe(!notRecorded.includes('models'));
  expect(events.some(({ ts }) => ts)).toBe(!origin.notRecorded.includes('times'));
}

const reversedKeys = (value) =>
  Array.isArray(value)
    ? value.map(reversedKeys)
    : value && typeof value === 'object'
      ? Object.fromEntries(
          Object.entries(value)
            .map(([key, inner]) => [key, reversedKeys(inner)])
            .reverse(),
        )
      : value;

/** Writes each JSON value of a file again. Text stays as it is. */
const rewritten = (text: string, change) =>
  !/^[[{]/.test(text)
    ? text
    : text.endsWith('\n')
      ? text.replace(/.+/g, (line) => JSON.stringify(change(JSON.parse(line))))
      : JSON.stringify(change(JSON.parse(text)));

test('every origin has an example', () => {
  expect([...Object.keys(WRITERS), ...Object.keys(STORES), 'openCodeStorage']).toEqual(
    expect.arrayContaining(Object.keys(ORIGINS)),
  );
});

describe.each(Object.entries(WRITERS))('%s', (name, write) => {
  const text = write(talk());

  test('is told by its content, and gives all that it records', async () =>
    expectWholeStory(name, await readText(text)));

  test.each([
    ['CRLF and a byte-order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['blank lines round it', `\n\n${text}\n\n`],
    ['no final line break', text.trimEnd()],
    ['its lines as one array', text.endsWith('}\n') ? `[${text.trim().replaceAll('\n', ',')}]` : text],
    [
      'no-break spaces, colours and a zero',
      /^[[{]/.test(text)
        ? text
        : text.replace(/.*Sort.*/, (line) => `\u001B[32m${line.replaceAll(' ', '\u00A0')}\u001B[0m\0`),
    ],
    ['a title above', `My session\n\n${text}`],
    ['keys in another order, on one line', rewritten(text, reversedKeys)],
  ])('is the same with %s', async (_, variant) => expect(await digestOf(variant)).toEqual(await digestOf(text)));

  test('is the same when --from names it', async () =>
    expect(await digestOf(text, originOf(name).from)).toEqual(await digestOf(text)));

  test('names the cause when saved in another encoding', async () => {
    await expect(readText(Buffer.from(`\uFEFF${text}`, 'utf16le'))).rejects.toThrow('UTF-16');
    await expect(readText(Buffer.from(text, 'utf16le'))).rejects.toThrow('UTF-16');
    // The signs of Claude Code's screen have no place in Latin-1.
    if (name !== 'claudeExport')
      await expect(readText(Buffer.from(text, 'latin1'))).rejects.toThrow('not saved as UTF-8');
  });

  test('counts once when it is given twice, and apart from another conversation', async () => {
    const other = write(talk({ seed: 2, exchanges: [{ ...EXCHANGES[0], prompt: 'Drop the menu' }] }));
    const reads = await Promise.all([text, text, other].map((each, index) => readText(each, undefined, `f${index}`)));
    const found = digest({ transcripts: reads.flatMap(({ transcripts }) => transcripts) });
    expect(found.prompts.toSorted()).toEqual(['Add a café menu page', 'Drop the menu', 'Sort the dishes by price']);
    expect(found.replies).toHaveLength(3);
  });

  test('gives a result or a clear error, wherever it is cut and whatever its values are', async () => {
    const spoil = (junk, nth: number) => {
      let count = 0;
      return (value) => JSON.parse(JSON.stringify(value, (key, inner) => (key && ++count % 23 === nth ? junk : inner)));
    };
    const damaged = [
      ...Array.from({ length: 20 }, (_, part) => text.slice(0, (text.length * part) / 20)),
      ...[null, 7, 'x', [[]], { toString: 1 }].flatMap((junk) =>
        Array.from({ length: 23 }, (_, nth) => rewritten(text, spoil(junk, nth))),
      ),
    ];
    const failures = await Promise.all(
      damaged.map((each) =>
        digestOf(each).then(
          () => [],
          (error) => [error],
        ),
      ),
    );
    expect(failures.flat().filter((error) => error.name !== 'SteerlogError')).toEqual([]);
  });
});

test.each(Object.entries(STORES))('%s is told by its tables, and gives all that it records', async (name, create) => {
  const path = join(sandbox().root, 'any-name');
  const store = create(path);
  store.add(talk());
  store.close();
  expectWholeStory(name, await readInput(await openFile(path)));
});
