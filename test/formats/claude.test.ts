import { expect, test } from 'vitest';
import { humanText } from '../../src/formats/claude/human.ts';
import { digest, readText } from '../support/read.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  ['<system-reminder>\nToday is Monday.\n</system-reminder>\nFix the cart', 'Fix the cart'],
  ['<ide_opened_file>a.ts</ide_opened_file><system_instruction>x</system_instruction>Fix it', 'Fix it'],
  ['Fix it\n<system-reminder>Be brief.</system-reminder>', 'Fix it'],
  [
    '<command-message>audit</command-message>\n<command-name>/audit</command-name>\n<command-args>src</command-args>',
    '/audit src',
  ],
  ['<create-pr-command>\nA long saved prompt.\n</create-pr-command>', '/create-pr'],
  ['<my-widget> does not render', '<my-widget> does not render'],
  ['/compact keep the plan for the cart', '/compact keep the plan for the cart'],
  ['<command-name>/model</command-name><command-args>opus</command-args>', ''],
  ['<command-name>/usage-credits</command-name><command-message>usage-credits</command-message>', ''],
  ['<command-message>status</command-message><command-name>/status</command-name>', '/status'],
  ['<command-message>insights</command-message>\n<command-name>/insights</command-name>', ''],
  ['<command-name>/plan</command-name><command-args>add login</command-args>', '/plan add login'],
  ['<system-reminder> shows in my log', '<system-reminder> shows in my log'],
  ['<error-message> stays empty', '<error-message> stays empty'],
  ['<search-input></search-input> is too wide', '<search-input></search-input> is too wide'],
  ['{"type":"error","code":500} why?', '{"type":"error","code":500} why?'],
  ['{"type":"idle_notification","from":"a"}', ''],
  ['<task-notification>done</task-notification>', ''],
  ['<teammate-message teammate_id="a">hello</teammate-message>', ''],
  ['<ci-monitor-event>CI failed</ci-monitor-event>', ''],
  ['<bash-input>ls</bash-input>', ''],
  ['{"task_id":"b1"}', ''],
  ['Operation stopped by hook: busy', ''],
  ['<system-reminder>Only this.</system-reminder>', ''],
])('of %j a person said %j', (raw, said) => {
  expect(humanText(raw)).toBe(said);
});

async function reportOf(lines) {
  const box = sandbox();
  return box.report({ file: [box.write('session.jsonl', `${lines.join('\n')}\n`)] });
}
const linesOf = (session) => `${session}`.trim().split('\n');
const queue = (operation, content, second = 0) =>
  JSON.stringify({ type: 'queue-operation', operation, content, timestamp: `2026-12-01T09:01:1${second}Z` });

test('an old client keeps a mid-turn message only in its queue, among notifications and messages taken back', async () => {
  const lines = linesOf(sandbox().session().prompt('Build the site').bash('make').reply('Built.'));
  const operations = [
    queue('enqueue', 'never sent'),
    queue('popAll', 'never sent'),
    queue('enqueue', '<task-notification>done</task-notification>'),
    queue('enqueue', 'and use tabs in the output'),
    queue('remove', undefined, 1),
    queue('remove', undefined, 2),
  ];
  const { nodes } = await reportOf(lines.toSpliced(2, 0, ...operations));
  expect(nodes.map(({ text }) => text)).toEqual(['Build the site', 'and use tabs in the output']);
});

test('a damaged line is named, and the prompts on both sides of it stay live', async () => {
  const lines = linesOf(sandbox().session().prompt('First task').reply('One.').prompt('Second task').reply('Two.'));
  const { nodes, warnings } = await reportOf(lines.with(1, lines[1].slice(0, 90)));
  expect(nodes.map(({ status }) => status)).toEqual(['accepted', 'accepted']);
  expect(warnings).toEqual([expect.stringMatching(/session\.jsonl:2: line skipped/)]);
});

test('records that were saved as a list, one to a line, are read with no word of skipped lines', async () => {
  const lines = linesOf(sandbox().session().prompt('First task').reply('One.').prompt('Second task'));
  const { nodes, warnings } = await reportOf([lines.join(',\n')]);
  expect([nodes.map(({ text }) => text), warnings]).toEqual([['First task', 'Second task'], []]);
});

test('a prompt that a legacy encoding damaged is named, and one that holds the replacement sign is not', async () => {
  const session = sandbox().session().prompt('Add a menu').reply('One.');
  const legacy = await readText(Buffer.from(`${session.prompt('Call it café')}`, 'latin1'));
  expect(legacy.warnings).toEqual([{ file: 'input', line: 3, message: expect.stringContaining('not UTF-8') }]);
  expect(digest(legacy).prompts).toHaveLength(2);
  expect((await readText(`${session.prompt('Why does it show caf\uFFFD?')}`)).warnings).toEqual([]);
});

test('a record appended to the stump of another is saved', async () => {
  const lines = linesOf(sandbox().session().prompt('First task').reply('One.').prompt('Second task'));
  const { nodes } = await reportOf([lines[0], lines[1].slice(0, 200) + lines[2]]);
  expect(nodes.map(({ text }) => text)).toEqual(['First task', 'Second task']);
});

test('a prompt that shares a line with a large result is not skipped with the copy of that result', async () => {
  const session = sandbox().session().prompt('First task').read('a.ts', 'x').prompt('Second task');
  session.records[2].toolUseResult = { file: { content: 'x '.repeat(5000) } };
  const lines = linesOf(session);
  const { nodes } = await reportOf([lines[0], lines[1], lines[2] + lines[3]]);
  expect(nodes.map(({ text, actions }) => [text, actions[0]?.outcome])).toEqual([
    ['First task', 'ok'],
    ['Second task', undefined],
  ]);
});

test('outcomes tell a timeout, a denial and a cancelled sibling from an error', async () => {
  const session = sandbox()
    .session()
    .prompt('Run it all')
    .call('Bash', { command: 'npm test' }, 'Exit code 143\nCommand timed out after 2m 0s', true)
    .call('Bash', { command: 'git push' }, 'Hook PreToolUse:Bash denied this tool', true)
    .call('Bash', { command: 'ls' }, '<tool_use_error>Sibling tool call errored</tool_use_error>', true)
    .bash('cat x', 'Permission to use x has been denied.', 1);
  const [node] = (await reportOf(linesOf(session))).nodes;
  expect(node.actions.map(({ outcome }) => outcome)).toEqual(['timeout', 'denied', 'interrupted', 'error']);
  expect(node.rejections.map(({ kind }) => kind)).toEqual([
    'tool_execution_error',
    'permission_denied',
    'tool_execution_error',
  ]);
});

test('calls whose ids were blanked by a publisher are still counted and paired', async () => {
  const session = sandbox().session().prompt('Check it').bash('true').bash('false', '', 1);
  const { nodes } = await reportOf(linesOf(session).map((line) => line.replace(/(?:toolu|msg)_\w+/g, 'REDACTED')));
  expect(nodes[0].actions.map(({ command, outcome }) => [command, outcome])).toEqual([
    ['true', 'ok'],
    ['false', 'error'],
  ]);
});

test("a person's decline inside a subagent is a decline, and its reason a prompt", async () => {
  const said =
    'Permission for this tool use was denied. The tool use was rejected (eg. if it was a file edit). The user said:\nleave the schema alone';
  const { nodes } = await reportOf(
    linesOf(sandbox().session().prompt('Tidy up').call('Bash', { command: 'rm schema.sql' }, said, true)),
  );
  expect(nodes).toMatchObject([{ rejections: [{ kind: 'user_declined_tool' }] }, { text: 'leave the schema alone' }]);
});

test("a hook's bare reason for a block is a denial", async () => {
  const session = sandbox()
    .session()
    .prompt('Undo it')
    .call('Bash', { command: 'git restore .' }, 'BLOCKED by a guard', true);
  expect((await reportOf(linesOf(session))).stats.rejectionsByKind).toEqual({ permission_denied: 1 });
});

test("the client's own answer to an interrupt is no reply, and the words after it are no second rejection", async () => {
  const message = { model: '<synthetic>', content: [{ type: 'text', text: 'No response requested.' }] };
  const session = sandbox().session().prompt('Tidy up').reply('Deleting.').interrupt().add('assistant', { message });
  session.add('system', { subtype: 'compact_boundary' }).prompt("No, don't do that.");
  const { nodes, stats } = await reportOf(linesOf(session));
  expect(nodes[0].reply).toBe('Deleting.');
  expect(stats.rejectionsByKind).toEqual({ user_interrupt: 1 });
});
