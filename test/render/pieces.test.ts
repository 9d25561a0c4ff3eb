import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keylessGate } from '../../src/commands/context.ts';
import { json } from '../../src/render/escape.ts';
import { longJson, longText, Mapped, objectPieces, piecesOf, whole } from '../../src/render/pieces.ts';
import { writeFiles } from '../../src/sinks/files.ts';
import { sandbox } from '../support/sandbox.ts';

const items = (length) => Array.from({ length }, (_, index) => ({ index, text: `é "${index}"\n`, none: undefined }));

test.each([0, 100, 101, 200, 201])('the pieces of a list of %i are the same text', (length) => {
  fc.assert(
    fc.property(fc.jsonValue(), (other) => {
      const fields = { absent: undefined, other, list: items(length), last: items(length) };
      expect(whole(longJson(fields))).toBe(json(fields));
      expect([...objectPieces(fields, 0)].join('')).toBe(JSON.stringify(fields));
    }),
    { numRuns: 10 },
  );
});

test.each([0, 100, 101, 250])('a mapped list of %i is written as the list of its results', (length) => {
  const twice = ({ index }) => [index, index];
  expect(whole(longJson({ list: new Mapped(items(length), twice) }))).toBe(json({ list: items(length).map(twice) }));
});

test('a secret in a late piece names its line, and no file changes', () => {
  const box = sandbox();
  const fields = { list: [...items(250), `ghp_${'aB3xK9mQ2'.repeat(4)}`] };
  const line =
    json(fields)
      .split('\n')
      .findIndex((text) => text.includes('ghp_')) + 1;
  const [short, long] = ['short', 'long'].map((name) => box.write(name, 'old'));
  const text = () => keylessGate().clearPieces('long', () => piecesOf(longJson(fields)));
  expect(() =>
    writeFiles(
      [
        { path: short, text: 'new' },
        { path: long, text },
      ],
      box.project,
    ),
  ).toThrow(`line ${line})`);
  expect(box.files(box.project)).toEqual({ [short]: 'old', [long]: 'old' });
});

test.each(['onetwo', 'onetwo and more', 'one', 'oneTWO'])('pieces replace a file that holds %j', (old) => {
  const box = sandbox();
  box.write('long', old);
  writeFiles([{ path: join(box.project, 'long'), text: () => ['one', 'two'] }], box.project);
  expect(box.read('long')).toBe('onetwo');
});

test.each([
  [0, 'string'],
  [5000, 'string'],
  [5001, 'function'],
])('a text of %i items is a %s, and has each once', (length, type) => {
  const lines = (some) => some.map(({ index }) => `${index}\n`).join('');
  const text = longText('head\n', items(length), lines);
  expect([typeof text, whole(text)]).toEqual([type, `head\n${lines(items(length))}`]);
});
