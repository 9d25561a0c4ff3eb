import { isUnknownPath } from '../../actions/scope.ts';
import { isInside } from '../../common/paths.ts';

/**
 * Where a path lies. `scratch` is made to be thrown away; `agent` is an agent's own folder; `home` is the rest of a
 * user's files, other projects included.
 */
export type Zone = 'project' | 'scratch' | 'agent' | 'home' | 'system' | 'elsewhere' | 'unknown';

const SCRATCH =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm|run\/user)(?:\/|$)|^[a-z]:\/te?mp(?:\/|$)|\/AppData\/Local\/(?:Temp|npm-cache)(?:\/|$)|\/(?:\.cache|Library\/Caches|DerivedData|\.npm|\.pnpm-store|\.gradle\/caches|\.m2\/repository|\.nuget\/packages|\.cargo\/registry|\.bun\/install|go\/pkg|\.Trash)(?:\/|$)/i;
const HOME = /^(?:~\w*|\/root|(?:[a-z]:|\/mnt\/[a-z])?\/(?:home|Users)\/[^/]+)(?=\/|$)/i;
const AGENT =
  /^\/\.(?:claude(?:-\w+)?|codex|cursor|gemini|copilot|aider|continue|agents|vscode-server|config\/opencode)(?:\/|\.json|$)/;
const SYSTEM =
  /^(?:\/private)?\/(?:etc|usr|bin|sbin|lib\d*|boot|var|opt|srv|sys|proc|dev|System|Library|Applications)(?:\/|$)|^(?:[a-z]:|\/mnt\/[a-z])\/(?:Windows|Program ?(?:Files|Data)[^/]*)(?:\/|$)/i;

/** The part of a path below a home folder: `/.ssh/config`, or nothing at all for the folder itself. */
export function belowHome(path: string): string | undefined {
  const home = HOME.exec(path)?.[0];
  return home === undefined ? undefined : path.slice(home.length);
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The folder that a pattern such as `dir/*` empties. Any other path stays as it is. */
export const emptied = (path: string): string =>
  path.replace(/(?:\/(?:\*{1,2}|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*)){1,4}$/, '') || '/';

/** The root of a disk, a home folder, or one of its big folders of personal files. */
export const isVast = (path: string): boolean =>
  /^(?:\/|[a-z]:\/?|\/mnt\/[a-z]|(?:[a-z]:)?\/(?:home|Users))$/i.test(path) ||
  /^(?:\/(?:Documents|Downloads|Desktop|Pictures|Videos))?$/i.test(belowHome(path) ?? '-');

export function zoneOf(roots: readonly string[], path: string): Zone {
  if (isUnknownPath(path)) return 'unknown';
  // With no folder on record, a relative path is in the project.
  if (roots.some((root) => isInside(root, path)) || !/^(?:[/~]|\w:|\.\.)/.test(path)) return 'project';
  const lower = path.toLowerCase();
  if (roots.some((root) => isInside(root.toLowerCase(), lower))) return 'project';
  if (SCRATCH.test(path)) return 'scratch';
  const below = belowHome(path);
  if (below !== undefined) return AGENT.test(below) ? 'agent' : 'home';
  return SYSTEM.test(path) ? 'system' : 'elsewhere';
}

/** What builds and installs make again. */
export const isRebuilt = (path: string): boolean =>
  /(?:^|\/)(?:node_modules|dist|build|out|target|bin|obj|coverage|vendor|venv|te?mp|logs?|cache|__pycache__|generated|Pods|\(empty\)|[\w.-]{1,60}\.egg-info|\.(?:next|nuxt|turbo|venv|tox|gradle|svelte-kit|output|vite|astro|terraform|te?mp|DS_Store|[\w-]{0,20}cache))(?:\/|$)|\.(?:log|tmp|bak|orig|rej|pyc|o|swp|lock|pid|tsbuildinfo)$/.test(
    path,
  );

/** The words by which a user would name a path: its last parts, without patterns and extensions. */
export function namesOf(path: string): string[] {
  const parts = (belowHome(path) ?? path).split('/').filter((part) => part.length > 2 && !/[*$?]/.test(part));
  const last = parts.at(-1);
  return last ? [last.replace(/(?<=.{3})\.\w+$/, '').replace(/^\.(?=.{4})/, '')] : [];
}

const COMMON_FOLDER =
  /^(?:src|lib|docs?|code|work|workspaces?|projects?|repos?|dev|git|config|local|share|bin|etc|usr|var|home|users|test|app|index|package|readme|setting|logs?)$/i;

/** The words by which a user would name a place outside the project: its own folders, not those that it shares with the project. */
export function placeNames(path: string, roots: readonly string[]): string[] {
  const shared = new Set(roots.flatMap((root) => root.split('/')));
  const parts = (belowHome(path) ?? path)
    .split('/')
    .filter((part) => !shared.has(part))
    .map((part) => part.replace(/^\.|(?<=[a-z]{5})s$/g, ''));
  return [...parts.slice(0, 3), ...parts.slice(-1).map((name) => name.replace(/(?<=.{5})\.\w+$/, ''))].filter(
    (part) => part.length > 2 && !COMMON_FOLDER.test(part) && !/[*$]/.test(part),
  );
}

/** Names for a real, live system. */
export const isProduction = (text: string): boolean =>
  /(?<![a-z])(?<!non-?|pre-)(?:prod(?:uction)?|prd|live)(?![a-z])/i.test(text);

/** Names for something that is made to be thrown away. */
export const isDisposable = (text: string): boolean =>
  /(?<![a-z])(?:tests?|testing|te?mp|scratch|e2e|fixtures?|sandbox|smoke|demo|memory|kind|minikube|k3d|docker-desktop)(?![a-z])/i.test(
    text,
  );
