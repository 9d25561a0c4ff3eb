import { expect, test } from 'vitest';
import { renderBundle } from '../src/commands/bundle.ts';
import { openContext } from '../src/commands/context.ts';
import { redactedReport } from '../src/commands/redacted-report.ts';
import { whole } from '../src/render/pieces.ts';
import { sandbox } from './support/sandbox.ts';

const LENGTH = 100_000;

// `bench/hostile.ts` times such texts.
// biome-ignore format: a list of signs
const UNITS = [
  ' ', '\n', 'a', 'aA1', '`', '*', '[a', '<', '\\', 'a/', '../', 'a.', 'a-', 'a=', '"', '(', '$(', 'a@', '::', '# ',
  '\x1b[', '字', 'never ', 'import a.', 'use a::', '[REDACTED:', 'Cannot find module ',
];

test.each(UNITS)('a long run of %j in every field and file passes all stages', async (unit) => {
  const text = `${unit.repeat(LENGTH / unit.length)}x`;
  const box = sandbox();
  const session = box
    .session()
    .prompt(text)
    .reply(text)
    .bash(`cat ${text}`, `cat: No such file or directory\n${text}`, 1)
    .call('Read', { file_path: `${box.project}/${text}` }, `File does not exist. ${text}`, true)
    .declined('Bash', { command: text }, text)
    .prompt(`No, that's wrong. Never use ${text}`)
    .call('WebFetch', { url: `https://example.com/${text}` }, text);
  for (const file of ['a.ts', 'a.py', 'a.go', 'a.rs', 'CLAUDE.md']) {
    box.write(file, text);
    session.write(file, text).edit(file, text, `${text}a`);
  }
  box.save(session.on(text).prompt(`Revert that ${text}`).reply(text));

  const context = openContext({ quiet: true }, box.machine);
  const report = await redactedReport(context, {});
  for (const artifact of Object.values(renderBundle(context, report))) whole(artifact);
  expect(report.stats.prompts).toBeGreaterThanOrEqual(3);
});
