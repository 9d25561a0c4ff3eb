// Plays a person at the real OpenCode 2, through the API that its own screen uses: two declines, an interrupt, an answer
// to a question, a fork and an undo.
// Runs in the project, with a scratch HOME and loopback as its only network. Its argument is the client. Prints the session's export.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SERVER, serve } from './opencode-server.mjs';
import { until } from './until.mjs';

const [client] = process.argv.slice(2);

async function api(path, body, timeout = 60_000) {
  const response = await fetch(`${SERVER}/api${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', authorization: `Basic ${btoa('opencode:dummy')}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeout),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
  return text && JSON.parse(text).data;
}

const { env, server } = serve(client, {
  variables: { OPENCODE_PASSWORD: 'dummy' },
  permissions: { 'touch forbidden': 'deny' },
});
try {
  await until('the server', () => api('/session', undefined, 2000).catch(() => false));
  const { id } = await api('/session', { title: 'Config file', location: { directory: process.cwd() } });
  const rest = (session = id) => api(`/experimental/session/${session}/wait`, {});
  async function say(text, meanwhile = () => {}, session = id) {
    const sent = await api(`/session/${session}/prompt`, { text });
    await meanwhile();
    await rest(session);
    return sent;
  }
  const decline = (message) => async () => {
    const asked = await until('the question', async () => (await api(`/session/${id}/permission`))[0]);
    await api(`/session/${id}/permission/${asked.id}/reply`, { decision: 'reject', message });
  };

  await say('add a config file');
  await say('install the parser', decline('we use pnpm here'));
  await say('install the linter', decline());
  await say('run the slow check', async () => {
    await until('the slow command', () => existsSync('started'));
    await api(`/session/${id}/interrupt`, {});
  });
  await say('count the files with a subagent');
  await say('pick a port', async () => {
    const form = await until('the form', async () => (await api(`/session/${id}/form`))[0]);
    await api(`/session/${id}/form/${form.id}/reply`, {
      answer: { [form.fields[0].key]: 'take it from the environment' },
    });
  });
  const fork = await api(`/session/${id}/fork`, {});
  await say('try json in a fork', undefined, fork.id);
  const last = await say('switch to xml');
  await api(`/session/${id}/revert/stage`, { messageID: last.id });

  process.stdout.write(execFileSync(client, ['session', 'export', '--server', SERVER, id], { env }));
} finally {
  server.kill('SIGKILL');
}
