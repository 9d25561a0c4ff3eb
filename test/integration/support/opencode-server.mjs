import { spawn } from 'node:child_process';

const PORT = '8418';
export const SERVER = `http://127.0.0.1:${PORT}`;

/** Starts OpenCode's server against the scripted API. `env` is for further commands of the same client. */
export function serve(client, { variables, permissions }) {
  const env = {
    ...process.env,
    ANTHROPIC_API_KEY: 'dummy',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    ...variables,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      autoupdate: false,
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${process.env.ANTHROPIC_BASE_URL}/v1` } } },
      permission: { bash: { '*': 'allow', 'touch installed*': 'ask', ...permissions } },
    }),
  };
  return { env, server: spawn(client, ['serve', '--hostname', '127.0.0.1', '--port', PORT], { env, stdio: 'ignore' }) };
}
