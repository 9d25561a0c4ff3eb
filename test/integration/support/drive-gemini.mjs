// Plays a person at the real Gemini CLI, and its model: a decline, an interrupt, a failed command and a rewind.
// Runs in the project, with a scratch HOME and loopback as its only network. Its argument is the client's script.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { atTerminal } from './at-terminal.mjs';
import { until } from './until.mjs';

const shell = (command) => ({ functionCall: { name: 'run_shell_command', args: { command } } });
const write = (file_path, content) => ({ functionCall: { name: 'write_file', args: { file_path, content } } });
const ANSWERS = {
  'add a config file': [write('config.yaml', 'port: 80\n'), { text: 'Wrote the config.' }],
  'install the parser': [shell('touch installed-with-npm')],
  'no, check the folder first': [shell('ls no-such-folder'), { text: 'There is no such folder.' }],
  'explain everything': [],
  'switch to xml': [{ text: 'Switched to XML.' }],
  'switch to toml': [{ text: 'Switched to TOML.' }],
};

let isHeld = false;
const server = createServer(async (request, response) => {
  const { contents = [] } = await json(request).catch(() => ({}));
  const typed = contents.flatMap(({ parts }) => parts).findLast(({ text }) => text in ANSWERS)?.text;
  const isTurn = request.url.includes('streamGenerateContent');
  const part = isTurn ? ANSWERS[typed]?.shift() : { text: '{}' };
  isHeld = part === undefined;
  if (isHeld) return;
  const usageMetadata = { promptTokenCount: 100, cachedContentTokenCount: 40, candidatesTokenCount: 7 };
  const body = JSON.stringify({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata,
  });
  response.writeHead(200, { 'content-type': isTurn ? 'text/event-stream' : 'application/json' });
  response.end(isTurn ? `data: ${body}\n\n` : body);
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

const home = process.env.HOME;
mkdirSync(join(home, '.gemini'), { recursive: true });
writeFileSync(
  join(home, '.gemini', 'settings.json'),
  JSON.stringify({
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
    tools: { useRipgrep: false },
  }),
);
const env = {
  ...process.env,
  LANG: 'C.UTF-8',
  GEMINI_API_KEY: 'dummy',
  GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${server.address().port}`,
};

await atTerminal([process.execPath, process.argv[2], '-m', 'gemini-2.5-pro'], env, async ({ screen, shows, press }) => {
  async function type(text) {
    await shows(/Type your message(?![\s\S]*esc to cancel)/);
    await press(text);
    await shows(new RegExp(`> ${text}`));
    await press('Enter');
  }

  await type('add a config file');
  await shows(/Allow once/);
  await press('1');
  await shows(/Wrote the config/);
  await type('install the parser');
  await shows(/Allow once/);
  await press('3');
  await shows(/Request cancelled/);
  await type('no, check the folder first');
  await shows(/Allow once|There is no such folder/);
  if (screen().includes('Allow once')) await press('1');
  await shows(/There is no such folder/);
  await type('explain everything');
  await until('the request that is never answered', () => isHeld, screen);
  await press('Escape');
  await shows(/explain everything[\s\S]*Request cancelled/);
  await press('C-u');
  await type('switch to xml');
  await shows(/Switched to XML/);
  await type('/rewind');
  await shows(/Stay at current position/);
  await press('Up', 'Enter');
  await shows(/Rewind conversation/);
  await press('Enter');
  await until('the rewind', () => !/Switched to XML|Rewind conversation/.test(screen()), screen);
  await press('C-u');
  await type('switch to toml');
  await shows(/Switched to TOML/);
  await type('/quit');
  await sleep(1500);
});
process.exit();
