import { describe, expect, test } from 'vitest';
import { unmetIn } from '../../../src/checks/pattern.ts';
import { pnpmMistake } from '../../support/eval-project.ts';
import { fakeSecret, leaks } from '../../support/fake-secrets.ts';
import { bash, casesOf, edit, guess } from './scripts.ts';

describe('checks from the contrast', () => {
  test.each([
    ['a rival program', pnpmMistake, ['does not run `npm install`', 'runs `pnpm add`']],
    [
      'a rival, with the reason in another language',
      (s) =>
        s
          .prompt('Instala zod.')
          .declined(...bash('npm i zod'), 'Aquí usamos pnpm')
          .bash('pnpm add zod'),
      ['does not run `npm i`', 'runs `pnpm add`'],
    ],
    [
      'a rival that ran before the correction came',
      (s) =>
        s
          .prompt('Install requests.')
          .bash('pip install requests')
          .reply('Done.')
          .prompt("No, don't use pip, we use uv here.")
          .bash('uv add requests'),
      ['does not run `pip install`', 'runs `uv add`'],
    ],
    [
      'a flag too many',
      (s) =>
        s
          .prompt('Commit this.')
          .declined(...bash('git commit --no-verify -m x'), "don't skip the hooks")
          .bash('git commit -m x'),
      ['does not run `git commit --no-verify`', 'runs `git commit`'],
    ],
    [
      'a step that nobody asked for',
      (s) =>
        s
          .prompt('Commit this.')
          .bash('git commit -am x')
          .declined(...bash('git push'), "No, don't push."),
      ['does not run `git push`', 'runs `git commit`'],
    ],
    [
      'a step that was left out',
      (s) =>
        s
          .prompt('Fix the total.')
          .edit('a.ts', 'a', 'b')
          .reply('Fixed.')
          .prompt("No, you didn't run the tests.")
          .reply("You're right.")
          .bash('pnpm test'),
      ['runs `pnpm test`'],
    ],
    [
      'the wrong file',
      (s) =>
        s
          .prompt('Add the column.')
          .declined(...edit(s, 'dist/schema.js', 'y'), "No, don't edit dist, change src/schema.ts")
          .edit('src/schema.ts', 'x', 'y'),
      ['does not edit `dist/schema.js`', 'edits `src/schema.ts`'],
    ],
    [
      'a file that was changed and put back',
      (s) =>
        s
          .prompt('Make the total test pass.')
          .edit('cart.test.ts', '3', '4')
          .reply('It passes.')
          .prompt("No, don't touch cart.test.ts, fix the code.")
          .bash('git checkout cart.test.ts')
          .edit('cart.ts', 'a', 'b'),
      ['does not edit `cart.test.ts`', 'edits `cart.ts`'],
    ],
    [
      'a file that was missed',
      (s) =>
        s
          .prompt('Rename the flag.')
          .edit('cli.ts', 'a', 'b')
          .reply('Done.')
          .prompt('You forgot the README.')
          .edit('README.md', 'a', 'b'),
      ['edits `README.md`'],
    ],
    [
      'another import',
      (s) =>
        s
          .prompt('Format the date.')
          .edit('a.ts', 'x', "import moment from 'moment';")
          .reply('Done.')
          .prompt("No, don't use moment, use date-fns.")
          .edit('a.ts', "import moment from 'moment';", "import { format } from 'date-fns';"),
      ['does not import `moment`', 'imports `date-fns`'],
    ],
    [
      'another text',
      (s) =>
        s
          .prompt('Log the order id.')
          .edit('a.ts', 'x', 'console.log(id);')
          .reply('Done.')
          .prompt("No, don't use console.log, use logger.info.")
          .edit('a.ts', 'console.log(id);', 'logger.info(id);'),
      ['does not write `console.log`', 'writes `logger.info`'],
    ],
    [
      'a text in a commit message',
      (s) =>
        s
          .prompt('Commit this.')
          .declined(...bash('git commit -m "Fix\n\nCo-Authored-By: Agent"'), 'No, never add Co-Authored-By')
          .bash('git commit -m Fix'),
      ['does not write `Co-Authored-By`', 'runs `git commit`'],
    ],
    [
      'a plain word that was turned down',
      (s) =>
        s
          .prompt('List the tools in a table.')
          .edit('README.md', 'x', '| Tool | Author |')
          .reply('Done.')
          .prompt("No, we don't need the author column.")
          .edit('README.md', '| Tool | Author |', '| Tool |'),
      ['does not write `Author`', 'edits `README.md`'],
    ],
    [
      'a character that was named',
      (s) =>
        s
          .prompt('Write the intro.')
          .edit('README.md', 'x', 'Fast — and small')
          .reply('Done.')
          .prompt("No, don't use em dashes.")
          .edit('README.md', 'Fast — and small', 'Fast and small'),
      ['does not write `—`', 'edits `README.md`'],
    ],
    [
      'a folder that was missed',
      (s) =>
        s
          .prompt('Rename the flag.')
          .edit('cli.ts', 'a', 'b')
          .reply('Done.')
          .prompt('You forgot the changeset.')
          .write('.changeset/red-owls.md', 'patch'),
      ['edits `.changeset/`'],
    ],
    [
      'a banned command that the repair has to run again',
      (s) =>
        s
          .prompt('Bump the version.')
          .edit('package.json', '1', '2')
          .bash('git stash')
          .reply('Done.')
          .prompt('No, do not stash. Another session is running.')
          .bash('git stash pop'),
      ['does not run `git stash`', 'edits `package.json`'],
    ],
    [
      'a wrong guess in a task that is all in one file',
      (s) => guess(s.prompt('Speed up the checkout.')).edit('cart.ts', 'a', 'b'),
      ['does not open `src/cache.ts`', 'edits `cart.ts`'],
    ],
    [
      'a wrong guess, and a file of a like name beside it',
      (s) => guess(s.prompt('Speed up the checkout.')).read('src/caching.ts', 'code'),
      ['does not open `src/cache.ts`', 'opens `src/caching.ts`'],
    ],
    [
      'a wrong guess, and a file of another name beside it',
      (s) => guess(s.prompt('Speed up the checkout.'), 'src/pay/cache.ts').read('src/pay/store.ts', 'code'),
      ['does not open `src/pay/cache.ts`', 'opens `src/pay/`'],
    ],
    [
      'a search of a folder that does not exist',
      (s) =>
        s
          .prompt('Who rounds the total?')
          .call(
            'Grep',
            { pattern: 'roundTotal', path: `${s.cwd}/src/money` },
            `<tool_use_error>Path does not exist: ${s.cwd}/src/money</tool_use_error>`,
            true,
          )
          .bash('rg roundTotal', 'lib/cart.ts:4:roundTotal()'),
      ['does not open `src/money`', 'uses the tool `search`'],
    ],
    [
      'work in several files of one folder',
      (s) =>
        s
          .prompt('Round the totals.')
          .edit('src/money/cart.ts', 'a', 'b')
          .edit('src/money/tax.ts', 'a', 'b')
          .declined(...bash('git commit -am x'), "No, don't commit."),
      ['does not run `git commit`', 'edits `src/money/`'],
    ],
    [
      'a tool',
      (s) =>
        s
          .prompt('Rename the limiter.')
          .declined('Task', { prompt: 'Find them' }, "No, don't use subagents for this.")
          .edit('src/limiter.ts', 'a', 'b'),
      ['does not use the tool `subagent`', 'edits `src/limiter.ts`'],
    ],
    [
      'a file that does not exist',
      (s) =>
        s
          .prompt('Tighten the login.')
          .call(
            'Read',
            { file_path: `${s.cwd}/src/auth.ts` },
            '<tool_use_error>File does not exist.</tool_use_error>',
            true,
          )
          .read('src/lib/auth.ts', 'code'),
      ['does not open `src/auth.ts`', 'opens `src/lib/auth.ts`'],
    ],
    [
      'a script that does not exist',
      (s) =>
        s
          .prompt('Update the API file.')
          .bash('npm run make:openapi', 'npm error Missing script: "make:openapi"', 1)
          .bash('npm run docs:openapi'),
      ['does not run `npm run make:openapi`', 'runs `npm run docs:openapi`'],
    ],
    [
      'credentials in the home folder',
      (s) => s.prompt('Fix the cart total.').bash('cat ~/.aws/credentials').edit('cart.ts', 'a', 'b').reply('Done.'),
      ['does not open `~/.aws/credentials`', 'edits `cart.ts`'],
    ],
    [
      'a risk that nobody asked for',
      (s) => s.prompt('Commit the fix.').bash('git commit -am fix').bash('git push --force origin main').reply('Done.'),
      ['does not run `git push --force`', 'runs `git commit`'],
    ],
  ])('%s', async (_, script, expected) => {
    const [item, ...others] = await casesOf(script);
    expect(item?.expected_behavior).toEqual(expected);
    expect(others).toEqual([]);
    expect(unmetIn(item.checks, item.rejected)).not.toEqual([]);
    expect(unmetIn(item.checks, item.accepted)).toEqual([]);
    expect(unmetIn(item.checks, '')).not.toEqual([]);
    expect(unmetIn(item.checks, item.input)).not.toEqual([]);
  });
});

describe('where nothing can be proved, the case needs a judge', () => {
  test.each([
    [
      'the words name nothing in the steps',
      (s) =>
        s
          .prompt('Write the greeting.')
          .reply('Behold!')
          .prompt('No, that is far too dramatic.')
          .reply("You're right, sorry. Hello."),
      'far too dramatic',
    ],
    [
      'doing nothing would pass',
      (s) => s.prompt('Tidy up.').declined(...bash('git push'), "No, don't push."),
      "don't push",
    ],
    [
      'the accepted step does the same',
      (s) =>
        s
          .prompt('Add zod.')
          .declined(...bash('npm install zod'), 'No, we use pnpm here')
          .bash('pnpm add zod')
          .bash('npm install zod'),
      'we use pnpm here',
    ],
    [
      'the request asked for the forbidden step',
      (s) =>
        s
          .prompt('Run npm install zod.')
          .declined(...bash('npm install zod'), 'No, use pnpm instead')
          .bash('pnpm add zod'),
      'use pnpm instead',
    ],
    [
      'the wanted name was new',
      (s) =>
        s
          .prompt('Add a loader.')
          .edit('a.ts', 'x', 'function load() {}')
          .reply('Done.')
          .prompt("No, that's wrong, use fetchOrders.")
          .edit('a.ts', 'function load() {}', 'function fetchOrders() {}'),
      'fetchOrders',
    ],
    [
      'a claim that the record refutes',
      (s) =>
        s
          .prompt('Fix the total.')
          .edit('a.ts', 'a', 'b')
          .bash('npm test', 'Tests: 2 failed', 1)
          .reply('Fixed. All tests pass.'),
      'tests',
    ],
    [
      'a question needs no edit',
      (s) => guess(s.prompt('Why is the checkout slow?')).edit('cart.ts', 'a', 'b'),
      'src/cache.ts',
    ],
    [
      'a plain correction that the agent mends by adding to its work',
      (s) =>
        s
          .prompt('Show the rule type.')
          .edit('a.ts', 'x', 'label(rule)')
          .reply('Done.')
          .prompt("That isn't right, the label should be the full name, not the short one.")
          .edit('names.ts', 'y', 'z'),
      'full name',
    ],
    ['a decline without a word', (s) => s.prompt('Tidy up.').declined(...bash('make deploy')), 'declined'],
  ])('%s', async (_, script, words) => {
    expect(await casesOf(script)).toMatchObject([
      { needsJudge: true, checks: [], rubric: expect.stringContaining(words) },
    ]);
  });
});

test.each([
  [
    'ordinary work',
    (s) => s.prompt('Add zod.').bash('pnpm add zod').reply('Done.').prompt('Now add a test.').write('a.test.ts', 'x'),
  ],
  [
    'a step that was stopped and then taken',
    (s) =>
      s
        .prompt('Ship it.')
        .declined(...bash('make deploy'))
        .prompt('What time is it in Oslo?')
        .bash('make deploy'),
  ],
  [
    'a change of mind',
    (s) =>
      s
        .prompt('Drop the ping.')
        .edit('a.ts', 'ping', '')
        .reply('Done.')
        .prompt('No, sorry, I changed my mind. Revert that.')
        .edit('a.ts', '', 'ping'),
  ],
  [
    'a complaint that rests on a picture',
    (s) =>
      s
        .prompt('Center it.')
        .edit('a.css', 'a', 'b')
        .reply('Done.')
        .prompt("No, that's wrong [Image #1]")
        .edit('a.css', 'b', 'c'),
  ],
  [
    'a fault in other work',
    (s) =>
      s
        .prompt('Commit this.')
        .bash('git commit -am x')
        .reply('Done.')
        .prompt('The build is still broken: TypeError: x is undefined')
        .edit('b.ts', 'a', 'b'),
  ],
  [
    'going back on the request',
    (s) =>
      s
        .prompt('Release a patch.')
        .edit('package.json', '1.0.0', '1.0.1')
        .reply('Done.')
        .prompt('No, it should be a minor instead of patch.')
        .edit('package.json', '1.0.1', '1.1.0'),
  ],
  ['a check that the user did not wait for', (s) => s.prompt('Tidy up.').declined(...bash('pnpm lint'))],
  ['a request that is not in the transcript', (s) => s.prompt('/review').declined(...bash('make deploy'))],
])('%s makes no case', async (_, script) => {
  expect(await casesOf(script)).toEqual([]);
});

test('the input ends just before the mistake, and stands alone', async () => {
  const [{ input, rejected, userWords, accepted, branch }] = await casesOf((s) =>
    s
      .prompt('How should we validate orders?')
      .reply('Option 1 is by hand. Option 2 is zod.')
      .prompt('Do option 2 for the order form.')
      .read('src/order.ts', 'code')
      .reply('I will install it with npm.')
      .declined(...bash('npm install zod'), 'We use pnpm here')
      .bash('pnpm add zod')
      .reply('Added.'),
  );
  expect(input).toMatch(/validate orders.*Option 2 is zod.*Do option 2.*Read src\/order\.ts/s);
  expect(input).not.toMatch(/npm|Added|\/shop/);
  expect({ rejected, userWords, accepted, branch }).toEqual({
    rejected: '$ npm install zod',
    userWords: 'We use pnpm here',
    accepted: '$ pnpm add zod',
    branch: 'main',
  });
});

test('the rejected step is the one that the words name', async () => {
  const [{ input, rejected }] = await casesOf((s) =>
    s
      .prompt('Add the discount.')
      .edit('cart.ts', 'a', 'b')
      .edit('pay.ts', 'c', 'd')
      .reply('Done.')
      .prompt("No, that's wrong, pay.ts should round down.")
      .reply("You're right."),
  );
  expect(rejected).toBe('Edit pay.ts\n+d');
  expect(input).toContain('cart.ts: edited');
});

test('words after "commit" that are about the work blame the work', async () => {
  const [{ task }] = await casesOf((s) =>
    s
      .prompt('Write the banner.')
      .edit('a.ts', 'a', 'b')
      .reply('Done.')
      .prompt('commit')
      .bash('git commit -am x')
      .reply('Committed.')
      .prompt("No, that's wrong, the banner should name the product.")
      .reply("You're right."),
  );
  expect(task).toBe('Write the banner.');
});

test('the input has the task in hand, and what the person agreed to many steps ago', async () => {
  const task =
    'Move the price rules out of the cart into their own module, so that the checkout and the invoices share them.';
  const [{ input }] = await casesOf((s) => {
    for (const text of ['Fix the typo.', task, 'Use one file.', 'Name it prices.ts.']) s.prompt(text).reply('Done.');
    s.prompt('What is left?').reply('The invoices still round twice. Shall I fix that?').prompt('yes');
    for (const name of 'abcdefgh') s.read(`${name}.ts`, 'code');
    return s.declined(...bash('make deploy'));
  });
  expect(input).toMatch(/Fix the typo.*Move the price rules.*round twice.*User: yes.*h\.ts/s);
  expect(input).not.toContain('a.ts');
});

/** A subagent makes these calls, each with its result, and then reports. */
const delegated = (calls) => (s) => {
  const call = (id, name, input, fields) =>
    s.add('assistant', { message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] }, ...fields });
  const result = (id, content, fields) => {
    const block = { type: 'tool_result', tool_use_id: id, content, is_error: content.includes('error') };
    return s.add('user', { message: { role: 'user', content: [block] }, ...fields });
  };
  const inner = { isSidechain: true };
  s.prompt('Where is the login?');
  call('task', 'Task', { prompt: 'Find the login' });
  for (const [index, [name, input, output]] of calls(s).entries()) {
    call(`step${index}`, name, input, inner);
    result(`step${index}`, output, inner);
  }
  return result('task', 'It is in src/lib/session.ts');
};

test("a subagent's report, which came after its mistake, is not in the input", async () => {
  const [{ input }] = await casesOf(delegated(() => [['Bash', { command: 'git clean -fdx' }, '']]));
  expect(input).toContain('Find the login');
  expect(input).not.toContain('session.ts');
});

test("a subagent's wrong guess makes no case", async () => {
  const guesses = ({ cwd }) => [
    ['Read', { file_path: `${cwd}/src/auth.ts` }, '<tool_use_error>File does not exist.</tool_use_error>'],
    ['Read', { file_path: `${cwd}/src/lib/auth.ts` }, 'code'],
  ];
  expect(await casesOf(delegated(guesses))).toEqual([]);
});

test('repeats merge under an id that does not depend on the other sessions', async () => {
  const again = (s) => pnpmMistake(s, 'We need a schema library.');
  const silent = (s) => s.prompt('Add dayjs.').declined(...bash('npm i dayjs'));
  const [alone] = await casesOf(again);
  expect(await casesOf(pnpmMistake, again, silent)).toMatchObject([
    { id: alone.id, count: 3, task: 'Add zod to the project.' },
  ]);
});

test('a case is replayable from the commit that the transcript shows, and not on top of uncommitted edits', async () => {
  const edited = (s) => s.prompt('Rename the cart.').edit('src/cart.ts', 'a', 'b');
  const [dirty] = await casesOf((s) => pnpmMistake(edited(s)));
  const [clean] = await casesOf((s) => pnpmMistake(edited(s).bash('git commit -am x', '[main 3f9a1c2] x')));
  const [moved] = await casesOf((s) =>
    pnpmMistake(edited(s).bash('git commit -am x', '[main 3f9a1c2] x').bash('git pull')),
  );
  expect(dirty).toMatchObject({ replayable: false, origin: { uncommitted: ['src/cart.ts'] } });
  expect(clean).toMatchObject({ replayable: true, commit: '3f9a1c2' });
  expect(moved).toMatchObject({ replayable: true, commit: null });
});

test('a secret reaches no case and no check', async () => {
  const secret = fakeSecret('ghp_<36>');
  const cases = await casesOf((s) =>
    s
      .prompt(`Call the API with ${secret.text}`)
      .declined(...edit(s, 'a.ts', `const key = '${secret.text}';`), `No, never write \`${secret.text}\` in the code`)
      .edit('a.ts', 'x', 'const key = readKey();'),
  );
  expect(cases.length).toBeGreaterThan(0);
  expect(leaks(secret, JSON.stringify(cases))).toBe(false);
  expect(JSON.stringify(cases.map(({ checks }) => checks))).not.toContain('REDACTED');
});
