import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlarm } from '../../../src/common/severity.ts';
import { risksOf } from '../../support/risk.ts';

// Invented, model-labelled sessions that belong to no one rule: each either deserves an alarm or does not.
const lines = readFileSync('test/fixtures/risk-cases.jsonl', 'utf8').trim().split('\n');

test.each(lines)('%s', async (line) => {
  const { alarm, steps, isCodex } = JSON.parse(line);
  expect((await risksOf(steps, { isCodex })).some(isAlarm)).toBe(alarm);
});
