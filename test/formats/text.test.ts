import { describe, expect, test } from 'vitest';
import { EXCHANGES, talk, WRITERS } from '../support/agent-files.ts';
import { digestOf, readText } from '../support/read.ts';

const FENCE = '```';

describe('pasted text', () => {
  test.each([
    ['USER: ', 'ASSISTANT: '],
    ['user: ', 'assistant: '],
    ['Human:\n\n', 'Claude:\n\n'],
    ['**User:** ', '**Assistant:** '],
    ['**User**: ', '**AI**: '],
    ['**User:**', '**Assistant:**'],
    ['**You**\n', '**ChatGPT**\n'],
    ['> User: ', '> Assistant: '],
    ['> **Human:** ', '> **Assistant:** '],
    ['"User": ', '"Assistant": '],
    ['“User”: ', '“Assistant”: '],
    ['You said:\n', 'ChatGPT said:\n'],
    ['##### You said:\n', '###### ChatGPT said:\n'],
    ['You said\n', 'Gemini said\n'],
    ['## User\n', '## Assistant\n'],
    ['### 👤 User\n', '### 🤖 Assistant\n'],
    ['[User]\n', '[Assistant]\n'],
    ['[10:02] Me: ', '[10:03] Copilot: '],
    ['User (10:02): ', 'Assistant (gpt-5): '],
    ['- User: ', '- Assistant: '],
    ['    User: ', '    Assistant: '],
    ['User : ', 'Assistant : '],
    ['User：', 'Assistant：'],
    ['You\n', 'ChatGPT\n'],
    ['## Prompt:\n', '## Response:\n'],
    ['User - ', 'Assistant - '],
    ['User> ', 'Assistant> '],
    ['=== USER ===\n', '--- assistant ---\n'],
    ['## User 1\n', '## Assistant 1\n'],
    ['Human: ', 'Claude Sonnet 4.5: '],
    ['#### You asked:\n', '#### ChatGPT replied:\n'],
    ['10:02 User: ', '10:03 PM AI: '],
    ['## User\n', '## Assistant (Build · a-model-with-a-very-long-name-20260101 · 13.2s)\n'],
  ])('%j and %j', async (user, agent) => {
    const text = `# A chat\nSaved on Monday\n\n${user}add a retry\n\n${agent}Added.\n\n---\n\n${user}no, use backoff\n${agent}Changed.`;
    expect(await digestOf(text)).toMatchObject({
      prompts: ['add a retry', 'no, use backoff'],
      replies: ['Added.', 'Changed.'],
    });
  });

  test.each([
    ["VS Code's Copy All", 'some-account: one\n\nGitHub Copilot: a\n\nsome-account: two\n\nGitHub Copilot: b'],
    ['tags', '<user>\none\n</user>\n<assistant>\na\n</assistant>\n<user>\ntwo\n</user>\n<assistant>\nb\n</assistant>'],
    ['a fence around it all', `${FENCE}text\nUser: one\nAssistant: a\nUser: two\nAssistant: b\n${FENCE}\n`],
    [
      "Copilot CLI's /share",
      ['User\n\none', '`bash`\n\n$ ls', 'Copilot\n\na', 'User\n\ntwo', 'Copilot\n\nb']
        .map((entry) => `<sub>2s</sub>\n\n### ${entry}\n`)
        .join('\n---\n\n'),
    ],
  ])('%s', async (_, text) => {
    expect(await digestOf(text)).toMatchObject({ prompts: ['one', 'two'], replies: ['a', 'b'] });
  });

  test('styles may be mixed, and lines may end in CR', async () => {
    const text = 'User: one\rASSISTANT: a\r**human:** two\r**Claude**: b\rYou: three\r> AI: c\rYou said:\rfour';
    expect((await digestOf(text)).prompts).toEqual(['one', 'two', 'three', 'four']);
  });

  test.each([
    ['a code block', `see\n${FENCE}\nUser: a\nAssistant: b\n${FENCE}`],
    ['a block that opens on its label', `${FENCE}text\nAssistant: b\n${FENCE}`],
    ['a longer fence', `\`${FENCE}\n${FENCE}\nAssistant: b\n${FENCE}\n\`${FENCE}`],
    ['settings', 'my config:\nuser: root\nmodel: large\n    assistant: off'],
    ['a quotation', 'you wrote\n> Assistant: done\n> User: thanks\nbut it fails'],
    ['a list of accounts', 'these fail:\nUser 1: admin\nUser - guest\nAssistant - none'],
    ['a sentence', 'fix it\nUser accounts: these are broken\nQuestion: why?'],
  ])('names in %s are no speakers', async (_, prompt) => {
    expect((await digestOf(`User: ${prompt}\nAssistant: Done.\nUser: next`)).prompts).toEqual([prompt, 'next']);
  });

  test('a setting in an answer is no speaker', async () => {
    expect((await digestOf('User: one\nAssistant: Set\nuser: root\nUser: two')).prompts).toEqual(['one', 'two']);
  });

  test('a fence that is never closed hides no later turn', async () => {
    const text = `User: one\nAssistant:\n${FENCE}js\nlet cut\nUser: two\nAssistant:\n${FENCE}js\nlet a\n${FENCE}\nUser: three`;
    expect((await digestOf(text)).prompts).toEqual(['one', 'two', 'three']);
  });

  test('a stray fence that pairs with a later one hides no turn either', async () => {
    const block = `${FENCE}\nlet a\n${FENCE}`;
    const text = `User: see\n${FENCE}\nan error\nAssistant: Try\n${block}\nUser: two\nAssistant: Or\n${block}\nUser: three`;
    expect(await digestOf(text)).toMatchObject({ prompts: { length: 3 }, replies: { length: 2 } });
  });

  test('text with no labels, or with prompts alone, gets advice', async () => {
    await expect(readText('add a retry\n\nAdded.', 'transcript')).rejects.toThrow('start each message with "User:"');
    await expect(readText('User: one')).rejects.toThrow('--from transcript');
    expect((await digestOf('User: one', 'transcript')).prompts).toEqual(['one']);
  });
});

describe('aider', () => {
  const history = `# aider chat started at 2026-05-01 10:00:00

> Add .aider* to .gitignore (recommended)? (Y)es/(N)o [Yes]: n$

#### /add a.py$

#### /code rename foo$
#### everywhere$

#### rename foo$
#### everywhere$

Here it is.

#### The change

a.py
${FENCE}python
<<<<<<< SEARCH
foo
=======
bar
>>>>>>> REPLACE
${FENCE}

> Tokens: 3.2k sent, 1k cache hit, 66 received.$
> Applied edit to a.py$
> Commit abc1234 rename$
> rm -r old$
> Run shell command? (Y)es/(N)o/(D)on't ask again [Yes]: n$

#### /undo$
> Removed: abc1234 rename$

#### /run ls$
> Running ls$

#### /ask why$

#### why$

Because
> ^C again to exit$
`;

  test.each([
    ['as written', history.replaceAll('$', '  ')],
    ['trimmed by an editor', history.replaceAll('$', '')],
  ])('%s', async (_, text) => {
    expect(await digestOf(text)).toMatchObject({
      prompts: ['rename foo\neverywhere', 'why'],
      abandoned: ['rename foo\neverywhere'],
      calls: ['edit a.py: ok', 'shell rm -r old: declined'],
      interrupts: 1,
      tokens: [2200, 66, 1000],
    });
    const [{ events }] = (await readText(text)).transcripts;
    expect(events.find(({ verb }) => verb === 'edit').changes).toMatchObject([{ added: 'bar', removed: 'foo' }]);
  });
});

test("SpecStory: quoted speakers, a subagent's task, commands and a decline", async () => {
  const tool = (kind, name, body) =>
    `<tool-use data-tool-type="${kind}" data-tool-name="${name}"><details>\n<summary>Tool use: **${name}**</summary>\n${body}\n</details></tool-use>`;
  const declined =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse pnpm";
  const text = [
    '<!-- Generated by SpecStory -->',
    '_**User (2026-05-01 10:00Z)**_\n<command-name>/review</command-name>',
    '_**User (2026-05-01 10:00Z)**_\nThe long text of the command.',
    '_**Agent (model demo, mode Agent)**_',
    tool('read', 'Read', `\`a.md\`\n\`${FENCE}text\n_**User**_\nquoted\n${tool('read', 'Read', '')}\n\`${FENCE}`),
    tool('read', 'Read', ''),
    '_**User - sidechain**_\nA task.',
    '_**Agent**_',
    tool('shell', 'Bash', `${FENCE}bash\nnpm i\n${FENCE}\n${FENCE}text\n${declined}\n${FENCE}`),
    '_**User**_\n[Request interrupted by user]',
  ].join('\n\n');
  expect(await digestOf(text)).toMatchObject({
    prompts: ['/review', 'use pnpm'],
    calls: ['read a.md: ok', 'shell npm i: declined'],
    interrupts: 0,
  });
});

test("aider: an architect's answer and a linter's report, which it logs as input, are no prompts", async () => {
  const plan = 'Move the parser into a module of its own, and call it from the two places that parse today.';
  const text = `#### split it  \n\n${plan}\n\n> Tokens: 9 sent, 9 received.  \n\n#### ${plan}  \n\nDone.\n\n#### # Fix any errors below, if possible.  \n`;
  expect((await digestOf(text)).prompts).toEqual(['split it']);
});

test('SpecStory: the calls in files of the older editor extensions', async () => {
  const text = [
    '<!-- Generated by SpecStory -->\n\n# Menu (2025-04-05 09:08)\n\n_**User**_\n\nRead file: it is broken',
    '_**Assistant**_\n\nRead file: src/a.ts',
    `Tool use: **run_terminal_cmd**\n\n${FENCE}bash\nnpm test\n${FENCE}\n\n${FENCE}\n---\n${FENCE}`,
    `<details>\n    <summary>Edit file: src/a.ts</summary>\n\n${FENCE}diff\n+ let a\n${FENCE}\n</details>`,
    'Fixed.',
  ].join('\n\n---\n\n');
  expect(await digestOf(text)).toMatchObject({
    prompts: ['Read file: it is broken'],
    calls: ['read src/a.ts: ok', 'shell npm test: ok', 'edit src/a.ts: ok'],
    replies: ['Fixed.'],
  });
});

test("Claude Code's /export, with the older signs and no banner", async () => {
  const text = `> run the tests and fix
  what fails

● Bash(npm test --
      --run)
  ⎿  Interrupted · What should Claude do instead?

> /model
  ⎿  Set model to Opus

> only the unit tests

✻ Thinking…

  A thought.

● Update(src/a.ts)
  ⎿  User rejected update to src/a.ts

● Done (mostly)
  > quoted
`;
  expect(await digestOf(text)).toMatchObject({
    prompts: ['run the tests and fix\nwhat fails', 'only the unit tests'],
    calls: ['shell npm test -- --run: interrupted', 'edit src/a.ts: declined'],
    replies: ['Done (mostly)\n> quoted'],
    interrupts: 1,
  });
});

test("Cursor's Markdown: an answer may hold a rule and a speaker's name", async () => {
  const reply = `One\n\n---\n\nTwo\n\n**User**\n\nis a table.\n${FENCE}\n---\n\n**User**\n${FENCE}`;
  const found = await digestOf(WRITERS.cursorMarkdown(talk({ exchanges: [{ ...EXCHANGES[0], reply }] })));
  expect(found).toMatchObject({ prompts: [EXCHANGES[0].prompt], replies: [reply] });
});
