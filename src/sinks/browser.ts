import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import type { Machine, Project } from '../model/project.ts';
import { trustedPath } from '../sources/program-path.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };
/** An opener that is still running after this long is the browser itself. */
const FAILS_WITHIN_MS = 1500;

/** Hands a file to `$BROWSER` or the system's opener, through no shell. Says whether that seemed to work. */
export function openInBrowser(path: string, machine: Machine, project: Project): Promise<boolean> {
  const { platform } = machine;
  const env: Machine['env'] = { ...machine.env, PATH: trustedPath(machine, project) };
  const program = env.BROWSER || OPENERS[platform] || (env.WSL_DISTRO_NAME ? 'wslview' : 'xdg-open');
  return new Promise((resolve) => {
    // Windows looks for a program in the working folder first.
    const child = spawn(program, [path], { cwd: dirname(process.execPath), stdio: 'ignore', detached: true, env });
    const timer = setTimeout(() => settle(true), FAILS_WITHIN_MS);
    function settle(isOpen: boolean): void {
      clearTimeout(timer);
      child.unref();
      resolve(isOpen);
    }
    // Explorer ends with 1 even when it has opened the file.
    child.on('error', () => settle(false)).on('exit', (code) => settle(code === 0 || platform === 'win32'));
  });
}
