import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';

// Its pattern runs both before and after the launcher sets V8's flags, as those of a package manager's preload do.
const SPY = `const fs = require('node:fs'), { readFileSync } = fs, loaded = [];
fs.readFileSync = (path, ...rest) => {
  loaded.push(...(/lib.([a-z-]+)-.{8}\\.cjs$/.exec(path)?.slice(1) ?? []));
  return readFileSync(path, ...rest);
};
const slow = () => process.moduleLoadList.flatMap((name) => /^NativeModule (crypto|child_process|http|worker_threads|readline)$/.exec(name)?.[1] ?? []);
process.on('exit', () => fs.writeSync(2, JSON.stringify([...loaded, ...slow()].sort())));`;

function project() {
  const box = sandbox();
  box.save(box.session().prompt('Add a cart').bash('ls src').reply('Done.'));
  return box;
}

/** The package as npm installs it: with no compiled code. */
function installed(box) {
  cpSync(dirname(CLI), join(box.root, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.v8') });
  const cache = join(box.home, '.cache', 'steerlog');
  const run = (env = {}) =>
    box.run(['--json', '--quiet', '--deterministic'], { cli: join(box.root, 'dist/steerlog.cjs'), env });
  return { cache, run };
}

test.each([
  [['--version'], ['cli', 'load', 'program', 'rolldown-runtime']],
  [['--quiet'], ['cli', 'load', 'program', 'rolldown-runtime', 'story', 'trace']],
])('%j loads %j, and no slow module of Node', async (args, expected) => {
  const box = project();
  const spy = box.write(join(box.root, 'spy.cjs'), SPY);
  expect(JSON.parse((await box.run(args, { node: ['--require', spy] })).stderr)).toEqual(expected);
});

test('an installed package makes its compiled code once, and again when it is damaged', async () => {
  const box = project();
  const { cache, run } = installed(box);
  const first = await run();
  expect(JSON.parse(first.stdout).nodes).toHaveLength(1);
  const file = join(
    cache,
    readdirSync(cache).find((name) => name.startsWith('trace-')),
  );
  const whole = readFileSync(file);
  expect(await run()).toEqual(first);
  expect(readFileSync(file).equals(whole)).toBe(true);

  const damaged = Buffer.from(whole).fill(0, 100_000, 110_000);
  writeFileSync(file, damaged);
  expect(await run()).toEqual(first);
  expect(readFileSync(file).equals(damaged)).toBe(false);
});

test('compiled code of an old version is removed, and a cache folder that cannot be made does no harm', async () => {
  const box = project();
  const { cache, run } = installed(box);
  const old = box.write(join(cache, 'trace-old-1.v8'), '');
  utimesSync(old, 0, 0);
  const first = await run();
  expect([first.code, existsSync(old)]).toEqual([0, false]);
  expect(await run({ XDG_CACHE_HOME: box.write(join(box.root, 'a-file'), '') })).toEqual(first);
});

test('an audit does not load the classifier, the lessons and the reports', async () => {
  const box = project();
  const spy = box.write(join(box.root, 'spy.cjs'), SPY);
  const loaded = JSON.parse((await box.run(['audit', '--quiet'], { node: ['--require', spy] })).stderr);
  expect(loaded).toContain('story');
  expect(loaded).not.toContain('trace');
});
