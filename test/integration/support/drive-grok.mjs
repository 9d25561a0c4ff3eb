// Plays a person at xAI's real Grok CLI, and its model: a decline, an interrupt, a prompt taken back, a subagent and a rewind.
// Runs in the project, with a scratch HOME and loopback as its only network. Its argument is the client.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { atTerminal } from './at-terminal.mjs';
import { until } from './until.mjs';

let calls = 0;
const call = (name, input) => ({
  tool_calls: [
    { index: 0, id: `call_${++calls}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
  ],
});
const shell = (command) => call('run_terminal_command', { command, description: 'Run it' });
const ANSWERS = {
  'add a config file': [
    call('write', { file_path: 'config.yaml', content: 'port: 80\n' }),
    { content: 'Wrote the config.' },
  ],
  'install the parser': [shell('cp config.yaml with-npm')],
  'we use pnpm here': [shell('ls no-such-folder'), { content: 'There is no such folder.' }],
  'run the slow check': [shell('cp config.yaml slow; sleep 60')],
  'explain everything': [],
  'count the files': [
    call('spawn_subagent', { prompt: 'List what is here.', description: 'Count', background: false }),
    { content: 'There are two files.' },
  ],
  'List what is here.': [{ content: 'Two.' }],
  'switch to xml': [{ content: 'Switched to XML.' }],
  'switch to toml': [{ content: 'Switched to TOML.' }],
};

let isHeld = false;
const server = createServer(async (request, response) => {
  if (!request.url.endsWith('/chat/completions')) return response.writeHead(404).end();
  const { messages, tools = [] } = await json(request);
  const typed = messages
    .filter(({ role }) => role !== 'system')
    .flatMap(({ content }) => Object.keys(ANSWERS).filter((text) => JSON.stringify(content).includes(text)))
    .at(-1);
  // A title or a suggestion is asked for with few tools.
  const delta = tools.length > 3 ? ANSWERS[typed]?.shift() : { content: 'Menu' };
  isHeld ||= delta === undefined;
  if (!delta) return;
  const chunk = (choice, usage) =>
    `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 1, model: 'scripted', choices: [{ index: 0, ...choice }], usage })}\n\n`;
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 7,
    total_tokens: 107,
    prompt_tokens_details: { cached_tokens: 40 },
  };
  const last = chunk({ delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' }, usage);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`${chunk({ delta: { role: 'assistant', ...delta } })}${last}data: [DONE]\n\n`);
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

const folder = join(process.env.HOME, '.grok');
mkdirSync(folder, { recursive: true });
writeFileSync(
  join(folder, 'config.toml'),
  `[cli]
auto_update = false
[models]
default = "scripted"
[model.scripted]
model = "scripted"
base_url = "http://127.0.0.1:${server.address().port}/v1"
api_key = "dummy"
context_window = 200000
`,
);
const env = { ...process.env, LANG: 'C.UTF-8', XAI_API_KEY: 'dummy' };

await atTerminal([process.argv[2]], env, async ({ screen, shows, press }) => {
  async function type(text) {
    await until('the composer', () => /│ ❯/.test(screen()) && !/Ctrl\+c:cancel/.test(screen()), screen);
    // A prompt that was taken back or rewound is in the composer again.
    await press('C-e', 'C-u', text);
    await shows(new RegExp(`│ ❯ ${text}`));
    await press('Enter');
  }

  await type('add a config file');
  await shows(/Allow Edit to/);
  await press('3');
  await shows(/Wrote the config/);
  await type('install the parser');
  await shows(/Yes, proceed/);
  await press('Down', 'we use pnpm here');
  await shows(/we use pnpm here/);
  await press('Enter');
  await shows(/There is no such folder/);
  await type('run the slow check');
  await shows(/Yes, proceed/);
  await press('2');
  await until('the slow command', () => existsSync('slow'), screen);
  await press('C-c');
  await shows(/Turn cancelled by user/);
  await type('explain everything');
  await until('the request that is never answered', () => isHeld, screen);
  await press('C-c');
  await shows(/│ ❯ explain everything/);
  await type('count the files');
  await shows(/Yes, send once/);
  await press('2');
  await shows(/There are two files/);
  await type('switch to xml');
  await shows(/Switched to XML/);
  await type('/rewind');
  await shows(/Rewind to which turn/);
  await press('Enter');
  await shows(/Rewind conversation to/);
  await press('Enter');
  await shows(/│ ❯ switch to xml/);
  await type('switch to toml');
  await shows(/Switched to TOML/);
  await type('/quit');
  await sleep(1500);
});
process.exit();
