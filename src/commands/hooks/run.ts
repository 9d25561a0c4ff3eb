import { basename, dirname, join } from 'node:path';
import { errorCode, SteerlogError } from '../../common/errors.ts';
import { type Fields, fieldsOf, listOf, parseJson, stringOf } from '../../common/json.ts';
import { rememberProject, storedProjects } from '../../history/checkouts.ts';
import { logCommand, maskAndLearn } from '../../history/command-log.ts';
import { noteHookFailure } from '../../history/hook-failure.ts';
import { dropReadyMemory, loadReadyMemory } from '../../history/ready-memory.ts';
import { keyedHasher, storeFolder } from '../../history/store.ts';
import type { HookedAgent } from '../../model/hooks.ts';
import type { Machine, Project } from '../../model/project.ts';
import { Masker } from '../../secrets/masker.ts';
import { answerAgent, readPayload } from '../../sinks/hooks/agent-pipe.ts';
import { statOf } from '../../sources/folders.ts';
import { HOOKED_AGENTS } from '../../sources/hooked-agents.ts';
import { homeFolder } from '../../sources/machine.ts';
import { findProject, owns } from '../../sources/project.ts';

const MEMORY_WAIT_MS = 2500;

/** An agent started from a desktop has another environment than the user's shell, so the copy goes by where it lies. */
function machineOf(dist: string): Machine {
  const { platform } = process;
  const state = dirname(dirname(dist));
  const isStableCopy = basename(dirname(dist)) === 'app' && basename(state) === 'steerlog';
  const env = isStableCopy ? { ...process.env, XDG_STATE_HOME: dirname(state) } : process.env;
  const home = homeFolder();
  return { cwd: home, home, platform, env };
}

/** Of the folder that the session started in. Claude Code's `cwd` follows each `cd`. */
function projectOf(agent: HookedAgent, payload: Fields, machine: Machine): Project | undefined {
  const started = agent.id === 'claude' ? machine.env.CLAUDE_PROJECT_DIR : listOf(payload.workspace_roots)[0];
  const folders = [started, payload.cwd].flatMap((folder) => stringOf(folder) || []);
  const given = folders.find(statOf) ?? folders[0] ?? process.cwd();
  let cwd = given;
  while (!statOf(cwd)?.isDirectory() && dirname(cwd) !== cwd) cwd = dirname(cwd);
  const project = findProject({ ...machine, cwd });
  if (cwd === given || project.isGit) return project;
  // The folder is gone, as a worktree is at its session's end. What lies above it may be no project at all.
  return storedProjects(machine).find((stored) => statOf(stored.project.root) && owns(stored.project, given))?.project;
}

function commandIn(agent: HookedAgent, payload: Fields): string | undefined {
  const tool = stringOf(payload.tool_name) ?? '';
  if (agent.shellTool && !agent.shellTool.split('|').includes(tool)) return undefined;
  return stringOf(fieldsOf(payload.tool_input).command ?? payload.command);
}

function handle(agent: HookedAgent, payload: Fields, machine: Machine, dist: string): void {
  const { events, logName } = agent;
  const event = payload.hook_event_name;
  // Cursor also runs the hooks in Claude Code's settings.
  if (!Object.values(events).includes(event as string) || (payload.cursor_version && agent.id !== 'cursor')) return;
  const project = projectOf(agent, payload, machine);
  if (!project) return;
  const store = storeFolder(machine, project);
  const session = stringOf(payload.conversation_id ?? payload.session_id) ?? '';
  const masker = new Masker(keyedHasher(machine), {});
  const refresh = [join(dist, 'steerlog.cjs'), 'hooks', 'refresh', '--dir', project.root];
  const apart = { cwd: machine.home, env: machine.env, stdio: 'ignore', windowsHide: true } as const;

  if (event === events.command) {
    const command = commandIn(agent, payload);
    if (!command) return;
    rememberProject(store, project);
    logCommand(store, { ts: Date.now(), agent: logName, session, command }, masker);
  } else if (event === events.prompt) {
    rememberProject(store, project);
    maskAndLearn(store, stringOf(payload.prompt) ?? '', masker);
  } else if (event === events.end) {
    dropReadyMemory(store);
    const { spawn } = process.getBuiltinModule('node:child_process');
    spawn(process.execPath, refresh, { ...apart, detached: true })
      .on('error', ({ message }) => noteHookFailure(machine, message))
      .unref();
  } else if (payload.source !== 'resume' && payload.source !== 'fork') {
    if (loadReadyMemory(store, project.root) === undefined) {
      const { spawnSync } = process.getBuiltinModule('node:child_process');
      spawnSync(process.execPath, [...refresh, '--memory-only'], { ...apart, timeout: MEMORY_WAIT_MS });
    }
    const memory = loadReadyMemory(store, project.root);
    if (!memory) return;
    if (agent.layout === 'flat') answerAgent({ additional_context: memory });
    else answerAgent({ hookSpecificOutput: { hookEventName: event, additionalContext: memory } });
  }
}

/** One call by an agent. Whatever happens, it exits with 0 and writes nothing on stderr. */
export function runHook(agentId: string | undefined, dist: string): void {
  const machine = machineOf(dist);
  try {
    const agent = HOOKED_AGENTS.find(({ id }) => id === agentId);
    const payload = fieldsOf(parseJson(readPayload().trim()));
    if (payload.hook_event_name === 'SteerlogStatus') answerAgent({ alive: agent !== undefined });
    else if (agent) handle(agent, payload, machine, dist);
  } catch (error) {
    // Only steerlog's own messages are sure not to quote a command.
    const cause = error instanceof SteerlogError ? error.message : (errorCode(error) ?? (error as Error).name);
    noteHookFailure(machine, cause);
  }
}
