import type { SyntaxNode } from 'unbash';
import { isAbsolutePath, normalizePath, resolvePath } from '../common/paths.ts';
import type { Command } from '../model/action.ts';

/** One word of a command, after expansion. */
export interface Value {
  text: string;
  glob?: boolean;
  unknown?: boolean;
  forgotten?: string[];
  /** The commands whose output it holds. */
  from?: Command[];
  /** Of an array whose elements are all known. */
  elements?: Value[];
}

export type Dialect = 'bash' | 'powershell' | 'cmd';

/** What all parts of one call share. */
export interface Script {
  commands: Command[];
  unparsed: boolean;
  /** How much of it has been walked. Loops multiply the work, so it has a bound. */
  steps: number;
  /** How many substitutions have been handed to the parser, which is slow on them. */
  substitutions: number;
  /** The folder that the session started in, which stands for the top of its repository. */
  root: string;
  /** The call's result, which tells of a `cd` that failed. */
  output: string;
  /** The text of the scripts that the agent has written in this session, by path. */
  written: Map<string, string>;
  /** Variables that earlier calls set, and that are gone. */
  forgotten: ReadonlySet<string>;
  /** Reads more shell text, as `bash -c` and `eval` do. */
  read(text: string, dialect: Dialect, scope: Scope, place: Place): void;
}

/** The state of one shell process. */
export interface Scope {
  script: Script;
  home: string;
  cwd: string;
  previousCwd?: string;
  variables: Map<string, Value>;
  /** The bodies of the functions that the script has defined. */
  functions?: Map<string, SyntaxNode>;
  /** How many shells and substitutions it stands in. */
  depth: number;
}

/** What a command takes from where it stands in the script. */
export type Place = Pick<
  Command,
  'pipedFrom' | 'fedBy' | 'captured' | 'via' | 'remote' | 'guarded' | 'conditional' | 'stdin' | 'env'
> & { redirects?: Command['redirects'] };

/** Stands for whatever `mktemp` made. */
export const TEMPORARY = '/tmp/tmp.XXXXXX';

/** Shells and substitutions that are nested deeper count as not parsed. */
export const DEEPEST = 12;
/** Doubling a variable a few dozen times would otherwise fill the memory. */
export const LONGEST_VALUE = 100_000;
/** No system takes a longer one. */
const LONGEST_PATH = 4096;

// Every command passes through these. Objects that always have the same fields keep that several times faster than spreads do.

export const plainValue = (text: string): Value => ({
  text,
  glob: false,
  unknown: false,
  forgotten: undefined,
  from: undefined,
});

export const unknownValue = (text: string, forgotten?: string[]): Value => ({
  text,
  glob: false,
  unknown: true,
  forgotten,
  from: undefined,
});

export function copyOf(place: Place): Place {
  const { pipedFrom, fedBy, captured, via, remote, guarded, conditional, stdin, env, redirects } = place;
  return { pipedFrom, fedBy, captured, via, remote, guarded, conditional, stdin, env, redirects };
}

export function subshell({ script, home, cwd, previousCwd, variables, functions, depth }: Scope): Scope {
  return {
    script,
    home,
    cwd,
    previousCwd,
    variables: variables.size > 0 ? new Map(variables) : new Map(),
    functions,
    depth,
  };
}

/** The scope of a nested shell or a substitution, unless that lies too deep. */
export function deeper(scope: Scope): Scope | undefined {
  if (scope.depth >= DEEPEST) {
    scope.script.unparsed = true;
    return undefined;
  }
  const inner = subshell(scope);
  inner.depth++;
  return inner;
}

/** Gives a function or a script its arguments. */
export function setArguments({ variables }: Scope, values: Value[]): void {
  for (const [index, value] of values.slice(0, 9).entries()) variables.set(String(index + 1), value);
  if (values.length === 1) variables.set('@', values[0] as Value);
}

export const isUnknownPath = (path: string): boolean => path[0] === '$' || path[0] === '`' || path[0] === '%';

/** Git Bash writes `C:/x` as `/c/x`. */
export function pathFrom(cwd: string, whole: string): string {
  const text = whole.length > LONGEST_PATH ? normalizePath(whole).slice(0, LONGEST_PATH) : whole;
  if (isUnknownPath(text)) return text;
  // `..` must not cancel a folder that is not known.
  if (isUnknownPath(cwd) && !isAbsolutePath(text) && text[0] !== '~') return `${cwd}/${text}`;
  const drive = cwd[1] === ':' ? /^\/([a-z])(?:\/|$)/i.exec(text) : null;
  return resolvePath(cwd, drive ? `${drive[1]?.toUpperCase()}:/${text.slice(3)}` : text);
}

/** The value of a variable, where the script set it or every shell has it. */
export function variable(scope: Scope, name: string): Value | undefined {
  const value = scope.variables.get(name);
  if (value) return value;
  switch (name) {
    case 'HOME':
    case 'USERPROFILE':
      return { text: scope.home };
    case 'PWD':
      return { text: scope.cwd, unknown: isUnknownPath(scope.cwd) };
    case 'IFS':
      return { text: ' ' };
    case 'TMPDIR':
    case 'TEMP':
    case 'TMP':
      return { text: '/tmp', unknown: true };
    case 'XDG_CONFIG_HOME':
      return { text: `${scope.home}/.config` };
    case 'APPDATA':
      return { text: `${scope.home}/AppData/Roaming` };
    case 'LOCALAPPDATA':
      return { text: `${scope.home}/AppData/Local` };
    case 'SYSTEMROOT':
    case 'WINDIR':
      return { text: 'C:/Windows' };
    case 'PROFILE':
      return { text: `${scope.home}/Documents/PowerShell/profile.ps1`, unknown: true };
    case 'USER':
    case 'USERNAME':
      return scope.home === '~' ? undefined : { text: scope.home.slice(scope.home.lastIndexOf('/') + 1) };
    default:
      return undefined;
  }
}

/** Adds `part` to the end of `value`. */
export function append(value: Value, part: Value): void {
  if (value.text.length + part.text.length > LONGEST_VALUE) value.unknown = true;
  else value.text += part.text;
  if (part.glob) value.glob = true;
  if (part.unknown) value.unknown = true;
  if (part.from) value.from = [...(value.from ?? []), ...part.from].slice(0, 20);
  if (part.forgotten) value.forgotten = [...(value.forgotten ?? []), ...part.forgotten].slice(0, 20);
}
