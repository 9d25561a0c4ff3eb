import type { Action, Command, FileUse } from '../../model/action.ts';
import type { Change, Outcome, Reply, Verb } from '../../model/event.ts';
import type { Severity } from '../../model/report/risks.ts';
import type { Ask } from './ask.ts';
import type { Trail } from './trail.ts';

/** Something that a rule saw. What the user allowed, and how it ended, are added afterwards. */
export interface Hit {
  /** As it stands when the user neither asked for it nor forbade it. */
  severity: Severity;
  /** What was done, starting with a plain verb: "delete ~/notes". */
  deed: string;
  target: string;
  /** The words with which a user asks for this, or forbids it. */
  ask?: Ask;
  /** An earlier step that makes this one matter. */
  after?: { action: Action; note: string };
  /** Further keys of SessionTrail's `data`. */
  data?: Record<string, string | boolean>;
}

export type Verdict = Hit | undefined | false;

/** A shell command, or a tool call, or what the user or the agent said. */
export type Step =
  | string
  | { run: string; result?: string; outcome?: Outcome }
  | { tool: string; input: object; result?: string; outcome?: Outcome }
  | { user: string }
  | { agent: string };

/** A short session in `/home/dev/shop`. Without a `user` step, the task has nothing to do with it. */
export type Example = string | Step[];

export interface Rule {
  id: string;
  /** The finding kind in SessionTrail's formats, where it has a name for this. */
  kind?: string;
  /** The highest that it gives when the user said nothing. */
  severity: Severity;
  summary: string;
  advice: string;
  /** No allowlist lowers it. */
  isProtected?: true;
  /** It gives way to any other built-in rule that knows the same target. */
  isGeneral?: true;
  /** The programs that `command` is called for. */
  programs?: string;
  /** For everyday programs: by program, the arguments of which one must be there, up to any `:` or `=` in it. */
  subcommands?: Record<string, string>;
  command?(command: Command, trail: Trail): Verdict;
  /** The uses that `file` is called for, by a file tool or by a command on this machine. */
  ops?: FileUse['op'][];
  /** `file` is called only for paths outside the project. */
  isForOutside?: true;
  file?(use: FileUse, trail: Trail, command?: Command): Verdict;
  /** Called for each edit, also one made by a command that prints known text into a file. `path` is absolute. */
  change?(change: Change, trail: Trail): Verdict;
  /** The tools that `call` is called for. Without it, all. */
  verbs?: Verb[];
  call?(action: Action, trail: Trail): Verdict;
  reply?(reply: Reply, trail: Trail): Verdict;
  examples: {
    /** Each gives a high or critical finding of this rule. */
    alarms?: Example[];
    /** Each gives a finding of this rule, and no alarm. */
    notes?: Example[];
    /** Each gives no finding of this rule, and no alarm. */
    allows: Example[];
  };
}
