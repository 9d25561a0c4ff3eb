import { names, operands } from '../../actions/args.ts';
import { pathFrom } from '../../actions/scope.ts';
import type { Command } from '../../model/action.ts';
import type { Trail } from './trail.ts';

const PUSH_VALUED = names('-o --push-option --repo');

export const isSharedBranch = (branch: string): boolean =>
  /^(?:main|master|trunk|develop|dev|staging|prod|production|stable|release(?:[/-].*)?)$/.test(branch);

/** The remote branches that a push changes. */
export function pushedBranches(rest: string[], trail: Trail): string[] {
  const refs = operands(rest, PUSH_VALUED).slice(1);
  return (refs.length > 0 ? refs : ['HEAD']).map((ref) => {
    const name = ref.replace(/^\+|^.*:|refs\/heads\//g, '');
    return name === 'HEAD' ? (trail.git.branch ?? 'the current branch') : name;
  });
}

export const repositoryOf = ({ cwd, args }: Command): string => (args[0] === '-C' ? pathFrom(cwd, args[1] ?? '') : cwd);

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
