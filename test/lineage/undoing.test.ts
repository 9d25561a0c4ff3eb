import { expect, test } from 'vitest';
import { actionsOf } from '../../src/actions/index.ts';
import { CLAUDE } from '../../src/formats/claude/read.ts';
import { gitStepsOf } from '../../src/lineage/undoing.ts';

function stepsOf(command, output = '') {
  const call = { kind: 'call', id: 'a', line: 1, tool: 'Bash', verb: 'shell', outcome: 'ok', command, output };
  return actionsOf({ id: 's', file: 's', files: ['s'], cwd: '/shop', origin: CLAUDE, events: [call] }).flatMap(
    gitStepsOf,
  );
}

test.each([
  ['git stash', ['stash']],
  ['git stash push -m drop src', ['stash']],
  ['git stash pop', ['unstash']],
  ['git stash drop', []],
  ['git stash clear', []],
  ['git log --grep commit', []],
])('%s does %j', (command, expected) => {
  expect(stepsOf(command).map(({ does }) => does)).toEqual(expected);
});

test('a commit on no branch has its hash', () => {
  expect(stepsOf('git commit -m Cart', '[detached HEAD 3f2a9c1] Cart')).toMatchObject([{ sha: '3f2a9c1' }]);
});
