import { expect, test } from 'vitest';
import { reportOf } from './story.ts';

const route = (path) => `router.get('${path}', exportOrders);`;
const TASK = 'Add an export route';
const BROKEN = "the export doesn't work, I get a 404";
const work = (session) => session.prompt(TASK).write('src/routes.ts', route('/a')).reply('Added.');
const mend = (session, from, to) => session.reply('Let me fix that.').edit('src/routes.ts', route(from), route(to));

test('links the wrong turn, the correction and its fix', async () => {
  const { told, chains } = await reportOf((session) =>
    mend(work(session).prompt(BROKEN), '/a', '/b').bash('npm test', '3 passed'),
  );
  expect(told).toEqual([{ wrong: TASK, corrections: [BROKEN], resolved: BROKEN }]);
  expect(chains[0]).toMatchObject({ failureType: 'defect', fix: 'Changed `src/routes.ts`. `npm test` passed.' });
});

test('blames the turn whose lines were rewritten, not the one before', async () => {
  const { told } = await reportOf((session) =>
    mend(
      work(session)
        .prompt('Write the changelog')
        .write('CHANGELOG.md', 'Orders can be exported.')
        .prompt('commit it')
        .bash('git commit -am export')
        .prompt(BROKEN),
      '/a',
      '/b',
    ),
  );
  expect(told.map(({ wrong }) => wrong)).toEqual([TASK]);
});

test('repeated failed fixes make one chain, also across a question', async () => {
  const { told, chains, failures } = await reportOf((session) => {
    mend(work(session).prompt(BROKEN), '/a', '/b');
    mend(session.prompt('hmm, still 404'), '/b', '/c').reply('Try now.');
    session.prompt('which port does it use?').reply('3000.');
    return mend(session.prompt('same error'), '/c', '/d');
  });
  expect(told).toEqual([
    { wrong: TASK, corrections: [BROKEN, 'hmm, still 404', 'same error'], resolved: 'same error' },
  ]);
  expect(chains[0].failureType).toBe('repeated_failed_fix');
  expect(failures.map(({ summary }) => summary)).toEqual([
    'The problem remained after a fix (3 corrections, resolved).',
  ]);
});

test('a complaint about something else starts a new chain', async () => {
  const other = 'that works now. but you forgot to update the docs';
  const { told } = await reportOf((session) =>
    mend(work(session).prompt(BROKEN), '/a', '/b').prompt(other).reply('Sorry.').write('docs/api.md', 'GET /b'),
  );
  expect(told.map(({ corrections }) => corrections)).toEqual([[BROKEN], [other]]);
});

test('a failure after a rollback is a problem of its own', async () => {
  const [undo, still] = ['wrong path, revert that', "it still doesn't work"];
  const { told, chains } = await reportOf((session) =>
    mend(mend(work(session).prompt(undo), '/a', '/b').prompt(still), '/b', '/c'),
  );
  expect(told.map(({ corrections }) => corrections)).toEqual([[undo], [still]]);
  expect(chains[0].failureType).not.toBe('repeated_failed_fix');
});

test('a later turn can be the one that resolves it', async () => {
  const { told } = await reportOf((session) =>
    work(session)
      .prompt(BROKEN)
      .reply('The problem is the prefix. Shall I change the route or the client?')
      .prompt('go with the route')
      .edit('src/routes.ts', route('/a'), route('/b')),
  );
  expect(told).toEqual([{ wrong: TASK, corrections: [BROKEN], resolved: 'go with the route' }]);
});

test.each([
  ['nothing follows', (session) => session],
  ['the agent only talks', (session) => session.reply('I could not find the cause.')],
  ['the tests fail after the fix', (session) => mend(session, '/a', '/b').bash('npm test', '1 failed', 1)],
])('no turn resolved it when %s', async (_, then) => {
  const { told } = await reportOf((session) => then(work(session).prompt(BROKEN)));
  expect(told).toEqual([{ wrong: TASK, corrections: [BROKEN], resolved: null }]);
});

test.each([
  ['ignored_constraint', 'I already told you never to edit the router, you ignored my instructions'],
  ['misunderstood_goal', 'no, I meant the admin export'],
  ['scope_drift', "why did you change the other routes? I didn't ask for that"],
  ['wrong_tool_choice', "don't write your own csv code, use the library instead"],
  ['hallucinated_file_or_path', "that function doesn't exist, you made it up"],
  ['overbuilt_solution', 'this is way too complicated for one route'],
  ['underbuilt_solution', 'you forgot the pagination'],
  ['security_or_privacy_risk', "don't log the api key, that leaks the secret"],
  ['dependency_or_environment_mismatch', "that won't run, we're on node 16 on windows"],
  ['format_violation', 'the name is ugly and the wording is too long'],
  ['user_frustration', 'wtf, are you kidding'],
])('tells %s', async (type, words) => {
  const { chains } = await reportOf((session) => work(session).prompt(words).reply("You're right."));
  expect(chains.map(({ failureType }) => failureType)).toEqual([type]);
});

test('a turn in which the agent did nothing is not blamed', async () => {
  const { told } = await reportOf((session) =>
    work(session).prompt('Write the changelog').interrupt().prompt("no, that's not what I asked for").reply('Sorry.'),
  );
  expect(told.map(({ wrong }) => wrong)).toEqual([TASK]);
});

test('two complaints that get one answer are one chain', async () => {
  const second = 'also the import is broken, it crashes';
  const { told } = await reportOf((session) => mend(work(session).prompt(BROKEN).prompt(second), '/a', '/b'));
  expect(told).toEqual([{ wrong: TASK, corrections: [BROKEN, second], resolved: second }]);
});

test('a fix names the files of the project, not scratch files', async () => {
  const { chains } = await reportOf((session) =>
    mend(work(session).prompt(BROKEN).bash('npm start > /tmp/out.txt'), '/a', '/b'),
  );
  expect(chains[0].fix).toBe('Changed `src/routes.ts`.');
});

test('a commit of what a generator wrote is a fix', async () => {
  const { told } = await reportOf((session) =>
    work(session)
      .prompt(BROKEN)
      .bash('npm run routes')
      .bash('git commit -am routes', '[main a41c9e2] routes')
      .reply('Committed.'),
  );
  expect(told).toEqual([{ wrong: TASK, corrections: [BROKEN], resolved: BROKEN }]);
});
