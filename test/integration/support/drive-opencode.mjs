// Plays a person at the real OpenCode, through the API that its own screen uses: a decline, an interrupt, a fork and an undo.
// Runs in the project, with a scratch HOME and loopback as its only network. Its arguments are the client, and a
// command to run while the client still has its store open. Prints the session's export and that command's output.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SERVER, serve } from './opencode-server.mjs';
import { until } from './until.mjs';

const [client, ...whileRunning] = process.argv.slice(2);

async function api(path, body, timeout = 60_000) {
  const request = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(SERVER + path, { ...request, signal: AbortSignal.timeout(timeout) });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return response.json();
}

const { env, server } = serve(client, { variables: { OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' } });
try {
  // A request that comes while it starts may never be answered.
  await until('the server', () => api('/global/health', undefined, 2000).catch(() => false));
  const { id } = await api('/session', { title: 'Config file' });
  const say = (text, session = id) => api(`/session/${session}/message`, { parts: [{ type: 'text', text }] });
  await say('add a config file');

  const declined = say('install the parser');
  const asked = await until('the question', async () => (await api('/permission'))[0]);
  await api(`/permission/${asked.id}/reply`, { reply: 'reject', message: 'we use pnpm here' });
  await declined;

  const stopped = say('run the slow check');
  await until('the slow command', () => existsSync('started'));
  await api(`/session/${id}/abort`, {});
  await stopped;

  await say('count the files with a subagent');
  const fork = await api(`/session/${id}/fork`, {});
  await say('try json in a fork', fork.id);
  const { info } = await say('switch to xml');
  await api(`/session/${id}/revert`, { messageID: info.parentID });

  const output = execFileSync(whileRunning[0], whileRunning.slice(1), { encoding: 'utf8' });
  const exported = execFileSync(client, ['export', id], { env, encoding: 'utf8' });
  process.stdout.write(JSON.stringify({ output, exported }));
} finally {
  server.kill('SIGKILL');
}
