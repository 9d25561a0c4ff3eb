import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openContext } from '../../src/commands/context.ts';
import { fakeSecret } from '../support/fake-secrets.ts';
import { CLI, sandbox } from '../support/sandbox.ts';

function project(prompt = 'Add a cart') {
  const box = sandbox();
  box.save(box.session().prompt(prompt).reply('Done.'));
  const shell = (script) =>
    spawnSync('/bin/sh', ['-c', script, process.execPath, CLI], {
      cwd: box.project,
      env: { HOME: box.home },
      encoding: 'utf8',
    });
  return { box, shell, store: openContext({}, box.machine).store };
}

const onLinux = test.skipIf(process.platform !== 'linux');

onLinux('help that cannot be printed names the cause', () => {
  expect(project().shell('"$0" "$1" --help >/dev/full')).toMatchObject({
    status: 1,
    stderr: 'steerlog: Cannot write stdout: the disk is full. Free some space and run again.\n',
  });
});

onLinux('a note that cannot be printed does not stop the run', () => {
  const { box, shell } = project();
  expect(shell('"$0" "$1" 2>/dev/full').status).toBe(0);
  expect(existsSync(join(box.project, '.steerlog/tree.json'))).toBe(true);
});

onLinux('a working folder that was deleted is named as the cause', () => {
  expect(project().shell('/bin/mkdir gone && cd gone && /bin/rmdir ../gone && "$0" "$1"')).toMatchObject({
    status: 1,
    stderr: 'steerlog: The working folder no longer exists. Change to the project and run again.\n',
  });
});

test('a history entry that cannot be read does not hide its transcript', async () => {
  const { box, store } = project();
  await box.report();
  const entry = join(store, 'sessions', readdirSync(join(store, 'sessions'))[0]);
  rmSync(entry);
  mkdirSync(entry);
  expect((await box.report()).nodes.map(({ text }) => text)).toEqual(['Add a cart']);
});

test('decisions that cannot be read are not taken for none', async () => {
  const { box, store } = project();
  mkdirSync(join(store, 'erased.json'), { recursive: true });
  expect(await box.run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/Cannot read .*erased\.json/) });
});

test('an empty key is replaced', async () => {
  const { box, store } = project(`Use ${fakeSecret('ghp_<36>').text}`);
  const key = box.write(join(store, '../../key'), '');
  await box.report();
  expect(readFileSync(key, 'utf8')).toMatch(/^[\da-f]{64}$/);
});

test('--each says that it prints no artifact of a session', async () => {
  expect((await project().box.run(['--each', '--memory'])).stderr).toContain('only the index is printed');
});

test('a command log past the limit is refused by name', async () => {
  const { box } = project();
  truncateSync(box.write('.coograph/session.log', ''), 501 * 2 ** 20);
  expect(await box.run(['commands'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('session.log is larger than the limit of 500 MiB'),
  });
});
