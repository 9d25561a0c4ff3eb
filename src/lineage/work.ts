import { testRunOf } from '../actions/test-run.ts';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Action, TestRun } from '../model/action.ts';
import type { Event } from '../model/event.ts';
import type { Session } from '../model/session.ts';
import type { Turn } from '../model/turn.ts';

/** The turns of one session after another. A session's turns stand together, so only one list is held at a time. */
export function* bySession(turns: Turn[]): Generator<[Session, Turn[]], undefined> {
  for (let start = 0, end = 0; start < turns.length; start = end) {
    const { session } = turns[start] as Turn;
    while (turns[end]?.session === session) end++;
    yield [session, turns.slice(start, end)];
  }
}

/** What the agent said in a turn, without its subagents. */
export function repliesOf({ events }: Turn): string[] {
  const replies: string[] = [];
  for (const event of events) if (event.kind === 'reply' && !event.subagent) replies.push(event.text);
  return replies;
}

export const says = ({ wordClasses }: Turn, wordClass: string): boolean => wordClasses?.includes(wordClass) ?? false;

/** Some formats record no results, so an unknown outcome counts as done. */
export const tookEffect = ({ call }: Action): boolean => call.outcome === 'ok' || call.outcome === 'unknown';

const NO_FILES = new Set<string>();
const changed = new WeakMap<Turn, Set<string>>();

export function changedFiles(turn: Turn): ReadonlySet<string> {
  const known = turn.actions.length === 0 ? NO_FILES : changed.get(turn);
  if (known) return known;
  const paths = new Set<string>();
  changed.set(turn, paths);
  for (const action of turn.actions) {
    if (!tookEffect(action)) continue;
    for (const path of action.writes) paths.add(path);
    for (const path of action.deletes) paths.add(path);
  }
  return paths;
}

const SCRATCH_NAME = /[/._-](?:tmp|temp|scratch|probe|repro)(?:[._-][^/]{0,80})?$/;

/** A scratch file or an agent's own plan is not work on the project. */
export const isWork = (path: string, session: Session): boolean =>
  !SCRATCH_NAME.test(path) &&
  (session.cwd ? isInside(normalizePath(session.cwd), path) : !/^\/(?:private\/)?(?:tmp|var|dev)\//.test(path));

export function lastTestRun({ actions }: Turn): TestRun | undefined {
  for (const action of actions.toReversed()) {
    const run = action.commands.length > 0 && testRunOf(action);
    if (run) return run;
  }
  return undefined;
}

export const isDecline = (event: Event): boolean => event.kind === 'call' && event.outcome === 'declined';

export const lastStepOf = ({ events }: Turn): Event | undefined =>
  events.findLast(({ kind }) => kind !== 'usage' && kind !== 'api-error');

/** A person ended the turn, by an interrupt or by declining a call. */
export function wasStopped(turn: Turn): boolean {
  const last = lastStepOf(turn);
  return last !== undefined && (last.kind === 'interrupt' || isDecline(last));
}

/** The agent did nothing at all, as after `/compact` or a prompt that was stopped at once. */
export const isIdle = (turn: Turn): boolean => turn.actions.length === 0 && repliesOf(turn).length === 0;

/** The agent neither spoke nor changed a file before the next prompt came. */
export const isSilent = (turn: Turn): boolean => changedFiles(turn).size === 0 && repliesOf(turn).length === 0;

/** The turn that a prompt reacts to. A new session has none, unless it is a fork of another. */
export function precedentOf({ previous, parent, session, prompt }: Turn): Turn | undefined {
  if (previous || !parent) return previous;
  const opening = session.events.find((event) => event === prompt || (event.kind === 'rewind' && event.to !== null));
  return opening?.kind === 'rewind' ? parent : undefined;
}
