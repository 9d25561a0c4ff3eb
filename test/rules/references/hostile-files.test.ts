import { expect, test } from 'vitest';
import { NODE, PYTHON, workshop } from './cases.ts';

const repeated = (text, length = 1e6) => text.repeat(length / text.length);
const references = async (check) => (await check()).findings.map(({ reference }) => reference);

// Each of these overflows the native parser's stack, which would end the process.
test.each([
  ['else if', `export {}; if (a) b;${repeated('else if (a) b;')}`],
  ['typeof', `export const a = ${repeated('typeof ')}b`],
  ['new', `export const a = ${repeated('new ')}b`],
  ['do', `export {}; ${repeated('do ')}`],
  ['a sum over many lines', `export const a = ${repeated('b +\n')}b`],
  ['brackets that strings seem to close', `export const a = ${repeated('(")",')}`],
  ['brackets behind a quote in a pattern', `export const a = /"/ + ${repeated('(')}`],
])('a module of endless %s is not parsed, and the others are still checked', async (_, text) => {
  const { agent, check } = workshop({ ...NODE, 'src/deep.ts': text });
  agent.write('src/a.ts', "import { b } from './deep';\nimport { total } from './cart';");
  expect(await references(check)).toEqual(['total']);
});

test('a long module of ordinary code, with or without semicolons, is parsed', async () => {
  for (const end of [';\n', '\n']) {
    const text = Array.from({ length: 3000 }, (_, index) => `export const a${index} = new Map<string, ')'>()${end}`);
    const { agent, check } = workshop({ ...NODE, 'src/long.ts': text.join('') });
    agent.write('src/a.ts', "import { total } from './long';");
    expect(await references(check)).toEqual(['total']);
  }
});

test('a manifest that is nested without end is named as not checked', async () => {
  const { agent, check } = workshop({ ...PYTHON, 'pyproject.toml': `${repeated('a.', 2e5)}a = 1` });
  agent.write('shop/app.py', 'import flaskk');
  expect(await check()).toMatchObject({ findings: [], notChecked: [expect.stringContaining('pyproject.toml')] });
});

test('a huge line of .gitignore is passed over, and the other lines hold', async () => {
  const { agent, check } = workshop({ ...NODE, '.gitignore': `${repeated('a', 3e6)}\r\nprivate/\r\n` });
  agent.miss('private/notes.ts').miss('src/basket.ts');
  expect(await references(check)).toEqual(['src/basket.ts']);
});

test("a wildcard in the name of the project's folder does not make a path a pattern", async () => {
  const { agent, check } = workshop({}, { cwd: '/home/dev/what if?' });
  agent.miss('src/basket.ts').miss('src/*.ts');
  expect(await references(check)).toEqual(['src/basket.ts']);
});
