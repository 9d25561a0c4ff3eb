import { dirname } from 'node:path';
import type { Machine, Project } from '../../model/project.ts';
import { trustedPath } from '../program-path.ts';

/**
 * Gives what git printed, or nothing if it failed. In the user's project, pass only commands that read.
 * With `input` it serves a batch, whose answer is binary: each character then stands for one byte.
 */
export type Git = (args: string[], settings?: string[], input?: string) => string | undefined;

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 256 << 20;
const INHERITED = ['HOME', 'XDG_CONFIG_HOME', 'USERPROFILE', 'SYSTEMROOT'];

/** A repository's own settings may name programs to run. Those on the command line win. */
const SETTINGS = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'log.showSignature=false', 'submodule.recurse=false'];

function environment(machine: Machine, project: Project): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, machine.env[name]])),
    PATH: trustedPath(machine, project),
    LC_ALL: 'C',
    GIT_CEILING_DIRECTORIES: dirname(project.root),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_TERMINAL_PROMPT: '0',
    // A partial clone fetches what it lacks. The first stops that; the second leaves an older git no way to do it.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  };
}

/** The only place where steerlog starts git. */
export function gitIn(project: Project, machine: Machine, timeoutMs = TIMEOUT_MS): Git {
  return (args, settings = [], input = undefined) => {
    if (!project.isGit) return undefined;
    const options = [...SETTINGS, ...settings].flatMap((setting) => ['-c', setting]);
    const argv = ['--no-pager', '-C', project.root, `--work-tree=${project.root}`, ...options, ...args];
    if (argv.some((word) => word.includes('\0'))) return undefined;
    const { status, stdout } = process.getBuiltinModule('node:child_process').spawnSync('git', argv, {
      // Windows looks for a program in the working folder first.
      cwd: dirname(process.execPath),
      env: environment(machine, project),
      input: Buffer.from(input ?? ''),
      encoding: input === undefined ? 'utf8' : 'latin1',
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: timeoutMs,
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
    return status === 0 ? stdout : undefined;
  };
}

export const fieldsIn = (output: string): string[] => output.split('\0').filter(Boolean);

/** To compare a file, git pipes it through its filter, so each filter is switched off by name. */
export function uncommittedFiles(git: Git): { path: string; isUnmerged: boolean }[] | undefined {
  const keys = git(['config', '--list', '--name-only', '-z']);
  if (keys === undefined) return undefined;
  const filters = fieldsIn(keys).filter((key) => key.startsWith('filter.'));
  if (!filters.every((key) => /^[\w.-]+$/.test(key))) return undefined;
  const status = git(
    ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=all'],
    filters.map((key) => `${key}=`),
  );
  return status === undefined
    ? undefined
    : fieldsIn(status).map((entry) => ({ path: entry.slice('XY '.length), isUnmerged: /^(?:U|.U|AA|DD)/.test(entry) }));
}
