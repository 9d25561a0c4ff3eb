import { SteerlogError } from '../common/errors.ts';
import type { Machine } from '../model/project.ts';

/** `node:os` takes a millisecond to load. */
export const homeFolder = (): string =>
  (process.platform === 'win32' ? process.env.USERPROFILE : process.env.HOME) ||
  process.getBuiltinModule('node:os').homedir();

export function thisMachine(): Machine {
  const { env, platform } = process;
  try {
    return { cwd: process.cwd(), home: homeFolder(), platform, env };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== 'uv_cwd') throw error;
    throw new SteerlogError('The working folder no longer exists. Change to the project and run again.');
  }
}
