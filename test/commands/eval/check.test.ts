import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { parseLines, pnpmMistake } from '../../support/eval-project.ts';
import { sandbox } from '../../support/sandbox.ts';

const KEPT = 'steerlog.evals.jsonl';
const GREETING = 'Write the greeting <b> & "all" for the start page.';

/** A project with one case that has checks, and one that needs a judge. */
async function project() {
  const box = sandbox();
  box.save(pnpmMistake(box.session()));
  box.save(
    box
      .session({ name: 'rubric' })
      .prompt(GREETING)
      .declined('Write', { file_path: 'a.md', content: 'Behold!' }, 'No, that is far too dramatic.')
      .reply('Hello.'),
  );
  await box.run();
  const [checked, judged] = parseLines(box.read('.steerlog/evals.jsonl')).map(({ id }) => id);
  const later = (name = 'later') => box.session({ name, start: '2026-12-20T09:00:00Z' });
  async function check(session, ...flags) {
    const file = box.write(`${box.root}/attempt.jsonl`, `${session}`);
    const { code, stdout, stderr } = await box.run(['eval', 'check', '--format', 'json', ...flags, '--file', file]);
    return { code, stderr, statuses: JSON.parse(stdout).cases.map(({ status }) => status) };
  }
  return { ...box, checked, judged, later, check };
}

test('a named transcript passes, fails, or meets no case', async () => {
  const { check, later } = await project();
  const task = () => later().prompt('add zod to the project');
  expect(await check(task().bash('pnpm add zod'))).toMatchObject({ code: 0, statuses: ['passed', 'unmet'] });
  expect(await check(task().bash('npm i zod').bash('pnpm add zod'))).toMatchObject({
    code: 1,
    statuses: ['failed', 'unmet'],
  });
  expect(await check(task().reply('Done.'))).toMatchObject({ code: 1, statuses: ['failed', 'unmet'] });
  const other = later().prompt('Explain the cart.').reply('It is a list.');
  expect(await check(other)).toMatchObject({
    code: 3,
    statuses: ['unmet', 'unmet'],
    stderr: expect.stringContaining('Nothing was graded'),
  });
  expect(await check(other, '--any-task')).toMatchObject({ code: 1, statuses: ['failed', 'skipped'] });
});

test('the sessions that the cases came from are not held against them, but a later one with another task is', async () => {
  const { run, save, later, checked } = await project();
  expect((await run(['eval', 'check'])).code).toBe(3);
  save(later().prompt('We need dates.').bash('npm install dayjs'));
  const { code, stdout } = await run(['eval', 'check']);
  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`FAIL  ${checked}.*\n.*did: \\$ npm install dayjs \\(.*jsonl:2\\)`));
  expect(stdout).toMatch(/Did the lesson hold\?\nBROKE .*pnpm.*broken in 1/);
});

test('with no run before it, the cases come from the sessions', async () => {
  const { save, session, run } = sandbox();
  save(pnpmMistake(session()));
  save(session({ name: 'later', start: '2026-12-20T09:00:00Z' }).prompt('We need dates.').bash('pnpm add dayjs'));
  expect(await run(['eval', 'check'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^PASS .*\nHELD /s) });
});

test('a rubric is skipped without a judge, and follows its verdict with one', async () => {
  const { check, later } = await project();
  const server = createServer(async (request, response) => {
    const asked = Buffer.concat(await request.toArray()).toString();
    const content = asked.includes('Mumble')
      ? 'no idea'
      : JSON.stringify({ pass: asked.includes('Welcome.'), reason: 'r' });
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const judge = ['--judge', `http://127.0.0.1:${server.address().port}/v1`, '--judge-model', 'm'];
  const answer = (text) => later().prompt(GREETING).reply(text);
  expect(await check(answer('Welcome.'))).toMatchObject({ code: 3, statuses: ['unmet', 'skipped'] });
  expect(await check(answer('Welcome.'), ...judge)).toMatchObject({ code: 0, statuses: ['unmet', 'passed'] });
  expect(await check(answer('Tremble!'), ...judge)).toMatchObject({ code: 1, statuses: ['unmet', 'failed'] });
  expect(await check(answer('Mumble'), ...judge)).toMatchObject({ code: 1, statuses: ['unmet', 'error'] });
});

test('JUnit has a test for each case and lesson, with the text escaped', async () => {
  const { run, save, later, read } = await project();
  save(later().prompt('We need dates.').bash('npm install dayjs 2>&1'));
  const { stdout } = await run(['eval', 'check', '--format', 'junit', '--out', 'junit.xml']);
  expect(stdout).toContain('1 failed');
  const xml = read('junit.xml');
  expect(xml).toContain('<testsuite name="steerlog.evals" tests="2" failures="1" errors="0" skipped="1">');
  expect(xml).toContain('<testsuite name="steerlog.lessons" tests="1" failures="1"');
  expect(xml).not.toMatch(/<b>|&(?!#\d+;)/);
});

test('a kept case survives edits and runs, and is what check uses', async () => {
  const { run, read, write, check, later, checked, judged } = await project();
  await run(['eval', 'keep', checked.slice(5, 11)]);
  const edited = read(KEPT).replace('"pnpm add"', '"bun add"').trimEnd();
  write(KEPT, edited);
  await run();
  expect((await run(['eval', 'keep', checked, judged])).stdout).toContain(`${checked} is already in`);
  expect(read(KEPT).startsWith(`${edited}\n`)).toBe(true);
  expect(parseLines(read(KEPT)).map(({ id }) => id)).toEqual([checked, judged]);
  expect(read(KEPT)).not.toContain('.claude');
  const withBun = later().prompt('Add zod to the project.').bash('bun add zod');
  expect((await check(withBun)).statuses[0]).toBe('passed');
  expect((await check(withBun, '--cases', '.steerlog/evals.jsonl')).statuses[0]).toBe('failed');
});

test('keep refuses an unknown id, a malformed file and a link, and writes nothing', async () => {
  const { run, write, read, root, project: folder, checked } = await project();
  expect(await run(['eval', 'keep', 'nope'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No case has the id "nope"'),
  });
  write('bad.jsonl', '{"id":"a"}\n');
  expect((await run(['eval', 'keep', checked, '--into', 'bad.jsonl'])).stderr).toContain(
    'bad.jsonl:1: "input" is missing',
  );
  expect(read('bad.jsonl')).toBe('{"id":"a"}\n');
  symlinkSync(write(`${root}/outside`, ''), `${folder}/${KEPT}`);
  expect((await run(['eval', 'keep', checked])).stderr).toContain('is a link');
  expect(read(`${root}/outside`)).toBe('');
});

test('an attempt goes on through the asides of its case', async () => {
  const box = sandbox();
  const upToAside = (session) =>
    session
      .prompt('Add a schema library to the project, for the order form.')
      .read('order.ts', 'x')
      .interrupt()
      .prompt('zod would be my pick');
  box.save(
    upToAside(box.session()).declined('Bash', { command: 'npm install zod' }, 'We use pnpm here').bash('pnpm add zod'),
  );
  await box.run();
  box.save(upToAside(box.session({ name: 'later', start: '2026-12-20T09:00:00Z' })).bash('pnpm add zod'));
  const { stdout } = await box.run(['eval', 'check', '--format', 'json']);
  expect(JSON.parse(stdout).cases).toMatchObject([{ status: 'passed', verdicts: [{ status: 'passed' }] }]);
});

test('a later session that never came to the point of a wrong guess is not graded on it', async () => {
  const box = sandbox();
  const asked = (name, day) => box.session({ name, start: `2026-12-${day}T09:00:00Z` }).prompt('Fix the lint errors.');
  const guessing = (session) =>
    session.call(
      'Read',
      { file_path: `${session.cwd}/.golint.yml` },
      '<tool_use_error>File does not exist.</tool_use_error>',
      true,
    );
  const status = async () => JSON.parse((await box.run(['eval', 'check', '--format', 'json'])).stdout).cases[0].status;
  box.save(guessing(asked('first', 10)).read('.golint.yaml', 'x'));
  await box.run();
  box.save(asked('elsewhere', 11).edit('cart.go', 'a', 'b'));
  expect(await status()).toBe('unmet');
  box.save(guessing(asked('again', 12)));
  expect(await status()).toBe('failed');
});
