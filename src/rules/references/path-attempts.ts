import { posix } from 'node:path';
import { names, operands } from '../../actions/args.ts';
import { unique } from '../../common/collections.ts';
import { normalizePath, relativeTo, resolvePath } from '../../common/paths.ts';
import type { Action, Command } from '../../model/action.ts';
import { reliedOn } from './deeds.ts';
import type { Miss } from './miss.ts';
import { hasWord } from './names.ts';
import { commitsAround } from './past.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

/** A path that a call needed and did not find. */
export interface Attempt {
  path: string;
  /** Set where the agent gave it relative to its working folder. */
  relative?: string;
  evidence: string;
  basis: Miss['basis'];
}

const TOOL_FAILURE =
  /(?:file|path|directory)(?: \S+)? (?:does not exist|(?:was )?not found)|no such file|ENOENT|(?:could not|cannot|unable to) find (?:the )?(?:file|path)|no file was found/i;
const SHELL_FAILURE =
  /no such file|Cannot find (?:module|path)|(?:Module not found|Could not resolve) "|No files matching the|directory not found|path (?:\S+ )?does not exist|^Could not find '|fatal: pathspec|\.sh: not found/i;
/** These only ask, or tolerate absence, or hand their paths to another machine. */
const UNRELYING_PROGRAMS = names(
  'rm rmdir unlink mkdir touch du find tree echo printf readlink realpath remove-item ssh scp wsl adb vagrant',
);
const CONTAINER_PROGRAMS = names('docker docker-compose podman podman-compose kubectl');
const CONTAINER_VERBS = names('exec run cp');

/** `ls src/jobs/`, alone and with no thought of an error, is meant to show what is there. Any other `ls` asks. */
function listsAFolder({ program, args, redirects }: Command, { commands }: Action): boolean {
  const [folder = '', ...others] = operands(args);
  return (
    program === 'ls' &&
    commands.length === 1 &&
    redirects.length + others.length === 0 &&
    /.\/(?:[^./]+\/?)?$/.test(folder)
  );
}

function needsItsPaths(command: Command, action: Action): boolean {
  const { program, args, probe } = command;
  if (probe) return listsAFolder(command, action);
  if (program === 'git') return args[0] === 'add' || args[0] === 'mv';
  if (CONTAINER_PROGRAMS.has(program)) return !args.some((arg) => CONTAINER_VERBS.has(arg));
  return !UNRELYING_PROGRAMS.has(program);
}

/** The value of `--config=FILE`, unless the option names a file to be made. */
function inputValueOf(arg: string): string[] {
  const at = arg.startsWith('--') ? arg.indexOf('=') : -1;
  return at < 0 || /out|dest|log|report|save|cache|profile|junit/i.test(arg.slice(0, at)) ? [] : [arg.slice(at + 1)];
}

function pathsGivenTo(command: Command): string[] {
  const { program, args, files, script, globs, unknown, cwd } = command;
  const words = [...operands(args), ...args.flatMap(inputValueOf)].filter(
    (word) => !globs?.includes(word) && !unknown?.includes(word),
  );
  // A search of several folders casts a wide net, and expects no particular one.
  const isWide = files.length > 1 && (program.endsWith('grep') || program === 'rg' || program === 'ag');
  const isPath = (word: string): boolean =>
    posix.extname(word) !== '' ||
    (!isWide && (word.includes('/') || program === 'cd' || program === 'pytest' || files.length > 0));
  const given = words.map((word) => word.replace(/::.*|(?<=\/)\.\.\.$/, '')).filter(isPath);
  const redirected = command.redirects.filter(({ operator }) => operator === '<').map(({ target }) => target);
  const own =
    script === undefined || !/\.\w+$|\/(?:bin|scripts?|tools)\//.test(script) ? [] : [relativeTo([cwd], script)];
  // Code on the command line opens files by itself.
  const opened = command.code !== undefined && script === undefined ? files.filter(({ op }) => op === 'read') : [];
  const made = files.filter(({ op, keeps }) => op === 'write' && !keeps).map(({ path }) => path);
  return unique([...given, ...redirected, ...own, ...opened.map(({ path }) => relativeTo([cwd], path))]).filter(
    (word) => !/[*?$\n]|: |:\/\/|\.\.\.|^\.{0,2}$/.test(word) && !made.includes(resolvePath(cwd, word)),
  );
}

/** The error must name the very word that the command was given, or the path that it stands for. */
function namesPath(line: string, word: string, path: string): boolean {
  const text = line.replaceAll('\\', '/').replace(/::\S*$/, '');
  const subject = /Cannot find module ['"]([^'"]+)/.exec(text)?.[1];
  // With an importer it is an import that failed, and not the command's own file.
  if (subject !== undefined) return subject === path && !/ from .*\.\w+'?$/.test(text);
  return [word.replaceAll('\\', '/'), `./${word}`, path].some(
    (form) => hasWord(text, form, /[\w./-]/) && saysAbsent(text, form),
  );
}

/** It stands where programs put the path: before or after the complaint, or in quotes. A verb like `test` does not. */
const saysAbsent = (line: string, form: string): boolean =>
  ["'", '"', '‘', '`'].some((quote) => line.includes(quote + form)) ||
  line.toLowerCase().includes(`${form.toLowerCase()}: no such file`) ||
  line.startsWith(`${form}:1:1: `) ||
  line.includes(`${form}: directory not found`) ||
  line.endsWith(`${form}: not found`) ||
  line.includes(`(${form})`) ||
  line.includes(`${form} (No such file`) ||
  line.includes(` -- ${form} `) ||
  line.endsWith(`: ${form}`);

function shellAttempts(action: Action): Attempt[] {
  const commands = reliedOn(action).filter((command) => needsItsPaths(command, action));
  const lines = (commands.length > 0 && action.call.missing?.filter((line) => SHELL_FAILURE.test(line))) || [];
  if (lines.length === 0) return [];
  const attempts: Attempt[] = [];
  for (const command of commands) {
    const { program, args, cwd } = command;
    for (const word of pathsGivenTo(command)) {
      const path = resolvePath(cwd, word);
      const isOwn = (line: string): boolean => !/^(?:ls|stat|rm|du|find|bfs): /.test(line) || line.startsWith(program);
      const evidence = lines.find((line) => isOwn(line) && namesPath(line, word, path));
      if (evidence) attempts.push({ path, relative: relativeOf(word, path), evidence, basis: 'transcript' });
    }
    // After a `cd` that failed, the folder of all that follows is in doubt.
    if (program === 'cd' && lines.some((line) => /\bcd:/.test(line) && saysAbsent(line, args.at(-1) ?? ''))) break;
  }
  return attempts;
}

/** To a test runner a path is a filter, which also finds nothing when its settings leave a real file out. */
function testFilterAttempts(action: Action, trail: Trail, survey: Survey): Attempt[] {
  const evidence = action.call.missing?.find((line) => line.startsWith('No test'));
  if (!evidence || !trail.isHere) return [];
  return reliedOn(action).flatMap(({ args, cwd }) =>
    args
      .filter((word) => /^\w[\w./-]*\.(?:test|spec)\.\w+$/.test(word) && word.includes('/'))
      .filter(
        (word) =>
          !survey.worktree.exists(resolvePath(cwd, word)) && !survey.paths().some((path) => path.includes(word)),
      )
      .map((word): Attempt => ({ path: resolvePath(cwd, word), relative: word, evidence, basis: 'transcript' })),
  );
}

function relativeOf(word: string, path: string): string | undefined {
  const given = normalizePath(word).replace(/^\.\//, '');
  return given === path ? undefined : given;
}

function toolAttempts(action: Action, trail: Trail, survey: Survey): Attempt[] {
  const { call, reads, writes, deletes } = action;
  const paths = unique([...reads, ...writes, ...deletes]).filter(
    (path) => !/[*?]/.test(relativeTo([trail.root], path)),
  );
  if (/glob/i.test(call.tool)) return [];
  if (call.outcome === 'unknown') return paths.flatMap((path) => unrecordedAttempt(path, action, trail, survey) ?? []);
  const line = call.output?.split('\n').find((text) => TOOL_FAILURE.test(text) && !text.includes('spawn'));
  if (
    !line ||
    call.changes?.every(({ op }) => op === 'write') ||
    /String to replace|^\s*String:/m.test(call.output ?? '')
  )
    return [];
  const evidence = line.replace(/<\/?tool_use_error>| Note: your current working directory is .*/g, '');
  return paths
    .filter((path) => paths.length === 1 || line.includes(posix.basename(path)))
    .map((path) => ({ path, relative: relativeOf(call.path ?? path, path), evidence, basis: 'transcript' }));
}

/**
 * Some formats hold no results. Git can still show that a file was not there, before the call or after.
 * It may also have been a scratch file, so a like-named file must show that the path was a guess.
 */
function unrecordedAttempt(path: string, action: Action, trail: Trail, survey: Survey): Attempt | undefined {
  const { worktree } = survey;
  const inner = trail.inProject(path);
  if (action.call.verb !== 'read' || !trail.isHere || inner === undefined) return undefined;
  if (worktree.exists(inner) || worktree.leadsOutside(inner) || !survey.nearestPath(inner)) return undefined;
  const commits = commitsAround(action, worktree);
  if (commits.length === 0 || commits.some((commit) => worktree.existsAt(commit, inner) !== false)) return undefined;
  return {
    path,
    basis: 'git',
    evidence: `Not in commit ${commits[0]?.slice(0, 7)}, the newest at that time, nor in the worktree.`,
  };
}

export const reportsAbsence = ({ call }: Action): boolean =>
  call.missing !== undefined ||
  (call.outcome === 'error' && ['read', 'edit', 'search'].includes(call.verb) && TOOL_FAILURE.test(call.output ?? ''));

export const mayMissPath = (action: Action): boolean =>
  reportsAbsence(action) || (action.call.outcome === 'unknown' && action.call.verb === 'read');

export const failedAttempts = (action: Action, trail: Trail, survey: Survey): Attempt[] =>
  action.call.verb === 'shell'
    ? [...shellAttempts(action), ...testFilterAttempts(action, trail, survey)]
    : toolAttempts(action, trail, survey);
