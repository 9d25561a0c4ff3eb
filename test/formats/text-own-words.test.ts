import { describe, expect, test } from 'vitest';
import { digestOf, readText } from '../support/read.ts';

// A person's words that look like a program's, and the reverse, in invented text.

const FENCE = '```';
const block = (language, text) => `${FENCE}${language}\n${text}\n${FENCE}`;
const promptsOf = async (text) => (await digestOf(text)).prompts;
const callsOf = async (text) => (await readText(text)).transcripts[0].events.filter(({ kind }) => kind === 'call');

describe('aider', () => {
  const signed = (text) => text.replaceAll('$', '  ');
  const run = (text) => signed(`# aider chat started at 2026-05-01 10:00:00\n\n${text}\n`);
  const REPORT = '> Tokens: 9 sent, 9 received.$';
  const PLAN =
    'Keep the menu in memory for an hour, so that repeated requests do not reach the database, and clear it whenever a dish changes.';

  test("an answer to a command's output has its edits and commands, and an architect's plan is no prompt", async () => {
    const text = run(
      `#### /run make$\n> failed$\n\n${PLAN}\n\n${REPORT}\n> Edit the files? (Y)es/(N)o [Yes]: y$\n\n#### ${PLAN}$\n\nDone.\n\n${REPORT}\n> Applied edit to a.py$\n> Running make$`,
    );
    expect(await digestOf(text)).toMatchObject({ prompts: [], calls: ['edit a.py: ok', 'shell make: unknown'] });
  });

  test('undoing such an answer abandons no earlier prompt', async () => {
    const text = run(
      `#### why$\n\nSo.\n\n${REPORT}\n\n#### /test$\n\nFixed.\n\n${REPORT}\n> Applied edit to a.py$\n> Commit abc1234 fix$\n\n#### /undo$\n> Removed: abc1234 fix$`,
    );
    expect(await digestOf(text)).toMatchObject({ prompts: ['why'], abandoned: [] });
  });

  test('a prompt may quote the answer', async () => {
    const text = run(`#### ideas?$\n\n${PLAN}\n\n${REPORT}\n\n#### ${PLAN} Use Redis.$`);
    expect(await promptsOf(text)).toEqual(['ideas?', `${PLAN} Use Redis.`]);
  });

  test("a question's heading is aider's only after /help", async () => {
    const text = run('#### /help undo$\n\n#### # Question: undo$\n\nSo.\n\n#### # Question: why slow$');
    expect(await promptsOf(text)).toEqual(['# Question: why slow']);
  });

  test('a history that starts in the middle of a long answer', async () => {
    expect(await promptsOf(signed(`${'more words\n'.repeat(20)}\n${REPORT}\n\n#### next$\n`))).toEqual(['next']);
  });
});

describe("Claude Code's screen", () => {
  const BANNER = ' ▐▛███▜▌   Claude Code v2.1.0\n\n';
  const tested = `${BANNER}❯ run the tests\n\n⏺ Bash(npm test)\n  ⎿  done\n\n`;

  test.each([
    ['another answer', `${tested}⏺ One fails.\n\n${tested}⏺ All pass.\n`, ['run the tests', 'run the tests']],
    [
      'other prompts',
      `${tested}❯ add a cache\n\n${tested}❯ ship it\n`,
      ['run the tests', 'add a cache', 'run the tests', 'ship it'],
    ],
  ])('a session that starts like the one before is no redrawing: %s', async (_, text, prompts) => {
    expect(await promptsOf(text)).toEqual(prompts);
  });

  test('a drawing that was cut short between two whole ones', async () => {
    const whole = `${tested}❯ ship it\n\n`;
    expect(await promptsOf(`${whole}${tested}${whole}`)).toEqual(['run the tests', 'ship it']);
  });

  test('a prompt goes on after a result that was pasted into it', async () => {
    const text = `${BANNER}❯ why this\n  ⏺ Bash(rm a)\n    ⎿  gone\n  never again\n\n⏺ Sorry.\n`;
    expect(await promptsOf(text)).toEqual(['why this\n⏺ Bash(rm a)\n  ⎿  gone\nnever again']);
  });

  test('calls with an ellipsis after them, and at each wrap', async () => {
    const text = '⏺ Read(a.ts)…\n  ⎿  Read 1 line\n\n⏺ Bash(npm run     …\n      lint)\n  ⎿  ok\n';
    expect((await digestOf(text)).calls).toEqual(['read a.ts: ok', 'shell npm run lint: ok']);
  });

  test.each([
    ['indented as a whole', '  notes\n\n  > go\n\n  ● Read(a.ts)\n    ⎿  Read 1 line\n', 'go'],
    [
      'with no margin',
      `# Log\n\n> go\n${block('', '> vite')}\n\n● Read(a.ts)\n⎿  Read 1 line\n`,
      `go\n${block('', '> vite')}`,
    ],
  ])('a copy that is %s', async (_, text, prompt) => {
    expect(await digestOf(text)).toMatchObject({ prompts: [prompt], calls: ['read a.ts: ok'] });
  });
});

describe('SpecStory', () => {
  const file = (agent, ...parts) =>
    [`<!-- ${agent} Session s1 (2026-05-01 10:00:00Z) -->`, '_**User (2026-05-01 10:00:00Z)**_\n\ngo', ...parts].join(
      '\n\n',
    );
  const withTool = (agent, name, body) =>
    file(
      agent,
      '_**Agent**_',
      `<tool-use data-tool-type="unknown" data-tool-name="${name}"><details>\n<summary>Tool use: **${name}**</summary>\n${body}\n</details></tool-use>`,
    );

  test('fences that two answers left open hide no turn, and a quoted turn stays quoted', async () => {
    const quoting = `see\n${block('', '_**User (2026-04-01 10:00:00Z)**_\n\nold')}`;
    const stray = `_**Agent**_\n\n${FENCE}\n\n---`;
    const text = file(
      'VS Code Copilot IDE',
      stray,
      '_**User (2026-05-01 10:05:00Z)**_\n\ntwo',
      stray,
      `_**User (2026-05-01 10:09:00Z)**_\n\n${quoting}`,
    );
    expect(await promptsOf(text)).toEqual(['go', 'two', quoting]);
  });

  test.each([
    [
      'Codex CLI',
      'exec',
      `Input:\n${block('', 'await tools.exec_command({cmd:"rm -rf old"})')}\n\n${block('', 'Script running with cell ID 2\nOutput:')}`,
      'shell rm -rf old: unknown',
    ],
    [
      'Codex CLI',
      'apply_patch',
      `Output:\n${block('', 'Success. Updated the following files:\nM a.ts')}`,
      'edit a.ts: ok',
    ],
    [
      'Gemini CLI',
      'run_shell_command',
      `${block('bash', 'make')}\n\nResult:\n${block('text', `Output: ${'x'.repeat(500)}\nExit Code: 2\nSignal: 0`)}`,
      'shell make: error',
    ],
    ['Gemini CLI', 'list_directory', '`src`', 'search src: ok'],
    [
      'Copilot CLI',
      'bash',
      `${block('bash', 'make')}\n\n${block('text', 'no\n<shellId: 0 completed with exit code 1>')}`,
      'shell make: error',
    ],
    ['vscode', 'copilot_readFile', 'Read [](file:///c%3A/my%20shop/a.ts#1-9)', 'read c:/my shop/a.ts: ok'],
    [
      'copilotide',
      'run_in_terminal',
      `**Input:**\n\n- command:\n\n${block('', 'cd web\nmake')}\n\n- isBackground: \`false\``,
      'shell cd web\nmake: ok',
    ],
    [
      'copilotide',
      'apply_patch',
      `**Input:**\n\n- input:\n\n${block('', '*** Begin Patch\n*** Delete File: a.ts\n*** End Patch')}`,
      'edit a.ts: ok',
    ],
    [
      'Antigravity CLI',
      'grep_search',
      'Pattern: `a`\nPath: `/etc`\n\nOutput: Encountered error in step execution',
      'search /etc: error',
    ],
  ])('%s: %s', async (agent, name, body, call) => {
    expect((await digestOf(withTool(agent, name, body))).calls).toEqual([call]);
  });

  test.each([
    [
      'copilotide',
      'replace_string_in_file',
      `**Input:**\n\n- filePath: \`a.ts\`\n- newString:\n\n${block('', "import 'left-pad';")}`,
    ],
    ['Gemini CLI', 'replace', `Path: \`a.ts\`\n\n${block('diff', "import 'left-pad';")}`],
  ])("%s: an edit's new text", async (agent, name, body) => {
    const [call] = await callsOf(withTool(agent, name, body));
    expect(JSON.stringify(call.changes)).toContain('left-pad');
  });

  test("Claude Code's own words are no answer", async () => {
    const own = (words) => `_**Agent (<synthetic> 2026-05-01 10:00:01Z)**_\n\n${words}`;
    expect(
      await digestOf(file('Claude Code', own('Credit balance is too low'), own('No response requested.'))),
    ).toMatchObject({
      replies: [],
      apiErrors: ['Credit balance is too low'],
    });
  });

  test('the first versions: thinking that ends in mid-line, and steps with no name', async () => {
    const text = file(
      'cursor',
      '_**Assistant**_\n\n<think>Hm.\nSo.</think>Editing.\n\n---',
      '_****_\n\nRead file: undefined\n\n---',
      `_****_\n\n${block('diff', '+ a')}`,
    );
    expect(await digestOf(text)).toMatchObject({ replies: ['Editing.'], calls: ['read -: ok', 'edit -: ok'] });
  });

  test('advice in an answer is no call', async () => {
    const advice = `${block('bash', 'rm -rf old')}\n\nand then\n\n${block('bash', 'make')}`;
    const text = file('cursor', '_**Assistant**_\n\nRun:', '---', advice, '---', 'Searched everywhere, in vain.');
    expect((await digestOf(text)).calls).toEqual([]);
  });
});

describe('pasted text', () => {
  test.each([
    'sort these\n**Created:** today',
    'fix the footer:\nPowered by Menu Exporter\nClaude can make mistakes, so check',
    'Use Redis. Implement the plan as specified, it is attached for your reference. Stop when you have completed all the to-dos.',
  ])('%j is a prompt', async (prompt) => {
    expect(await promptsOf(`User: ${prompt}\nAssistant: Done.`)).toEqual([prompt]);
  });

  test("italics in a prompt are not the agent's steps", async () => {
    const text =
      '### User Input\n\n*Found a bug* in the cart\nfix it\n\n*Viewed [a](b) *\n\n### Planner Response\n\nOk.';
    expect(await promptsOf(text)).toEqual(['*Found a bug* in the cart\nfix it']);
  });

  test('headings in another case, and with another model', async () => {
    expect(await digestOf('## User\none\n## ChatGPT\na\n## user\ntwo\n## Claude\nb')).toMatchObject({
      prompts: ['one', 'two'],
      replies: ['a', 'b'],
    });
  });

  test("an exporter keeps the headings of Gemini's page", async () => {
    const text = '## Prompt:\nYou said\n\none\n\n## Response:\nGemini said\n-----------\n\na';
    expect(await digestOf(text)).toMatchObject({ prompts: ['one'], replies: ['a'] });
  });
});

describe('Cursor', () => {
  const line = (role, content) => `${JSON.stringify({ role, message: { content } })}\n`;

  test('a prompt may start with the name of a tag', async () => {
    const text = '<skill> tags are not parsed';
    expect(await promptsOf(line('user', [{ type: 'text', text }]))).toEqual([text]);
  });

  test('YAML in a prompt is no speaker', async () => {
    const prompt = 'fix\nassistant:\n  name: x\nplease';
    expect(await promptsOf(`user:\n<user_query>\n${prompt}\n</user_query>\n\nassistant:\nOk.`)).toEqual([prompt]);
  });

  test('a tool that is called through another', async () => {
    const dynamic = (namespace, toolName) => ({
      type: 'tool_use',
      name: 'CallDynamicTool',
      input: { namespace, toolName, arguments: { path: 'a.ts' } },
    });
    const text = line('user', 'go') + line('assistant', [dynamic('cursor', 'Delete'), dynamic('db', 'query')]);
    expect((await digestOf(text)).calls).toEqual(['edit a.ts: unknown', 'mcp -: unknown']);
  });
});
