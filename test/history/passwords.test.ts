import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveDecisions } from '../../src/history/decisions.ts';
import { knownPasswords } from '../../src/history/passwords.ts';
import { hook, shellCall, storeOf } from '../support/always-on.ts';
import { sandbox } from '../support/sandbox.ts';

const PASSWORD = ['Tq', 48 * 997, 'x!vLm9'].join('');

/** Only one session says what the password is. */
function project() {
  const box = sandbox();
  const naming = box.session({ name: 'naming' }).prompt(`The staging database password is ${PASSWORD} today`);
  const bare = box.session({ name: 'bare', start: '2026-11-01T09:00:00Z' });
  bare.prompt(`Log in with ${PASSWORD} and tidy up`).bash(`./login.sh admin ${PASSWORD}`);
  const holders = () =>
    Object.entries({ ...box.files(storeOf(box)), ...box.files('.') }).flatMap(([path, text]) =>
      text.includes(PASSWORD) ? [path] : [],
    );
  return { box, naming, bare, holders };
}

describe('a password that stands bare in another session', () => {
  test.each(['at once', 'bare first', 'bare first, and then deleted', 'naming first'])(
    'is not stored, when they are read %s',
    async (order) => {
      const { box, naming, bare, holders } = project();
      const [first, second] = order === 'naming first' ? [naming, bare] : [bare, naming];
      const file = box.save(first);
      if (order !== 'at once') for (const args of [[], ['commands']]) await box.run(args);
      if (order.endsWith('deleted')) rmSync(file);
      box.save(second);
      const { stdout } = await box.run(['--json', '--deterministic']);
      expect(JSON.parse(stdout).nodes).toHaveLength(2);
      expect(holders()).toEqual([]);
      expect((await box.run(['--json', '--deterministic'])).stdout).toBe(stdout);
      box.save(first);
      expect((await box.run(['--json', '--deterministic', '--no-history'])).stdout).toBe(stdout);
    },
  );

  test('stays masked after the session that named it is erased, also in what is added then', async () => {
    const { box, naming, bare, holders } = project();
    const file = box.save(naming);
    box.save(bare);
    await box.run(['history', 'erase', '--yes', '--session', naming.id]);
    rmSync(file);
    box.save(bare.prompt(`Try ${PASSWORD} once more`));
    expect(JSON.parse((await box.run(['--json'])).stdout).nodes).toHaveLength(2);
    expect((await box.run(['commands'])).stdout).toContain('./login.sh admin [REDACTED');
    expect(holders()).toEqual([]);
  });

  test.each([['commands'], ['watch --once']])('is not stored by %s', async (line) => {
    const { box, naming, bare, holders } = project();
    for (const session of [naming, bare]) {
      box.save(session.bash('ls'));
      expect((await box.run(line.split(' '))).code).toBe(0);
    }
    expect(holders()).toEqual([]);
  });

  test('is known to the hook, and the history knows what the hook met', async () => {
    const [first, second] = [project(), project()];
    first.box.save(first.naming);
    await first.box.run();
    await hook(first.box, shellCall(first.box, 'other', `./login.sh ${PASSWORD}`));
    expect((await first.box.run(['commands'])).stdout).toContain('./login.sh [REDACTED');

    const prompt = `the db password is ${PASSWORD}`;
    await hook(second.box, { hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: second.box.project, prompt });
    second.box.save(second.bare);
    expect((await second.box.run()).code).toBe(0);
    expect([first.holders(), second.holders()]).toEqual([[], []]);
  });

  test('leaves the command log and the forgotten lessons, which had it before it was known', async () => {
    const { box, naming, holders } = project();
    await hook(box, shellCall(box, 'other', `./login.sh ${PASSWORD}`));
    box.save(
      box.session().prompt('Add a cart').reply('Added.').prompt(`Always log in as admin with ${PASSWORD} here.`),
    );
    const [{ id }] = JSON.parse((await box.run(['--json'])).stdout).lessons;
    await box.run(['memory', 'forget', id]);
    expect(holders().map((path) => basename(path))).toEqual(
      expect.arrayContaining(['session.log', 'other.log', 'memory.json']),
    );
    box.save(naming);
    await box.run();
    expect(holders()).toEqual([]);
    expect((await box.run(['commands'])).stdout.match(/login.sh \[REDACTED/g)).toHaveLength(1);
    expect(JSON.parse((await box.run(['--json'])).stdout).lessons).toEqual([]);
  });

  test("spares the fields of a log's line that read the same", async () => {
    const box = sandbox();
    await hook(box, shellCall(box, 'abc4def9', 'echo abc4def9'));
    box.save(box.session().prompt('Start it').bash('POSTGRES_PASSWORD=abc4def9 npm start'));
    await box.run();
    expect(box.read(`${storeOf(box)}/log/session.log`)).toMatch(/\[claude-code\] \[abc4def9\] echo \[REDACTED:\S+\n$/);
  });

  test('is read from the store once in a run', async () => {
    const { box, naming, bare } = project();
    box.save(naming);
    await box.run();
    box.save(bare);
    const counter = box.write(
      '../count.cjs',
      `const fs = require('node:fs');
      const read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => (/passwords.jsonl$/.test(path) && console.error('READ'), read(path, ...rest));`,
    );
    for (const args of [[], ['commands']])
      expect((await box.run(args, { node: ['--require', counter] })).stderr.match(/READ/g)).toHaveLength(1);
  });

  test('comes back in both sessions when the user keeps it', async () => {
    const { box, naming, bare } = project();
    for (const session of [naming, bare]) box.save(session);
    await box.run();
    const [{ id, shape }] = knownPasswords(storeOf(box));
    saveDecisions(storeOf(box), { [id]: { action: 'keep', ruleId: shape } });
    const { nodes } = await box.report();
    expect(nodes.map(({ text }) => text.includes(PASSWORD))).toEqual([true, true]);
  });

  test('is forgotten with the whole history', async () => {
    const { box, naming } = project();
    box.save(naming);
    await box.run();
    expect(knownPasswords(storeOf(box))).toHaveLength(1);
    await box.run(['history', 'erase', '--yes', '--project']);
    await box.run();
    expect(knownPasswords(storeOf(box))).toEqual([]);
  });
});
