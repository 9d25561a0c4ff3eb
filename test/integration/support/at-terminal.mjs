import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './until.mjs';

/** Runs a program in a terminal of its own, lets `play` sit at it, and closes the terminal. */
export async function atTerminal(argv, env, play) {
  const tmux = (...args) => execFileSync('tmux', ['-S', join(env.HOME, 'tmux'), ...args], { env, encoding: 'utf8' });
  const screen = () => tmux('capture-pane', '-p');
  const shows = (pattern) => until(pattern, () => pattern.test(screen()), screen);
  async function press(...keys) {
    for (const key of keys) {
      // Keys that come faster are taken for a paste.
      await sleep(700);
      tmux('send-keys', key);
    }
  }
  tmux('new-session', '-d', '-x', '120', '-y', '150', ...argv);
  try {
    await play({ screen, shows, press });
  } finally {
    try {
      tmux('kill-server');
    } catch {
      // The client has quit, and its terminal with it.
    }
  }
}
