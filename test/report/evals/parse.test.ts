import { expect, test } from 'vitest';
import { parseCases } from '../../../src/report/evals/parse.ts';

const check = { must: true, kind: 'run', value: 'pnpm add' };
const line = (fields = {}) => JSON.stringify({ id: 'a', input: 'Add zod', checks: [check], ...fields });

test.each([
  [line({ id: 'b', input: ' ' }), '"input" must be a text that is not empty'],
  [line({ id: undefined }), '"id" is missing'],
  [line(), '"id" is also that of line 1'],
  [line({ id: 'b', checks: [check, { ...check, kind: 'exec' }] }), '"checks[1].kind" must be one of run, edit'],
  [line({ id: 'b', checks: [{ ...check, must: 'yes' }] }), '"checks[0].must" must be true or false'],
  [line({ id: 'b', checks: ['pnpm add'] }), '"checks[0].must" is missing'],
  [line({ id: 'b', checks: [{ ...check, must: false }] }), '"checks" needs a check with "must": true'],
  [line({ id: 'b', checks: undefined, check: [check] }), '"check" is no field. Did you mean "checks"?'],
  [line({ id: 'b', checks: undefined }), '"checks" is empty or missing'],
  [line({ id: 'b', scpoe: 'any' }), '"scpoe" is no field. Did you mean "scope"?'],
  [line({ id: 'b', checks: [{ must: true, kind: 'edit', value: 'src/*.ts' }] }), '"checks[0].value" is a plain path'],
  [line({ id: 'b', commit: '--upload-pack=x' }), '"commit" must be a commit hash'],
  [line({ id: 'b', origin: { time: 'yesterday' } }), '"origin.time" must be a time'],
  ['{"id": "b",', 'this line is not a JSON object'],
  ['[]', 'this line is not a JSON object'],
])('%s is refused with its line and field', (bad, message) => {
  expect(() => parseCases('f.jsonl', `${line()}\n\n${bad}\n`)).toThrow(`f.jsonl:3: ${message}`);
});

test("a field of the user's own is allowed, though it reads like one of ours", () => {
  expect(parseCases('f', line({ score: 1, comment: 'Ours' }))).toHaveLength(1);
});

test('a file as an editor saves it reads like a clean one', () => {
  const clean = parseCases('f', `${line()}\n${line({ id: 'b' })}\n`);
  expect(clean).toHaveLength(2);
  expect(parseCases('f', `\uFEFF${line()}  \r\n\r\n  ${line({ id: 'b' })}`)).toEqual(clean);
  expect(() => parseCases('f', Buffer.from(`\uFEFF${line()}`, 'utf16le').toString())).toThrow('UTF-16');
});

test('what follows from the checks is made anew, and fields that a harness would run are dropped', () => {
  const [item] = parseCases(
    'f',
    line({ expected_behavior: ['stale'], needsJudge: true, provider: 'exec:x', setup: 'x' }),
  );
  expect(item).toMatchObject({ expected_behavior: ['runs `pnpm add`'], needsJudge: false, task: 'Add zod' });
  expect(JSON.stringify(item)).not.toMatch(/provider|setup/);
});
