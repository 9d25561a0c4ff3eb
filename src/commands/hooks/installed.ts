import { join } from 'node:path';
import type { HookedAgent } from '../../model/hooks.ts';
import type { Machine } from '../../model/project.ts';
import { readSettings } from '../../sinks/hooks/settings-file.ts';
import { statOf } from '../../sources/folders.ts';
import { HOOKED_AGENTS } from '../../sources/hooked-agents.ts';
import { hooksInPlugin } from './plugin.ts';
import { type Hook, readHooks } from './settings.ts';

/** An agent's settings as they are now. */
export interface Installed {
  agent: HookedAgent;
  file: string;
  text?: string;
  hooks: Hook[];
  /** The user has switched all hooks off. */
  areOff: boolean;
}

export function folderOf({ folder: { variable, below = '', fallback } }: HookedAgent, { env, home }: Machine): string {
  const moved = variable && env[variable];
  return moved ? join(moved, below) : join(home, fallback);
}

/** Those that were named, or else those that this user has. */
export const chosenAgents = (ids: string[], machine: Machine): HookedAgent[] =>
  HOOKED_AGENTS.filter((agent) => (ids.length > 0 ? ids.includes(agent.id) : statOf(folderOf(agent, machine))));

export function installedIn(agent: HookedAgent, machine: Machine): Installed {
  const file = join(folderOf(agent, machine), agent.file);
  const text = readSettings(file);
  if (agent.layout === 'plugin') return { agent, file, text, hooks: hooksInPlugin(file, text), areOff: false };
  return { agent, file, text, ...readHooks(agent, file, text) };
}
