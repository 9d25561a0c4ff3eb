import { expect, test } from 'vitest';
import { GAP } from '../../src/common/text.ts';
import { isTrainable } from '../../src/render/evals/training.ts';

test.each([
  ['+out[...] = x * 2', true],
  [`+const a = 1;${GAP}+const b = 2;`, false],
  [`+const a = 1;\n+${GAP.trim()}\n+const b = 2;`, false],
  [`$ npm test${GAP.trimEnd()}`, false],
])('the accepted step %j is whole: %s', (accepted, isWhole) => {
  expect(isTrainable({ accepted, rejected: '$ ls' })).toBe(isWhole);
});
