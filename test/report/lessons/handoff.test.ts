import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { renderHandoff } from '../../../src/render/handoff.ts';
import { renderMemory } from '../../../src/render/memory.ts';
import { findProject } from '../../../src/sources/project.ts';
import { openWorktree } from '../../../src/sources/worktree/index.ts';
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

/** `side` has two commits, and the first clashes with `main`. */
function diverged() {
  const box = repository();
  box.git(['checkout', '-qb', 'side']);
  box.commit({ 'src/cart.ts': 'theirs\n' });
  box.commit({ 'tax.ts': 'tax\n' });
  box.git(['checkout', '-q', 'main']);
  box.commit({ 'src/cart.ts': 'ours\n' });
  box.machine.env.PATH = process.env.PATH;
  return box;
}

const committed = (session) =>
  session.prompt('Round the cart total').edit('src/cart.ts', 'a', 'b').bash('git commit -am a', '[main a41c9e2] a');

test.skipIf(!hasGit).each([
  ['merge', 'side'],
  ['rebase', 'side'],
  ['rebase', '--apply side'],
  ['cherry-pick', 'side~1'],
  ['revert', 'side~1'],
  ['am', '--3way ../side.patch'],
])('`git %s %s` is unfinished until it is continued, also with no edit after the last commit', async (verb, rest) => {
  const box = diverged();
  box.write('../side.patch', `${box.git(['format-patch', '--stdout', '-1', 'side~1'])}\n`);
  box.save(committed(box.session()).reply('Done.'));
  expect(() => box.git([verb, ...rest.split(' ')])).toThrow();
  expect(renderMemory(await box.report(), {})).toContain(
    `\`git ${verb}\` is unfinished. Merge conflicts: \`src/cart.ts\`.`,
  );

  box.write('src/cart.ts', 'both\n');
  box.git(['add', '--all']);
  const resolved = await box.report();
  expect(renderHandoff(resolved, {})).toContain(`## Under way\n- \`git ${verb}\` is unfinished.\n`);
  expect(renderMemory(resolved, {})).not.toContain('conflicts');
  expect(resolved.standing.next).toMatch(`Continue or abort \`git ${verb}\`.`);

  box.git(['-c', 'core.editor=true', verb, '--continue']);
  expect(renderMemory(await box.report(), {})).toMatch(/^Nothing to remember/);
});

test.skipIf(!hasGit)('a series of picks is unfinished between two of its commits', async () => {
  const box = diverged();
  box.save(committed(box.session()).reply('Done.'));
  expect(() => box.git(['cherry-pick', 'main..side'])).toThrow();
  box.commit({ 'src/cart.ts': 'both\n' });
  expect((await box.report()).standing.unfinished).toBe('cherry-pick');
});

test.skipIf(!hasGit)('the memory names conflicts that no unfinished command stands behind', async () => {
  const box = diverged();
  box.save(committed(box.session()).bash('git merge --squash side', 'CONFLICT', 1).reply('It clashes.'));
  expect(() => box.git(['merge', '--squash', 'side'])).toThrow();
  const report = await box.report();
  expect(renderMemory(report, {})).toContain('Merge conflicts: `src/cart.ts`.');
  expect(report.standing.unfinished).toBeNull();
});

test.skipIf(!hasGit)("an unfinished merge in another checkout is not the session's", async () => {
  const box = diverged();
  box.save(committed(box.session()).reply('Done.'));
  box.git(['worktree', 'add', '-q', '../other', 'side']);
  expect(() => box.git(['-C', '../other', 'merge', 'main'])).toThrow();
  expect((await box.report()).standing.unfinished).toBeNull();
  const worktree = openWorktree(findProject(box.machine), box.machine);
  expect(worktree.unfinished(join(box.project, '../other/src'))).toBe('merge');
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

describe('a complaint', () => {
  const BROKEN = "the export doesn't work, I get a 404";
  const asked = (s) => s.prompt(BROKEN).bash('cat src/routes.ts', 'routes').reply('The route looks right.');

  test('is open while no work has followed it', async () => {
    const { handoff } = await learned((s) => asked(s).prompt('which port does it use?').reply('3000.'));
    expect(handoff).toContain(`No fix was seen for: "${BROKEN}"`);
  });

  test('is not called open once files were changed after it, however much later', async () => {
    const { report } = await learned((s) => {
      asked(s);
      for (const thing of ['port', 'host', 'proxy', 'router']) s.prompt(`which ${thing} does it use?`).reply('Ours.');
      s.prompt('Register the route with the proxy').edit('src/proxy.ts', 'a', 'b').reply('Registered.');
    });
    expect(report.chains).toMatchObject([{ resolvedNodeId: null }]);
    expect(report.standing.unresolved).toEqual([]);
  });

  const unresolvedAfter = async (steps) => (await learned((s) => steps(asked(s)))).report.standing.unresolved;
  const putOff = (s) =>
    s.prompt('Leave that for later. Add a licence section to the README').edit('README.md', 'a', 'b').reply('Added.');

  test('stays open once it was put off, until the user returns to it', async () => {
    expect(await unresolvedAfter(putOff)).toMatchObject([{ text: BROKEN }]);
    const returns = (s) => putOff(s).prompt('Now make the export work').edit('src/routes.ts', 'a', 'b').reply('Done.');
    expect(await unresolvedAfter(returns)).toEqual([]);
  });

  test.each([
    ['git commit -am fix', '[main a41c9e2] fix', 0],
    ['git commit -am fix || true', 'nothing to commit, working tree clean', 1],
  ])('after `%s` has printed %j, %i is open', async (command, output, count) => {
    expect(await unresolvedAfter((s) => s.bash(command, output).reply('That is all.'))).toHaveLength(count);
  });

  test.each([
    ['Fix the export route', 0],
    ['Find the export route', 1],
  ])('after a subagent with no transcript was told %j, %i is open', async (description, count) => {
    const delegates = (s) => s.call('Agent', { description, prompt: 'See above.' }, 'Done.').reply('It is back.');
    expect(await unresolvedAfter(delegates)).toHaveLength(count);
  });
});

test.each([
  ['**Shall I push it?**', true],
  ['Shall I push it? 🚀', true],
  ['要推送嗎？', true],
  ['The page now shows "Forgot your password?"', false],
  ['Why did it fail? The port was taken.', false],
  ['It now reads:\n```rust\nload()?;\n```', false],
])('a last reply of %j awaits an answer: %s', async (reply, isQuestion) => {
  const { report } = await learned((s) => s.reply(reply));
  expect(/ends in a question/.test(report.standing.next)).toBe(isQuestion);
});

test.each([
  ['git commit --amend -m b', '[main b52dae3] b', ['b52dae3'], 1],
  ['git commit -q --amend --no-edit', '', [], 1],
  ['git commit -m b && git commit --amend -m c', '[main b52dae3] b\n[main c63ebf4] c', ['a41c9e2', 'c63ebf4'], 2],
  ['git switch tax && git commit --amend -m b', '[tax b52dae3] b', ['a41c9e2', 'b52dae3'], 2],
  ['git -C /tmp/trial commit -q --amend --no-edit', '', ['a41c9e2'], 1],
  ['git commit --amend --no-edit 2>&1 | tail -1', 'husky - pre-commit script failed (code 1)', ['a41c9e2'], 1],
  ['cd /tmp/trial && git commit --amend -m b', '[main b52dae3] b', ['a41c9e2', 'b52dae3'], 2],
])('`%s` leaves no commit named that it replaced', async (command, output, commits, commitCount) => {
  const { report } = await learned((s) => s.bash('git commit -am a', '[main a41c9e2] a').bash(command, output));
  expect(report.standing).toMatchObject({ commits, commitCount });
});

test('a run that cannot be quoted whole is not passed off as the whole suite', async () => {
  const { handoff } = await learned((s) => s.bash('go test -run "TestTax|TestCart"', 'ok  shop 0.1s'));
  expect(handoff).toContain('Passed after the last edit: `go test …`.');
});

test('a failure is not said to await a run, if one was made whose result a pipe hid', async () => {
  const failingAfter = async (steps) =>
    (await learned((s) => steps(s.bash('go test ./...', 'FAIL shop', 1)))).report.standing.failing;
  const edit = (s) => s.edit('cart.go', 'a', 'b');
  const piped = (s) => s.bash('go test ./... | grep -v ^ok', '');
  expect(await failingAfter((s) => piped(edit(s)))).toEqual([]);
  expect(await failingAfter(piped)).toMatchObject([{ editedSince: false }]);
  expect(await failingAfter((s) => edit(piped(s)))).toMatchObject([{ editedSince: true }]);
});

test('a failure stands while a piped run still prints errors', async () => {
  const ERROR = "src/cart.ts(3,1): error TS2304: Cannot find name 'tax'.";
  const { report } = await learned((s) =>
    s.bash('npx tsc --noEmit', ERROR, 2).edit('src/cart.ts', 'a', 'b').bash('npx tsc --noEmit 2>&1 | head', ERROR),
  );
  expect(report.standing.failing).toMatchObject([{ command: 'npx tsc --noEmit', editedSince: false }]);
});

test('a mentioned path stays whole, with its groups and parameters', async () => {
  const { handoff } = await learned((s) => s.prompt('Now split @app/(shop)/[id]/page.tsx in two (see @docs/a.md).'));
  expect(handoff).toContain('split `@app/(shop)/[id]/page.tsx` in two (see `@docs/a.md`).');
});

test('a detached HEAD is no branch', async () => {
  const box = project();
  box.save(box.session().on('HEAD').prompt('Round the cart total').reply('Done.'));
  expect((await box.learned()).report.standing.branch).toBeNull();
});
