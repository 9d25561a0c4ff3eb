import { commandLine, names, operands } from '../actions/args.ts';
import { testRunOf } from '../actions/test-run.ts';
import { append } from '../common/collections.ts';
import { bySession, tookEffect } from '../lineage/work.ts';
import type { Action } from '../model/action.ts';
import type { Turn } from '../model/turn.ts';

/** A call that was refused or went wrong, and that nothing later in its session made good. */
export interface Setback {
  turn: Turn;
  action: Action;
  /** Set when it was a run of tests: their command. */
  tests?: string;
}

const LOOKERS = names('cd grep rg diff find cat');
const TROUBLE = /err|fail|fatal|panic|denied|cannot|not found|exception/i;

/** Equal for two tries at one thing. */
function aimOf({ call, commands, writes }: Action): string {
  const command = commands.findLast(({ probe, pipedFrom }) => !probe && !pipedFrom);
  return command ? `${command.program} ${operands(command.args)[0] ?? ''}` : (writes[0] ?? call.path ?? call.tool);
}

/** The session's last run of tests, if it failed and the agent changed nothing afterwards. */
function failingTests(turns: Turn[]): Setback[] {
  for (const turn of turns.toReversed()) {
    for (const action of turn.actions.toReversed()) {
      const run = action.commands.length > 0 && testRunOf(action);
      if (run) return run.result === 'failed' ? [{ turn, action, tests: commandLine(run.command) }] : [];
      if (action.call.verb === 'edit' && tookEffect(action)) return [];
    }
  }
  return [];
}

/** The call that a turn got stuck on. Had the agent found another way, more calls would follow. */
function stumbleOf({ actions }: Turn): Action | undefined {
  const action = actions.findLast(({ call }) => !call.subagent);
  if (!action) return undefined;
  const { call, commands } = action;
  if (call.outcome === 'denied') return action;
  const didFail = call.outcome === 'timeout' || (call.outcome === 'error' && TROUBLE.test(call.output ?? ''));
  if (!didFail) return undefined;
  // A search that finds nothing ends with an error code too.
  const onlyLooks = commands.every(({ probe, program }) => probe || LOOKERS.has(program));
  return call.verb === 'edit' || (call.verb === 'shell' && !onlyLooks) ? action : undefined;
}

function ofSession(turns: Turn[]): Setback[] {
  const tests = failingTests(turns);
  const stumbles = new Map<Action, Setback>();
  for (const turn of turns) {
    const action = stumbleOf(turn);
    if (action && !testRunOf(action)) stumbles.set(action, { turn, action });
  }
  if (stumbles.size === 0) return tests;
  // By order, not by line: a session can span several files.
  const open = new Map<string, Setback[]>();
  for (const { actions } of turns) {
    for (const action of actions) {
      const stumble = stumbles.get(action);
      if (stumble) append(open, aimOf(action), stumble);
      else if (open.size > 0 && action.call.outcome === 'ok') open.delete(aimOf(action));
    }
  }
  return [...[...open.values()].flat(), ...tests];
}

/** An error that the agent mended by itself is only a rejection, and is not among these. */
export const findSetbacks = (turns: Turn[]): Setback[] =>
  Array.from(bySession(turns), ([, own]) => ofSession(own)).flat();
