// Histories laid out as aider's sources write them.
import { expect, test } from 'vitest';
import { digestOf, readText } from '../../support/read.ts';

const says = (...messages: string[]) => messages.map((message) => `> ${message}  \n`).join('');
const typed = (text: string) => `\n#### ${text.split('\n').join('  \n#### ')}  \n`;
const answer = (text: string) => `\n${text}\n\n`;
const TOKENS = says('Tokens: 2.5k sent, 70 received.');
const history = (parts: string[], { flags = '', models = ['Model: big with diff edit format'] } = {}) =>
  `\n# aider chat started at 2026-05-01 10:00:00\n\n${says(`aider${flags}`, 'Aider v0.86.2', ...models)}${parts.join('')}`;
const replacing = (from: string, to: string) => `<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE`;
const block = (path: string, from: string, to: string) => `${path}\n\`\`\`js\n${replacing(from, to)}\n\`\`\``;
const eventsOf = async (text: string, kind: string) =>
  (await readText(text)).transcripts[0].events.filter((event) => event.kind === kind);

const RUN = "Run shell command? (Y)es/(N)o/(S)kip all/(D)on't ask again [Yes]:";

test('the answers that aider gives itself after "all" or "skip all" are no prompts', async () => {
  const add = "Add file to the chat? (Y)es/(N)o/(A)ll/(S)kip all/(D)on't ask again [Yes]:";
  const text = history([
    typed('join a.js and b.js'),
    says('a.js', `${add} a`, 'b.js'),
    typed(`${add} all`),
    says(`${add} a`),
    answer('Run these.'),
    TOKENS,
    says('rm a.js', `${RUN} s`, 'rm b.js'),
    typed(`${RUN} skip`),
    says(`${RUN} s`),
  ]);
  expect(await digestOf(text)).toMatchObject({
    prompts: ['join a.js and b.js'],
    calls: ['shell rm a.js: declined', 'shell rm b.js: declined'],
  });
});

test.each([
  ['', 'a', 'declined'],
  [' --yes-always', 'n', 'denied'],
])('a command that did not run: aider%s, answer %s', async (flags, reply, outcome) => {
  const text = history([typed('test it'), answer('So.'), TOKENS, says('npm test', `${RUN} ${reply}`)], { flags });
  expect((await digestOf(text)).calls).toEqual([`shell npm test: ${outcome}`]);
});

test('a request that was tried again has not failed, and one over the token limit has', async () => {
  const text = history([
    typed('add a cart'),
    says('litellm.RateLimitError: slow down', 'The API provider has rate limited you.', 'Retrying in 0.2 seconds...'),
    answer('Done.'),
    TOKENS,
    typed('add a till'),
    says('', 'Model big has hit a token limit!', 'Token counts below are approximate.'),
  ]);
  expect((await digestOf(text)).apiErrors).toEqual(['Model big has hit a token limit!']);
});

test('of an answer with a block that does not match, the rest is applied and can be undone', async () => {
  const report = [
    '# 1 SEARCH/REPLACE block failed to match!\n',
    '## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in a.js',
    replacing('one', 'two'),
    '\n# The other 1 SEARCH/REPLACE block were applied successfully.',
  ].join('\n');
  const text = history([
    typed('count on'),
    answer(`${block('a.js', 'one', 'two')}\n\n${block('b.js', 'three', 'four')}`),
    TOKENS,
    says('The LLM did not conform to the edit format.', report, 'Commit abc1234 feat: count on'),
    answer('I cannot find it.'),
    TOKENS,
    typed('/undo'),
    says('Removed: abc1234 feat: count on'),
  ]);
  expect(await digestOf(text)).toMatchObject({ calls: ['edit a.js: error', 'edit b.js: ok'], abandoned: ['count on'] });
});

test('a unified diff that does not apply is a failed edit', async () => {
  const text = history([
    typed('count on'),
    answer('```diff\n--- a.js\n+++ a.js\n@@ ... @@\n-one\n+two\n```'),
    TOKENS,
    says('UnifiedDiffNoMatch: hunk failed to apply!\n\na.js does not contain lines that match'),
  ]);
  expect((await digestOf(text)).calls).toEqual(['edit a.js: error']);
});

const diff = (path: string, added: string) => `--- ${path}\n+++ ${path}\n@@ ... @@\n-old\n+${added}\n`;

test.each([
  ['diff', 'a.js', block('a.js', 'old', 'new'), ['new']],
  ['diff-fenced', 'a.js', `\`\`\`js\na.js\n${replacing('old', 'new')}\n\`\`\``, ['new']],
  ['a name as a heading', 'a_b.js', block('### a\\_b.js', 'old', 'new'), ['new']],
  ['a name with a space', 'my notes.txt', block('my notes.txt', 'old', 'new'), ['new']],
  ['diff in tags', 'a.js', `a.js\n<source>js\n${replacing('old', 'new')}\n</source>`, ['new']],
  ['whole', 'a.js', 'a.js\n```\nnew\n```', ['new']],
  ['whole, in four backticks', 'a.md', 'a.md\n````\n```sh\nnpm i\n```\n````', ['```sh\nnpm i\n```']],
  ['whole, in tags', 'a.md', 'a.md\n<source>\nnew\n</source>', ['new']],
  ['udiff of two files', 'b.js', `\`\`\`diff\n${diff('a.js', 'other')}${diff('b.js', 'new')}\`\`\``, ['new']],
  [
    'udiff in two blocks',
    'a.js',
    ['one', 'two'].map((added) => `\`\`\`diff\n${diff('a.js', added)}\`\`\``).join('\n'),
    ['one', 'two'],
  ],
  [
    'patch',
    'a.js',
    '*** Begin Patch\n*** Update File: a.js\n@@\n-old\n+new\n*** Add File: b.js\n+other\n*** End Patch',
    ['new'],
  ],
])("an edit's text: %s", async (_, path, reply, added) => {
  const [call] = await eventsOf(history([typed('go'), answer(reply), TOKENS, says(`Applied edit to ${path}`)]), 'call');
  expect(call.changes).toMatchObject(added.map((text) => ({ path, added: text })));
});

const ARCHITECT = {
  models: ['Main model: big with architect edit format', 'Editor model: small with editor-diff edit format'],
};

test("an architect's short answer goes to the editor, whose tokens are its own model's", async () => {
  const plan = 'Rename it.';
  const edit = [typed(plan), answer(block('a.js', 'old', 'new')), TOKENS, says('Applied edit to a.js')];
  const text = history(
    [typed('tidy up'), answer(plan), TOKENS, ...edit, typed('thanks'), answer('Welcome.'), TOKENS],
    ARCHITECT,
  );
  expect((await digestOf(text)).prompts).toEqual(['tidy up', 'thanks']);
  expect((await eventsOf(text, 'usage')).map(({ model }) => model)).toEqual(['big', 'small', 'big']);
});

test('an architect is declined, and an editor stopped', async () => {
  const text = history(
    [
      ...[typed('tidy up'), answer('Delete it all.'), TOKENS, says('Edit the files? (Y)es/(N)o [Yes]: n')],
      ...[typed('only rename'), answer('Rename it.'), TOKENS, typed('Rename it.'), says('', '^C again to exit')],
    ],
    ARCHITECT,
  );
  expect(await digestOf(text)).toMatchObject({ calls: ['edit -: declined'], interrupts: 1 });
});

test("Ctrl-C in a turn's second answer is an interrupt, and at the prompt it is none", async () => {
  const first = [typed('add a cart'), answer('Show me a.js.'), TOKENS];
  const stop = says('', '^C again to exit');
  expect((await digestOf(history([...first, stop, answer('I will rewri')]))).interrupts).toBe(1);
  expect((await digestOf(history([...first, stop]))).interrupts).toBe(0);
});

test('commands are no prompts, and an input of several lines is one', async () => {
  const long = 'Use this:\n\n    indented()';
  const text = history([
    ...[typed('/ask why so slow'), typed('why so slow'), answer('A loop.'), TOKENS],
    ...[typed('/run npm test'), says('Add 0.1k tokens of command output to the chat? (Y)es/(N)o [Yes]: n')],
    ...[typed('/clear'), typed(long), answer('Done.'), TOKENS],
  ]);
  expect(await digestOf(text + text.replace('10:00', '11:00'))).toMatchObject({
    sessions: 2,
    prompts: ['why so slow', long, 'why so slow', long],
    calls: [],
  });
});
