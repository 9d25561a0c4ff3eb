import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { unique } from '../../common/collections.ts';
import { EXIT } from '../../common/errors.ts';
import { localStamp } from '../../common/log-line.ts';
import { isoTime } from '../../common/text.ts';
import { logFolder, sharedLog } from '../../history/command-log.ts';
import { lastHookFailure } from '../../history/hook-failure.ts';
import { canWrite } from '../../history/private-file.ts';
import { stateFolder } from '../../history/store.ts';
import type { HookedAgent } from '../../model/hooks.ts';
import type { Machine } from '../../model/project.ts';
import { json } from '../../render/escape.ts';
import { copyFolder, isSameBuild, versionIn } from '../../sinks/hooks/stable-copy.ts';
import { print } from '../../sinks/terminal.ts';
import { readText, statOf } from '../../sources/folders.ts';
import { packageRoot } from '../../sources/package-root.ts';
import { openContext } from '../context.ts';
import { say } from '../dialogue.ts';
import { chosenAgents, type Installed, installedIn } from './installed.ts';

interface Status {
  agent: string;
  state: 'working' | 'not installed' | 'dead' | 'off' | 'unreadable';
  detail: string;
}

const AGAIN = 'Run `steerlog hooks install` again.';
const FAILURE_SHOWN_MS = 7 * 86_400_000;

/** Runs the command as the agent would. That notices a Node that was removed as well as a copy that was. */
function answers(command: string, { env, home }: Machine): boolean {
  const input = JSON.stringify({ hook_event_name: 'SteerlogStatus' });
  const { stdout } = spawnSync(command, { shell: true, input, env, cwd: home, timeout: 10_000, encoding: 'utf8' });
  return stdout?.includes('"alive":true') === true;
}

function stateOf({ agent, file, hooks, areOff }: Installed, machine: Machine): [Status['state'], string] {
  if (hooks.length === 0) return ['not installed', file];
  const has = (event?: string): boolean => hooks.some((hook) => hook.event === event);
  const lacking = [agent.events.command, agent.events.end].find((event) => !has(event));
  if (lacking) return ['dead', `${file} lacks the ${lacking} hook. ${AGAIN}`];
  const silent = unique(hooks.map(({ command }) => command)).find((command) => !answers(command, machine));
  if (silent) return ['dead', `\`${silent}\` does not run. ${AGAIN}`];
  if (!statOf(join(copyFolder(machine), 'dist', 'lib'))) return ['dead', `The copy of steerlog is not whole. ${AGAIN}`];
  if (!canWrite(stateFolder(machine)))
    return ['dead', `${stateFolder(machine)} cannot be written. Check its owner and mode.`];
  if (areOff) return ['off', `${file} switches all hooks off.`];
  if (agent.id === 'codex' && !readText(join(dirname(file), 'config.toml'))?.includes('hooks.json:pre_tool_use'))
    return ['off', 'Codex waits for you to trust the hooks. Start it, and it asks.'];
  return ['working', `${file}, ${has(agent.events.start) ? 'with' : 'without'} the memory`];
}

function statusOf(agent: HookedAgent, machine: Machine): Status {
  try {
    const [state, detail] = stateOf(installedIn(agent, machine), machine);
    return { agent: agent.name, state, detail };
  } catch (error) {
    return { agent: agent.name, state: 'unreadable', detail: (error as Error).message };
  }
}

export function status(ids: string[], options: { json?: boolean }): void {
  const context = openContext({});
  const { machine, store, gate } = context;
  const agents = chosenAgents(ids, machine).map((agent) => statusOf(agent, machine));
  const copy = copyFolder(machine);
  const log = sharedLog(logFolder(store));
  const loggedAt = statOf(log)?.mtimeMs;
  const failure = lastHookFailure(machine);
  const notes: string[] = [];
  if (agents.length === 0) notes.push('No agent with hooks was found. `steerlog watch` needs none.');
  if (versionIn(copy) && !isSameBuild(packageRoot, copy))
    notes.push(`The hooks run another build of steerlog (${versionIn(copy)}) than this one. ${AGAIN}`);
  if (failure && Date.now() - failure.ts < FAILURE_SHOWN_MS)
    notes.push(`A hook failed at ${localStamp(failure.ts)}: ${failure.message}`);
  if (agents.some(({ state }) => state === 'dead' || state === 'unreadable')) process.exitCode = EXIT.error;

  const lines = [
    ...agents.map(({ agent, state, detail }) => `${agent.padEnd(12)} ${state.padEnd(14)} ${detail}`),
    ...notes,
    ...(loggedAt ? [`This project's last command was logged at ${localStamp(loggedAt)} in ${log}`] : []),
  ];
  if (!options.json) say(context, ...lines);
  else print(gate.clear('The status', json(gate.redact({ agents, notes, log, lastLogged: isoTime(loggedAt) }))));
}
