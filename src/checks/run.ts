import { names } from '../actions/args.ts';
import type { Command } from '../model/action.ts';

/** A command in the terms that checks use, so that `npm i` and `npm install` are one thing. */
export interface Run {
  program: string;
  /** The subcommand or script, for a program that has them. */
  verb?: string;
  /** The other arguments. */
  words: string[];
  /** The subcommand as it was typed. */
  spelled?: string;
}

export const PACKAGE_MANAGERS = names('npm pnpm yarn bun');
const HAS_VERBS = names(
  'npm pnpm yarn bun npx bunx deno git gh go cargo pip pip3 uv poetry conda docker podman kubectl helm terraform make just mise task turbo brew apt apt-get dotnet mvn gradle gradlew bundle rails rake composer aws gcloud systemctl',
);
/** Flags that may stand before the subcommand and take the next word. */
const TAKES_VALUE = names('-C -c -F -R -f --filter --prefix --dir --cwd --workspace --repo --context');
const INSTALLS = ['install', 'i', 'add'];
const LONG_FLAGS: Record<string, string> = {
  'git push -f': '--force',
  'git add -f': '--force',
  'git add -A': '--all',
  'git commit -n': '--no-verify',
  'npm install -g': '--global',
  'pnpm install -g': '--global',
};

const isInstall = (program: string, verb: string): boolean => PACKAGE_MANAGERS.has(program) && INSTALLS.includes(verb);

function verbIndex(args: string[]): number {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (TAKES_VALUE.has(arg)) index++;
    else if (arg[0] !== '-' && (arg !== 'run' || !/^[a-z][\w:-]*$/i.test(args[index + 1] ?? ''))) return index;
  }
  return -1;
}

export function runOf({ program, args }: Pick<Command, 'program' | 'args'>): Run {
  const at = HAS_VERBS.has(program) ? verbIndex(args) : -1;
  const spelled = args[at];
  if (spelled === undefined) return { program, words: args };
  const verb = isInstall(program, spelled) ? 'install' : spelled;
  const words = args
    .filter((arg, index) => index > at || (index < at && arg !== 'run'))
    .map((arg) => (arg.length === 2 && LONG_FLAGS[`${program} ${verb} ${arg}`]) || arg);
  return { program, verb, words, spelled: args[at - 1] === 'run' ? `run ${spelled}` : spelled };
}

/** `npx vitest` is a run of npx and a run of vitest. */
export function runsOf(command: Command): Run[] {
  const wrapped = (command.via ?? []).map((wrapper) => {
    const [program = '', ...args] = wrapper.split(' ');
    return runOf({ program, args: [...args, command.program, ...command.args] });
  });
  return [...wrapped, runOf(command)];
}

/** The program with its subcommand, as a person would name the command. */
export function signatureOf({ program, spelled, words: [first = ''] }: Run): string {
  const isGroup = program === 'gh' || spelled === 'compose' || spelled === 'exec';
  const parts = [program, spelled, isGroup && /^[a-z]+$/.test(first) ? first : undefined];
  return parts.filter((part) => part !== undefined && /^[\w@][\w@ ./:-]*$/.test(part)).join(' ');
}

/** Programs that do one another's job. A project has settled on one of them. */
const RIVALS = [
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['npx', 'pnpx', 'bunx'],
  ['pip', 'pip3', 'uv', 'poetry', 'pipenv', 'conda'],
  ['python', 'python3', 'uv', 'poetry'],
  ['jest', 'vitest', 'mocha'],
  ['eslint', 'biome', 'oxlint'],
  ['prettier', 'biome', 'dprint'],
  ['docker', 'podman'],
];

export const rivalsOf = (program: string): string[] =>
  RIVALS.flatMap((group) => (group.includes(program) ? group.filter((other) => other !== program) : []));

/** The value of a `run` check. */
export function parseRun(value: string): Run {
  const [program = '', ...args] = value.trim().split(/\s+/);
  return runOf({ program: program.slice(program.lastIndexOf('/') + 1), args });
}

const hasWord = (words: string[], wanted: string): boolean =>
  words.some((word) => word === wanted || (wanted[0] === '-' && word.startsWith(`${wanted}=`)));

/** Their one-letter flags may be joined in any order, as in `rm -fr`. */
const JOINS_FLAGS = names('rm cp chmod chown');

/** The letters of a word that is such a program's joined flags. */
export const flagLetters = ({ program, verb }: Run, word: string): string[] =>
  (JOINS_FLAGS.has(program) || (program === 'git' && verb === 'clean')) && /^-[A-Za-z]{1,8}$/.test(word)
    ? [...word.slice(1)]
    : [];

function hasFlags(run: Run, wanted: string): boolean {
  const letters = flagLetters(run, wanted);
  return (
    letters.length > 0 && letters.every((letter) => run.words.some((word) => flagLetters(run, word).includes(letter)))
  );
}

/** Whether `run` is the wanted command, perhaps with more arguments. */
export const isRunOf = (wanted: Run, run: Run): boolean =>
  run.program === wanted.program &&
  (wanted.verb === undefined || run.verb === wanted.verb) &&
  wanted.words.every((word) => hasWord(run.words, word) || hasFlags(run, word));

/** Every way to type the subcommand, and each of the other words. */
export function spellings({ program, verb, words }: Run): { verbs: string[]; words: string[][] } {
  const shortFor = (word: string): string[] =>
    Object.entries(LONG_FLAGS).flatMap(([key, long]) =>
      long === word && key.startsWith(`${program} ${verb} `) ? [key.slice(-2)] : [],
    );
  return {
    verbs: verb === undefined ? [] : isInstall(program, verb) ? INSTALLS : [verb],
    words: words.map((word) => [word, ...shortFor(word)]),
  };
}

const LOOKERS = names(
  'bash sh zsh timeout time nohup script ls cat head tail grep rg egrep find fd wc echo printf pwd cd which sort uniq cut tr awk sed jq diff stat file tree test [ [[ true false sleep date basename dirname xargs tee export set read env du ps lsof nl less mkdir source . type command',
);
const GIT_LOOKERS = names(
  'status diff log show branch rev-parse rev-list ls-files ls-tree blame grep remote fetch cat-file',
);

/** Looking around and shell plumbing: no one is corrected for it, and doing it fulfils no task. */
export const isIncidental = ({ program, verb, words }: Run): boolean =>
  !/^[a-z][\w.+-]*$/i.test(program) ||
  LOOKERS.has(program) ||
  (program === 'git' && GIT_LOOKERS.has(verb ?? 'status')) ||
  (program === 'gh' && /^(?:view|list|diff|checks|status)$/.test(words[0] ?? '')) ||
  words.includes('--help') ||
  words.includes('--version');

const SEARCHERS = ['grep', 'rg', 'find', 'fd'];

/** Some agents have no tool to search with but the shell. */
export const isSearch = ({ program, verb }: Run): boolean =>
  SEARCHERS.includes(program === 'git' ? (verb ?? '') : program);
