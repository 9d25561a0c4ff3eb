// Plays a person at the real Copilot CLI: a decline with a reason, one without, a failed command and a failed request.
// Runs in the project, with a scratch HOME and loopback as its only network. Its argument is the client.
import { setTimeout as sleep } from 'node:timers/promises';
import { atTerminal } from './at-terminal.mjs';

const { ANTHROPIC_BASE_URL: api, ...rest } = process.env;
const env = {
  ...rest,
  LANG: 'C.UTF-8',
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_MODEL: 'claude-sonnet-4.5',
  COPILOT_PROVIDER_TYPE: 'anthropic',
  COPILOT_PROVIDER_API_KEY: 'dummy',
  COPILOT_PROVIDER_BASE_URL: api,
};

await atTerminal([process.argv[2]], env, async ({ shows, press }) => {
  async function type(text) {
    await shows(/Manual Approval.*\s*$/);
    await press(text);
    await shows(new RegExp(`❯ ${text}`));
    await press('Enter');
  }

  await shows(/Do you trust the files/);
  await press('Enter');
  await type('add a config file');
  await shows(/Do you want to create/);
  await press('Enter');
  await shows(/Wrote the config/);
  await type('install the parser');
  await shows(/Do you want to run this command/);
  await press('3', 'we use pnpm here', 'Enter');
  await shows(/Understood/);
  await type('install the linter');
  await shows(/Do you want to run this command/);
  await press('Escape');
  await shows(/cancelled by user/);
  await type('check the folder');
  await shows(/There is no such folder/);
  await type('spend it all');
  await shows(/balance is too low/);
  // Its log is written a little after its screen.
  await sleep(2000);
});
