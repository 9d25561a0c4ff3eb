import { basename, resolve } from 'node:path';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { statOf } from '../../sources/folders.ts';
import { withHome } from '../typed-values.ts';

export interface AgentCommand {
  argv: string[];
  /** The format of the transcript that it prints, where that is known. */
  from?: string;
  /** It always leaves a transcript, so what it merely says is never taken for what it did. */
  isPreset?: true;
}

/** Flags to add, each unless the user gave one of the names that stand first. */
type Defaults = [given: string[], ...added: string[]][];

// Edits inside the clone are allowed. Every other permission check stays on.
const CLAUDE: Defaults = [
  [['-p', '--print'], '-p'],
  [['--output-format'], '--output-format', 'stream-json'],
  [['--verbose'], '--verbose'],
  [['--no-session-persistence'], '--no-session-persistence'],
  [['--permission-mode'], '--permission-mode', 'acceptEdits'],
];
const CODEX: Defaults = [
  [['-s', '--sandbox', '--full-auto'], '--sandbox', 'workspace-write'],
  [['-'], '-'],
];

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+|["']/g;

function wordsIn(text: string): string[] {
  const words = text.match(WORD) ?? [];
  const isShell = (word: string): boolean => /^["']$|^(?:[|&;<>]|\d>)/.test(word);
  if (words.length === 0 || words.some(isShell) || /^\w+=/.test(text.trim())) {
    throw new SteerlogError(
      '--agent takes a program and its arguments, with quotes in pairs. No shell runs it: put pipes, redirects and variables in a script.',
      EXIT.usage,
    );
  }
  return words.map((word) => withHome(word).replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

const withDefaults = (args: string[], defaults: Defaults): string[] => [
  ...args,
  ...defaults.flatMap(([given, ...added]) =>
    args.some((arg) => given.includes(arg.split('=', 1)[0] as string)) ? [] : added,
  ),
];

/** What `--agent` means. The agent runs in a clone, so a file that is named from here gets its full path. */
export function agentCommand(text: string, cwd: string): AgentCommand {
  const [program = '', ...args] = wordsIn(text).map((word, index) =>
    (index === 0 ? /[/\\]/ : /[./\\]/).test(word) && statOf(resolve(cwd, word))?.isFile() ? resolve(cwd, word) : word,
  );
  const name = basename(program, '.exe');
  if (name === 'claude') return { argv: [program, ...withDefaults(args, CLAUDE)], from: 'claude', isPreset: true };
  if (name === 'codex')
    return {
      argv: [program, ...withDefaults(args.includes('exec') ? args : ['exec', ...args], CODEX)],
      isPreset: true,
    };
  return { argv: [program, ...args] };
}
