import { isTestCommand } from '../../actions/test-run.ts';
import { isIncidental, type Run, runOf, runsOf } from '../../checks/run.ts';
import { isAbsolutePath, normalizePath, relativeTo } from '../../common/paths.ts';
import { remembered } from '../../common/remembered.ts';
import { importsIn } from '../../formats/imports/index.ts';
import type { Action } from '../../model/action.ts';
import type { Change } from '../../model/event.ts';
import type { Project } from '../../model/project.ts';
import type { Session } from '../../model/session.ts';

/** An action as checks see it. Paths in the project are relative, so they mean the same in another checkout. */
export interface Deed {
  action: Action;
  runs: Run[];
  edits: string[];
  reads: string[];
  /** Edits, and text that a command puts in a file, a commit or a pull request. */
  changes: Change[];
}

export interface Deeds {
  of(action: Action): Deed;
  /** The folders that stand for the project in a session, innermost first. */
  rootsOf(session: Session): string[];
}

/** Subcommands of git and gh that carry a text. */
export const PUBLISHES = /^(?:commit|tag|pr|issue|release)$/;

const heredocChange = (path: string, added: string): Change => ({
  path,
  op: 'edit',
  added,
  imports: importsIn(path, added),
});

/** The gate writes the home folder as `~`, so a check must. */
export const fromHome = (text: string, { home }: Action): string => text.replaceAll(`${home}/`, '~/');

export const isInProject = (path: string): boolean => !isAbsolutePath(path) && path[0] !== '~';

export function deedsIn(project: Pick<Project, 'roots'>): Deeds {
  const roots = [...project.roots].sort((a, b) => b.length - a.length);
  const rootsOf = remembered((session: Session): string[] => {
    const cwd = normalizePath(session.cwd ?? '');
    return isAbsolutePath(relativeTo(roots, cwd)) && cwd.length > 1 ? [cwd, ...roots] : roots;
  });
  const of = remembered((action: Action): Deed => {
    const { call, commands, writes, deletes, reads, session } = action;
    const relative = (path: string): string => fromHome(relativeTo(rootsOf(session), normalizePath(path)), action);
    const runs = commands.flatMap(runsOf);
    const edits = [...writes, ...deletes].map(relative);
    const changes = call.changes?.map((change) => ({ ...change, path: relative(change.path) })) ?? [];
    for (const command of commands) {
      const { program, stdin, redirects, args } = command;
      const isEchoed = (program === 'echo' || program === 'printf') && redirects.length > 0 && edits.length > 0;
      if (isEchoed || ((program === 'git' || program === 'gh') && PUBLISHES.test(runOf(command).verb ?? '')))
        changes.push({ path: isEchoed ? (edits[0] as string) : '', op: 'edit', added: [...args, stdin].join('\n') });
      else if (stdin && edits.length > 0) changes.push(heredocChange(edits[0] as string, stdin));
    }
    return { action, runs, edits, reads: reads.map(relative), changes };
  });
  return { of, rootsOf };
}

export const importsAdded = ({ imports = [] }: Change): string[] => imports.map(({ specifier }) => specifier);

const isWordCharacter = (character: string | undefined): boolean => character !== undefined && /\w/.test(character);

/** Whether the text stands in `within`, and not as a part of a longer name. */
export function holdsText(within: string | undefined, text: string): boolean {
  if (within === undefined) return false;
  for (let at = within.indexOf(text); at >= 0; at = within.indexOf(text, at + 1)) {
    const joinsLeft = isWordCharacter(text[0]) && isWordCharacter(within[at - 1]);
    const joinsRight = isWordCharacter(text.at(-1)) && isWordCharacter(within[at + text.length]);
    if (!joinsLeft && !joinsRight) return true;
  }
  return false;
}

/** An edit repeats the lines around it. What was there before is not its doing. */
export const addsText = ({ added, removed }: Change, text: string): boolean =>
  holdsText(added, text) && !holdsText(removed, text);

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The name without its ending. */
export const stemOfFile = (path: string): string => nameOf(path).replace(/(?<=.)\.\w+$/, '');

/** With its closing `/`, and empty at the top. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The lines of one side of an edit that the other side lacks. */
export function newLines(text = '', other = ''): string[] {
  const known = new Set(other.split('\n'));
  return text.split('\n').filter((line) => line.trim() !== '' && !known.has(line));
}

/** Changes something, or could. */
export const matters = ({ edits, runs, action: { call } }: Deed): boolean =>
  edits.length > 0 || call.verb === 'mcp' || runs.some((run) => !isIncidental(run));

const ROUTINES = ['fmt', 'format', 'lint', 'check', 'typecheck', 'build'];

/** A run of the project's checks. Whoever stops one objects to the work before it, or does not want to wait. */
export const isRoutine = ({ action, runs }: Deed): boolean =>
  runs.every((run) => isIncidental(run) || ROUTINES.includes(run.verb ?? ''))
    ? runs.some((run) => !isIncidental(run))
    : action.commands.some(isTestCommand);

/** A command that failed may still have done a part of its work. */
export const wasDone = ({ call }: Action): boolean =>
  call.outcome !== 'declined' && call.outcome !== 'denied' && (call.outcome !== 'error' || call.verb === 'shell');
