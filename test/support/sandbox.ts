import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { openContext } from '../../src/commands/context.ts';
import { loadSessions } from '../../src/commands/load.ts';
import { reportOn } from '../../src/commands/pipeline.ts';
import { ClaudeSession } from './claude-session.ts';

export const CLI = resolve(import.meta.dirname, '../../dist/steerlog.cjs');

/** A scratch home with an empty project in it, removed when the test ends. No run sees a real user's sessions. */
export function sandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'steerlog-test-')));
  const home = join(root, 'home');
  const project = join(home, 'shop');
  mkdirSync(project, { recursive: true });
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));

  /** A relative path is in the project. */
  function write(path, content) {
    const file = resolve(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  /** Runs the built CLI. */
  function run(args = [], { cwd = project, env = {}, input = '', node = [], cli = CLI } = {}) {
    const child = spawn(process.execPath, [...node, cli, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, TMPDIR: root, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    return new Promise((done) => child.on('close', (code) => done({ ...output, code })));
  }

  const machine = { cwd: project, home, platform: process.platform, env: {} };
  return {
    root,
    home,
    project,
    machine,
    write,
    run,
    read: (path) => readFileSync(resolve(project, path), 'utf8'),
    /** An empty session of this project. */
    session: (options = {}) => new ClaudeSession({ cwd: project, ...options }),
    /** Puts a session where Claude Code keeps it, and returns its path. */
    save: (session, configDir = join(home, '.claude')) =>
      write(
        join(configDir, 'projects', session.cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${session.id}.jsonl`),
        `${session}`,
      ),
    /** The redacted report, made in this process. */
    async report(options = {}) {
      const context = openContext({ quiet: true }, machine);
      context.warn = () => {};
      return context.gate.redact(
        await reportOn(context, await loadSessions(context, options), { deterministic: true }),
      );
    },
    /** All that lies under a folder, by path. */
    files: (folder = root) =>
      Object.fromEntries(
        readdirSync(resolve(project, folder), { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => join(entry.parentPath, entry.name))
          .map((path) => [path, readFileSync(path, 'utf8')]),
      ),
  };
}
