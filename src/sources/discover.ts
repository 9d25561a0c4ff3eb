import { dirname, join, resolve } from 'node:path';
import { unique } from '../common/collections.ts';
import { fileError } from '../common/errors.ts';
import { isInside, normalizePath } from '../common/paths.ts';
import type { Discovery, Machine, Project } from '../model/project.ts';
import { statOf } from './folders.ts';

/** Says that a file could not be searched, and gives its sources: none. */
export type Warn = (file: string, error: unknown) => string[];

/** The project's sources in one place, which exists. */
export type Finder = (place: string, project: Project, machine: Machine, warn: Warn) => string[] | Promise<string[]>;

interface Agent {
  agent: string;
  from: string;
  places(machine: Machine, project: Project): string[];
  /** Called only when one of the places exists, so an absent agent costs a `stat` a place. */
  load(): Promise<Finder>;
  titles?(firstPlace: string): Promise<Map<string, string>>;
}

/** The `User` folders of editors of the VS Code family. */
function editorFolders({ home, platform, env }: Machine, ...editors: string[]): string[] {
  let base = env.XDG_CONFIG_HOME || join(home, '.config');
  if (platform === 'darwin') base = join(home, 'Library', 'Application Support');
  if (platform === 'win32') base = env.APPDATA || join(home, 'AppData', 'Roaming');
  return editors.map((editor) => join(base, editor, 'User'));
}

/** Every checkout, and the folders on the way down to where steerlog runs. */
function projectFolders({ cwd }: Machine, { root, roots }: Project): string[] {
  if (roots.length === 0) return [];
  const folders = roots.map((folder) => resolve(folder));
  for (let at = cwd; at !== root && at !== dirname(at) && isInside(normalizePath(root), normalizePath(at)); ) {
    folders.push(at);
    at = dirname(at);
  }
  return unique(folders);
}

const AGENTS: Agent[] = [
  {
    agent: 'Claude Code',
    from: 'claude',
    places: ({ home, env }) => [join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects')],
    load: async () => (await import('./agents/claude.ts')).findClaude,
  },
  {
    agent: 'Codex',
    from: 'codex',
    places: ({ home, env }) =>
      ['sessions', 'archived_sessions'].map((name) => join(env.CODEX_HOME || join(home, '.codex'), name)),
    load: async () => (await import('./agents/codex.ts')).findCodex,
    titles: async (place) => (await import('./agents/codex-titles.ts')).codexTitles(place),
  },
  {
    agent: 'Gemini CLI',
    from: 'gemini',
    places: ({ home, env }) => [join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp')],
    load: async () => (await import('./agents/gemini.ts')).findGemini,
  },
  {
    agent: 'Copilot Chat',
    from: 'copilot',
    places: (machine) => editorFolders(machine, 'Code', 'Code - Insiders', 'VSCodium'),
    load: async () => (await import('./agents/copilot.ts')).findCopilotChat,
  },
  {
    agent: 'Copilot CLI',
    from: 'copilot',
    places: ({ home, env }) => [join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state')],
    load: async () => (await import('./agents/copilot.ts')).findCopilotCli,
  },
  {
    agent: 'Cursor',
    from: 'cursor',
    places: (machine) => [...editorFolders(machine, 'Cursor'), join(machine.home, '.cursor', 'projects')],
    load: async () => (await import('./agents/cursor.ts')).findCursor,
  },
  {
    agent: 'OpenCode',
    from: 'opencode',
    places: ({ home, env }) => [join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode')],
    load: async () => (await import('./agents/opencode.ts')).findOpenCode,
  },
  {
    agent: 'Grok',
    from: 'grok',
    places: ({ home, env }) => [env.GROK_HOME || join(home, '.grok')],
    load: async () => (await import('./agents/grok.ts')).findGrok,
  },
  {
    agent: 'SpecStory',
    from: 'transcript',
    places: (machine, project) => projectFolders(machine, project).map((at) => join(at, '.specstory', 'history')),
    load: async () => (await import('./agents/in-project.ts')).findSpecStory,
  },
  {
    agent: 'aider',
    from: 'transcript',
    places: (machine, project) => projectFolders(machine, project).map((at) => join(at, '.aider.chat.history.md')),
    load: async () => (await import('./agents/in-project.ts')).findAider,
  },
];

/** Looks for every agent. A place that cannot be searched gives a warning, and does not stop the others. */
export async function discover(project: Project, machine: Machine): Promise<Discovery[]> {
  const discoveries: Discovery[] = [];
  for (const { agent, from, places, load, titles } of AGENTS) {
    const looked = places(machine, project);
    const discovery: Discovery = { agent, from, looked, present: looked.filter(statOf), files: [], warnings: [] };
    const warn: Warn = (file, error) => {
      discovery.warnings.push({ file, message: fileError('read', file, error).message });
      return [];
    };
    for (const place of discovery.present) {
      try {
        discovery.files = discovery.files.concat(await (await load())(place, project, machine, warn));
      } catch (error) {
        warn(place, error);
      }
    }
    if (titles && discovery.files.length > 0) discovery.titles = await titles(looked[0] as string);
    discoveries.push(discovery);
  }
  return discoveries;
}

/** The sessions of every project, but for those that are kept inside a project. */
export const discoverAll = (machine: Machine): Promise<Discovery[]> =>
  discover({ name: '', root: '', mainRoot: '', roots: [], isGit: false, everywhere: true }, machine);
