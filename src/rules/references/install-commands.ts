import { names } from '../../actions/args.ts';
import { orderTo } from '../../actions/installs.ts';
import type { Command } from '../../model/action.ts';
import type { Language } from '../../model/import.ts';
import { npmPackageOf } from './names.ts';

export interface Install {
  language: Language;
  /** Without versions. None when all that a manifest declares is installed. */
  names: string[];
  removes: boolean;
}

const MANAGERS: [Language, string][] = [
  ['javascript', 'npm pnpm yarn bun'],
  ['python', 'pip pip3 uv poetry pdm pipenv pipx conda'],
  ['go', 'go'],
  ['rust', 'cargo'],
];
const LANGUAGES = new Map(
  MANAGERS.flatMap(([language, list]) => list.split(' ').map((name) => [name, language] as const)),
);
const ADDS = names('install i add get ci sync');
const REMOVES = names('uninstall remove rm un');

function nameIn(argument: string, language: Language): string | undefined {
  if (/^[./~$]|:|\.(?:tgz|whl|gz)$/.test(argument)) return undefined;
  if (language === 'python') return /^[\w.-]+/.exec(argument)?.[0];
  const name = argument.replace(/(?<=.)@.*/, '');
  return language !== 'javascript' || npmPackageOf(name) === name ? name : undefined;
}

/** Cargo, Go and uv fetch what a manifest declares whenever they build or run. */
export const isPackageManager = ({ program, via = [] }: Command): boolean =>
  LANGUAGES.has(program) || via.some((name) => name.startsWith('uv '));

export const languageOfManager = ({ program, via = [] }: Command): Language =>
  LANGUAGES.get(program) ?? (via.some((name) => name.startsWith('uv')) ? 'python' : 'javascript');

/** What a package manager's command adds or removes. */
export function installsOf({ program, args }: Command): Install | undefined {
  const language = LANGUAGES.get(program);
  if (!language) return undefined;
  const { verb, named } = orderTo({ program, args });
  if (!ADDS.has(verb) && !REMOVES.has(verb)) return undefined;
  return { language, names: named.flatMap((argument) => nameIn(argument, language) ?? []), removes: REMOVES.has(verb) };
}
