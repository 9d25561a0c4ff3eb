import { resolvePath } from '../../common/paths.ts';
import { wentWell } from './deeds.ts';
import type { Trail } from './trail.ts';

const WINDOW = 200;

/** The paths with this text in them that a listing or a search showed around the time of an action. */
export function listedNear(text: string, index: number, trail: Trail): string[] {
  return trail.actions.slice(Math.max(0, index - WINDOW), index + WINDOW).flatMap((action) => {
    const { call, commands, cwd } = action;
    if (!call.output?.includes(text) || !wentWell(action)) return [];
    const listed = commands.flatMap(({ files }) => files.filter(({ op }) => op === 'list').map((file) => file.path));
    const isSearch = call.verb === 'search' || commands.some(({ program }) => /^(?:git|rg|grep)$/.test(program));
    if (!isSearch && listed.length === 0) return [];
    return call.output
      .split('\n')
      .map((line) => /^(?:[ MADRU?]{2} | )?((?:[A-Z]:)?[^:|]*)/.exec(line)?.[1]?.trim() ?? '')
      .filter((entry) => entry.includes(text))
      .flatMap((entry) => [cwd, ...listed].map((folder) => resolvePath(folder, entry)));
  });
}
