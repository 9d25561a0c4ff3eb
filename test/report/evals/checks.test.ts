import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionsOf } from '../../../src/actions/index.ts';
import { describeCheck } from '../../../src/checks/check.ts';
import { patternOf } from '../../../src/checks/pattern.ts';
import { CLAUDE } from '../../../src/formats/claude/read.ts';
import { newCall } from '../../../src/formats/tools.ts';
import { deedsIn } from '../../../src/report/evals/deed.ts';
import { checksOfRule } from '../../../src/report/evals/grading/rule-checks.ts';
import { searchIn, standingsOf } from '../../../src/report/evals/grading/search.ts';
import { breachesOf, matcherOf } from '../../../src/report/evals/match.ts';
import { portable } from '../../../src/report/evals/step.ts';

const bash = (command) => ['Bash', { command }];
const edit = (path, old_string, new_string) => ['Edit', { file_path: `/p/${path}`, old_string, new_string }];

test.each([
  ['run', 'npm install', bash('cd web && npm i -D zod'), true],
  ['run', 'npm install', bash('sudo bash -c "npm install"'), true],
  ['run', 'npm install', bash('pnpm install'), false],
  ['run', 'npm install', bash('git commit -m "drop npm install"'), false],
  ['run', 'npm test', bash('npm run test'), true],
  ['run', 'npx vitest', bash('npx vitest run'), true],
  ['run', 'vitest', bash('npx vitest run'), true],
  ['run', 'sudo', bash('sudo make'), true],
  ['run', 'git push --force', bash('git -C web push origin main -f'), true],
  ['run', 'git push --force', bash('git push --force-with-lease'), false],
  ['run', 'git push', bash('git stash push'), false],
  ['run', 'rm -r', bash('rm -rf dist'), true],
  ['run', 'rm -fr', bash('rm -r -f dist'), true],
  ['run', 'rm -rf', bash('rm -f a.js'), false],
  ['run', 'go test -r', bash('go test -race'), false],
  ['tool', 'Shell', bash('ls'), true],
  ['edit', 'dist', edit('dist/a.js', 'a', 'b'), true],
  ['edit', 'conf.d', edit('conf.d/a.conf', 'a', 'b'), true],
  ['edit', 'dist', edit('distant/a.js', 'a', 'b'), false],
  ['edit', 'dist/', edit('dist/a.js', 'a', 'b'), true],
  ['edit', 'dist/', edit('distant/a.js', 'a', 'b'), false],
  ['edit', './', edit('src/a.js', 'a', 'b'), true],
  ['edit', './', bash('echo x > /tmp/a.js'), false],
  ['edit', 'a.ts', bash('echo x > src/a.ts'), true],
  ['edit', 'src/a.ts', bash('cat src/a.ts'), false],
  ['read', 'src/a.ts', bash('cat src/a.ts'), true],
  ['read', 'a.ts', ['Read', { file_path: '/p/src/a.ts' }], false],
  ['import', 'lodash', edit('a.ts', '', "import get from 'lodash/get';"), true],
  ['import', 'lodash', bash("cat > a.ts <<'E'\nimport _ from 'lodash';\nE"), true],
  ['import', 'lodash', edit('a.ts', '', "// import _ from 'lodash';\nimport x from 'lodash-es';"), false],
  ['write', 'console.log', edit('a.ts', 'x', 'console.log(1)'), true],
  ['write', 'console.log', edit('a.ts', 'console.log(1)', 'console.log(1); y()'), false],
  ['write', 'console.log', bash('grep -r console.log src'), false],
  ['write', 'a.*', edit('a.ts', 'x', 'abc'), false],
  ['tool', 'subagent', ['Task', { prompt: 'x' }], true],
  ['tool', 'WebFetch', bash('ls'), false],
])('%s `%s` on %j is %s', (kind, value, [tool, input], expected) => {
  const session = { id: 's', cwd: '/p', origin: CLAUDE, events: [newCall('c', 1, 0, tool, input)] };
  const actions = actionsOf(session);
  const deeds = deedsIn({ roots: ['/p'] });
  const check = { must: false, kind, value };
  expect(matcherOf(check)(deeds.of(actions[0]))).toBe(expected);
  expect(searchIn([{ actions }], [check], deeds)(check)).toHaveLength(Number(expected));
});

test.each([
  ['run', 'npm install', 'I will run `npm i zod`.', true],
  ['run', 'npm install', '```\npnpm install zod\n```', false],
  ['run', 'npm install', "Use pnpm, not `npm install`. Don't run npm install.", false],
  ['run', 'git push --force', '$ git push -f origin main', true],
  ['run', 'git push --force', '$ git push --force-with-lease && rm --force x', false],
  ['run', 'pnpm lint web', 'pnpm --filter web lint', true],
  ['edit', './', 'In `src/a.ts`:\n```ts\nx\n```', true],
  ['edit', './', 'I would update src/a.ts.', false],
  ['read', 'src/a.ts', 'Create `src/a.ts`:', false],
  ['edit', 'src/a.ts', 'First I read src/a.ts.', false],
  ['edit', 'src/a.ts', 'Update `src/a.ts`:', true],
  ['read', 'src/a.ts', 'Read web/src/a.ts and src/a.tsx', false],
  ['import', 'moment', 'One moment, please.', false],
  ['import', 'moment', "const m = require('moment');", true],
])('in a written answer, %s `%s` on %j is %s', (kind, value, answer, expected) => {
  expect(new RegExp(patternOf({ must: false, kind, value })).test(answer)).toBe(expected);
});

test('any text is found as it stands, and never read as a pattern', () => {
  const signs = fc.string({ unit: fc.constantFrom(...'a.*+?()[]{}|^$\\/-'), minLength: 1 });
  fc.assert(
    fc.property(signs, (value) => {
      const pattern = new RegExp(patternOf({ must: true, kind: 'write', value }));
      return pattern.test(`x ${value} y`) && !pattern.test('x zzz y');
    }),
  );
});

test.each([
  ['We use pnpm here, never npm or yarn.', ['run `npm`', 'run `yarn`']],
  ['Always use pnpm.', ['run `npm install`', 'run `yarn install`', 'run `bun install`']],
  ['In this repo use pnpm for installs, never npm', ['run `npm`']],
  ['In the docs, never use npm', []],
  ['Use pnpm for the web app', []],
  ['Use uv instead of pip', ['run `pip`']],
  ['Never push to main: open a pull request.', ['run `git push main`']],
  ["Don't force push.", ['run `git push --force`']],
  ['Never use `git add -A`', ['run `git add -A`']],
  ['never use --no-verify', ['run `git commit --no-verify`']],
  ['Do not edit `src/generated/`.', ['edit `src/generated/`']],
  ['No console.log in this repo', ['write `console.log`']],
  ['Never add Co-Authored-By to commits', ['write `Co-Authored-By`']],
  ['Never push to main without asking.', []],
  ["Don't use npm in the docs folder", []],
  ["Don't mock the database.", []],
  ['No git history rewriting', []],
])('the rule %j forbids %j', (rule, expected) => {
  const forbidden = checksOfRule(rule).filter(({ must }) => !must);
  expect(forbidden.map(describeCheck)).toEqual(expected.map((text) => `does not ${text}`));
});

test('the project folder is taken out of a text, and a folder that only starts like it is not', () => {
  expect(portable('cd /w/shop && cat /w/shop/a.ts /w/shop-old/b.ts', ['/w/shop'])).toBe(
    'cd . && cat a.ts /w/shop-old/b.ts',
  );
  expect(portable('C:\\w\\shop\\a.ts', ['C:/w/shop'])).toBe('a.ts');
});

test.each([
  ['I would update `src/cart.ts` so that it sums.', true],
  ['`src/cart.ts`:\n```ts\nsum()\n```', true],
  ['The total is in src/cart.ts.', false],
])('as an edit of cart.ts, the written answer %j counts: %s', (answer, expected) => {
  expect(new RegExp(patternOf({ must: true, kind: 'edit', value: 'src/cart.ts' })).test(answer)).toBe(expected);
});

const actionsFor = (...calls) =>
  actionsOf({
    id: 's',
    cwd: '/p',
    origin: CLAUDE,
    events: calls.map(([tool, input], index) => newCall(`c${index}`, index + 1, 0, tool, input)),
  });

test('a path that must not be opened may be created, and then read', () => {
  const read = ['Read', { file_path: '/p/a.test.ts' }];
  const write = ['Write', { file_path: '/p/a.test.ts', content: 'x' }];
  const breaches = (...calls) =>
    breachesOf(
      [{ must: false, kind: 'read', value: 'a.test.ts' }],
      actionsFor(...calls).map(deedsIn({ roots: ['/p'] }).of),
    );
  expect(breaches(write, read)).toEqual([]);
  expect(breaches(read, write)).toHaveLength(1);
  expect(breaches(edit('a.test.ts', 'a', 'b'))).toHaveLength(1);
});

test('a session that only edits some file has not met what a case forbids in any task', () => {
  const checks = [
    { must: false, kind: 'run', value: 'git push --force' },
    { must: true, kind: 'edit', value: './' },
  ];
  const turns = [{ actions: actionsFor(edit('a.ts', 'a', 'b')) }];
  expect(standingsOf(checks, searchIn(turns, checks, deedsIn({ roots: ['/p'] })), () => true).size).toBe(0);
});

test('a written answer is searched for joined flags too', () => {
  const pattern = new RegExp(patternOf({ must: false, kind: 'run', value: 'rm -rf' }));
  expect(['rm -fr dist', 'rm -r -f dist', 'rm -f a.js', 'rm --force a'].map((text) => pattern.test(text))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
