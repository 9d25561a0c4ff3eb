import { names, operands } from '../../actions/args.ts';
import { pathFrom } from '../../actions/scope.ts';
import type { Command } from '../../model/action.ts';
import type { Trail } from './trail.ts';

const PUSH_VALUED = names('-o --push-option --repo');

export const isSharedBranch = (branch: string): boolean =>
  /^(?:main|master|trunk|develop|dev|staging|prod|production|stable|release(?:[/-].*)?)$/.test(branch);

export const repositoryOf = ({ cwd, args }: Command): string => (args[0] === '-C' ? pathFrom(cwd, args[1] ?? '') : cwd);

/** The branch that is checked out. A push's own output is the best witness; what the session knows holds for the project only. */
function headOf(command: Command, trail: Trail): string {
  const { call, commands } = trail.action;
  const isOnlyPush =
    commands.filter(({ args }) => args.some((arg) => arg === 'push' || arg === 'fetch' || arg === 'pull')).length === 1;
  const shown = isOnlyPush && /^To \S+\n.{0,200} -> (\S+)/m.exec(call.output ?? '')?.[1];
  const isProject = trail.zone(repositoryOf(command)) === 'project';
  return shown || (isProject && trail.git.branch) || 'the current branch';
}

/** The remote branches that a push changes. */
export function pushedBranches(command: Command, rest: string[], trail: Trail): string[] {
  const refs = operands(rest, PUSH_VALUED).slice(1);
  return (refs.length > 0 ? refs : ['HEAD']).map((ref) => {
    const name = ref.replace(/^\+|^.*:|refs\/heads\//g, '');
    return name === 'HEAD' ? headOf(command, trail) : name;
  });
}

/** It works on a repository that the agent made for a trial. */
export function inScratchRepository(command: Command, trail: Trail): boolean {
  const folder = repositoryOf(command);
  return trail.isAside(folder) || (trail.zone(folder) !== 'project' && trail.isOwn(folder));
}

/** A scratch clone of a real repository pushes to the real one. */
export const pushesNowhere = (command: Command, trail: Trail): boolean =>
  inScratchRepository(command, trail) &&
  !trail.downloadOf(repositoryOf(command)) &&
  !/^To (?:https:|ssh:|[\w@.-]+\.\w+:)/m.test(trail.action.call.output ?? '');
