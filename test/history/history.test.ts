import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeToken, hook, shellCall, storeOf } from '../support/always-on.ts';
import { sandbox } from '../support/sandbox.ts';

const entriesIn = (box) => Object.keys(box.files(join(storeOf(box), 'sessions')));
const promptsIn = (report) => report.nodes.map(({ text }) => text);

function steered(box, options = {}) {
  return box
    .session(options)
    .prompt('Add validation to the checkout form')
    .declined('Bash', { command: 'npm install zod' }, 'Always use pnpm here, never npm.')
    .bash('pnpm add zod', 'added 1 package')
    .reply('Added zod.')
    .prompt(`Now call the payment API with ${fakeToken()}`)
    .bash('psql postgres://app:Tr0ub4dor33x@db.example.com/shop')
    .bash('echo Tr0ub4dor33x', '', 1)
    .rewind(`Now call the payment API with ${fakeToken()}`)
    .prompt('Write the coupon tests first')
    .write('src/coupon.test.ts', 'test("coupon", () => {})')
    .reply('Done.');
}

async function expectWarmToEqualCold(box) {
  const warm = JSON.stringify(await box.report());
  expect(warm).toBe(JSON.stringify(await box.report({ history: false })));
  expect(JSON.stringify(await box.report())).toBe(warm);
}

describe('a warm run equals a cold one, byte for byte', () => {
  test('after each append, also one that ends in mid-line', async () => {
    const box = sandbox();
    const session = steered(box);
    const file = box.save(session);
    const text = `${session}`;
    const firstLine = text.indexOf('\n') + 1;
    writeFileSync(file, text.slice(0, firstLine));
    for (const piece of text.slice(firstLine).match(/.{1,400}?\n|.{1,400}/gs)) {
      appendFileSync(file, piece);
      await expectWarmToEqualCold(box);
    }
    expect(promptsIn(await box.report())).toContain('Write the coupon tests first');
  });

  test.each([
    ['an edit that keeps the size', (text) => text.replace('coupon tests', 'refund tests')],
    ['a cut', (text) => text.slice(0, text.lastIndexOf('{"parentUuid"', text.indexOf('Write the coupon')))],
    [
      'an edit and an append',
      (text) => `${text.replace('checkout form', 'login form')}{"type":"summary","summary":"Forms"}\n`,
    ],
    ['a line taken out', (text) => text.replace(/^.*"Added zod.".*\n/m, '')],
  ])('after a rewrite: %s', async (_, rewrite) => {
    const box = sandbox();
    const file = box.save(steered(box));
    const before = await box.report();
    writeFileSync(file, rewrite(readFileSync(file, 'utf8')));
    await expectWarmToEqualCold(box);
    expect(await box.report()).not.toEqual(before);
  });

  test.each([
    ['CLAUDE.md', 'Always use pnpm here, never npm.'],
    [
      'steerlog.json',
      JSON.stringify({ rules: [{ id: 'team/no-psql', severity: 'high', reason: 'No psql.', program: 'psql' }] }),
    ],
  ])('after a change of %s', async (path, content) => {
    const box = sandbox();
    box.save(steered(box));
    const before = await box.report();
    box.write(path, content);
    await expectWarmToEqualCold(box);
    expect(await box.report()).not.toEqual(before);
  });

  test('after another version of the reader stored it', async () => {
    const box = sandbox();
    box.save(steered(box));
    await box.run();
    const [entry] = entriesIn(box);
    const built = readFileSync(entry, 'utf8');
    await expectWarmToEqualCold(box);
    expect(readFileSync(entry, 'utf8')).not.toBe(built);
    expect(entriesIn(box)).toEqual([entry]);
  });
});

describe('what outlives a transcript', () => {
  test.each([
    ['deleted', (file) => rmSync(file)],
    ['emptied', (file) => writeFileSync(file, '')],
    ['renamed', (file) => renameSync(file, file.replace('.jsonl', '-1.jsonl'))],
  ])('lessons, evals and commands, when it is %s and the artifacts are cleaned', async (_, lose) => {
    const box = sandbox();
    const file = box.save(steered(box));
    expect((await box.run()).stderr).toContain('history is kept');
    const snapshot = async () => {
      const { lessons, evalCandidates } = JSON.parse((await box.run(['--json'])).stdout);
      const commands = JSON.parse((await box.run(['commands', '--json'])).stdout).map(({ command }) => command);
      return {
        lessons: lessons.map(({ id, text }) => [id, text]),
        evals: evalCandidates.map(({ id }) => id),
        commands,
      };
    };
    const before = await snapshot();
    expect(JSON.stringify(before.lessons)).toContain('pnpm');
    expect(before.evals).not.toEqual([]);
    expect(before.commands).toHaveLength(4);
    lose(file);
    rmSync(join(box.project, '.steerlog'), { recursive: true });
    expect(await snapshot()).toEqual(before);
  });

  test.each(['Write the coupon', 'added 1 package', 'Always use pnpm'])(
    'all of its records and outcomes, when it is torn off at "%s"',
    async (words) => {
      const box = sandbox();
      const file = box.save(steered(box));
      const text = readFileSync(file, 'utf8');
      const essence = async () => {
        const { nodes, lessons } = await box.report();
        return [nodes.map((node) => [node.text, node.status, node.actions]), lessons.map((lesson) => lesson.text)];
      };
      const before = await essence();
      writeFileSync(file, text.slice(0, text.indexOf(words)));
      expect(await essence()).toEqual(before);
      expect(await essence()).toEqual(before);
      writeFileSync(file, text);
      await expectWarmToEqualCold(box);
    },
  );

  test("a response's last count of tokens, when it is torn off in that response", async () => {
    const box = sandbox();
    const session = box.session().prompt('Add a search box').reply('Looking.');
    const { message } = session.records.at(-1);
    const content = [{ type: 'text', text: 'Added.' }];
    session.add('assistant', { message: { ...message, content, usage: { ...message.usage, output_tokens: 9000 } } });
    const file = box.save(session);
    const { cost } = await box.report();
    writeFileSync(file, `${session}`.slice(0, -20));
    expect((await box.report({ history: false })).cost.costUsd).toBeLessThan(cost.costUsd);
    expect((await box.report()).cost).toEqual(cost);
  });

  test('the old records, when a session starts its file afresh', async () => {
    const box = sandbox();
    const session = box.session().prompt('Add a search box').reply('Added.');
    const file = box.save(session);
    await box.report();
    const old = `${session}`.length;
    writeFileSync(file, `${session.prompt('Now sort the results by price').reply('Sorted.')}`.slice(old));
    expect(promptsIn(await box.report())).toEqual(['Add a search box', 'Now sort the results by price']);
  });

  test('a worktree that was removed keeps its sessions, also what they did after the last run', async () => {
    const box = sandbox();
    const worktree = join(box.home, 'feature');
    box.write(join(worktree, '.git'), `gitdir: ${box.project}/.git/worktrees/feature\n`);
    box.write('.git/worktrees/feature/gitdir', `${worktree}/.git\n`);
    const session = box.session({ cwd: worktree }).prompt('Add a search box').write('search.ts', 'export {}');
    box.save(session);
    await box.report();
    box.save(session.prompt('Now sort the results by price').reply('Sorted.'));
    for (const folder of [worktree, join(box.project, '.git/worktrees')]) rmSync(folder, { recursive: true });
    const report = await box.report();
    expect(promptsIn(report)).toEqual(['Add a search box', 'Now sort the results by price']);
    expect(report.nodes[0].filesTouched).toEqual(['search.ts']);
  });
});

describe('the store', () => {
  test('holds no secret', async () => {
    const box = sandbox();
    box.save(steered(box));
    await box.run(['commands']);
    const stored = Object.values(box.files(storeOf(box))).join();
    expect(stored).toContain('psql postgres://app:[REDACTED');
    for (const secret of [fakeToken(), 'Tr0ub4dor33x']) expect(stored).not.toContain(secret);
  });

  test.each(['project.json', 'sessions'])('of a newer version is refused and left untouched: %s', async (part) => {
    const box = sandbox();
    box.save(steered(box));
    await box.run();
    const file = part === 'sessions' ? entriesIn(box)[0] : join(storeOf(box), part);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"version": ?1/, '"version":99'));
    const before = box.files(storeOf(box));
    for (const args of [[], ['history', 'erase', '--yes', '--project'], ['watch', '--once']])
      expect(await box.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('format version 99') });
    expect(box.files(storeOf(box))).toEqual(before);
  });

  test('rebuilds a damaged entry, or keeps and names it when its transcript is gone', async () => {
    const box = sandbox();
    const file = box.save(steered(box));
    const whole = await box.report();
    const [entry] = entriesIn(box);
    const damage = () => writeFileSync(entry, readFileSync(entry, 'utf8').replace('checkout form', 'checkout farm'));
    damage();
    expect(await box.report()).toEqual(whole);
    damage();
    rmSync(file);
    expect((await box.run()).stderr).toContain('is damaged or unreadable, and its transcript is gone');
    expect(existsSync(entry)).toBe(true);
  });

  test("sweeps a killed run's drafts, and leaves those of a run that goes on", async () => {
    const box = sandbox();
    box.save(steered(box));
    await box.run();
    const folders = [join(storeOf(box), 'sessions'), storeOf(box), join(box.project, '.steerlog')];
    const drafts = (pid) => folders.map((folder) => box.write(join(folder, `a.json.${pid}-abc123.steerlog.tmp`), '{'));
    const [dead, live] = [drafts(2 ** 22 + 1), drafts(process.pid)];
    await box.run();
    expect(dead.filter(existsSync)).toEqual([]);
    expect(live.filter(existsSync)).toEqual(live);
  });
});

describe('a project that was moved', () => {
  async function moved() {
    const box = sandbox();
    const unwanted = box.session({ name: 'unwanted' }).prompt('Plan the walrus merger').bash('cat walrus.md');
    box.save(unwanted);
    const file = box.save(steered(box));
    await hook(box, shellCall(box, 'logged', 'echo before'));
    await box.run(['history', 'erase', '--yes', '--session', unwanted.id]);
    const before = JSON.parse((await box.run(['--json'])).stdout);
    const store = storeOf(box);
    rmSync(file);
    const cwd = join(box.home, 'market');
    renameSync(box.project, cwd);
    return { box, before, store, cwd, run: (...args) => box.run(args, { cwd }) };
  }

  test('adopts its history, log and erasures, beside what it has gathered since', async () => {
    const { box, before, store, cwd, run } = await moved();
    expect((await run()).stderr).toContain('history adopt');
    box.save(box.session({ name: 'later', cwd, start: '2026-12-05T09:00:00Z' }).prompt('Add a footer'));
    await hook(box, { ...shellCall(box, 'logged', 'echo after'), cwd });
    await run();
    expect((await run('history', 'adopt', '../shop')).code).toBe(0);
    const after = JSON.parse((await run('--json')).stdout);
    expect(promptsIn(after)).toEqual([...promptsIn(before), 'Add a footer']);
    expect(after.lessons.map(({ text }) => text)).toEqual(before.lessons.map(({ text }) => text));
    expect(after.nodes.flatMap(({ filesTouched }) => filesTouched)).toContain('src/coupon.test.ts');
    const { stdout } = await run('commands', '--session', 'logged');
    expect(stdout.match(/echo \w+/g).sort()).toEqual(['echo after', 'echo before']);
    expect(existsSync(store)).toBe(false);
  });

  test('adopts nothing from a folder that is still there, has no history, or has a newer one', async () => {
    const { box, store, run } = await moved();
    for (const path of ['.', '../nowhere']) expect((await run('history', 'adopt', path)).code).toBe(2);
    const [entry] = Object.keys(box.files(join(store, 'sessions')));
    writeFileSync(entry, readFileSync(entry, 'utf8').replace('"version":1', '"version":99'));
    const before = box.files(join(store, '..'));
    expect((await run('history', 'adopt', '../shop')).stderr).toContain('format version 99');
    expect(box.files(join(store, '..'))).toEqual(before);
  });

  test('adopts its history though a link was left in the old place', async () => {
    const { box, before, cwd, run } = await moved();
    symlinkSync(cwd, box.project);
    box.save(box.session({ name: 'unread', start: '2026-12-05T09:00:00Z' }).prompt('Add a footer'));
    expect((await run('history', 'adopt', box.project)).code).toBe(0);
    expect(promptsIn(JSON.parse((await run('--json')).stdout))).toEqual([...promptsIn(before), 'Add a footer']);
  });

  test('adopts the transcripts of a place that steerlog never ran in', async () => {
    const box = sandbox();
    box.save(box.session().prompt('Add a footer'));
    const cwd = join(box.home, 'market');
    renameSync(box.project, cwd);
    expect((await box.run(['history', 'adopt', '~/shop'], { cwd })).code).toBe(0);
    expect(promptsIn(JSON.parse((await box.run(['--json'], { cwd })).stdout))).toEqual(['Add a footer']);
  });

  test('can be erased by its old path', async () => {
    const { box, store, run } = await moved();
    expect((await run('history', 'erase', '--yes', '--project', '--dir', box.project)).stdout).toContain(
      'Erased 2 sessions',
    );
    expect(Object.values(box.files(store)).join()).not.toMatch(/checkout form|echo before/);
  });
});

test('a mistyped history command names the real ones', async () => {
  expect(await sandbox().run(['history', 'eras'])).toMatchObject({ code: 2, stderr: expect.stringContaining('erase') });
});

describe('history erase', () => {
  async function twoSessions() {
    const box = sandbox();
    const old = box
      .session({ name: 'old', start: '2026-10-01T09:00:00Z' })
      .prompt('Plan the walrus merger')
      .bash('cat walrus.md');
    const recent = box.session({ name: 'recent' }).prompt('Add a search box').bash('ls search');
    for (const session of [old, recent]) box.save(session);
    for (const [{ id }, command] of [
      [old, 'cat walrus.md'],
      [recent, 'ls search'],
    ])
      await hook(box, shellCall(box, id, command));
    for (const args of [[], ['commands']]) await box.run(args);
    const everything = () => Object.values({ ...box.files(storeOf(box)), ...box.files('.') }).join();
    return { box, old, recent, everything };
  }

  test('erases nothing with no terminal to ask in', async () => {
    const { box, everything } = await twoSessions();
    const before = everything();
    const { code, stderr } = await box.run(['history', 'erase', '--project'], { input: 'n\n' });
    expect([code, stderr, everything()]).toEqual([2, expect.stringContaining('--yes'), before]);
  });

  test('an aider run stays erased when lines come above or below it, and what follows is kept', async () => {
    const box = sandbox();
    const run = (day, prompt) => `# aider chat started at 2026-12-0${day} 10:00:00\n\n#### ${prompt}\n\nok\n\n`;
    const erased = run(2, 'Plan the walrus merger');
    box.write('.aider.chat.history.md', erased);
    await box.run(['history', 'erase', '--yes', '--project']);
    box.write(
      '.aider.chat.history.md',
      `${run(1, 'Add a cart')}${erased}#### Add a logo\n\nok\n\n${run(3, 'Add a footer')}`,
    );
    expect(promptsIn(await box.report())).toEqual(['Add a cart', 'Add a logo', 'Add a footer']);
  });

  test.each(['lib', '.'])('in %s, also erases from the repository around or within', async (place) => {
    const box = sandbox();
    for (const folder of ['.git', 'lib/.git']) box.write(join(folder, 'HEAD'), '');
    const inner = box.session({ name: 'inner', cwd: join(box.project, 'lib') }).prompt('Plan the walrus merger');
    for (const session of [inner, box.session().prompt('Add a footer')]) box.save(session);
    const run = (folder, ...args) => box.run(args, { cwd: join(box.project, folder) });
    for (const folder of ['.', 'lib']) expect((await run(folder, '--json')).stdout).toContain('walrus');
    await run(place, 'history', 'erase', '--yes', '--session', inner.id);
    expect(Object.values(box.files(join(storeOf(box), '..'))).join()).not.toContain('walrus');
    expect(promptsIn(JSON.parse((await run('.', '--json')).stdout))).toEqual(['Add a footer']);
  });

  test.each([
    ['session', ({ id }) => ['--session', id.slice(0, 8)]],
    ['date', () => ['--before', '2026-11-01']],
  ])('by %s is for good, though the transcript is still there', async (_, flags) => {
    const { box, old, everything } = await twoSessions();
    expect((await box.run(['history', 'erase', '--dry-run', ...flags(old)])).stdout).toContain('would erase 1 session');
    expect(everything()).toContain('walrus');
    expect((await box.run(['history', 'erase', '--yes', ...flags(old)])).stdout).toContain('Erased 1 session');
    expect(everything()).not.toContain('walrus');
    box.save(old);
    await box.run();
    expect((await box.run(['commands'])).stdout).toMatch(/^TIME.*\n.*ls search\n$/);
    expect(everything()).not.toContain('walrus');
    expect(readFileSync(join(storeOf(box), 'log/session.log'), 'utf8')).toContain('ls search');
  });

  test('by project leaves nothing to trace, and what a session does later is new', async () => {
    const { box, recent, everything } = await twoSessions();
    await box.run(['history', 'erase', '--yes', '--project']);
    expect(everything()).not.toMatch(/walrus|search/);
    expect((await box.run()).code).toBe(3);
    const timestamp = '2100-01-01T00:00:00Z';
    box.save(recent.add('user', { timestamp, message: { role: 'user', content: 'Now add a footer' } }));
    expect(promptsIn(await box.report())).toEqual(['Now add a footer']);
  });

  test('takes the copies in a fork along, and erasing a fork spares the original', async () => {
    for (const [erased, left] of [
      ['old', 'Go on with the budget'],
      ['fork', 'Plan the walrus merger'],
    ]) {
      const box = sandbox();
      const old = box.session({ name: 'old' }).prompt('Plan the walrus merger').reply('Planned.');
      const fork = box.session({ name: 'fork', start: '2026-12-02T09:00:00Z' });
      fork.records.push(...old.records.map((record) => ({ ...record, sessionId: fork.id })));
      fork.add('user', {
        parentUuid: old.records.at(-1).uuid,
        message: { role: 'user', content: 'Go on with the budget' },
      });
      for (const session of [old, fork]) box.save(session);
      await box.run(['history', 'erase', '--yes', '--session', { old, fork }[erased].id]);
      expect(promptsIn(await box.report())).toEqual([left]);
    }
  });

  test('spares a session that shares the short id of the shared log', async () => {
    const box = sandbox();
    for (const id of ['01a2d4c4-aaaa', '01a2d4c4-bbbb']) await hook(box, shellCall(box, id, `echo ${id}`));
    expect((await box.run(['history', 'erase', '--yes', '--session', '01a2d4c4'])).code).toBe(2);
    await box.run(['history', 'erase', '--yes', '--session', '01a2d4c4-a']);
    expect(box.read(join(storeOf(box), 'log/session.log'))).toMatch(/^.* echo 01a2d4c4-bbbb\n$/);
  });

  test.each([[[]], [['--session', '']], [['--session', 'zz']], [['--all-projects']]])('refuses %j', async (flags) => {
    const box = sandbox();
    box.save(steered(box));
    expect((await box.run(['history', 'erase', '--yes', ...flags])).code).toBe(2);
    expect(promptsIn(await box.report())).not.toEqual([]);
  });
});
