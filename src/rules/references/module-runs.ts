import { resolvePath } from '../../common/paths.ts';
import type { Action } from '../../model/action.ts';
import { reliedOn } from './deeds.ts';
import type { Miss } from './miss.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

/** `python -m shop.jobs`, where Python found `shop` and no `jobs` in it. */
export function missingModuleRuns(index: number, trail: Trail, survey: Survey): Miss[] {
  const action = trail.actions[index] as Action;
  return reliedOn(action).flatMap(({ program, cwd }): Miss[] => {
    const evidence = action.call.missing?.find((line) => line.endsWith(`: No module named ${program}`));
    const stem = resolvePath(cwd, program.replaceAll('.', '/'));
    const inner = trail.inProject(stem);
    if (!evidence || !program.includes('.') || inner === undefined || trail.stems().has(stem)) return [];
    const near = trail.isHere ? survey.nearestPath(`${inner}.py`) : undefined;
    return [
      {
        kind: 'module',
        reference: program,
        action,
        basis: 'transcript',
        evidence,
        status: 'unresolved',
        suggestion: near,
      },
    ];
  });
}
