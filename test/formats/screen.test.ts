// Claude Code's screen in its later modes, and as editors leave it. All words but the client's own are invented.
import { describe, expect, test } from 'vitest';
import { digestOf } from '../support/read.ts';

const screen = (...messages: string[]) => digestOf([' ▐▛███▜▌   Claude Code v2.1.300', ...messages].join('\n\n'));
const HOOK = 'PreToolUse:Bash says: checked';

describe('how a call ended', () => {
  test.each([
    [['Denied by auto mode classifier ∙ [Scope] Not asked for'], 'denied'],
    [['Error: Permission to use Bash with command git push has\n     been denied.'], 'denied'],
    [['PreToolUse:Bash hook returned blocking error', 'Error: PreToolUse:Bash hook error: no pushes'], 'denied'],
    [['Error: Exit code 143\n     Command timed out after 2m 0s'], 'timeout'],
    [[HOOK, 'Error: Exit code 1'], 'error'],
    [[HOOK, 'Tool use rejected'], 'declined'],
    [[HOOK, 'Done', 'Allowed by auto mode classifier'], 'ok'],
    [[HOOK, HOOK], 'ok'],
    [['Error: Exit code 1\n     Permission to a/b.git has been denied'], 'error'],
    [['Error: Permission denied (publickey)'], 'error'],
    [['Error: checking plan\n     The deployment needs approval.'], 'error'],
    [['File not found'], 'ok'],
  ])('%j is %s', async (results, outcome) => {
    const { calls } = await screen('❯ go', ['● Bash(git push)', ...results].join('\n  ⎿  '));
    expect(calls).toEqual([`shell git push: ${outcome}`]);
  });

  test('an edit of a file that was not read has failed', async () => {
    expect((await screen('❯ go', '● Update(a.ts)\n  ⎿  File must be read first')).calls).toEqual(['edit a.ts: error']);
  });

  test('a question that got no answer was declined', async () => {
    expect(await screen('❯ go', '● User declined to answer questions\n  ⎿  · Which? (A / B)')).toMatchObject({
      calls: ['ask -: declined'],
      replies: [],
    });
  });

  test('a result may have been joined to the line of its call', async () => {
    expect(
      await screen('❯ go', '● Bash(npm\ntest) ⎿  Error: Exit code 1\nmore', '● A result (here) ⎿ is marked.'),
    ).toMatchObject({
      calls: ['shell npm test: error'],
      replies: ['A result (here) ⎿ is marked.'],
    });
  });

  test('a command that still runs has no outcome', async () => {
    expect((await screen('❯ go', '● Listing the menu\n\n  ⎿  $ ls menu')).calls).toEqual(['shell ls menu: unknown']);
  });
});

describe('the line for folded calls', () => {
  test.each([
    '  Ran 1 shell command',
    '  Searched for 2 patterns, read 1 file, listed 3 directories',
    '  Called tickets 4 times, wrote 1 memory',
    'Read 2 files (ctrl+o to expand)',
  ])('%j is part of no message', async (folded) => {
    expect(await screen('❯ go', folded, '● One.', folded, '● Two.')).toMatchObject({
      prompts: ['go'],
      replies: ['One.', 'Two.'],
    });
  });

  test.each(['\n\n  Read 2 files and compare them', '\n  Read 2 files', '\n\n  read 2 files'])(
    '%j is part of a prompt',
    async (rest) => {
      expect((await screen(`❯ go${rest}`, '● Done.')).prompts).toEqual([`go${rest.replace('  ', '')}`]);
    },
  );

  test('is part of a prompt that goes on below it', async () => {
    const { prompts } = await screen('❯ It said', '  Ran 2 shell commands', '  but ran no test.', '● Sorry.');
    expect(prompts).toEqual(['It said\n\nRan 2 shell commands\n\nbut ran no test.']);
  });

  test.each(['  Ran 1 shell command', '  Pushed to main'])('may be followed by %j', async (summary) => {
    expect((await screen('❯ go', '  Read 2 files', summary, '● Done.')).prompts).toEqual(['go']);
  });

  test('tells a copy that has lost the signs of its answers', async () => {
    const copy = 'taken: Monday\n\n❯ stop\n\n  Ran 1 shell command\n\nStopped.\n\n❯ why?\n';
    expect((await digestOf(copy)).prompts).toEqual(['stop', 'why?']);
  });

  test('does not make a screen of a quotation in a chat', async () => {
    const chat = 'Assistant: You wrote\n> sort it\n\nRead 2 files\n\nUser: go on\nAssistant: Done.';
    expect((await digestOf(chat)).prompts).toEqual(['go on']);
  });
});
