import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { entryName } from '../../src/history/entry.ts';
import { talk, WRITERS } from '../support/agent-files.ts';
import { fakeToken, hook, shellCall, storeOf } from '../support/always-on.ts';
import { sandbox } from '../support/sandbox.ts';

const TOKEN = fakeToken();
const PASSWORD = ['my', 'shop', 2].join('-');

/** The stored files that hold the secret, in their text or their path. */
const holders = (box, secret) =>
  Object.entries(box.files('../.local/state/steerlog/projects')).flatMap(([path, text]) =>
    `${path} ${text}`.includes(secret) ? [path] : [],
  );
const promptsIn = async (box, options = {}) =>
  JSON.parse((await box.run(['--json'], options)).stdout).nodes.map(({ text }) => text);

describe('a token in a path', () => {
  function saveAs(box, name, session = box.session().prompt('Add a cart').bash('ls')) {
    const file = box.save(session);
    const renamed = join(dirname(file), name);
    renameSync(file, renamed);
    return renamed;
  }

  test.each([
    ["a transcript's name", (box) => saveAs(box, `${TOKEN}.jsonl`)],
    ["a transcript's folder", (box) => box.save(box.session({ cwd: join(box.project, TOKEN) }).prompt('Add a cart'))],
    ["SpecStory's name", (box) => box.write(`.specstory/history/use-${TOKEN}.md`, WRITERS.specStory(talk()))],
  ])('is not stored from %s, and the session outlives the file', async (_, save) => {
    const box = sandbox();
    const file = save(box);
    for (const args of [['commands'], ['watch', '--once']]) await box.run(args);
    const prompts = await promptsIn(box);
    expect(prompts).not.toEqual([]);
    for (const lose of [() => writeFileSync(file, ''), () => rmSync(file)]) {
      expect(holders(box, TOKEN)).toEqual([]);
      lose();
      expect(await promptsIn(box)).toEqual(prompts);
    }
    expect(holders(box, TOKEN)).toEqual([]);
  });

  test('leaves an entry that was stored with it, though its transcript is gone', async () => {
    const box = sandbox();
    const file = saveAs(box, `${TOKEN}.jsonl`);
    await box.run();
    const entry = join(storeOf(box), 'sessions', entryName(file));
    writeFileSync(entry, readFileSync(entry, 'utf8').replace(/"source":"[^"]*"/, `"source":${JSON.stringify(file)}`));
    rmSync(file);
    expect(await promptsIn(box)).toEqual(['Add a cart']);
    expect(holders(box, TOKEN)).toEqual([]);
  });

  test("is not stored from the project's own name", async () => {
    const box = sandbox();
    const cwd = dirname(box.write(`../try-${TOKEN}/package.json`, '{}'));
    const file = box.save(box.session({ cwd }).prompt('Add a cart').bash('ls'));
    await hook(box, { ...shellCall(box, 'logged', 'make'), cwd });
    await box.run([], { cwd });
    await box.run(['hooks', 'refresh', '--memory-only', '--dir', cwd]);
    rmSync(file);
    expect(await promptsIn(box, { cwd })).toEqual(['Add a cart']);
    expect((await box.run(['commands', '--all-projects'])).stdout.match(/ (?:ls|make)$/gm)).toHaveLength(2);
    expect(holders(box, TOKEN)).toEqual([]);

    renameSync(cwd, join(box.home, 'market'));
    expect((await box.run(['history', 'adopt', cwd])).code).toBe(0);
    expect(await promptsIn(box)).toEqual(['Add a cart']);
  });

  test('leaves a history that was stored under it', async () => {
    const box = sandbox();
    const cwd = dirname(box.write(`../${TOKEN}/package.json`, '{}'));
    const file = box.save(box.session({ cwd }).prompt('Add a cart'));
    await box.run([], { cwd });
    const store = storeOf({ machine: { ...box.machine, cwd } });
    box.write(join(store, 'project.json'), JSON.stringify({ version: 1, name: TOKEN, root: cwd, roots: [cwd] }));
    renameSync(store, join(dirname(store), `${TOKEN}${store.slice(-13)}`));
    rmSync(file);
    expect(await promptsIn(box, { cwd })).toEqual(['Add a cart']);
    expect(holders(box, TOKEN)).toEqual([]);
  });
});

describe("a password that is also a folder's name", () => {
  function sessionsIn(box, cwd) {
    const naming = box.session({ name: 'naming', cwd }).prompt('Start it');
    naming.bash(`POSTGRES_PASSWORD=${PASSWORD} npm start`).write('src/db.ts', 'export {}');
    const other = box.session({ name: 'other', cwd, start: '2026-11-01T09:00:00Z' }).prompt(`Log in with ${PASSWORD}`);
    other.bash(`cat ${cwd}/.env`).bash(`rm -rf ${cwd}/build`).write('src/login.ts', 'export {}');
    return [other, naming];
  }

  test('is stored nowhere, where the folder is inside the project', async () => {
    const box = sandbox();
    for (const session of sessionsIn(box, join(box.project, PASSWORD))) {
      box.save(session);
      for (const args of [[], ['commands']]) await box.run(args);
    }
    expect(holders(box, PASSWORD)).toEqual([]);
  });

  test('leaves an entry that an earlier search had spared, though its transcript is gone', async () => {
    const box = sandbox();
    const [other, naming] = sessionsIn(box, join(box.project, PASSWORD));
    const file = box.save(other);
    await box.run();
    const [[entry, spared]] = Object.entries(box.files(join(storeOf(box), 'sessions')));
    rmSync(file);
    box.save(naming);
    await box.run();
    const list = join(storeOf(box), 'passwords.jsonl');
    writeFileSync(list, box.read(list).replace('"sought"', '"swept"'));
    writeFileSync(entry, spared);
    expect(await promptsIn(box)).toHaveLength(2);
    expect(holders(box, PASSWORD)).toEqual([]);
  });

  test("is in no stored session where it is the project's, and its paths still count as inside", async () => {
    const box = sandbox();
    const cwd = dirname(box.write(`../${PASSWORD}/package.json`, '{}'));
    const run = async (...args) => (await box.run(args, { cwd })).stdout;
    const [other, naming] = sessionsIn(box, cwd);
    box.save(other);
    await run();
    box.save(naming);
    const warm = await run('--json', '--deterministic');
    expect(JSON.parse(warm).nodes.map(({ filesTouched }) => filesTouched)).toEqual([
      ['build', 'src/login.ts'],
      ['src/db.ts'],
    ]);
    expect(await run('--json', '--deterministic', '--no-history')).toBe(warm);
    await hook(box, { ...shellCall(box, other.id, `cat ${cwd}/.env`), cwd });
    expect((await run('commands', '--path', join(cwd, '.env'))).match(/cat /g)).toHaveLength(1);
    const texts = Object.entries(box.files('../.local')).filter(([, text]) => text.includes(PASSWORD));
    expect(texts.map(([path]) => path.slice(-12))).toEqual(['project.json']);
    expect(Object.values(box.files(join(cwd, '.steerlog'))).join()).not.toContain(PASSWORD);
  });
});
