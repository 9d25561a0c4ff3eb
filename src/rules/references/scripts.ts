import { posix } from 'node:path';
import { names, operands } from '../../actions/args.ts';
import { fieldsOf, parseJson } from '../../common/json.ts';
import type { Action, Command } from '../../model/action.ts';
import { reliedOn, wentWell } from './deeds.ts';
import { nearestName } from './likeness.ts';
import type { Miss } from './miss.ts';
import { hasName, hasWord } from './names.ts';
import { commitsAround } from './past.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

const RUNNERS = names('npm pnpm yarn bun make gmake just');
const VALUED = names('--filter -F --prefix -C --cwd --dir --workspace -w -f --file --directory');
/** A package manager's own verbs, and programs that it runs by name once they are installed. */
const NOT_SCRIPTS = names(
  'exec dlx x install i add remove view info why list ls publish tsc tsx vitest jest eslint prettier biome turbo vite next playwright prisma',
);
const FAILURE =
  /(?:Missing script:|Script not found|find a script named|packages has an?|Command(?= "[^"]+" not found)|No rule to make target|know how to make|contain recipes?) ['"`‘]?([\w:./@-]*\w)/i;
const DEFINING_FILE = /(?:package\.json|[Mm]akefile|\.mk|[Jj]ustfile)$/;

const isMake = ({ program }: Command): boolean => program.endsWith('make') || program === 'just';

/** The scripts or targets that a command asks for. */
function scriptsOf(command: Command): string[] {
  const { program, args } = command;
  if (!RUNNERS.has(program) || args.includes('--if-present')) return [];
  const words = operands(program === 'pnpm' ? args.filter((arg) => arg !== '-w') : args, VALUED);
  if (isMake(command)) return words.filter((word) => !/=|^\d+$/.test(word));
  const [verb = '', name = ''] = words.slice(words[0] === 'workspace' ? 2 : 0);
  if (program === 'npm' && verb === 't') return ['test'];
  return NOT_SCRIPTS.has(verb) ? [] : [verb === 'run' || verb === 'run-script' ? name : verb];
}

/** The file that defines what the command may run, and the names in it. `isWhole` if nothing else could add one. */
function definitions(
  command: Command,
  trail: Trail,
  survey: Survey,
): { file: string; names: string[]; isWhole: boolean } | undefined {
  const folder = trail.isHere ? trail.inProject(command.cwd) : undefined;
  if (
    folder === undefined ||
    command.args.some((arg) => /^(?:-[CFfrw]$|--(?:filter|prefix|cwd|dir|file|work|recur)|workspace)/.test(arg))
  )
    return undefined;
  if (isMake(command)) {
    const file = posix.join(folder, 'Makefile');
    const text = command.program === 'just' ? undefined : survey.worktree.read(file);
    if (text === undefined) return undefined;
    const targets = [...text.matchAll(/^([^\s:=#.][^:=#\n]*):(?!=)/gm)].flatMap(([, list = '']) =>
      list.trim().split(/\s+/),
    );
    return {
      file,
      names: targets,
      isWhole: !/^-?include /m.test(text) && !targets.some((target) => /[%$]/.test(target)),
    };
  }
  const [file] = survey.above(folder, 'package.json');
  const manifest = file && survey.manifest(file, parseJson);
  if (!file || !manifest) return undefined;
  // The others also run a package's program by that name.
  return {
    file,
    names: Object.keys(fieldsOf(fieldsOf(manifest).scripts)),
    isWhole: command.program === 'npm' && command.args[0] === 'run',
  };
}

const placeOf = ({ cwd, args }: Command): string =>
  `${cwd} ${args.filter((_, index) => VALUED.has(args[index - 1] ?? '') || args[index]?.startsWith('--filter='))}`;

/** It worked at another time or in another folder of the session, or the agent defined or removed it. */
function isReal(name: string, command: Command, trail: Trail): boolean {
  const defines = (text = ''): boolean => text.includes(`"${name}"`) || hasWord(text, `${name}:`, /[\w-]/);
  const isFiltered = placeOf(command) !== `${command.cwd} `;
  const setsIt = ({ args }: Command): boolean => args.some((arg) => arg.startsWith(`scripts.${name}=`));
  const runsIt = (other: Command): boolean =>
    isMake(other) === isMake(command) &&
    scriptsOf(other).includes(name) &&
    (!isFiltered || placeOf(other) === placeOf(command));
  return (
    trail
      .changes()
      .some(({ path, added, removed }) => DEFINING_FILE.test(path) && (defines(added) || defines(removed))) ||
    trail.worked().some((other) => RUNNERS.has(other.program) && (setsIt(other) || runsIt(other)))
  );
}

/** An earlier `cd` still held, and the script is, or may be, one of the root's. */
function isWrongFolder(name: string, command: Command, action: Action, trail: Trail, survey: Survey): boolean {
  if (command.cwd !== action.cwd || command.cwd === trail.root || command.cwd === trail.session.cwd) return false;
  return !trail.isHere || (definitions({ ...command, cwd: trail.root }, trail, survey)?.names.includes(name) ?? false);
}

/** Without a recorded result, the definitions decide: those of today, and of that time if git has them. */
function unrecordedFailure(
  name: string,
  command: Command,
  action: Action,
  trail: Trail,
  survey: Survey,
): Pick<Miss, 'basis' | 'evidence'> | undefined {
  const { worktree } = survey;
  const defined = definitions(command, trail, survey);
  if (
    !defined?.isWhole ||
    defined.names.includes(name) ||
    /[./$]/.test(name) ||
    worktree.exists(`${command.cwd}/${name}`)
  )
    return undefined;
  const commits = commitsAround(action, worktree);
  if (commits.some((commit) => hasName(worktree.at(commit)?.read(defined.file) ?? name, name))) return undefined;
  return { basis: commits.length > 0 ? 'git' : 'worktree', evidence: `${defined.file} does not define it.` };
}

export const mayMissScript = ({ call, commands }: Action): boolean =>
  (call.missing !== undefined || call.outcome === 'unknown') && commands.some(({ program }) => RUNNERS.has(program));

/** The npm scripts and make targets that one call ran in vain. */
export function missingScripts(index: number, trail: Trail, survey: Survey): Miss[] {
  const action = trail.actions[index] as Action;
  const { call } = action;
  return reliedOn(action).flatMap((command) => {
    const asked = scriptsOf(command).filter(Boolean);
    return asked.flatMap((name): Miss[] => {
      const evidence = call.missing?.find((line) => FAILURE.exec(line)?.[1] === name && !line.includes('needed by'));
      const proof = evidence
        ? { basis: 'transcript' as const, evidence }
        : call.outcome === 'unknown' && unrecordedFailure(name, command, action, trail, survey);
      if (!proof || isReal(name, command, trail) || isWrongFolder(name, command, action, trail, survey)) return [];
      const next = trail
        .after(index, 4)
        .filter(wentWell)
        .flatMap(reliedOn)
        .filter(({ program }) => program === command.program);
      const tried = next.flatMap(scriptsOf).filter((other) => other !== '' && !asked.includes(other));
      const replacement = nearestName(name, tried);
      const suggestion = replacement ?? nearestName(name, definitions(command, trail, survey)?.names ?? []);
      const status = tried.length > 0 ? 'repaired' : 'unresolved';
      return [
        { kind: 'script', reference: name, from: command.program, action, ...proof, status, replacement, suggestion },
      ];
    });
  });
}
