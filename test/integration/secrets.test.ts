import { expect, test } from 'vitest';
import { EXCHANGES, talk, WRITERS } from '../support/agent-files.ts';
import { fakeSecret, leaks } from '../support/fake-secrets.ts';
import { sandbox } from '../support/sandbox.ts';

// properties.test.ts moves a secret through every string of each format. This takes each format through the commands.

const COMMANDS = [
  '--report --handoff --security --analysis --json --graph',
  'sessions --json',
  'show node_001',
  'audit --strict --format sarif',
  'export --to atif',
];

test.each(Object.keys(WRITERS))('no command shows a secret of a session in %s', async (format) => {
  const box = sandbox();
  const secret = fakeSecret('ghp_<36>');
  const exchanges = EXCHANGES.map((exchange) =>
    Object.fromEntries(Object.entries(exchange).map(([field, text]) => [field, `${text} ${secret.text}`])),
  );
  const file = box.write(`${box.root}/input`, WRITERS[format](talk({ exchanges })));
  let printed = '';
  for (const command of COMMANDS) {
    const { code, stdout, stderr } = await box.run([...command.split(' '), '--file', file]);
    expect({ command, code }).toEqual({ command, code: 0 });
    printed += stdout + stderr;
  }
  expect(printed).toContain('[REDACTED:github-token:1]');
  expect(leaks(secret, printed + Object.values(box.files(box.home)).join())).toBe(false);
});
