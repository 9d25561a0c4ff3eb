import { posix } from 'node:path';
import { normalizePath, relativeTo } from '../../common/paths.ts';
import { literal } from '../../common/text.ts';
import type { Action, Command } from '../../model/action.ts';
import { languageOf } from '../../model/import.ts';
import { type Deeds, reliedOn, wentWell } from './deeds.ts';
import { isGenerated } from './generated.ts';
import type { ImportError } from './import-errors.ts';
import { installsOf } from './install-commands.ts';
import { listedNear } from './listings.ts';
import type { Absence } from './miss.ts';
import { hasWord, looseName, npmPackageOf, stemOf, withoutExtension } from './names.ts';
import { provides } from './python/distributions.ts';
import type { Trail } from './trail.ts';
import { packageOf, tailOf, type Use, type Writing } from './written.ts';

/** An import, or one name in it, that an error or the worktree speaks against. */
export interface Suspect {
  writing: Writing;
  /** Relative to the project. */
  file: string;
  item: Use;
  symbol?: string;
  error?: ImportError;
  absence?: Absence;
  /** The change that took it out again. */
  repair?: Writing;
  isResolvedToday: boolean;
}

const TEST_FIRST =
  /\bTDD\b|test[- ](?:first|driven)|(?:failing|red) tests?|tests? (?:first|only|before)|(?:n't|not) implement/i;
const LOOKAHEAD = 200;

function defines(text: string | undefined, name: string): boolean {
  if (!text?.includes(name)) return false;
  if (name === 'default') return /\b(?:export|as) default\b/.test(text);
  const word = literal(name);
  const declaration = String.raw`\b(?:function\*?|const|let|var|class|interface|type|enum|def|fn|func|struct|trait|static|as) ${word}\b`;
  return new RegExp(
    String.raw`${declaration}|^${word}\b *[:=]|exports\.${word}\b|export (?:type )?\{[^}]{0,2000}\b${word}\b`,
    'm',
  ).test(text);
}

/** Whether the text is a script of `sed` or `perl` that replaces the name. */
const renames = (text: string, name: string): boolean =>
  ['s/', 's/\\b', 's/\\<'].some((start) => hasWord(text, start + name));

/** Whether a run would have failed if the import were wrong: it runs that file, or compiles the whole project. */
function exercises({ program, args, script, captured }: Command, { path, language }: Writing): boolean {
  if (captured) return false;
  const line = `${program} ${args.join(' ')}`;
  if (language === 'python' && path.endsWith(`/${program.replaceAll('.', '/')}.py`)) return true;
  if (script === path || (/^(?:pytest|vitest|jest|bun|node|tsx)$/.test(program) && line.includes(posix.basename(path))))
    return !line.includes('--check');
  if (language === 'javascript')
    return (
      /\.tsx?$/.test(path) && /^tsc\b|^(?:npm|pnpm|yarn|bun) (?:run )?(?:build|type-?check|check-types)$/.test(line)
    );
  return language === 'go'
    ? /^go (?:build|vet|test) .*\.\/\.\.\./.test(line)
    : language === 'rust' && /^cargo (?:build|check|test|clippy|run)$/.test(line);
}

function workedLater({ writing, error, repair }: Suspect, trail: Trail): boolean {
  const start = error?.index ?? writing.index - 1;
  const later = trail.after(start, Math.min(LOOKAHEAD, (repair?.index ?? Number.POSITIVE_INFINITY) - start - 1));
  return later.some((action) => wentWell(action) && reliedOn(action).some((command) => exercises(command, writing)));
}

const isModuleAt = (path: string, tail: string): boolean => {
  const stem = withoutExtension(normalizePath(`/${path}`));
  return stem.endsWith(tail) || posix.dirname(stem).endsWith(tail);
};

/** The agent wrote the name into the module, before or after, or took it out itself. */
function isSymbolMade(
  { writing, item, symbol = '', error, absence, repair }: Suspect,
  trail: Trail,
  deeds: Deeds,
): boolean {
  const tail = tailOf(item.specifier, writing);
  const isTarget = (path: string): boolean =>
    isModuleAt(path, tail) || (absence?.soughtIn ?? []).some((file) => `/${normalizePath(path)}`.endsWith(`/${file}`));
  const isDefined = deeds.changes().some(({ path, added, removed }) => {
    if (isTarget(path) && added?.includes('s/') && renames(added, symbol)) return true;
    if (!defines(added, symbol) && !defines(removed, symbol)) return false;
    // Elsewhere it may reach the module through a re-export, unless the worktree or a repair shows that it does not.
    return isTarget(path) || (!absence && !repair && posix.basename(path) !== posix.basename(writing.path));
  });
  if (isDefined || absence || repair || !error) return isDefined;
  return trail.after(error.index, LOOKAHEAD).some(({ writes }) => writes.some(isTarget));
}

function isModuleMade({ writing, item, error, absence, repair }: Suspect, trail: Trail, deeds: Deeds): boolean {
  if (absence?.stems)
    return absence.stems.some((stem) => {
      const path = `${trail.root}/${stem}`;
      const isIt = (listed: string): boolean =>
        languageOf(listed) === writing.language && withoutExtension(listed) === path;
      if (deeds.stems().has(path) || deeds.paths().has(path)) return true;
      return !error && listedNear(posix.basename(stem), writing.index, trail).some(isIt);
    });
  const tail = tailOf(item.specifier, writing);
  if (absence || isGenerated(relativeTo([trail.root], tail))) return !absence;
  // `src/redis.ts` is not the package `redis`.
  if (writing.language === 'javascript' && /^\w[^/]*$/.test(item.specifier)) return false;
  // A repaired specifier may have ended rightly and started wrongly, as `@/x` for `~/x`.
  const known =
    repair && item.specifier[0] !== '.'
      ? [...deeds.deleted()].map(withoutExtension)
      : [...deeds.stems(), ...deeds.paths()];
  return known.some((path) => path.endsWith(tail) && trail.inProject(path) !== undefined && path !== trail.root);
}

const setsUp = (action: Action): boolean =>
  action.call.outcome === 'ok' &&
  action.commands.some(
    (command) =>
      installsOf(command)?.names.length === 0 || /\b(?:build|tidy|generate|activate)\b/.test(command.args.join(' ')),
  );

/** The package was added in the session, or the error only shows a checkout that was not installed or built yet. */
function isPackageThere(
  { writing, item, error, absence, repair }: Suspect,
  trail: Trail,
  deeds: Deeds,
  errors: Map<string, ImportError[]>,
): boolean {
  const name = packageOf(item.specifier, writing.language);
  if (name === undefined || absence?.kind === 'module' || absence?.kind === 'squat') return false;
  const loose = looseName(name);
  const isIt = (installed: string): boolean =>
    writing.language === 'python'
      ? provides(installed, name)
      : installed === loose || installed === `@types/${loose}` || loose.startsWith(`${installed}/`);
  if (deeds.handled(name, isIt)) return true;
  if (absence || repair || !error) return false;
  const failsElsewhere = errors
    .get(error.name)
    ?.some(({ importer }) => importer !== undefined && importer !== error.importer);
  return failsElsewhere || trail.after(error.index).some(setsUp);
}

function isTestWrittenFirst({ writing, file, repair, item, symbol }: Suspect, trail: Trail): boolean {
  const isOwnCode =
    symbol !== undefined || writing.language !== 'javascript' || !packageOf(item.specifier, 'javascript');
  if (
    repair ||
    !isOwnCode ||
    !hasWord(
      stemOf(file)
        .replace(/_/g, '.')
        .replace(/spec|tests/, 'test'),
      'test',
    )
  )
    return false;
  const action = trail.actions[writing.index] as Action;
  return TEST_FIRST.test(`${trail.promptsBefore(action, 2).join('\n')}\n${trail.replyBefore(action)}`);
}

/** The error shows that the package was found, and that the module in it was not. */
export function isBeyondPackage({ error, item, writing, repair }: Suspect): boolean {
  const name = packageOf(item.specifier, writing.language);
  if (!error || name === undefined || error.name === name || writing.language === 'go') return false;
  // Node and TypeScript give the whole specifier also when the package is not installed.
  const isAmbiguous = writing.language === 'javascript' && error.name[0] !== '/';
  return !isAmbiguous || (repair?.imports.some(({ specifier }) => npmPackageOf(specifier) === name) ?? false);
}

/** Whether the agent had good reason to write the import. `everything` holds the other sessions too. */
export function isExcused(
  suspect: Suspect,
  trail: Trail,
  everything: Deeds,
  errors: Map<string, ImportError[]>,
): boolean {
  const { symbol, error, repair, isResolvedToday, item, writing } = suspect;
  // An error tells of its own time. What is absent today, another session may have taken away.
  const deeds = error ? trail : everything;
  if (workedLater(suspect, trail) || isTestWrittenFirst(suspect, trail)) return true;
  if (symbol !== undefined) return isSymbolMade(suspect, trail, deeds);
  if (isBeyondPackage(suspect)) return isModuleMade(suspect, trail, deeds);
  if (isResolvedToday && (!repair || packageOf(item.specifier, writing.language) !== undefined)) return true;
  return isModuleMade(suspect, trail, deeds) || isPackageThere(suspect, trail, deeds, errors);
}
