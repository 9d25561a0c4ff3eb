import { hostTest } from '../actions/hosts.ts';
import { mcpOf } from '../actions/mcp.ts';
import { isInside, normalizePath, resolvePath } from '../common/paths.ts';
import type { Action } from '../model/action.ts';
import type { Story } from '../model/analysis.ts';
import type { Session } from '../model/session.ts';
import { belowHome } from '../rules/risk/places.ts';

/** Things that a session may have touched. All that are given must hold. */
export interface Pivot {
  path?: string;
  host?: string;
  tool?: string;
  mcp?: string;
  agent?: string;
  user?: string;
}

const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** Transcripts name no user, so this is the owner of the home folder that the session ran in. */
function userOf({ cwd = '' }: Session): string {
  const folder = normalizePath(cwd);
  const below = belowHome(folder);
  return below === undefined
    ? ''
    : (folder
        .slice(0, folder.length - below.length)
        .split('/')
        .at(-1) ?? '');
}

function touchesPath(
  { session, home, reads, writes, deletes, commands }: Action,
  wanted: string,
  roots: string[],
): boolean {
  const path = wanted.replace(/^~(?=[\\/]|$)/, () => home);
  const folders = [session.cwd ?? '', ...roots].map((root) => resolvePath(normalizePath(root), path));
  const touched = [...reads, ...writes, ...deletes, ...commands.flatMap(({ files }) => files.map((file) => file.path))];
  return touched.some((file) => folders.some((folder) => isInside(folder, file)));
}

export function sessionsTouching(
  { sessions, actions, project }: Story,
  { path, host, tool, mcp, agent, user }: Pivot,
  cwd: string,
): Set<string> {
  const domain = host === undefined ? undefined : hostTest(host);
  const tests: ((action: Action) => boolean)[] = [];
  if (path !== undefined) tests.push((action) => touchesPath(action, path, [cwd, ...project.roots]));
  if (domain !== undefined) tests.push(({ hosts }) => hosts.some(domain.isIt));
  if (tool !== undefined)
    tests.push(
      ({ call, commands }) =>
        same(call.tool, tool) ||
        same(mcpOf(call)?.tool, tool) ||
        commands.some(({ program, via }) => program === tool || via?.includes(tool)),
    );
  if (mcp !== undefined) tests.push(({ call }) => same(mcpOf(call)?.server, mcp));
  const touching = tests.map((test) => new Set(actions.filter(test).map(({ session }) => session)));
  const chosen = sessions.filter(
    (session) =>
      touching.every((set) => set.has(session)) &&
      (agent === undefined ||
        same(session.origin.from, agent) ||
        same(session.origin.agent, agent.replaceAll('-', ' '))) &&
      (user === undefined || same(userOf(session), user)),
  );
  return new Set(chosen.map(({ id }) => id));
}
