import { names } from '../../../actions/args.ts';
import { runsInBackground } from '../../../actions/background.ts';
import { isTestCommand, testRunOf } from '../../../actions/test-run.ts';
import type { Action, Command } from '../../../model/action.ts';

/** One time that the environment taught something. */
export interface Sighting {
  /** The same for every sighting of the fact. */
  key: string;
  text: string;
  /** Whether the text tells what to do in place of the failing command. */
  hasRemedy: boolean;
  /** How many sightings make it sure. */
  needs: number;
  gist: string[];
  /** If this later runs well, the fact no longer holds. */
  failed?: { program: string; matches(command: Command): boolean };
}

/** A shell call that went wrong, and the calls that followed before any file was edited. */
export interface Episode {
  action: Action;
  later: Action[];
  /** Whether a page or a tool's output gave the agent this word. Such a remedy is someone else's instruction. */
  wasSuggested(word: string): boolean;
  /** A folder as the project names it. */
  folderOf(path: string): string | undefined;
}

export type Finder = (episode: Episode) => Sighting | undefined;

const LOOKS_ONLY = names(
  'cd pwd echo printf export set source . true test [ ls cat head tail grep egrep rg find wc sort uniq sed awk cut tr tee jq which type command sleep read tree stat file',
);
const GIT_LOOKS = names('status diff log show branch rev-parse ls-files');
const LAUNCHER = /^(?:npx|bunx|uvx|python -m|(?:uv|poetry|pipenv|pdm) run|(?:bundle|npm|pnpm|yarn) exec)$/;

/** The commands of a call that do its work. */
export const workOf = ({ commands }: Action): Command[] =>
  commands.filter(
    ({ program, args, via }) =>
      !LOOKS_ONLY.has(program) && !via?.includes('script') && !(program === 'git' && GIT_LOOKS.has(args[0] ?? '')),
  );

export function soleWorkOf(action: Action): Command | undefined {
  const [only, second] = workOf(action);
  return second || only?.remote ? undefined : only;
}

export const wordsOf = ({ via = [], program, args }: Command): string[] => [
  ...via.filter((name) => LAUNCHER.test(name)),
  program,
  ...args,
];

const PLAIN_WORD = /^(?!\/|.*(?:\/\/|\.\.\/))[\w@:./=+,-]{1,50}$/;
const MOST_WORDS = 8;

/**
 * The words as code, if the agent typed just these and they are plain: no address, quoted text or shell syntax.
 * So a command cannot carry a sentence or a download into the memory.
 */
export function quoted(action: Action, words: string[]): string | undefined {
  const text = words.join(' ');
  const parts = text.split(' ');
  if (parts.length > MOST_WORDS || !parts.every((word) => PLAIN_WORD.test(word))) return undefined;
  const typed = action.call.command ?? '';
  const spelling = [`./${text}`, text, text.replace(/^python /, 'python3 ')].find((form) => typed.includes(form));
  return spelling && `\`${spelling}\``;
}

export const isTarget = (arg: string): boolean => /^[^@-]/.test(arg) && /[./]/.test(arg);

/** The words ahead of the first file or folder that the command is aimed at. */
export function withoutTargets(command: Command): string[] {
  const end = command.args.findIndex((arg) => isTarget(arg) && arg !== './...');
  return wordsOf(end < 0 ? command : { ...command, args: command.args.slice(0, end) });
}

/** A program and its subcommands, as in `gh pr diff`. */
export function headOf(command: Command): string[] {
  const [verb = '', next = ''] = command.args;
  // `bun run --filter api test` and `mise exec -- go vet` name nothing in their first words.
  if (/^(?:run|exec|--filter|-F)$/.test(verb) && (verb[0] === '-' || next[0] === '-')) return withoutTargets(command);
  const end = command.args.findIndex((arg) => !/^[a-z][a-z\d:-]{1,24}$/.test(arg));
  return wordsOf({ ...command, args: command.args.slice(0, end < 0 ? 2 : Math.min(end, 2)) });
}

export type Purpose = 'test' | 'lint' | 'typecheck' | 'build';

const TASK_RUNNER = names(
  'npm pnpm yarn bun deno turbo nx make just task mise go cargo dotnet swift mvn gradle gradlew mix',
);
const PURPOSES: [Purpose, RegExp][] = [
  ['typecheck', /^(?:tsc|mypy|pyright|type-?check|check-types)(?:$|:)/],
  ['lint', /^(?:lint|eslint|biome|ruff|golangci-lint|clippy|vet|check|format:check)(?:$|:)/],
  ['build', /^(?:build|compile)(?:$|:)/],
];

/** What a command checks, if it is one of the project's checks. */
export function purposeOf(command: Command): Purpose | undefined {
  if (isTestCommand(command)) return 'test';
  const { program, args } = command;
  if (args.some((arg) => /^--(?:help|version)$|(?:^--|:|^)(?:fix|write)$/.test(arg))) return undefined;
  const words = TASK_RUNNER.has(program) ? args.slice(0, 4) : [program];
  return PURPOSES.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

const TROUBLE = /\b(?:error|failed|fatal|not found|ERR_\w+|no such|unknown|cannot)\b|ERR!/i;

export const showsTrouble = ({ call: { output = '' } }: Action): boolean => TROUBLE.test(output);

/** A pipe hides the exit code, so there the output must look clean too. */
export function worked(action: Action, command: Command): boolean {
  const { outcome, output } = action.call;
  if (outcome !== 'ok' || runsInBackground(output)) return false;
  if (isTestCommand(command)) return testRunOf(action)?.result === 'passed';
  return (command === action.commands.at(-1) && !command.guarded) || !showsTrouble(action);
}

/** The first later command that passes the test and worked. */
export function remedyIn(
  later: Action[],
  test: (command: Command) => boolean,
): { action: Action; command: Command } | undefined {
  for (const action of later) {
    const command = action.commands.find((candidate) => !candidate.remote && test(candidate));
    if (command && worked(action, command)) return { action, command };
  }
  return undefined;
}

export const sameWords = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);
