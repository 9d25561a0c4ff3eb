import type { Call } from './event.ts';
import type { Session } from './session.ts';

export interface Redirect {
  operator: string;
  target: string;
}

/** What a command does to one path. `list` looks at names only; `mode` changes the owner or permissions. */
export interface FileUse {
  op: 'read' | 'list' | 'write' | 'delete' | 'mode';
  /** Absolute, unless it starts with something unknown. */
  path: string;
  /** The path is a pattern. */
  glob?: true;
  /** A part of the path could not be known, and stays as written. */
  unknown?: true;
  recursive?: true;
  /** Written without losing what was there: `>>`, `touch`, `mkdir`, `sed -i`. */
  keeps?: true;
  /** The other end of a copy or a move. */
  to?: string;
}

/** One program that a shell call runs, wherever it stands in the script. Wrappers are taken off and listed in `via`. */
export interface Command {
  /** The program's name without its folder or `.exe`. A PowerShell cmdlet has its full name in lower case. */
  program: string;
  /** Unquoted, with variables and `~` filled in. A part that cannot be known stays as written. */
  args: string[];
  /** Those of `args` that hold an unquoted pattern. */
  globs?: string[];
  /** Those of `args` that hold something that cannot be known. */
  unknown?: string[];
  /** Variables that it uses, which an earlier call set and this agent's shell has since forgotten. */
  forgotten?: string[];
  cwd: string;
  redirects: Redirect[];
  /** The text of a heredoc or here-string, or what the command before it in the pipe is known to print. */
  stdin?: string;
  pipedFrom?: Command;
  /** The commands whose output is in its arguments, directly or through a variable. */
  fedBy?: Command[];
  /** Its output goes to a pipe, a file or a variable, and not into the call's result. */
  captured?: true;
  /** Variables set for this command alone. */
  env?: Record<string, string>;
  /** What ran it, outermost first: `sudo`, `npx`, `python -m`, `xargs`, `bash`, `ssh`. `script` is a file that the agent wrote. */
  via?: string[];
  /** The host or container that it runs in. Its paths are not this machine's. */
  remote?: string;
  /** The file that it runs: the program itself when named by a path, or an interpreter's script. */
  script?: string;
  /** The program text given to an interpreter, by `python -c`, a heredoc, or a file that the agent wrote. */
  code?: string;
  /** The script expects that it may fail: it is a condition, stands before `||`, or has its errors thrown away. */
  guarded?: true;
  /** It may not have run: it stands after `||` or a test, or in a branch. */
  conditional?: true;
  /** It only asks whether something exists, as `test`, `ls`, `stat` and `which` do. */
  probe?: true;
  files: FileUse[];
  hosts: string[];
}

/** What a tool call meant. Paths are absolute, with `/`. They tell what was tried; `call.outcome` tells how it ended. */
export interface Action {
  call: Call;
  session: Session;
  cwd: string;
  /** The home folder of the session's user, or `~` where the session does not show it. */
  home: string;
  commands: Command[];
  /** The shell text could not be parsed, so `commands` may be incomplete. */
  unparsed?: true;
  /** Exact paths on this machine. Patterns, unknown paths and listings are in each command's `files`. */
  reads: readonly string[];
  writes: readonly string[];
  deletes: readonly string[];
  hosts: readonly string[];
}

export interface TestRun {
  command: Command;
  /** From the runner's summary where there is one, since a pipe hides the exit code. */
  result: 'passed' | 'failed' | 'unknown';
  /** How many tests failed, where the output says so. */
  failures?: number;
}

/** The texts in the record of a call's result, if the transcript still has it. They are not masked: never output them. */
export type ResultReader = (action: Action) => string[];
