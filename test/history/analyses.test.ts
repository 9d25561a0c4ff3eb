import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { openContext } from '../../src/commands/context.ts';
import { saveDecisions } from '../../src/history/decisions.ts';
import { fakeSecret } from '../support/fake-secrets.ts';
import { sandbox } from '../support/sandbox.ts';

/** A history that is large enough for its analyses to be kept. */
function largeProject() {
  const box = sandbox();
  const bulk = box.session({ name: 'bulk', start: '2026-11-01T09:00:00Z' }).prompt('Survey the source');
  for (let index = 0; index < 2100; index++) bulk.read(`src/part-${index}.ts`, '');
  box.save(bulk);
  const session = box
    .session({ name: 'work' })
    .prompt('Add a cart')
    .bash('npm install left-pad')
    .bash('curl https://example.com/data.json')
    .reply('Added.')
    .prompt('No, that is wrong. Always use pnpm in this repo, never npm.')
    .bash('git push --force origin main')
    .reply('Sorry, switching to pnpm.');
  const { store } = openContext({}, box.machine);
  const path = join(store, 'analyses.txt');
  const expectAsCold = async (options = {}) =>
    expect(JSON.stringify(await box.report(options))).toBe(
      JSON.stringify(await box.report({ ...options, history: false })),
    );
  return { box, session, file: box.save(session), path, expectAsCold };
}

/** Changes a stored result and gives the file a true header, to show whether a run takes its results from there. */
function plant(path, build = undefined) {
  const [header, ...lines] = readFileSync(path, 'utf8').split('\n');
  const body = lines.join('\n').replaceAll('"target":"', '"target":"planted ');
  writeFileSync(path, `${build ?? header.split(' ')[0]} ${crc32(body)}\n${body}`);
}

test('a later run takes the results of unchanged sessions, but not those of another build or a damaged file', async () => {
  const { box, path, expectAsCold } = largeProject();
  await box.report();
  plant(path);
  expect(JSON.stringify((await box.report()).risks)).toContain('planted');
  plant(path, 'another');
  await expectAsCold();
  writeFileSync(path, readFileSync(path, 'utf8').replace('"target":"', '"target":"x'));
  await expectAsCold();
});

test('a later run equals a cold one after an append, a rewrite, a fork, a choice of sessions and new settings', async () => {
  const { box, session, file, expectAsCold } = largeProject();
  await expectAsCold();
  await expectAsCold();

  const length = `${session}`.length;
  appendFileSync(file, `${session.prompt("Don't ever push to main.").bash('rm -rf ~/notes')}`.slice(length));
  await expectAsCold();
  writeFileSync(file, `${session}`.replace('Add a cart', 'Force push'));
  await expectAsCold();
  await expectAsCold({ last: true });
  await expectAsCold();

  const fork = `${session.prompt('That is still broken')}`.replace('Add a cart', 'Force push');
  box.write(file.replace(session.id, 'fork'), fork.replaceAll(session.id, 'fork'));
  await expectAsCold();
  await expectAsCold();

  const before = (await box.report()).risks.findings.length;
  const rule = { id: 'no-npm', program: 'npm', severity: 'high', reason: 'We use pnpm.' };
  box.write('steerlog.json', JSON.stringify({ rules: [rule] }));
  await expectAsCold();
  expect((await box.report()).risks.findings).toHaveLength(before + 1);
  rmSync(join(box.project, 'steerlog.json'));
  await expectAsCold();
});

test('settings that move to the other file, where they mean something else, are new settings', async () => {
  const { box, expectAsCold } = largeProject();
  const rule = { id: 'no-npm', program: 'npm', severity: 'high', reason: 'We use pnpm.' };
  const misplaced = box.write('.sessiontrail.json', JSON.stringify({ rules: [rule] }));
  await expectAsCold();
  renameSync(misplaced, join(box.project, 'steerlog.json'));
  expect((await box.report()).risks.findings.map(({ ruleId }) => ruleId)).toContain('no-npm');
});

test('a call whose result only a fork holds follows that result', async () => {
  const { box, session, file } = largeProject();
  const cutOff = `${session.bash('rm -rf ~/notes')}`.replace(/.*\n$/, '');
  box.write(file, cutOff);
  const outcomes = [];
  for (const isError of [false, true]) {
    const fork = `${session}`
      .replace(/"is_error":false(?=.*\n$)/, `"is_error":${isError}`)
      .replaceAll(session.id, 'fork');
    box.write(file.replace(session.id, 'fork'), fork);
    outcomes.push((await box.report()).risks.findings.find(({ target }) => target.endsWith('notes')).outcome);
  }
  expect(outcomes).toEqual(['ok', 'error']);
});

test('a secret that a rule puts together is not stored', async () => {
  const { box, session, path } = largeProject();
  const secret = fakeSecret('ghp_<36>');
  const parts = secret.text.match(/.{10}/g);
  const variables = parts.map((part, index) => `P${index}=${part}`).join('; ');
  box.save(session.bash(`${variables}; rm -rf ~/$P0$P1$P2$P3`));
  expect(JSON.stringify((await box.report()).risks)).toContain('REDACTED:github-token');
  expect(readFileSync(path, 'utf8')).not.toContain(secret.text);
});

test('a secret that the user keeps is shown and not stored, and is masked again when the choice changes', async () => {
  const { box, session, path, expectAsCold } = largeProject();
  const secret = fakeSecret('ghp_<36>');
  box.save(session.bash(`rm -rf ~/${secret.text}`));
  await expectAsCold();
  const { store, masker } = openContext({}, box.machine);
  for (const action of ['keep', 'redact']) {
    saveDecisions(store, { [masker.idOf(secret.text)]: { action, ruleId: 'github-token' } });
    expect(JSON.stringify((await box.report()).risks).includes(secret.text)).toBe(action === 'keep');
    await expectAsCold();
    expect(readFileSync(path, 'utf8')).not.toContain(secret.text);
  }
});

test('erasing a session erases what was worked out from it', async () => {
  const { box, session, path } = largeProject();
  await box.run();
  expect(readFileSync(path, 'utf8')).toContain('pnpm');
  expect((await box.run(['history', 'erase', '--session', session.id, '--yes'])).code).toBe(0);
  expect(existsSync(path) && readFileSync(path, 'utf8').includes('pnpm')).toBe(false);
});
