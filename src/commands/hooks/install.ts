import { join } from 'node:path';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { shellWord } from '../../common/shell-word.ts';
import { hookedFiles, rememberHookedFiles } from '../../history/hooked-files.ts';
import { stateFolder } from '../../history/store.ts';
import type { Machine } from '../../model/project.ts';
import { writeSettings } from '../../sinks/hooks/settings-file.ts';
import {
  copyFolder,
  hookScript,
  isSameBuild,
  makeCopy,
  removeCopy,
  stableNode,
} from '../../sinks/hooks/stable-copy.ts';
import { readText } from '../../sources/folders.ts';
import { HOOKED_AGENTS } from '../../sources/hooked-agents.ts';
import { packageRoot } from '../../sources/package-root.ts';
import { type Context, openContext } from '../context.ts';
import { say } from '../dialogue.ts';
import { chosenAgents, folderOf, type Installed, installedIn } from './installed.ts';
import { pluginText } from './plugin.ts';
import { type Hook, isSameHook, withHooks } from './settings.ts';

interface Options {
  dryRun?: boolean;
  /** Not given, each agent stays as it is. */
  memory?: boolean;
}

interface Change {
  before: Installed;
  hooks: Hook[];
  text?: string;
}

/** Windows agents use cmd, PowerShell or Git Bash, and only an unquoted program starts in all three. */
function commandLine([node = '', ...args]: string[], { platform }: Machine): string {
  if (platform !== 'win32') return [node, ...args].map(shellWord).join(' ');
  const words = args.map((word) => word.replaceAll('\\', '/'));
  return ['node', ...words.map((word) => (shellWord(word) === word ? word : `"${word}"`))].join(' ');
}

function plan(before: Installed, events: string[], { machine, project }: Context): Change {
  const { agent, file, text } = before;
  const argv = [stableNode(machine, project), hookScript(copyFolder(machine)), agent.id];
  const hooks = events.map((event) => ({ event, command: commandLine(argv, machine) }));
  if (hooks.length === 0 && before.hooks.length === 0) return { before, hooks, text };
  return {
    before,
    hooks,
    text: agent.layout === 'plugin' ? pluginText(argv, hooks) : withHooks(agent, file, text, hooks),
  };
}

const isChanged = ({ before, text }: Change): boolean => text !== before.text;

function describe(change: Change): string[] {
  const { before, hooks } = change;
  const only = (sign: string, these: Hook[], others: Hook[]): string[] =>
    these
      .filter((hook) => !others.some((other) => isSameHook(hook, other)))
      .map(({ event, command }) => `  ${sign} ${event.padEnd(19)} ${command}`);
  if (!isChanged(change))
    return [`${before.agent.name}: ${hooks.length > 0 ? 'already installed' : 'no hooks'} in ${before.file}`];
  return [`${before.agent.name}: ${before.file}`, ...only('-', before.hooks, hooks), ...only('+', hooks, before.hooks)];
}

function apply(context: Context, changes: Change[], closing: string[], { dryRun }: Options): void {
  if (!dryRun) for (const { before, text } of changes.filter(isChanged)) writeSettings(before.file, text);
  const lines = [
    ...changes.flatMap(describe),
    '',
    ...(dryRun ? ['This was a dry run: nothing was changed.'] : closing),
  ];
  say(context, lines.join('\n').trim());
}

export function install(ids: string[], options: Options): void {
  const context = openContext({});
  const { machine } = context;
  const changes = chosenAgents(ids, machine).map((agent) => {
    const before = installedIn(agent, machine);
    const { start, ...always } = agent.events;
    const givesMemory = options.memory ?? before.hooks.some(({ event }) => event === start);
    return plan(before, Object.values(givesMemory ? agent.events : always), context);
  });
  if (changes.length === 0) {
    const names = HOOKED_AGENTS.map(({ id }) => id).join(', ');
    const advice = `Name one (${names}), or use \`steerlog watch\`, which needs no hooks.`;
    throw new SteerlogError(`No agent with hooks was found in ${machine.home}. ${advice}`, EXIT.usage);
  }
  const copy = copyFolder(machine);
  const closing = changes.flatMap((change) => (isChanged(change) && change.before.agent.afterInstall) || []);
  if (!options.dryRun && !isSameBuild(packageRoot, copy)) {
    makeCopy(packageRoot, copy);
    closing.push(`The hooks run from a copy of steerlog in ${copy}. Install again after an upgrade.`);
  }
  if (!options.dryRun)
    rememberHookedFiles(
      machine,
      changes.map(({ before }) => before.file),
    );
  closing.push(`Commands are logged, with secrets masked, under ${join(stateFolder(machine), 'projects')}.`);
  if (!changes.some(({ before, hooks }) => hooks.some(({ event }) => event === before.agent.events.start)))
    closing.push('Add --memory to give each new session the memory of its project.');
  apply(context, changes, closing, options);
}

export function uninstall(ids: string[], options: Options): void {
  const context = openContext({});
  const { machine } = context;
  const changes = chosenAgents(ids, machine).map((agent) => plan(installedIn(agent, machine), [], context));
  apply(
    context,
    changes,
    ['The history and the command log were kept. `steerlog history erase` removes them.'],
    options,
  );
  const files = [...HOOKED_AGENTS.map((agent) => join(folderOf(agent, machine), agent.file)), ...hookedFiles(machine)];
  const isInUse = files.some((file) => readText(file)?.includes('hook.cjs'));
  if (!options.dryRun && !isInUse) removeCopy(copyFolder(machine));
}
