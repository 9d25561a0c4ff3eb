import { execFileSync, spawnSync } from 'node:child_process';
import { sandbox } from './sandbox.ts';

export const hasGit = spawnSync('git', ['--version']).status === 0;

/** The agent reaches for npm, is stopped, and uses pnpm. */
export const pnpmMistake = (session, request = 'Add zod to the project.') =>
  session
    .prompt(request)
    .declined('Bash', { command: 'npm install zod' }, 'No, we use pnpm here, never npm.')
    .bash('pnpm add zod', 'added 1 package')
    .reply('Added with pnpm.');

/** A sandbox whose project is a repository with one commit from before its sessions. */
export function repository() {
  const box = sandbox();
  const git = (args, time = '2026-11-01T00:00:00Z') =>
    execFileSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], {
      cwd: box.project,
      env: { PATH: process.env.PATH, HOME: box.home, GIT_AUTHOR_DATE: time, GIT_COMMITTER_DATE: time },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  function commit(files, time) {
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    git(['add', '--all']);
    git(['commit', '--quiet', '--message', 'work'], time);
    return git(['rev-parse', 'HEAD']);
  }
  git(['init', '--quiet', '--initial-branch=main']);
  const first = commit({ 'package.json': '{"name":"shop"}\n', 'src/cart.ts': 'export const cart = [];\n' });
  return { ...box, git, commit, first };
}

export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
