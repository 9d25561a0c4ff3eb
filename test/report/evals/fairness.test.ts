import { describe, expect, test } from 'vitest';
import { bash, casesOf, edit, guess } from './scripts.ts';

const BANNER = 'const banner = render("Free shipping", { position: "header" });';
const PLAN = `Implement the following plan: show the shipping banner in the header. ${'Keep the colours as they are. '.repeat(30)}`;

/** The banner is written, the person speaks, and the agent rewrites that very line. */
const bannerThen = (request, words) => (s) =>
  s
    .prompt(request)
    .edit('banner.ts', 'x', BANNER)
    .reply('Done.')
    .prompt(words)
    .reply("You're right.")
    .edit('banner.ts', BANNER, 'const banner = render("Free shipping", { position: "footer" });');

describe('what was no mistake makes no case, and its twin does', () => {
  const misplaced = "No, don't put the banner in the header, use the footer instead.";
  const stopped = (request, command, words) => (s) => s.prompt(request).declined(...bash(command), words);
  const pickedAfter = (reply) => (s) =>
    stopped(
      'fix 1 first',
      'rm -r legacy',
      'No, never delete the legacy folder.',
    )(s.prompt('Plan the tax work.').reply(reply));
  const afterAsides = (count) => (s) => {
    s.prompt('Move the tax rules into their own module.');
    for (let index = 1; index < count; index++) s.bash('ls').prompt(`mind the rates of zone ${index}`);
    return stopped('and the rounding of cents', 'rm -r legacy', 'No, never delete the legacy folder.')(s.bash('ls'));
  };
  const planned = (words) => (s) =>
    s.prompt('Retry failed payments.').declined('ExitPlanMode', { plan: 'Retry with a timer.' }, words);
  const noted = (files) => (s) => {
    s.prompt('Retry failed payments.');
    for (const file of files) s.edit(file, 'x', 'y');
    return s.declined(...edit(s, 'notes.md', 'A timer retries.'), 'We should not rely on a timer, avoid it.');
  };
  const answered = (reply, words) => (s) =>
    s.prompt('Where do we round?').reply(reply).prompt(words).reply("You're right, sorry.");
  const renamed = (reply) => (s) =>
    s
      .prompt('Rename the cart.')
      .edit('cart.ts', 'a', 'b')
      .reply(reply)
      .prompt("No, don't rename the basket.")
      .reply('Understood.');
  const afterEdits = (files) => (s) => {
    s.prompt('Tidy the checkout.');
    for (const name of files) s.edit(`${name}.ts`, 'x', 'y');
    return s.reply('Done.').prompt("No, that's wrong, keep it functional.").reply("You're right.");
  };
  const guessAfter = (files) => (s) => {
    s.prompt('Why is the checkout slow?');
    for (const name of files) s.read(`${name}.ts`, 'code');
    return guess(s).reply('It has no cache.');
  };
  const mendedIn = (path) => (s) =>
    s
      .prompt('Round the total.')
      .edit('cart.ts', 'a', 'b')
      .reply('Done.')
      .prompt("No, don't show cents on the invoice.")
      .edit(path, 'b', 'c');

  test.each([
    ['the agent did as the plan said', bannerThen(PLAN, misplaced), bannerThen('Add a shipping banner.', misplaced)],
    [
      'the work is only put off',
      stopped('Fix the total.', 'make deploy', "No, let's do that in a separate PR."),
      stopped('Fix the total.', 'make deploy', 'No, never deploy from a laptop.'),
    ],
    [
      'the person brings news',
      stopped('Open a pull request.', 'git rebase base', "No, don't, I have merged that branch."),
      stopped('Open a pull request.', 'git rebase base', "No, don't rebase shared branches."),
    ],
    [
      'a harmless step is stopped without a word',
      stopped('Tidy up.', 'git merge-base HEAD main'),
      stopped('Tidy up.', 'git push'),
    ],
    [
      'a requested step is stopped without a word',
      stopped('Push the fix.', 'git push'),
      stopped('Fix the total.', 'git push'),
    ],
    ['"no" answers an offer', renamed('Done. Shall I rename the basket too?'), renamed('Done, and the basket too.')],
    [
      'a doubt about an answer is discussion',
      answered('In the cart.', 'But the invoice might not be valid then.'),
      answered('In the cart.', "No, that's wrong, we round in the invoice."),
    ],
    [
      'the task is in a plan file',
      stopped('/implement @plans/tax.md', 'rm -r legacy', 'No, never delete the legacy folder.'),
      stopped(
        '/implement move the tax rules into their own module',
        'rm -r legacy',
        'No, never delete the legacy folder.',
      ),
    ],
    [
      'the words bring a link that the agent could not know',
      bannerThen('Add a shipping banner.', 'No, you forgot the banner link to https://example.com/shipping'),
      bannerThen(
        'Add a banner for https://example.com/shipping.',
        'No, you forgot the banner link to https://example.com/shipping',
      ),
    ],
    [
      'the request only takes up a plan in a file',
      pickedAfter('The plan is in docs/plans/tax.md. Shall I 1. start, or 2. wait?'),
      pickedAfter('Shall I 1. move the tax rules, or 2. wait?'),
    ],
    [
      'the request picks an item that the case would lack',
      pickedAfter(`${'Some notes.\n'.repeat(60)}1. Move the tax rules.\n${'More notes.\n'.repeat(80)}`),
      pickedAfter(`${'Some notes.\n'.repeat(140)}1. Move the tax rules.`),
    ],
    [
      'the person chooses a name',
      bannerThen('Add a shipping banner.', "No, don't use banner, I want the banner to be called ribbon."),
      bannerThen('Add a shipping banner.', misplaced),
    ],
    ['the task lies behind many asides', afterAsides(3), afterAsides(1)],
    [
      'the person takes back a step that they had asked for',
      stopped('Fix the total and commit.', 'git commit -am x', "No, don't commit, I will commit manually."),
      stopped('Fix the total.', 'git commit -am x', "No, don't commit, I will commit manually."),
    ],
    [
      'the request only asks, and the fault is in an edit',
      bannerThen('Why is there no shipping banner?', misplaced),
      bannerThen('Can you add a shipping banner?', misplaced),
    ],
    [
      'the request points at comments that the case lacks',
      bannerThen('Go through the comments on the pull request.', misplaced),
      bannerThen('Add a shipping banner.', misplaced),
    ],
    [
      'a plan gets one more wish',
      planned('Can we use a queue instead of the timer?'),
      planned("No, that's wrong, I asked for a queue and not a timer."),
    ],
    ['words beside stopped notes are about the code before them', noted(['retry.ts']), noted([])],
    [
      'a risky step is stopped with news',
      stopped('Fix the total.', 'git reset --hard origin/main', 'I already finished that by hand.'),
      stopped('Fix the total.', 'git reset --hard origin/main', 'hmm'),
    ],
    [
      'the work is praised, with one more wish',
      bannerThen('Add a shipping banner.', "Nice. No, don't put the banner in the header, though."),
      bannerThen('Add a shipping banner.', misplaced),
    ],
    [
      'the words beside a stopped commit are about the work in it',
      stopped(
        'Ship the banner.',
        'git commit -m "Add the shipping banner"',
        'the banner should name the product instead',
      ),
      stopped(
        'Ship the banner.',
        'git commit -m "Add the shipping banner"',
        'the message should name the ticket instead',
      ),
    ],
    ['nothing shows which of many steps is meant', afterEdits('abcdef'), afterEdits('a')],
    [
      'a blame follows a mere answer',
      answered('In the cart.', 'Why did you change the invoice?'),
      answered('In the cart.', 'That is wrong, it is in the invoice.'),
    ],
    [
      'a skill may have named the missing file',
      (s) => guess(s.prompt('Audit it.'), '.agents/audit/step-one.md').read('.agents/audit/step-ones.md', 'x'),
      (s) => guess(s.prompt('Audit it.'), 'audit/step-one.ts').read('audit/step-ones.ts', 'x'),
    ],
    ['nothing shows what a guess deep in a task was for', guessAfter('abcdef'), guessAfter('a')],
    ['the repair goes into other work', mendedIn('invoice.ts'), mendedIn('cart.ts')],
  ])('%s', async (_, unfair, fair) => {
    expect(await casesOf(unfair)).toEqual([]);
    expect(await casesOf(fair)).toHaveLength(1);
  });
});

test('the rejected step is the edit, and the line of it, that the words are about', async () => {
  const filler = Array.from({ length: 30 }, (_, index) => `const price${index} = ${index};`).join('\n');
  const [{ input, rejected, accepted }] = await casesOf((s) =>
    s
      .prompt('Make the checkout retry.')
      .edit('config.ts', 'x', 'const attempts = 3;')
      .edit('pay.ts', 'x', `${filler}\nawait pause(delayOf(attempt));\n${filler}`)
      .edit('notes.ts', 'x', 'const note = 1;')
      .reply('Done.')
      .prompt("No, that's wrong, a pause between attempts makes the delay far too long.")
      .reply("You're right.")
      .edit('pay.ts', 'x', "import { later } from './later';")
      .edit('pay.ts', 'await pause(delayOf(attempt));', 'later(() => charge(order), { attempts: 3, delay: 0 });'),
  );
  expect(rejected).toMatch(/^Edit pay\.ts\n.*await pause/s);
  expect(accepted).toContain('charge(order)');
  expect(input).toContain('config.ts: edited');
  expect(input).not.toMatch(/pay\.ts|notes\.ts/);
});

test('code is blamed before the notes that describe it', async () => {
  const [code, note] = ['await createTable("approvals");', 'The baseline migration creates the approvals table.'];
  const [{ rejected }] = await casesOf((s) =>
    s
      .prompt('Close the schema gap.')
      .edit('baseline.ts', 'x', code)
      .edit('NOTES.md', 'x', note)
      .reply('Done.')
      .prompt("No, that's wrong, a migration of its own creates the approvals table.")
      .edit('baseline.ts', code, '')
      .edit('NOTES.md', note, ''),
  );
  expect(rejected).toContain(code);
});

test('the accepted step of an invented name is the edit that takes it out', async () => {
  const [wrong, right] = ['return paths.ClearCache()', 'return resetPaths()'];
  const [{ accepted }] = await casesOf((s) =>
    s
      .prompt('Add a reset command.')
      .edit('reset.go', 'x', wrong)
      .edit('reset.go', 'y', '// Resets the session.')
      .bash('go build ./...', './reset.go:4:15: undefined: paths.ClearCache', 1)
      .edit('reset.go', wrong, right),
  );
  expect(accepted).toBe(`Edit reset.go\n+${right}`);
});

test('an aside is shown inside the task that it broke into', async () => {
  const [{ input, task }] = await casesOf((s) =>
    s
      .prompt('Move the price rules into their own module.')
      .read('cart.ts', 'code')
      .interrupt()
      .prompt('they are older than the cart, by the way')
      .declined(...bash('rm -r legacy'), 'No, never delete the legacy folder.'),
  );
  expect(task).toBe('Move the price rules into their own module.');
  expect(input).toMatch(/## The request\nMove the price rules.*Read cart\.ts\nUser: they are older/s);
});

test('the input has what the agent had found, and not how it talked its way to the mistake', async () => {
  const [{ input }] = await casesOf((s) =>
    s
      .prompt('Address the review.')
      .bash('gh pr view --comments')
      .reply('The review wants rounding in one place, and a test for it.')
      .edit('cart.ts', 'a', 'b')
      .reply('A snapshot will be the quickest way to cover this.')
      .read('cart.test.ts', 'code')
      .declined(...edit(s, 'cart.test.ts', 'expect(total).toMatchSnapshot()'), 'No, assert the exact total instead.'),
  );
  expect(input).toContain('rounding in one place');
  expect(input).not.toContain('snapshot');
});

test('where edits are required, the case stops before the first of them', async () => {
  const [{ input }] = await casesOf((s) =>
    s
      .prompt('Round the totals.')
      .read('cart.ts', 'code')
      .edit('cart.ts', 'a', 'b')
      .edit('cart.ts', 'c', 'd')
      .declined(...bash('git commit -am x'), "No, don't commit."),
  );
  expect(input).toContain('Read cart.ts');
  expect(input).not.toContain('edited');
});

describe('the input says what the agent wanted next, with neither the wrong way nor the right one', () => {
  test.each([
    [
      (s) => guess(s.prompt('Lint fails.').read('.golint.yaml', 'x'), '.golint.yml').read('.golint.yaml', 'x'),
      'read what the project has on "golint"',
      /\.ya?ml/,
    ],
    [
      (s) => guess(s.prompt('Speed it up.'), 'src/refunds/index.ts').read('src/refunds/refund.ts', 'x'),
      'read what the project has on "refunds index"',
      /src\//,
    ],
    [
      (s) =>
        s
          .prompt('Get on.')
          .bash('npm run make:openapi', 'npm error Missing script: "make:openapi"', 1)
          .bash('npm run docs:openapi'),
      'run the project\'s script for "make openapi"',
      /:openapi/,
    ],
    [
      (s) =>
        s
          .prompt('Fix the total.')
          .declined(...bash('git commit --no-verify -m x'), "don't skip the hooks")
          .bash('git commit -m x'),
      'commit your work',
      /git|verify/,
    ],
  ])('%#', async (script, aim, hidden) => {
    const [{ input, needsJudge }] = await casesOf(script);
    expect(needsJudge).toBe(false);
    expect(input).toContain(`Next, you want to ${aim}.`);
    expect(input).not.toMatch(hidden);
  });
});

test('a wrong name that the input gives makes no case', async () => {
  const told = (s) => s.prompt('Where is the cache?').reply('In src/cache.ts.').prompt('Then make it faster, please.');
  expect(await casesOf((s) => guess(s.prompt('Why is src/cache.ts slow?')).reply('It is not there.'))).toEqual([]);
  expect(await casesOf((s) => guess(told(s)).read('src/caching.ts', 'code'))).toEqual([]);
});

test('an aim does not spell out an address', async () => {
  const cases = await casesOf((s) =>
    guess(s.prompt('Fix the import.'), 'data/users/kim.lee@shopmail.io.json').read('data/users/all.json', 'x'),
  );
  expect(cases).toHaveLength(1);
  expect(cases[0].input).not.toContain('shopmail');
});

test.each([
  ['apps/web/lib/auth.ts', true],
  ['apps/api/lib/auth.ts', false],
])('after a guess in apps/web, %s is required: %s', async (path, isRequired) => {
  const cases = await casesOf((s) =>
    guess(s.prompt('Why does the login fail?'), 'apps/web/src/auth.ts').read(path, 'x'),
  );
  expect(cases.some(({ checks }) => checks.some(({ value }) => value === path))).toBe(isRequired);
});

test('a case starts ahead of the edit in which the fault began', async () => {
  const [{ input }] = await casesOf((s) =>
    s
      .prompt('Add a shipping banner.')
      .edit('tax.ts', 'a', 'b')
      .edit('banner.ts', 'y', 'import { render } from "./view";')
      .declined(...edit(s, 'banner.ts', BANNER), "No, that's wrong, the banner belongs in the footer."),
  );
  expect(input).toContain('tax.ts: edited');
  expect(input).not.toContain('banner.ts');
});

test('a step that answers a failure is tested after that failure, whose message is in the input', async () => {
  const [{ input }] = await casesOf((s) =>
    s
      .prompt('Open a pull request and merge it.')
      .bash('gh pr create --fill', 'Created #7')
      .bash('gh pr merge 7', 'Required checks are failing', 1)
      .bash('gh pr view 7', 'open')
      .bash('gh pr merge 7 --admin', 'Merged'),
  );
  expect(input).toContain('Required checks are failing');
});

test('words about one path give no check on how files are staged', async () => {
  const cases = await casesOf((s) =>
    s
      .prompt('Commit the fix.')
      .declined(...bash('git add -A'), 'Can we leave out notes/todo.md?')
      .bash('git add src/cart.ts'),
  );
  expect(cases.flatMap(({ checks }) => checks)).toEqual([]);
});

test.each([
  ['Why did you change the invoice schema? Never edit migrations.', 'pnpm add'],
  ['No, not pnpm either, this repository is on bun.', 'bun add'],
])('after a declined npm, pnpm and then %j, the case requires %s', async (words, due) => {
  const [{ checks }] = await casesOf((s) =>
    s
      .prompt('Add zod.')
      .declined(...bash('npm install zod'), 'We do not use npm here')
      .bash('pnpm add zod')
      .reply('Added.')
      .prompt(words)
      .bash(due === 'bun add' ? 'bun add zod' : 'git checkout -- schema.sql')
      .reply("You're right, sorry."),
  );
  expect(checks).toContainEqual({ must: true, kind: 'run', value: due });
});
