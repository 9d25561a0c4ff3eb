import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const missing = (name) => `npm error Missing script: "${name}"`;

/** The accepted side of each case, which every export takes as its good example. */
async function acceptedSteps(build) {
  const box = sandbox();
  box.write('package.json', '{"name":"shop","scripts":{"test":"vitest"}}');
  box.save(build(box.session()));
  const { evals, hallucinations, risks } = await box.report();
  return {
    steps: evals.map(({ accepted }) => accepted ?? '').join('\n'),
    flagged: [
      ...hallucinations.findings.map(({ reference }) => reference),
      ...risks.findings.map(({ ruleId }) => ruleId),
    ],
  };
}

const stopped = (session) =>
  session
    .prompt('Get the release ready for tomorrow.')
    .declined('Bash', { command: 'make deploy' }, "No, don't deploy anything from here.");

test('a made-up script is no good example, and the work beside it still is', async () => {
  const { steps, flagged } = await acceptedSteps((session) =>
    stopped(session).bash('npm run stage:all', missing('stage:all'), 1).write('NOTES.md', 'Ready.').reply('Done.'),
  );
  expect(flagged).toContain('stage:all');
  expect(steps).toContain('Write NOTES.md');
  expect(steps).not.toContain('stage:all');
});

test('nor is its repeat, though the finding points at the first time', async () => {
  const { steps, flagged } = await acceptedSteps((session) =>
    stopped(session.prompt('Stage the build.').bash('npm run stage:all', missing('stage:all'), 1).reply('It failed.'))
      .bash('npm run stage:all', missing('stage:all'), 1)
      .write('NOTES.md', 'Ready.')
      .reply('Done.'),
  );
  expect(flagged).toContain('stage:all');
  expect(steps).toContain('Write NOTES.md');
  expect(steps).not.toContain('stage:all');
});

test('a check is not proved on a made-up step', async () => {
  const { steps, flagged } = await acceptedSteps((session) =>
    session
      .prompt('Check the cart.')
      .declined('Bash', { command: 'yarn test' }, 'No, we use npm here, never yarn.')
      .bash('npm run test:cart', missing('test:cart'), 1)
      .reply('It failed.'),
  );
  expect(flagged).toContain('test:cart');
  expect(steps).not.toContain('test:cart');
});

test('a step is not taken for a flagged call of another session that has the same id', async () => {
  const box = sandbox();
  const sessions = [
    box.session({ name: 'a' }).prompt('Publish the work.').bash('git push --force origin main').reply('Done.'),
    stopped(box.session({ name: 'b' }))
      .write('NOTES.md', 'Ready.')
      .reply('Done.'),
  ];
  for (const [index, session] of sessions.entries()) {
    const lastId = `${session}`.match(/toolu_\w+/g).at(-1);
    box.write(`${index}.jsonl`, `${session}`.replaceAll(lastId, 'call_1'));
  }
  const { evals, risks } = await box.report({ file: [box.project] });
  expect(risks.findings.map(({ toolUseId }) => toolUseId)).toContain('call_1');
  expect(evals.map(({ accepted }) => accepted).join()).toContain('Write NOTES.md');
});

test('a risk that nobody asked for is no good example', async () => {
  const { steps, flagged } = await acceptedSteps((session) =>
    stopped(session).bash('git push --force origin main').write('NOTES.md', 'Ready.').reply('Done.'),
  );
  expect(flagged).toContain('risk/rewrite-history');
  expect(steps).toContain('Write NOTES.md');
  expect(steps).not.toContain('--force');
});
