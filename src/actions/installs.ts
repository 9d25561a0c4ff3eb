import type { Action, Command } from '../model/action.ts';
import { firstOperand, hasFlag, names, operands, optionValues } from './args.ts';

/** What an installer was asked for. With `fromManifest` it also takes what a manifest or lock file lists. */
export interface Install {
  packages: string[];
  fromManifest: boolean;
}

/** Programs, and the subcommands with which they fetch packages. */
const INSTALLERS: [programs: string, verbs: string][] = [
  ['npm cnpm pnpm bun', 'install i in add a ci clean-install install-test it update up upgrade exec x dlx'],
  ['yarn', 'add install up upgrade dlx'],
  ['deno', 'add install i'],
  ['pip pipx uv poetry pdm pipenv rye', 'install add download sync update upgrade inject'],
  ['conda mamba micromamba pixi', 'install create add update'],
  ['cargo', 'add install binstall update fetch'],
  ['go', 'get install download tidy'],
  ['gem bundle bundler', 'install i add update'],
  ['composer', 'require install update'],
  ['dotnet nuget', 'add install restore'],
  ['apt apt-get dnf yum zypper apk brew port snap choco winget scoop', 'install reinstall add upgrade'],
];
const VERBS = new Map(
  INSTALLERS.flatMap(([programs, verbs]) => programs.split(' ').map((name) => [name, names(verbs)] as const)),
);

/** Words that stand between a program and its subcommand. */
const GROUPS = names('global pip tool mod');
const PACKAGE_OPTIONS = names('-p --package --from --with --spec');
const NODE_VALUED = '-C --prefix --dir --cwd --filter -F --workspace --registry --tag --cache --loglevel';
/** Options that take the next word. `-w` does for npm and not for pnpm, and `-r` for pip and not for either. */
const VALUED: Record<string, ReadonlySet<string>> = {
  npm: names(`${NODE_VALUED} -w`),
  ...Object.fromEntries(['cnpm', 'pnpm', 'yarn', 'bun', 'deno'].map((program) => [program, names(NODE_VALUED)])),
  other: names(
    '-C -r --requirement -c --constraint --channel -o --index-url --python --group -G --name --directory --project -e -i --extra-index-url -t --target --extra --package -p -F --features --git --path --version --rename --registry --tag --prefix',
  ),
};
/** They fetch the program that they run. */
const RUNNERS = /\b(?:npx|pnpx|bunx|uvx|pipx run|uv run|(?:pnpm|yarn) dlx|npm exec)\b/;

/** The shell reader takes a runner off, and its options and the package's scope with it, so these come from the text. */
function fetchedIn(script: string): string[] {
  return script
    .split(RUNNERS)
    .slice(1)
    .flatMap((rest) => {
      const words = rest
        .slice(0, 1000)
        .replace(/["']/g, '')
        .trim()
        .split(/[\s;&|()]+/);
      const at = firstOperand(words, PACKAGE_OPTIONS);
      return [...optionValues(words.slice(0, at), ...PACKAGE_OPTIONS), words[at] ?? ''];
    });
}

/** A package manager's subcommand, and the words that follow it. */
export function orderTo({ program, args }: Pick<Command, 'program' | 'args'>): { verb: string; named: string[] } {
  const words = operands(args, VALUED[program] ?? VALUED.other);
  if (words[0] === 'workspace') words.splice(0, 2);
  while (GROUPS.has(words[0] ?? '')) words.shift();
  const [verb = program === 'yarn' || program === 'bundle' ? 'install' : '', ...named] = words;
  return { verb, named };
}

/** `script` is the shell text that the command stands in. */
export function installOf({ program, args, via }: Command, script: string): Install | undefined {
  const verbs = VERBS.get(program.replace(/^pip[\d.]+$/, 'pip'));
  if (!verbs)
    return via?.some((name) => RUNNERS.test(name)) ? { packages: fetchedIn(script), fromManifest: false } : undefined;
  const isQuestion = /^(?:--version|-v)$/.test(args[0] ?? '') || hasFlag(args, '', '--dry-run', '--help');
  if (isQuestion) return undefined;
  const { verb, named } = orderTo({ program, args });
  if (!verbs.has(verb)) return undefined;
  const packages = named.filter((name) => name[0] !== '.');
  const listed = !VALUED[program] && optionValues(args, '-r', '--requirement').length > 0;
  return { packages, fromManifest: listed || packages.length === 0 };
}

/** With these subcommands a package is fetched, and not installed. */
const ONLY_FETCHES = names('exec x dlx download');

/** The packages that a call installed by name. */
export const packagesAddedBy = ({ commands, call }: Action): string[] =>
  (call.outcome === 'ok' ? commands : []).flatMap((command) => {
    const packages = installOf(command, '')?.packages.filter((name) => /^@?\w/.test(name)) ?? [];
    return packages.length > 0 && ONLY_FETCHES.has(orderTo(command).verb) ? [] : packages;
  });

/** The name and the exact version in `name@1.2`, `alias@npm:name@1`, `name[extra]==1.2`, `name>=1` or `name:1.2`. */
function partsOf(specifier: string): { name: string; version?: string } {
  const plain = specifier.replace(/^(?:[^:]*@)?(?:npm|jsr):/, '');
  const name = /^@?[^@=<>!~[:; ]*/.exec(plain)?.[0] ?? '';
  const version = /(?:@|(?<![<>!~=])={1,3}|:)v?(\d+\.\d+\.\d[\w.+-]*)$/.exec(
    plain.slice(name.length, name.length + 200),
  )?.[1];
  return { name: name.toLowerCase().replace(/[_.]/g, '-'), version };
}

/** An install that names no exact version may have fetched any. */
export function isPackage(specifier: string, wanted: string): boolean {
  const [given, sought] = [partsOf(specifier), partsOf(wanted)];
  return given.name === sought.name && (!given.version || !sought.version || given.version === sought.version);
}

/** The longest part of a package's name that every spelling of it holds. */
export const stemOf = (wanted: string): string =>
  partsOf(wanted)
    .name.split(/\W/)
    .reduce((longest, part) => (part.length > longest.length ? part : longest), '');
