import { expect, test } from 'vitest';
import { renderHandoff } from '../../../src/render/handoff.ts';
import { renderMemory } from '../../../src/render/memory.ts';
import { hasGit, repository } from '../../support/eval-project.ts';
import { project } from '../../support/lessons.ts';

const learned = (steps) => project().day(steps).learned();

test.skipIf(!hasGit)('files in conflict are named, and come before any other step', async () => {
  const box = repository();
  box.git(['checkout', '-qb', 'side']);
  box.commit({ 'src/cart.ts': 'theirs\n', 'new.ts': 'theirs\n', 'clean.ts': '' });
  box.git(['checkout', '-q', 'main']);
  box.commit({ 'src/cart.ts': 'ours\n', 'new.ts': 'ours\n' });
  expect(() => box.git(['merge', 'side'])).toThrow();
  box.save(box.session().prompt('Merge the side branch').edit('src/cart.ts', 'a', 'b').bash('npm test', '1 failed', 1));
  box.machine.env.PATH = process.env.PATH;
  const report = await box.report();
  expect(renderHandoff(report, {})).toContain('## Merge conflicts\n- `new.ts`, `src/cart.ts`\n');
  expect(renderMemory(report, {})).toContain('Merge conflicts: `new.ts`, `src/cart.ts`.');
  expect(report.standing.uncommitted).toContain('clean.ts');
  expect(report.standing.next).toMatch(/^Resolve the conflicts/);
});

test('without git, work is called finished only if a commit followed it', async () => {
  const nextAfter = async (command, output) => {
    const box = project().day((s) => s.bash(command, output).reply('Done.'));
    box.write('src/export.ts', 'new');
    return (await box.learned()).report.standing.next;
  };
  expect(await nextAfter('ls', 'src')).toContain('no commit was seen after the last edit');
  expect(await nextAfter('git commit -am a', '[main a41c9e2] a')).toBeNull();
});

test('a file that the user would not have deleted is still a change', async () => {
  const { report } = await learned((s) => s.bash('echo 1 > src/tax.ts').declined('Bash', { command: 'rm src/tax.ts' }));
  expect(report.standing.changed).toEqual(['src/export.ts', 'src/tax.ts']);
});

test("a request is quoted without an editor's links and a terminal's backslashes", async () => {
  const { handoff } = await learned((s) => s.prompt('Now split [cart.ts](src/cart.ts) in two\\\nby its tax part'));
  expect(handoff).toContain('split `src/cart.ts` in two by its tax part"');
});

test('an escaped space in a request stays', async () => {
  const { report } = await learned((s) => s.prompt('Now move the cart into My\\ Shop and build it there'));
  expect(report.standing.lastRequest?.text ?? report.standing.goal.text).toContain('My\\ Shop');
});
