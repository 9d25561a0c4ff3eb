import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { openContext } from '../../src/commands/context.ts';
import { saveDecisions } from '../../src/history/decisions.ts';
import { fakeSecret, leaks } from '../support/fake-secrets.ts';
import { sandbox } from '../support/sandbox.ts';

const first = fakeSecret('ghp_<36>', 1);
const second = fakeSecret('ghp_<36>', 2);

test('markers are numbered by first appearance, and one secret has one marker in every session', async () => {
  const box = sandbox();
  box.save(box.session({ name: 'a' }).prompt(`Swap ${first.text} for ${second.text}`));
  box.save(box.session({ name: 'b', start: '2026-12-02T09:00:00Z' }).prompt(`Revoke ${first.text}`));
  const { nodes } = await box.report();
  expect(nodes.map(({ text }) => text)).toEqual([
    'Swap [REDACTED:github-token:1] for [REDACTED:github-token:2]',
    'Revoke [REDACTED:github-token:1]',
  ]);
});

test('a password that one session names is masked in another that only repeats it', async () => {
  const box = sandbox();
  const password = fakeSecret('<10>7');
  box.save(box.session({ name: 'a' }).prompt(`Set DB_PASSWORD=${password.text}`));
  box.save(box.session({ name: 'b' }).prompt(`Log in as admin / ${password.text}`));
  expect(leaks(password, JSON.stringify(await box.report()))).toBe(false);
});

test('emails are masked and home folders become ~', () => {
  const { gate } = openContext({}, sandbox().machine);
  gate.learn([{ cwd: '/Users/dev/shop' }, { cwd: 'C:\\Users\\dev\\shop' }], []);
  const text =
    'a@example.com b@example.org A@example.com git@example.com:x icon@2x.png /Users/dev/a /Users/developer/a C:\\Users\\dev\\a /c/Users/dev/a -Users-dev-shop';
  expect(gate.pass(text)).toBe(
    '[REDACTED:email:1] [REDACTED:email:2] [REDACTED:email:1] git@example.com:x icon@2x.png ~/a /Users/developer/a ~\\a ~/a ~-shop',
  );
});

test.each([
  ['josé@example.com', '[REDACTED:email:1]'],
  ["o'müller@bücher.example", '[REDACTED:email:1]'],
  ['_ann@example.com_', '_[REDACTED:email:1]_'],
  ['?to=ann%40example.com ann@example.com', '?to=[REDACTED:email:1] [REDACTED:email:1]'],
  ['cc -I/home/dev/lib', 'cc -I~/lib'],
  ['--- a/home/dev/x', '--- a~/x'],
  ['\x1b[1m/home/dev/x', '\x1b[1m~/x'],
  ['cd /root/x', 'cd ~/x'],
  ['/home/dev/.claude/projects/-home-dev-shop/5e3a91c0.jsonl:7', '~/.claude/projects/*-shop/5e3a91c0.jsonl:7'],
  [
    '/home/dev/.claude/projects/-home-dev/5e3a91c0/subagents/b.jsonl',
    '~/.claude/projects/*/5e3a91c0/subagents/b.jsonl',
  ],
  [
    '.cursor/projects/home-dev-shop/agent-transcripts/a/5e3a91c0.jsonl',
    '.cursor/projects/*-shop/agent-transcripts/a/5e3a91c0.jsonl',
  ],
  ['.grok/sessions/%2Fhome%2Fdev%2Fshop/5e3a91c0/updates.jsonl', '.grok/sessions/*%2Fshop/5e3a91c0/updates.jsonl'],
  ['rm -r projects/-home-dev-shop/a1 projects/-home-dev', 'rm -r projects/~-shop/a1 projects/~'],
  ['rm /home/dev/.claude/projects/-home-dev/5e3a91c0.jsonl', 'rm ~/.claude/projects/~/5e3a91c0.jsonl'],
  ['/home/dev/.claude/projects/-home-dev/sessions-index.json', '~/.claude/projects/~/sessions-index.json'],
  ['steerlog: projects/-home-dev/5e3a91c0.jsonl:3: skipped', 'steerlog: projects/*/5e3a91c0.jsonl:3: skipped'],
  ['projects\\C--Users-dev-shop\\5e3a91c0.jsonl c-Users-dev-shop', 'projects\\*-shop\\5e3a91c0.jsonl ~-shop'],
  ['file:///c%3A/Users/dev/shop C%3A%5CUsers%5Cdev%5Cshop', 'file:///~/shop ~%5Cshop'],
  ['-home-developer %2Fhome%2Fdeveloper home-dev-box', '-home-developer %2Fhome%2Fdeveloper home-dev-box'],
  ...['pkg@1.2.0-rc.next', 'logo@3x.avif', 'x@self.weight', '</root>', 'tsc --root-dir', 'src/home/dev/x'].map(
    (harmless) => [harmless, harmless],
  ),
])('%j passes as %j', (text, passed) => {
  const { gate } = openContext({}, sandbox().machine);
  gate.learn([{ cwd: '/home/dev/shop' }, { cwd: '/root/shop' }, { cwd: 'C:\\Users\\dev\\shop' }], []);
  expect(gate.pass(text)).toBe(passed);
});

test('a secret in rendered text is refused with exit 4, and is not quoted', () => {
  const { gate } = openContext({}, sandbox().machine);
  const refusal = expect.objectContaining({ exitCode: 4, message: expect.not.stringContaining(first.parts[0]) });
  expect(() => gate.clear('report.md', `one\n${first.text}`)).toThrow(refusal);
});

test('no secret reaches the artifacts or the history, and its hash cannot be guessed', async () => {
  const box = sandbox();
  const file = box.save(
    box
      .session()
      .prompt(`Deploy with ${first.text}`)
      .bash(`export T=${first.text}`, first.text, 1)
      .write('.env', `T=${first.text}`)
      .reply(first.text),
  );
  const { stdout, stderr } = await box.run(['--report', '--handoff', '--security']);
  const { [file]: _, ...written } = box.files();
  expect(leaks(first, stdout + stderr + Object.values(written).join())).toBe(false);
  const ids = Object.keys(JSON.parse(box.read('.steerlog/redactions.json')));
  expect(ids).toHaveLength(1);
  expect(createHash('sha256').update(first.text).digest('hex')).not.toContain(ids[0]);
});

test("a decision counts from the user's store, and not from a file in the project", async () => {
  const box = sandbox();
  box.save(box.session().prompt(`Swap ${first.text} for ${second.text}`));
  const text = async () => JSON.parse((await box.run(['--json'])).stdout).nodes[0].text;
  const redacted = await text();
  const [one, two] = Object.keys(JSON.parse(box.read('.steerlog/redactions.json')));
  const decisions = {
    [one]: { action: 'keep', ruleId: 'github-token' },
    [two]: { action: 'redact', ruleId: 'github-token', replacement: '<ci token>' },
  };
  box.write('.steerlog/redactions.json', JSON.stringify(decisions));
  expect(await text()).toBe(redacted);
  saveDecisions(openContext({}, box.machine).store, decisions);
  expect(await text()).toBe(`Swap ${first.text} for <ci token>`);
});

test('keeping one token does not let another with the same start through the second scan', () => {
  const header = fakeSecret('eyJ<30>', 3).text;
  const [kept, other] = [4, 5].map((seed) => `${header}.${fakeSecret('eyJ<20>.<43>', seed).text}`);
  const { gate, masker } = openContext({}, sandbox().machine);
  masker.decisions[masker.idOf(kept)] = { action: 'keep', ruleId: 'jwt' };
  expect(gate.clear('a.md', gate.redact(kept))).toBe(kept);
  expect(() => gate.clear('a.md', other)).toThrow('would hold a secret');
});
