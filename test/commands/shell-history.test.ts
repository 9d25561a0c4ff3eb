import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  contacting,
  installing,
  installingFromManifest,
  matching,
  touching,
} from '../../src/commands/shell-history/filters.ts';
import { fakeToken, hook, shellCall } from '../support/always-on.ts';
import { sandbox } from '../support/sandbox.ts';

function project() {
  const box = sandbox();
  const first = box
    .session({ name: 'first' })
    .prompt('Fix the build')
    .bash('npm install left-pad@1.3.0')
    .bash('npm test', 'failed', 1)
    .bash('npm test');
  const second = box.session({ name: 'second', start: '2026-12-02T09:00:00Z' }).prompt('Ship it');
  second.bash('npm ci').bash('npm test').declined('Bash', { command: 'git push' });
  for (const session of [first, second]) box.save(session);
  const run = (...args) => box.run(['commands', ...args], { env: { TZ: 'UTC' } });
  const ask = async (...args) => JSON.parse((await run('--json', ...args)).stdout);
  const commands = async (...args) => (await ask(...args)).map(({ command }) => command);
  return { box, first, second, run, ask, commands };
}

describe('steerlog commands', () => {
  test('an empty or mistyped filter does not pass for an answer', async () => {
    const { first, run } = project();
    expect(await run('--installed', '')).toMatchObject({ code: 2, stdout: '' });
    expect((await run('--agent', 'cluade')).stderr).toMatch(/Nothing was searched.*Claude Code/);
    expect((await run('--session', first.id, 'walrus')).stderr).toContain('No command matches, in 1 session.');
  });

  test("one session's commands, with outcomes", async () => {
    const { first, run, ask } = project();
    expect(await ask('--session', first.id.slice(0, 8))).toMatchObject([
      {
        command: 'npm install left-pad@1.3.0',
        outcome: 'ok',
        time: '2026-12-01T09:01:16.000Z',
        agent: 'Claude Code',
        location: { line: 2 },
      },
      { command: 'npm test', outcome: 'error', exitCode: 1 },
      { command: 'npm test', outcome: 'ok' },
    ]);
    expect((await run('--outcome', 'error')).stdout).toMatch(
      /^TIME .*\n2026-12-01 09:01:25 {2}\w{8} {2}Claude Code {2}exit 1 +npm test\n$/,
    );
  });

  test('a window holds both its ends, and a day or a minute counts whole', async () => {
    const { commands } = project();
    expect(await commands('--since', '2026-12-01 09:01:16', '--until', '2026-12-01 09:01:25')).toHaveLength(2);
    expect(await commands('--until', '2026-12-01')).toHaveLength(3);
    expect(await commands('--since', '2026-12-02', '--until', '2026-12-02 09:01')).toHaveLength(3);
  });

  test('a pattern, the sessions that ran it, and the most frequent commands', async () => {
    const { first, second, run, ask, commands } = project();
    expect(await commands('^(git|npm c)')).toEqual(['npm ci', 'git push']);
    expect(await commands('--limit', '1', '-i', 'NPM')).toEqual(['npm test']);
    expect(await ask('npm test', '--by-session')).toMatchObject([
      { session: first.id, count: 2, failed: 1 },
      { session: second.id, count: 1, failed: 0 },
    ]);
    expect(await ask('--top', '--limit', '2')).toMatchObject([
      { command: 'npm test', count: 3 },
      { command: 'git push', refused: 1 },
    ]);
    expect(await run('npm (')).toMatchObject({ code: 2, stderr: expect.stringContaining('-F') });
  });

  test('an install in a window, and those that could have brought the package in unnamed', async () => {
    const { run, commands } = project();
    expect(await commands('--installed', 'left-pad', '--until', '2026-12-01')).toEqual(['npm install left-pad@1.3.0']);
    const later = await run('--installed', 'left-pad', '--since', '2026-12-02');
    expect(later).toMatchObject({ stdout: '', stderr: expect.stringContaining('1 install from a manifest') });
  });

  test('a command counts once, whether a fork, the log or Coograph repeats it', async () => {
    const { box, first, ask } = project();
    const fork = box.session({ name: 'fork', start: '2026-12-03T09:00:00Z' });
    fork.records.push(...first.records.map((record) => ({ ...record, sessionId: fork.id })));
    box.save(fork.bash('ls'));
    for (const command of ['npm test', 'npm test', 'npm test']) await hook(box, shellCall(box, first.id, command));
    box.write('.coograph/session.log', `[2026-12-01 09:01:25] [claude-code] [${first.id.slice(0, 8)}] npm test\n`);
    const sources = (await ask('test', '--session', first.id)).map(({ source, outcome }) => `${source} ${outcome}`);
    expect(sources.sort()).toEqual(['log unknown', 'transcript error', 'transcript ok']);
    expect(await ask('left-pad')).toMatchObject([{ session: first.id }]);
  });

  test("reads Coograph's logs: several lines to a command, CRLF, and secrets that it did not mask", async () => {
    const box = sandbox();
    const script = `cat <<EOF\r\n${fakeToken()}\r\nEOF\r\n`;
    box.write('.coograph/sessions/0123456789ab.log', `[2026-05-12 10:00:00] [codex-cli] ${script}`);
    box.write(
      '.coograph/session.log',
      `[2026-05-11 23:59:59] [opencode] [ses_1] [ -f a ] && ls\r\n[2026-05-12 10:00:00] [codex-cli] [01234567] ${script}`,
    );
    const ask = async (...args) =>
      JSON.parse((await box.run(['commands', '--json', ...args], { env: { TZ: 'Asia/Tokyo' } })).stdout);
    expect(await ask()).toMatchObject([
      { agent: 'OpenCode', session: 'ses_1', command: '[ -f a ] && ls', time: '2026-05-11T14:59:59.000Z' },
      { agent: 'Codex', session: '0123456789ab', command: expect.stringMatching(/^cat <<EOF\n\[REDACTED[^\n]+\nEOF$/) },
    ]);
    expect(await ask(fakeToken().slice(0, 10))).toEqual([]);
    expect(await ask('--log', '.coograph/sessions/0123456789ab.log')).toHaveLength(1);
  });

  test('--all-projects has those that steerlog never ran in, also after their folders and transcripts are gone', async () => {
    const { box, ask, commands } = project();
    const file = box.save(
      box
        .session({ name: 'blog', cwd: join(box.home, 'blog') })
        .prompt('Add a feed')
        .bash('pnpm add left-pad'),
    );
    expect(await commands('left-pad')).toHaveLength(1);
    const projects = async () =>
      (await ask('--all-projects', '--installed', 'left-pad')).map((row) => row.project).sort();
    expect(await projects()).toEqual(['~/blog', '~/shop']);
    rmSync(file);
    expect(await projects()).toEqual(['~/blog', '~/shop']);
  });

  test('a logged command reads back as it was run', async () => {
    const box = sandbox();
    const commands = ['ls', 'echo "größe ✓"\nprintf "a\\n"', 'pwd'];
    for (const command of commands) await hook(box, shellCall(box, 's', command));
    expect(JSON.parse((await box.run(['commands', '--json'])).stdout).map(({ command }) => command)).toEqual(commands);
  });

  test('says so when nothing is on record', async () => {
    expect(await sandbox().run(['commands'])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('hooks install'),
    });
  });
});

describe('what a command does', () => {
  const CASES = [
    [
      installing('left-pad'),
      [
        'npm i -D left-pad@1',
        'npm -w web install left-pad',
        'pnpm add -w left-pad',
        'pnpm -r add left-pad',
        'cd a && sudo yarn global add left-pad',
        'pnpm --filter web add "left-pad"',
        'npm i pad@npm:left-pad@1',
        'npx -y left-pad@latest',
        'npx -p left-pad pad',
        'bash -c "bun add left-pad"',
      ],
      [
        'npm i left-pad-x',
        'npm uninstall left-pad',
        'echo "npm i left-pad"',
        'npm view left-pad',
        'npm i @a/left-pad',
        'npm i --dry-run left-pad',
        'npx grep left-pad',
      ],
    ],
    [
      installing('@scope/cli@1.2.3'),
      ['npm install @scope/cli', 'pnpm dlx @scope/cli@^1.2.0', 'npm i @scope/cli@1.2.3'],
      ['npm i @scope/cli@1.2.4', 'npm i cli'],
    ],
    [
      installing('python-dateutil'),
      [
        'python3 -m pip install "Python_Dateutil[tz]>=2"',
        'uv pip install python-dateutil==2.9.0',
        'uv run --with python-dateutil a.py',
        'poetry add python.dateutil',
      ],
      ['pip show python-dateutil', 'pip install -r python-dateutil'],
    ],
    [
      installingFromManifest(),
      [
        'npm ci',
        'yarn',
        'pnpm install --frozen-lockfile 2>&1 | tail',
        'pip install -r requirements.txt',
        'pip install -e .',
        'uv sync',
        'go mod tidy',
      ],
      ['npm install zod', 'yarn --version', 'apt-get update', 'yarn test', 'echo npm ci'],
    ],
    [
      touching('/shop/src', '/home/dev'),
      [
        'rm -rf src',
        'npx prettier --write ./src/a.ts',
        'cd src && cat a.ts',
        'echo a > /shop/src/b.ts',
        'mv a.ts src/',
      ],
      ['cat src2/a.ts', 'echo src', 'cat ../src/a.ts'],
    ],
    [touching('/home/dev/.ssh', '/home/dev'), ['cat ~/.ssh/config'], ['cat .ssh/config']],
    [
      contacting('example.com'),
      ['curl https://api.example.com/a', 'ssh me@example.com ls'],
      ['curl https://notexample.com', 'echo example.com'],
    ],
  ];

  test.each(
    CASES.flatMap(([does, yes, no]) => [...yes, ...no].map((command) => [command, yes.includes(command), does])),
  )('%s: %s', (command, expected, does) => expect(does(command, '/shop')).toBe(expected));

  test.each(['(a+)+b', 'a.*a.*a.*a.*b', '[[:alpha:]]+b'])('the pattern %s ends on hostile text', async (pattern) => {
    const matches = await matching(pattern);
    expect([matches('a'.repeat(50_000)), matches('aaaab')]).toEqual([false, true]);
  });
});
