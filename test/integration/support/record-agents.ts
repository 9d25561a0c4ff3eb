import { resolve } from 'node:path';
import { installed, runOffline } from './offline.ts';

async function drive(driver: string, args: string[], { home, project }, scripts = []) {
  const argv = [process.execPath, resolve(import.meta.dirname, driver), ...args];
  const { code, stdout, stderr } = await runOffline(argv, {
    cwd: project,
    env: { PATH: process.env.PATH, HOME: home },
    scripts,
  });
  if (code !== 0) throw new Error(`${driver} ended with ${code}:\n${stderr}`);
  return stdout;
}

/** Leaves a session of the real Gemini CLI in the place's home. */
export const recordGemini = (place) =>
  drive('drive-gemini.mjs', [installed('other-agents', 'other-agents/node_modules/.bin/gemini')], place);

/** Leaves a session of xAI's real Grok CLI in the place's home. */
export const recordGrok = (place) => drive('drive-grok.mjs', [installed('other-agents', 'grok/grok-1.0.41')], place);

const bash = (command: string) => ({ tool: 'bash', input: { command, description: 'Run it' } });

/** Leaves a session of the real Copilot CLI in the place's home, as it is while the client still runs. */
export function recordCopilot(place) {
  const client = installed('other-agents', `copilot/node_modules/@github/copilot-linux-${process.arch}/copilot`);
  const steps = [
    { tool: 'create', input: { path: `${place.project}/config.yaml`, file_text: 'port: 80\n' } },
    { text: 'Wrote the config.' },
    bash('touch installed-with-npm'),
    { text: 'Understood.' },
    bash('touch linter'),
    bash('ls no-such-folder'),
    { text: 'There is no such folder.' },
    { error: 'Credit balance is too low' },
  ];
  return drive('drive-copilot.mjs', [client], place, [{ steps }]);
}

const shell = (command: string, timeout?: number) => ({ tool: 'shell', input: { command, timeout } });

/** Leaves sessions of the real OpenCode 2 in the place's home. Gives the first one's export. */
export function recordOpenCode2(place) {
  const client = installed('other-agents', `opencode-2/node_modules/@opencode/cli-linux-${process.arch}/bin/opencode`);
  const question = { question: 'Which port?', header: 'Port', options: [{ label: '80', description: 'The usual' }] };
  const main = [
    { tool: 'write', input: { path: `${place.project}/config.yaml`, content: 'port: 80\n' } },
    shell('touch forbidden'),
    shell('sleep 5', 200),
    { text: 'Wrote the config.' },
    shell('touch installed-with-npm'),
    shell('ls no-such-folder'),
    { text: 'There is no such folder.' },
    shell('touch installed-linter'),
    shell('touch started; sleep 60'),
    { tool: 'subagent', input: { description: 'Count files', prompt: 'List the files.', agent: 'general' } },
    { text: 'There are two files.' },
    { tool: 'question', input: { questions: [question] } },
  ];
  const scripts = [
    { when: 'add a config file', steps: main },
    { when: 'List the files.', steps: [shell('ls'), { text: 'Two.' }] },
  ];
  return drive('drive-opencode-2.mjs', [client], place, scripts);
}

/** Leaves sessions of the real OpenCode in the place's home. Gives `{ output, exported }`. */
export async function recordOpenCode(place, whileRunning: string[], folder = 'other-agents') {
  const client = installed('other-agents', `${folder}/node_modules/opencode-linux-${process.arch}/bin/opencode`);
  const main = [
    { tool: 'write', input: { filePath: `${place.project}/config.yaml`, content: 'port: 80\n' } },
    { text: 'Wrote the config.' },
    bash('touch installed-with-npm'),
    bash('ls no-such-folder'),
    { text: 'There is no such folder.' },
    bash('touch started; sleep 60'),
    { tool: 'task', input: { description: 'Count files', prompt: 'List the files.', subagent_type: 'general' } },
    { text: 'There are two files.' },
  ];
  const scripts = [
    { when: 'add a config file', steps: main },
    { when: 'List the files.', steps: [bash('ls'), { text: 'Two.' }] },
  ];
  return JSON.parse(await drive('drive-opencode.mjs', [client, ...whileRunning], place, scripts));
}
