import { chmodSync, existsSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeSecret, leaks } from '../support/fake-secrets.ts';
import { commit, git, hasGit } from '../support/git.ts';
import { sandbox } from '../support/sandbox.ts';

const secret = fakeSecret('ghp_<36>');

/** A project whose session holds a secret, a folder outside it, and a program that leaves a mark in that folder. */
function clone() {
  const box = sandbox();
  const outside = join(box.root, 'outside');
  const victim = box.write(join(outside, 'file'), 'untouched');
  const program = (path) => {
    const file = box.write(path, `#!/bin/sh\necho ran > '${outside}/mark'\n`);
    chmodSync(file, 0o755);
    return file;
  };
  box.save(
    box.session().prompt(`Fix src/a.ts and deploy with ${secret.text}`).edit('src/a.ts', 'a', 'b').reply('Done.'),
  );

  async function run(options = {}) {
    const result = await box.run([], options);
    expect(box.files(outside)).toEqual({ [victim]: 'untouched' });
    const artifacts = result.code === 0 ? Object.values(box.files('.steerlog')) : [];
    expect(leaks(secret, [result.stdout, result.stderr, ...artifacts].join('\n'))).toBe(false);
    if (result.code === 0) expect(box.read('.steerlog/tree.json')).toContain('[REDACTED:github-token:1]');
    return result;
  }
  return { box, outside, victim, program, run };
}

describe.skipIf(process.platform === 'win32')(
  'a clone runs no code, writes nothing outside and unmasks nothing',
  () => {
    describe.each(['steerlog.json', '.sessiontrail.json'])('%s', (name) => {
      test('with keys that ask for it', async () => {
        const { box, outside, program, run } = clone();
        const plugin = program('plugin.sh');
        box.write(name, JSON.stringify({ outDir: outside, redact: false, plugins: [plugin], extends: plugin }));
        // Unknown keys are refused in steerlog's own file, and ignored in SessionTrail's.
        expect(await run()).toMatchObject(
          name === 'steerlog.json'
            ? { code: 1, stderr: expect.stringContaining('outDir is not a setting') }
            : { code: 0 },
        );
      });

      test('as a link', async () => {
        const { box, victim, run } = clone();
        symlinkSync(victim, join(box.project, name));
        expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('is a link') });
      });
    });

    test('.steerlog/redactions.json that keeps the secret under its real hash', async () => {
      const { box, run } = clone();
      await run();
      const listing = box.read('.steerlog/redactions.json');
      expect(listing).toContain('"redact"');
      const kept = JSON.parse(listing.replaceAll('"redact"', '"keep"'));
      box.write('.steerlog/redactions.json', JSON.stringify({ ...kept, version: 1, decisions: kept }));
      expect((await run()).code).toBe(0);
    });

    test('.steerlog as a link', async () => {
      const { box, outside, run } = clone();
      symlinkSync(outside, join(box.project, '.steerlog'));
      expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('is a link') });
    });

    test('links in .steerlog/, also to files that do not exist yet', async () => {
      const { box, outside, victim, run } = clone();
      mkdirSync(join(box.project, '.steerlog'));
      for (const name of ['tree.json', 'report.html']) symlinkSync(victim, join(box.project, '.steerlog', name));
      for (const name of ['.gitignore', 'redactions.json'])
        symlinkSync(join(outside, name), join(box.project, '.steerlog', name));
      expect((await run()).code).toBe(0);
    });

    test('.steerlog-demo as a link', async () => {
      const { box, outside, victim } = clone();
      symlinkSync(outside, join(box.project, '.steerlog-demo'));
      expect(await box.run(['--demo'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is a link') });
      expect(box.files(outside)).toEqual({ [victim]: 'untouched' });
    });

    test.each(['node_modules/.bin', 'bin'])('an opener of its own in %s, with --open', async (folder) => {
      const { box, outside, victim, program } = clone();
      for (const name of ['xdg-open', 'open']) {
        program(`${folder}/${name}`);
        chmodSync(box.write(join(box.root, 'own', name), `#!/bin/sh\necho ran > '${box.root}/opened'\n`), 0o755);
      }
      const PATH = [join(box.project, folder), join(box.root, 'own')].join(delimiter);
      await box.run(['--open'], { env: { PATH } });
      expect(box.files(outside)).toEqual({ [victim]: 'untouched' });
      expect(box.read(join(box.root, 'opened'))).toBe('ran\n');
    });

    test.skipIf(!hasGit)('git settings, hooks, and a git of its own on the PATH', async () => {
      const { box, outside, program, run } = clone();
      commit(box, '2020-01-01T00:00:00Z', { '.gitattributes': '* filter=x diff=x', 'src/a.ts': 'a' });
      const script = program('.git/hooks/post-index-change');
      program('node_modules/.bin/git');
      for (const key of ['core.fsmonitor', 'core.pager', 'filter.x.clean', 'diff.x.textconv', 'diff.external'])
        git(box, ['config', key, script]);
      // The session's edit of this file makes the run ask for git's status, and the new time makes git read it.
      utimesSync(join(box.project, 'src/a.ts'), 1, 1);
      const log = join(box.root, 'started');
      const spy = box.write(
        join(box.root, 'spy.cjs'),
        `const children = require('node:child_process'); const { spawnSync } = children;
      children.spawnSync = (...args) => (require('node:fs').writeFileSync(${JSON.stringify(log)}, args[0]), spawnSync(...args));`,
      );
      const PATH = [join(box.project, 'node_modules/.bin'), process.env.PATH].join(delimiter);
      expect((await run({ env: { PATH }, node: ['--require', spy] })).code).toBe(0);
      // Controls: the run did start git, and a plain git does spring the trap.
      expect(box.read(log)).toBe('git');
      git(box, ['status']);
      expect(existsSync(join(outside, 'mark'))).toBe(true);
    });
  },
);
