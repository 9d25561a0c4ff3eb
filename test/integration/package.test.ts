import { execFileSync, spawnSync } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { chatGptAccount } from '../support/agent-files.ts';
import { sandbox } from '../support/sandbox.ts';

const NODES = [20, 22, 24, 26];
const root = mkdtempSync(join(tmpdir(), 'steerlog-package-'));
const clone = join(root, 'clone');
// A compiler that is called fails the install.
const env = { ...process.env, CC: 'false', CXX: 'false', PUPPETEER_CACHE_DIR: join(root, 'browsers') };
const run = (program, args, cwd, extra = {}) =>
  execFileSync(program, args, { cwd, env: { ...env, ...extra }, encoding: 'utf8', stdio: 'pipe' });
let demoOutput = '';

beforeAll(() => {
  run('git', ['clone', '--quiet', resolve('.'), clone]);
  demoOutput = run('npm', ['start'], clone, { XDG_STATE_HOME: join(root, 'state') });
  run('npm', ['pack', '--ignore-scripts', '--pack-destination', root], clone);
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

test('`npm start` on a fresh clone installs, builds and runs the demo, and leaves git clean', () => {
  expect(demoOutput).toContain('3 sessions');
  expect(run('git', ['status', '--porcelain'], clone)).toBe('');
});

describe.each(['tarball', 'git URL'])('installed from a %s', (source) => {
  const app = join(root, source.replace(' ', '-'));

  beforeAll(() => {
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), '{"type":"module"}');
    const tarball = join(
      root,
      readdirSync(root).find((name) => name.endsWith('.tgz')),
    );
    run('npm', ['install', source === 'tarball' ? tarball : `git+${pathToFileURL(clone)}`], app);
  });

  test('takes at most 20 MB, the SQLite driver aside, and brings no browser', () => {
    const paths = readdirSync(join(app, 'node_modules'), { recursive: true }).filter(
      (path) => !path.includes('@photostructure'),
    );
    expect(paths.reduce((sum, path) => sum + lstatSync(join(app, 'node_modules', path)).size, 0)).toBeLessThan(20e6);
    expect(readdirSync(root)).not.toContain('browsers');
  });

  test.each(NODES)('runs the main job on Node %i, twice', (major) => {
    const box = sandbox();
    box.write('src/a.ts', 'export const one = 1;\n');
    box.write('src/b.ts', "import { two } from './a.ts';\n");
    box.save(box.session().prompt('Add a cart').write('src/b.ts', "import { two } from './a.ts';\n").reply('Done.'));
    const options = { cwd: box.project, env: { HOME: box.home }, encoding: 'utf8', stdio: 'pipe' };
    for (const _ of ['compiling', 'from the compiled code']) {
      const printed = execFileSync(
        resolve(`.tools/node${major}/bin/node`),
        [join(app, 'node_modules/.bin/steerlog'), '--json'],
        options,
      );
      expect(JSON.parse(printed).nodes).toMatchObject([{ text: 'Add a cart' }]);
    }
    // Only the native parser can tell this.
    expect(JSON.parse(box.read('.steerlog/hallucinations.json')).hallucinations).toMatchObject([{ reference: 'two' }]);
  });

  test.each(NODES)('sets only V8 flags that Node %i knows, also for a large export', (major) => {
    const box = sandbox();
    const file = box.write('conversations.json', chatGptAccount(320));
    const { stdout, stderr } = spawnSync(
      resolve(`.tools/node${major}/bin/node`),
      [join(app, 'node_modules/.bin/steerlog'), '--quiet', '--file', file],
      { cwd: box.project, env: { HOME: box.home }, encoding: 'utf8' },
    );
    expect(stdout).toContain('320 sessions');
    expect(stderr).toBe('');
  });

  test("runs the library's documented example, which its types accept", () => {
    const example = /```js\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'))[1];
    writeFileSync(join(app, 'example.js'), example);
    const printed = run(process.execPath, ['example.js', 'node_modules/steerlog/examples/sessions'], app, {
      HOME: app,
    });
    expect(printed).toMatch(/^\d+ corrections in 3 sessions\n.*pnpm.*Write to \[REDACTED:email:1\]\n$/s);

    const typecheck = (code) => {
      writeFileSync(join(app, 'typed.ts'), `declare const process: { argv: string[] };\n${code}`);
      return run(resolve('node_modules/.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', 'typed.ts'], app);
    };
    expect(typecheck(example)).toBe('');
    expect(() => typecheck(example.replace('stats.corrections', 'stats.mistakes'))).toThrow();
  });
});
