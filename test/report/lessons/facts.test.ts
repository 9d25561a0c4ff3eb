import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../../support/lessons.ts';
import { sandbox } from '../../support/sandbox.ts';

const PASS = 'Tests  3 passed (3)';
const linesOf = async (...days) => (await days.reduce((shop, steps) => shop.day(steps), project()).learned()).lines;

describe('a failing command followed by one that worked', () => {
  test.each([
    [
      '`pnpm vitest run` works; `pnpm test` ran until it timed out.',
      (s) => s.bash('pnpm test', 'Command timed out after 2m 0s', 143).bash('pnpm vitest run', PASS),
    ],
    [
      '`uv run pytest` works; `pytest` fails.',
      (s) =>
        s
          .bash('pytest tests/test_a.py', "ModuleNotFoundError: No module named 'shop'", 2)
          .bash('uv run pytest tests/test_a.py', PASS),
    ],
    [
      "`python` is not on the agent's PATH; `python3` works.",
      (s) => s.bash('python seed.py', 'bash: python: command not found', 127).bash('python3 seed.py', 'Seeded.'),
    ],
    [
      'There is no `npm run test`; `npm run test:unit` works.',
      (s) => s.bash('npm run test', 'npm error Missing script: "test"', 1).bash('npm run test:unit', PASS),
    ],
    [
      'There is no `npm test`; `npx vitest run` works.',
      (s) =>
        s
          .bash('npm test', 'npm error Missing script: "test"', 1)
          .read('package.json', '{}')
          .bash('npx vitest run', PASS),
    ],
    [
      "`go test` fails in the project's root; it works in `server`.",
      (s) =>
        s
          .bash('go test ./...', 'directory prefix . does not contain main module', 1)
          .bash('cd server && go test ./...', 'ok  shop'),
    ],
    [
      '`npm test` failed until `TZ=UTC` was set.',
      (s) => s.bash('npm test', '2 failed', 1).bash('TZ=UTC npm test', PASS),
    ],
    [
      '`npm test -- --runInBand` works; `npm test` fails.',
      (s) => s.bash('npm test', 'deadlock detected\n2 failed', 1).bash('npm test -- --runInBand', PASS),
    ],
    [
      '`npm test` failed until `docker compose up -d db` had run.',
      (s) => s.bash('npm test', 'ECONNREFUSED', 1).bash('docker compose up -d db').bash('npm test', PASS),
    ],
    [
      '`npm run build` failed until `npx prisma generate` had run.',
      (s) => s.bash('npm run build', 'error TS2305', 1).bash('npx prisma generate').bash('npm run build', 'built'),
    ],
    [
      'The repository refuses `gh pr merge --squash`; `--rebase` works.',
      (s) =>
        s
          .prompt('merge the PR')
          .bash('gh pr merge 7 --squash', 'Squash merges are not allowed on this repository.', 1)
          .bash('gh pr merge 7 --rebase'),
    ],
  ])('%s', async (fact, steps) => {
    expect(await linesOf(steps)).toEqual([fact]);
  });

  test.each([
    ['an edit mended it', (s) => s.bash('npm test', '1 failed', 1).edit('a.ts', 'a', 'b').bash('npx vitest run', PASS)],
    ['it was flaky', (s) => s.bash('npm test', '1 failed', 1).bash('npm test', PASS)],
    ['fewer tests ran', (s) => s.bash('npm test', '1 failed', 1).bash('npm test -- src/a.test.ts', PASS)],
    ['another suite ran', (s) => s.bash('npm run test:e2e', '1 failed', 1).bash('npm run test:unit', PASS)],
    ['snapshots were overwritten', (s) => s.bash('npx jest', '1 failed', 1).bash('npx jest --updateSnapshot', PASS)],
    ['a pipe hid the failure', (s) => s.bash('pytest', 'ImportError', 2).bash('uv run pytest | tail -3', '2 failed')],
    ['another linter passed', (s) => s.bash('npx eslint .', '2 problems', 1).bash('npx biome check .')],
    ['the error was only quoted', (s) => s.bash('cat ci.log', 'bash: python: command not found').bash('python3 a.py')],
  ])('is no fact when %s', async (_, steps) => {
    expect(await linesOf(steps, steps)).toEqual([]);
  });

  test('is dropped once the command works', async () => {
    const learn = (s) => s.bash('npm test', '2 failed', 1).bash('TZ=UTC npm test', PASS);
    expect(await linesOf(learn, (s) => s.bash('npm test', PASS))).toEqual([]);
  });

  test('is doubtful for a command that has mostly worked', async () => {
    const learn = (s) => s.bash('npm test', '2 failed', 1).bash('TZ=UTC npm test', PASS);
    const pass = (s) => s.bash('npm test', PASS);
    expect(await linesOf(pass, pass, pass, learn)).toEqual([]);
  });

  test('a wrapper that cannot run a program', async () => {
    const slip = (s) => s.bash('rtk bun test', "error: unrecognized subcommand 'bun'", 2).bash('bun test', PASS);
    expect(await linesOf(slip, slip)).toEqual(['`rtk` cannot run `bun`; `bun` works by itself.']);
  });

  test.each([
    ['git -C api gc --dry-run', "error: unknown option `dry-run'", []],
    ['cat a.yml | kubectl apply --fast', 'unknown flag: --fast', ['`kubectl apply` has no `--fast` option here.']],
    ['ls | grep cart --colr', "unrecognized option '--colr'", ['`grep` has no `--colr` option here.']],
  ])("a subcommand's option is not called the program's: %s", async (command, output, lines) => {
    const slip = (s) => s.bash(command, output, 1);
    expect(await linesOf(slip, slip)).toEqual(lines);
  });

  test('a cheap slip stays doubtful until it comes again', async () => {
    const slip = (s) => s.bash('gh pr diff 7 --stat', 'unknown flag: --stat', 1);
    expect(await linesOf(slip)).toEqual([]);
    expect(await linesOf(slip, slip)).toEqual(['`gh pr diff` has no `--stat` option here.']);
  });
});

test('a wrong path gives the right one and the line that misled the agent, until the file exists', async () => {
  const shop = project().day((s) =>
    s
      .call('Read', { file_path: `${s.cwd}/src/utils/auth.ts` }, 'File does not exist.', true)
      .read('src/lib/auth.ts', 'export {}'),
  );
  shop.write('src/lib/auth.ts', 'export {}');
  shop.write('AGENTS.md', '# Shop\nThe auth helpers are in `src/utils/auth.ts`.\n');
  expect((await shop.learned()).lines).toEqual([
    '`src/utils/auth.ts` does not exist, though AGENTS.md line 2 names it; `src/lib/auth.ts` worked in its place.',
  ]);
  shop.write('src/utils/auth.ts', 'export {}');
  expect((await shop.learned()).lines).toEqual([]);
});

describe('dropped work', () => {
  const tryRedis = (s) =>
    s.prompt('Add rate limiting').bash('npm install redis').write('src/limit.ts', 'redis').reply('It uses Redis.');

  test("is remembered with the user's reason and the revert", async () => {
    const { memory } = await project()
      .day((s) =>
        tryRedis(s)
          .prompt('Revert that. Redis is too heavy for this, keep it in memory.')
          .bash('git revert --no-edit HEAD', '[main a41c9e2] Revert "Limit"')
          .reply('Reverted.'),
      )
      .learned();
    expect(memory).toContain(
      '- `redis` for "Add rate limiting": "Redis is too heavy for this, keep it in memory." (reverted in `a41c9e2`)',
    );
  });

  test('is remembered after a rewind', async () => {
    const steps = (s) =>
      tryRedis(s).rewind('Add rate limiting').prompt('Add rate limiting in memory. Redis is overkill.').reply('Done.');
    expect(await linesOf(steps)).toEqual(['`redis` for "Add rate limiting": "Redis is overkill."']);
  });

  test('without a reason is not', async () => {
    expect(await linesOf((s) => tryRedis(s).prompt('revert that').bash('git restore .').reply('Reverted.'))).toEqual(
      [],
    );
  });

  test('a command declined twice is remembered, until the user lets it run', async () => {
    const decline = (s) =>
      s.declined('Bash', { command: 'git push origin main' }).prompt('show me the diff').reply('Here.');
    expect(await linesOf(decline)).toEqual([]);
    expect(await linesOf(decline, decline)).toEqual([
      'The user declined `git push origin main` twice, and never let it run afterwards.',
    ]);
    expect(await linesOf(decline, decline, (s) => s.bash('git push origin main'))).toEqual([]);
  });
});

describe('where the work stands', () => {
  const work = (s) =>
    s
      .bash('git commit -am wip', '[main a41c9e2] wip')
      .prompt("Let's go with semicolons as the separator.")
      .reply('OK.')
      .prompt('Add the customer name to each exported row')
      .edit('src/rows.ts', 'a', 'b')
      .bash('npm run lint')
      .bash('pnpm vitest run orders', 'Tests  1 failed | 2 passed', 1)
      .reply('One test still fails.');

  test.skipIf(spawnSync('git', ['--version']).status !== 0)('the handoff and the memory tell it', async () => {
    const shop = project().day(work);
    shop.machine.env.PATH = process.env.PATH;
    shop.write('src/rows.ts', 'b');
    for (const args of [['init'], ['add', '.']])
      spawnSync('git', args, { cwd: shop.project, env: { PATH: process.env.PATH } });
    const { memory, handoff } = await shop.learned();
    expect(memory).toContain(
      '- Last goal: "Add the customer name to each exported row" `pnpm vitest run orders` still fails (1 test). Not committed: `src/rows.ts`.',
    );
    expect(handoff.split('\n').filter((line) => line.startsWith('- '))).toEqual([
      '- The session began with: "Add the order export, part 1"',
      '- The latest task: "Add the customer name to each exported row"',
      "- Let's go with semicolons as the separator.",
      '- Changed `src/export.ts`, `src/rows.ts`.',
      '- Committed `a41c9e2`.',
      '- Passed after the last edit: `npm run lint`.',
      '- `pnpm vitest run orders` still fails (1 test).',
      '- `src/rows.ts`',
      '- Mend what fails in `pnpm vitest run orders`.',
    ]);
  });

  const standingAfter = async (work) => (await project().day(work).learned()).report.standing;

  test.each([
    ['pytest tests/cart.py', 'pytest tests/user.py', true],
    ['pytest tests/cart.py::test_sum', 'pytest tests/cart.py', false],
    ['pytest tests/cart.py', 'pytest', false],
    ['pytest tests/api/views.py', 'pytest tests/web/views.py', true],
    ['go test ./pkg/authz/...', 'go test ./pkg/auth/...', true],
    ['npx tsc -p api/tsconfig.json', 'npx tsc -p web/tsconfig.json', true],
    ['python manage.py test shop.test_cart', 'python manage.py test', false],
    ['npx jest src/a.test.ts', 'npx jest --config jest.config.js', false],
    ['npx jest src/cart.test.ts', 'npx jest src/cart', false],
    ['go test ./cmd/...', 'go test ./cmd/... ./api/...', false],
    ['cd api && npm test', 'cd ../web && npm test', true],
    ['cd api && npm test', 'cd .. && npm test', false],
    ['cd web && go test ./cmd/...', 'cd .. && go test ./cmd/...', false],
  ])('after `%s` failed and `%s` passed, it still fails: %s', async (failed, passed, fails) => {
    const { failing, passing } = await standingAfter((s) => s.bash(failed, '1 failed', 1).bash(passed, PASS));
    expect([failing.length, passing.length]).toEqual(fails ? [1, 0] : [0, 1]);
  });

  test('a mistyped folder fails no test', async () => {
    const mistyped = (s) => s.bash('pytest test/cart.py', 'ERROR: file or directory not found: test/cart.py', 4);
    expect(await standingAfter((s) => mistyped(s).bash('pytest tests/cart.py', PASS))).toMatchObject({
      failing: [],
      passing: ['pytest tests/cart.py'],
    });
  });

  test.each([
    ["sed -i 's/a/b/' package.json", 'package.json'],
    ["rm src/cart.ts; echo 'x' > src/cart.ts", 'src/cart.ts'],
  ])('`%s` outdates a pass', async (command, file) => {
    const standing = await standingAfter((s) => s.bash('npm test', PASS).bash(command));
    expect(standing).toMatchObject({ passing: [], changed: ['src/export.ts', file] });
  });

  test('an edit by a shell command counts, and a log does not', async () => {
    const after = (command) => standingAfter((s) => s.bash('npm test', PASS).bash(command));
    expect(await after("sed -i 's/a/b/' 'src/My Page.ts'")).toMatchObject({
      passing: [],
      changed: ['src/export.ts', 'src/My Page.ts'],
    });
    expect(await after('git diff > fix.patch; echo 1 > t.js; rm t.js')).toMatchObject({
      passing: ['npm test'],
      changed: ['src/export.ts'],
    });
  });

  test('the handoff counts a commit that printed no hash', async () => {
    const { handoff } = await project()
      .day((s) =>
        s
          .bash('git commit -am a', '[main a41c9e2] a')
          .bash('git commit -qam b', '')
          .bash('git commit -q --amend', '')
          .bash('git commit -am c; git status', 'nothing to commit'),
      )
      .learned();
    expect(handoff).toContain('Committed `a41c9e2` and 1 more.');
  });

  test.each([
    ['git commit -qm a && git push -q', '', 0, 1],
    [
      'git add a && git commit -qm a && git add b && git commit -qm b && git log -1 --oneline',
      'a41c9e2 Fix error',
      0,
      2,
    ],
    ['git commit -m a | tail -1', ' 1 file changed, 5 insertions(+)', 0, 1],
    ['git commit -qm a && git push', "error: failed to push some refs to 'origin'", 1, 1],
    ['git commit -m a && git push', '[main a41c9e2] a\nremote: denied', 1, 1],
    ['git commit -m a && git commit -am b', '[main a41c9e2] a\n[main b52d0f3] b', 0, 2],
    ['git commit -qm a && git push', 'husky - pre-commit script failed (code 1)', 1, 0],
    ['git commit -qm a; git push', 'nothing to commit, working tree clean\nEverything up-to-date', 0, 0],
    ['git commit -qm a || true', '', 0, 0],
    ['git commit -m a | tail -1', '1 test failed', 0, 0],
    ['git commit -qm a && git push', 'Command running in background with ID: b1', 0, 0],
    ['git init -q /tmp/trial && git -C /tmp/trial commit -qm a && ls', '', 0, 0],
  ])('the commits of %j, which printed %j', async (command, output, exit, count) => {
    const { report } = await project()
      .day((s) => s.bash(command, output, exit))
      .learned();
    expect(report.standing.commitCount).toBe(count);
  });

  test.skipIf(spawnSync('git', ['--version']).status !== 0)(
    "uncommitted work is that of the session's checkout",
    async () => {
      const box = sandbox();
      const cwd = join(box.home, 'feature');
      const git = (...args) =>
        spawnSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
          cwd: box.project,
          env: { PATH: process.env.PATH },
        });
      for (const line of ['init', 'commit --allow-empty -m a', `worktree add ${cwd}`]) git(...line.split(' '));
      box.write('stray.txt', '');
      box.save(
        box
          .session({ cwd })
          .prompt('Add a cart page')
          .edit(box.write(join(cwd, 'cart.ts'), 'b'), 'a', 'b')
          .reply('Done.'),
      );
      box.machine.env.PATH = process.env.PATH;
      expect((await box.report()).standing.uncommitted).toEqual(['cart.ts']);
    },
  );

  test('a pass ends a failure, but a pass of one file does not', async () => {
    const failing = async (command) =>
      (
        await project()
          .day((s) => s.bash('npm test', '1 failed', 1).bash(command, PASS))
          .learned()
      ).report.standing.failing;
    expect(await failing('npm test')).toEqual([]);
    expect(await failing('npm test src/a.test.ts')).toMatchObject([{ command: 'npm test' }]);
  });
});
