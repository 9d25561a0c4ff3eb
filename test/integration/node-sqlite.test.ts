import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EXCHANGES, STORES, talk } from '../support/agent-files.ts';
import { CLI, sandbox } from '../support/sandbox.ts';
import { installed } from './support/offline.ts';

/** Runs a copy of the CLI that cannot reach the optional driver, beside an OpenCode store that is open. */
function withoutDriver(major: number) {
  const box = sandbox();
  cpSync(dirname(CLI), join(box.root, 'dist'), { recursive: true });
  const folder = join(box.home, '.local/share/opencode');
  mkdirSync(folder, { recursive: true });
  const store = STORES.openCodeStore(join(folder, 'opencode.db'));
  store.add(talk({ cwd: box.project }));
  const node = installed('nodes', `node${major}/bin/node`);
  const run = (...args) =>
    execFileSync(node, [join(box.root, 'dist/steerlog.cjs'), ...args], {
      cwd: box.project,
      env: { HOME: box.home },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const files = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
  return { store, run, files };
}

test.each([22, 24])("Node %i's own driver reads a store, open or closed, and leaves it as it was", (major) => {
  const { store, run, files } = withoutDriver(major);
  for (const change of [() => {}, store.close]) {
    change();
    const before = files();
    expect(JSON.parse(run('--json')).nodes.map(({ text }) => text)).toEqual(EXCHANGES.map(({ prompt }) => prompt));
    expect(files()).toEqual(before);
  }
});

test('Node 20 without the driver says what to install', () => {
  const { store, run } = withoutDriver(20);
  onTestFinished(store.close);
  expect(run('doctor')).toContain('needs a SQLite driver');
});
