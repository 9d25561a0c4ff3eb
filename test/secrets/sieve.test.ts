import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sieve } from '../../src/secrets/sieve.ts';

const OPENINGS = ['pw', 'key', 'keyring', ' -p', 'пароль'];
const sieve = new Sieve([{ opens: OPENINGS }], { findsRuns: true });
const WINDOW = 2 ** 14;

const found = (text, areRuns) =>
  [...sieve.leadsIn(text)].filter(({ shapes }) => !shapes === areRuns).map(({ start, end }) => text.slice(start, end));

test('an opening is found in any case, and inside another', () => {
  expect(found('DB_PW=1 KeyRing mysql -pX, Пароль: 1', false)).toEqual(['PW', 'Key', 'KeyRing', ' -p', 'Пароль']);
});

test('a run is a lead only if it is long, and busier than a path', () => {
  const busy = 'aB3xK9mQ2'.repeat(3);
  expect(found(`aB3xK9mQ2 src/orders/checkout/total.test.ts (${busy})`, true)).toEqual([busy]);
});

test('leads are the same wherever a window ends', () => {
  const word = fc.constantFrom(...OPENINGS, ' ', '\n', 'aB3xK9mQ2', 'src/a/b/', '中', '0'.repeat(20), 'a/'.repeat(700));
  fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), fc.integer({ min: 0, max: 80 }), (words, overhang) => {
      const text = `\n${words.join('')}\n`;
      const late = '\n'.repeat(WINDOW - overhang) + text;
      for (const areRuns of [true, false]) expect(found(late, areRuns)).toEqual(found(text, areRuns));
    }),
    { numRuns: 400, seed: 1 },
  );
});

test.each(['中', '是', 'б'])('%s parts two runs, though its low byte would join them', (letter) => {
  const busy = 'aB3xK9mQ2'.repeat(3);
  expect(found(`${letter}${busy}${letter}ab${letter}${letter}${busy}${letter}`, true)).toEqual([busy, busy]);
});

test('a run of several windows is one lead', () => {
  const run = 'a1'.repeat(WINDOW * 2);
  expect(found(`(${run})`, true)).toEqual([run]);
});
