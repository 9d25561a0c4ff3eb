import { renderBundle } from '../src/commands/bundle.ts';
import { openContext } from '../src/commands/context.ts';
import { reportOn } from '../src/commands/pipeline.ts';
import { readMasked } from '../src/history/history.ts';
import { joinSessions } from '../src/history/join.ts';
import { whole } from '../src/render/pieces.ts';
import { bytesInput } from '../src/sources/input.ts';
import { WRITERS } from '../test/support/agent-files.ts';
import { ClaudeSession } from '../test/support/claude-session.ts';
import { row, scratchPlace } from './support.ts';

// Texts that make careless patterns backtrack, in every place that a transcript has, at one size and at four times it.

const PUMPS = [
  ...' \n\t\r.a1/\\-_*`"\'([{<$#@:;,|&=é'.split(''),
  ...[
    'a ',
    'a.',
    'a/',
    'a-',
    'a@',
    'a@a.',
    'Aa1',
    'a\n',
    ' \n',
    '../',
    '\\"',
    '$(',
    '${',
    '<a>',
    '</',
    '[a](',
    '```\n',
    '/*',
    '1.',
  ],
  ...['password=a://', 'token: ', 'sk-', 'eyJabcdefghij.', 'PRIVATE KEY-----', ' -p', 'echo aaaaaa', '[REDACTED:'],
  ...[
    'never ',
    "don't use ",
    'import ',
    'import {a,',
    'from a ',
    'use a::{',
    'rm -rf ',
    'a | ',
    'a && ',
    'cd a;',
    'sudo ',
    'Error: ',
  ],
  ...[
    '<system-reminder>',
    '<system-reminder></system-reminder>',
    '</system-reminder>',
    '<command-name>',
    'User: a\nAssistant: b\n',
    '*** Add File: a\n',
  ],
];

const { home, project } = scratchPlace();
const session = (): ClaudeSession =>
  new ClaudeSession({ cwd: project }).prompt('Add a cart').write('a.ts', 'x').reply('Done.');
const codex = (payloads: object[]): string =>
  [
    { type: 'session_meta', payload: { id: 'a', cwd: project } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Go' } },
    ...payloads.map((payload) => ({ type: 'response_item', payload })),
  ]
    .map((record) => `${JSON.stringify({ timestamp: '2026-01-01T00:00:00Z', ...record })}\n`)
    .join('');

const PLACES: Record<string, (text: string) => object | string> = {
  prompt: (text) =>
    session().prompt(`${text}x`).reply("You're right.").prompt(`No, that is wrong: ${text}!`).bash('ls'),
  reply: (text) => session().reply(`${text}x`).prompt('No, that is wrong').reply(`${text}x`),
  command: (text) =>
    session()
      .bash(`${text}x`, '', 1)
      .declined('Bash', { command: `python -c "${text}x"` }, 'not that'),
  PowerShell: (text) => session().call('PowerShell', { command: `${text}x` }),
  result: (text) =>
    session()
      .bash('npm test', `${text}x`, 1)
      .read('a.md', `${text}x`)
      .call('WebFetch', { url: 'https://example.com' }, `${text}x`),
  edit: (text) =>
    ['a.test.ts', 'a.py', 'a.go', 'a.rs', 'a.sh'].reduce(
      (all, path) => all.edit(path, `${text}y`, `import use ${text}x`),
      session(),
    ),
  path: (text) =>
    session()
      .write(`${text}x`, 'a')
      .call('Read', { file_path: `${text}x` }, 'File does not exist.', true),
  'Codex script': (text) =>
    codex([
      { type: 'custom_tool_call', name: 'exec', call_id: 'c', input: `${text}x` },
      { type: 'custom_tool_call_output', call_id: 'c', output: `${text}x` },
    ]),
  'pasted text': (text) => `User: Add a cart\nAssistant: Done.\n${text}x\nUser: ${text}x\nAssistant: Done.\n`,
};

// In a text format these become the file's own lines, so they meet the reader's patterns as well.
for (const [name, write] of Object.entries(WRITERS)) {
  const talkOf = (text: string): string =>
    write({ seed: 1, cwd: project, exchanges: [{ prompt: `x${text}x`, command: text, output: text, reply: text }] });
  if (!/^[[{]/.test(talkOf('x'))) PLACES[`${name} file`] = talkOf;
}

/** CPU milliseconds for the whole pipeline. */
async function timeOn(transcript: object | string): Promise<number> {
  const bytes = Buffer.from(`${transcript}`);
  const started = process.cpuUsage();
  const context = openContext({ quiet: true }, { cwd: project, home, platform: process.platform, env: {} });
  try {
    const read = await readMasked(bytesInput('input', bytes), context.masker);
    const bundle = renderBundle(
      context,
      context.gate.redact(await reportOn(context, { sessions: joinSessions(read.transcripts), warnings: [] })),
    );
    Object.values(bundle).forEach(whole);
  } catch (error) {
    if ((error as Error).name !== 'SteerlogError') console.error(`${(error as Error).stack?.slice(0, 400)}`);
  }
  return process.cpuUsage(started).user / 1000;
}

const SIZE = Number(process.argv[2] ?? 60_000);
for (const [place, build] of Object.entries(PLACES)) {
  let worst = { pump: '', small: 0, large: 0 };
  for (const pump of PUMPS) {
    const small = await timeOn(build(pump.repeat(SIZE / pump.length)));
    const large = await timeOn(build(pump.repeat((4 * SIZE) / pump.length)));
    if (large > 200 && large > small * 8)
      console.error(`Not linear: ${JSON.stringify(pump)} in a ${place}, ${small} ms and ${large} ms`);
    if (large > worst.large) worst = { pump, small, large };
  }
  row(
    `slowest of ${PUMPS.length} hostile texts as a ${place}; the floor is a quarter of it`,
    `${(4 * SIZE) / 1000} KB`,
    worst.large,
    worst.small,
  );
}
