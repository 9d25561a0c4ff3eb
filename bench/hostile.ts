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
  ...['|password|\n|---|\n', 'password: a b ', 'pw abcd efgh ijkl ', 'backup codes 1234 ', 'mnemonic abc 11111111 '],
  ...['"$(', '<(', "$(')' ", '$a', ' -a', '{a,', 'a=1;', '-exec ', 'drop table ', 'open(', '::', '\x1b[', '字'],
  ...[
    'import (',
    'from a import (',
    'const {',
    '"""',
    '= /',
    'r#"',
    '#[cfg(',
    'if a:',
    'use a ',
    '`\\',
    'Cannot find module ',
  ],
  ...['>', '#### ', 'user:\n', '> a\n', '{"', '<tool-use \n', '⏺ A('],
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
  'list of arguments': (text) =>
    ['rm -r', 'git push', 'curl', 'cat', 'find', 'psql -c', 'pwsh -c', 'python3 -c', 'kubectl'].reduce(
      (all, start) => all.bash(`${start} ${text}`),
      session(),
    ),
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

/** Whole files of about `size` characters, each aimed at one reader. */
const FILES: Record<string, (size: number) => string> = {
  'a search with no closing quote': (size) =>
    ` ▐▛███▜▌   Claude Code v2.1.0\n\n⏺ Search(${'pattern: "a'.repeat(size / 11)})\n  ⎿ x`,
  'an undo with nothing to undo': (size) =>
    `# aider chat started at 2026-05-01 10:00:00\n\n${'#### a  \n\nb\n\n'.repeat(size / 44)}#### /undo  \n${'> Removed: a  \n'.repeat(size / 22)}`,
};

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

async function growthOf(
  name: string,
  build: (size: number) => object | string,
): Promise<{ small: number; large: number }> {
  const [small, large] = [await timeOn(build(SIZE)), await timeOn(build(4 * SIZE))];
  if (large > 200 && large > small * 8) console.error(`Not linear: ${name}, ${small} ms and ${large} ms`);
  return { small, large };
}

const input = `${(4 * SIZE) / 1000} KB`;
for (const [place, build] of Object.entries(PLACES)) {
  let worst = { small: 0, large: 0 };
  for (const pump of PUMPS) {
    const times = await growthOf(`${JSON.stringify(pump)} in a ${place}`, (size) =>
      build(pump.repeat(size / pump.length)),
    );
    if (times.large > worst.large) worst = times;
  }
  row(
    `slowest of ${PUMPS.length} hostile texts as a ${place}; the floor is a quarter of it`,
    input,
    worst.large,
    worst.small,
  );
}
for (const [name, build] of Object.entries(FILES)) {
  const { small, large } = await growthOf(name, build);
  row(`${name}; the floor is a quarter of it`, input, large, small);
}
