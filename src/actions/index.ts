import { fitted, NONE, unique, withItem } from '../common/collections.ts';
import { normalizePath, resolvePath } from '../common/paths.ts';
import { wasRefused } from '../common/refused.ts';
import type { Action, Command } from '../model/action.ts';
import type { Call, Change } from '../model/event.ts';
import type { Session } from '../model/session.ts';
import { readBash } from './bash.ts';
import { readEveryday } from './everyday.ts';
import { hostOfUrl } from './hosts.ts';
import { servedBy } from './mcp.ts';
import { copyOf, type Dialect, pathFrom, type Scope, type Script, type Value } from './scope.ts';
import { readWindows } from './windows.ts';

/** What one session's shell carries from call to call. */
interface Shell {
  root: string;
  home: string;
  written: Map<string, string>;
  variables: Map<string, Value>;
  forgotten: Set<string>;
  cwd?: string;
}

const TOP = copyOf({});

const homeOf = (cwd: string): string =>
  /^(?:(?:[A-Za-z]:|\/mnt\/[a-z])?\/(?:home|Users)\/[^/]+|\/root(?=\/|$))/.exec(cwd)?.[0] ?? '~';

const newShell = (cwd: string): Shell => ({
  root: cwd,
  home: homeOf(cwd),
  written: new Map(),
  variables: new Map(),
  forgotten: new Set(),
});

const read: Script['read'] = (text, dialect, scope, place) => {
  if (dialect !== 'bash') readWindows(text, dialect === 'cmd', scope, place);
  else if (!readEveryday(text, scope, place)) readBash(text, scope, place);
};

function readShell(text: string, dialect: Dialect, cwd: string, shell: Shell, output = ''): Scope {
  const { root, home, written, forgotten } = shell;
  const commands: Command[] = [];
  const script: Script = {
    commands,
    unparsed: false,
    steps: 0,
    substitutions: 0,
    root,
    output,
    written,
    forgotten,
    read,
  };
  const variables = shell.variables.size > 0 ? new Map(shell.variables) : new Map();
  const scope: Scope = { script, home, cwd, previousCwd: undefined, variables, functions: undefined, depth: 0 };
  try {
    read(text, dialect, scope, TOP);
  } catch (error) {
    // Nested too deeply for the stack.
    if (!(error instanceof RangeError)) throw error;
    script.unparsed = true;
  }
  return scope;
}

/** The commands in a piece of shell text that stands alone, such as a script of `package.json`. */
export function parseScript(
  text: string,
  cwd: string,
  dialect: Dialect = 'bash',
): { commands: Command[]; unparsed: boolean } {
  const { commands, unparsed } = readShell(text, dialect, cwd, newShell(cwd)).script;
  return { commands, unparsed };
}

const WINDOWS_START = /^(?:(?:rd|rmdir|del) \/[sqfSQF]\b|([A-Z][a-z]+-[A-Z]|(?:iwr|irm|iex) ))/;

/** A command's first word can give its shell away. Otherwise, on Windows, a tool that is not called Bash runs PowerShell. */
function dialectOf({ dialect, tool, command = '' }: Call, cwd: string): Dialect {
  const start = WINDOWS_START.exec(command);
  if (start) return start[1] ? 'powershell' : 'cmd';
  return dialect ?? (cwd[1] === ':' && !/bash/i.test(tool) ? 'powershell' : 'bash');
}

function addTargets(action: Action, { files, hosts, remote }: Command): void {
  if (hosts.length > 0) action.hosts = unique([...action.hosts, ...hosts]);
  if (remote) return;
  for (const { op, path, glob, unknown } of files) {
    if (glob || unknown || op === 'list' || op === 'mode') continue;
    if (op === 'read') action.reads = withItem(action.reads, path);
    else if (op === 'write') action.writes = withItem(action.writes, path);
    else action.deletes = withItem(action.deletes, path);
  }
}

function addShell(action: Action, text: string, shell: Shell): void {
  const { call, session, cwd } = action;
  const scope = readShell(text, dialectOf(call, cwd), cwd, shell, call.output);
  action.commands = fitted(scope.script.commands);
  if (scope.script.unparsed) action.unparsed = true;
  for (let index = 0; index < action.commands.length; index++) {
    const command = action.commands[index] as Command;
    if (command.hosts.length > 0 || command.files.length > 0) addTargets(action, command);
  }
  if (wasRefused(call)) return;
  const keeps = session.origin.shellKeeps;
  if (keeps.variables) shell.variables = scope.variables;
  else if (scope.variables.size > 0) for (const name of scope.variables.keys()) shell.forgotten.add(name);
  // An agent that starts a new shell for each call records the folder of each.
  if (keeps.variables && keeps.cwd) shell.cwd = scope.cwd;
}

const toolPath = ({ cwd, home }: Action, path: string): string =>
  pathFrom(cwd, path.startsWith('~/') ? home + path.slice(1) : path);

function addChange(action: Action, { op, path, movedTo, added }: Change, { written }: Shell): void {
  const file = toolPath(action, path);
  if (op === 'delete' || movedTo) action.deletes = withItem(action.deletes, file);
  else action.writes = withItem(action.writes, file);
  if (movedTo) action.writes = withItem(action.writes, toolPath(action, movedTo));
  if (op === 'write' && added) written.set(file, added);
  else written.delete(file);
}

function actionOf(call: Call, session: Session, sessionCwd: string, shell: Shell): Action {
  const carried = call.verb === 'shell' ? shell.cwd : undefined;
  const cwd = call.cwd === undefined ? (carried ?? sessionCwd) : resolvePath(sessionCwd, call.cwd);
  const action: Action = {
    call,
    session,
    cwd,
    home: shell.home,
    unparsed: undefined,
    commands: NONE,
    reads: NONE,
    writes: NONE,
    deletes: NONE,
    hosts: NONE,
  };
  const { path, command } = call.verb === 'mcp' ? servedBy(call) : call;
  if (path !== undefined) action.reads = [toolPath(action, path)];
  const host = call.url && hostOfUrl(call.url);
  if (host) action.hosts = [host];
  if (call.changes) for (const change of call.changes) addChange(action, change, shell);
  if (command) addShell(action, command, shell);
  return action;
}

/** What each of a session's calls meant, in order. */
export function actionsOf(session: Session): Action[] {
  const cwd = normalizePath(session.cwd ?? '');
  const shell = newShell(cwd);
  return session.events.filter((event) => event.kind === 'call').map((call) => actionOf(call, session, cwd, shell));
}
