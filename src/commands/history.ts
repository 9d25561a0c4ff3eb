import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { sumBy } from '../common/collections.ts';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { normalizePath } from '../common/paths.ts';
import { formatCount, plural } from '../common/text.ts';
import { adoptHistory } from '../history/adopt.ts';
import { formerProject, mayHaveBeen, rememberProject, storedProjects } from '../history/checkouts.ts';
import { entryNames } from '../history/entry.ts';
import { loadErased } from '../history/erased.ts';
import { json, plain } from '../render/escape.ts';
import { print } from '../sinks/terminal.ts';
import { discover } from '../sources/discover.ts';
import { filesUnder, statOf } from '../sources/folders.ts';
import { type Context, openContext } from './context.ts';
import { say } from './dialogue.ts';
import { DIR_OPTION } from './dir-option.ts';
import { parseTime } from './input-options.ts';
import { withHome } from './typed-values.ts';

function show(options: { dir?: string; allProjects?: boolean; json?: boolean }): void {
  const context = openContext(options);
  const rows = context.gate.redact(
    (options.allProjects ? storedProjects(context.machine) : [context]).map(({ project, store }) => ({
      project: project.mainRoot,
      folder: store,
      entries: entryNames(store).length,
      erasedSessions: loadErased(store).sessions.size,
      bytes: sumBy(filesUnder(store, /./), (file) => statOf(file)?.size ?? 0),
    })),
  );
  const texts = rows.map(({ project, folder, entries, erasedSessions, bytes }) => {
    const erased = erasedSessions > 0 ? `, ${plural(erasedSessions, 'session')} erased` : '';
    return `${project}\n  ${folder}\n  ${plural(entries, 'transcript')}${erased}, ${formatCount(Math.ceil(bytes / 1000))} kB\n`;
  });
  print(context.gate.clear('The list of histories', options.json ? json(rows) : plain(texts.join(''))));
}

/** Whether agents still keep transcripts for a folder that steerlog never ran in. */
async function hasTranscripts({ project, machine }: Context, root: string): Promise<boolean> {
  const former = { ...project, root, mainRoot: root, roots: [root] };
  const found = await discover(former, { ...machine, cwd: root });
  return found.some(({ files }) => files.length > 0);
}

async function adopt(path: string, options: { dir?: string }): Promise<void> {
  const context = openContext(options);
  const { machine, store, project } = context;
  const root = normalizePath(resolve(machine.cwd, path));
  const old = formerProject(machine, path);
  if (old) adoptHistory(old, store, project);
  else if (mayHaveBeen(project, root) && (await hasTranscripts(context, root)))
    rememberProject(store, { ...project, roots: [...project.roots, root] });
  else {
    const cause = mayHaveBeen(project, root)
      ? `No history or transcript is kept for ${path}.`
      : `${path} is still there, so its history stays its own.`;
    throw new SteerlogError(`${cause} \`steerlog history --all-projects\` lists them.`, EXIT.usage);
  }
  say(context, `The history of ${old?.project.mainRoot ?? root} now belongs to ${project.mainRoot}.`);
}

const whichProjects = (command: Command): Command =>
  command.option(...DIR_OPTION).option('--all-projects', 'every project on this machine');

export function define(command: Command): void {
  whichProjects(command.command('show', { isDefault: true }))
    .description('where the history is kept, and how large it is')
    .option('--json', 'print JSON')
    .allowExcessArguments()
    .action((options, { args: [word] }: Command) => {
      if (word !== undefined)
        throw new SteerlogError(`There is no \`history ${word}\`. Choose show, adopt or erase.`, EXIT.usage);
      show(options);
    });
  command
    .command('adopt')
    .description('after a move or a rename, take over the history of the old folder')
    .argument('<old-path>', 'where the project was', withHome)
    .option(...DIR_OPTION)
    .action(adopt);
  whichProjects(command.command('erase'))
    .description('erase sessions from the history and the command log, for good')
    .option('--session <id>', 'the session whose id starts with this')
    .option('--before <date>', 'sessions that ended before this day or time, as YYYY-MM-DD [HH:MM]', parseTime)
    .option('--since <date>', 'sessions that were active since then', parseTime)
    .addOption(new Option('--project', 'all sessions of the project').conflicts(['session', 'before', 'since']))
    .option('--dry-run', 'list them and erase nothing')
    .option('--yes', 'do not ask')
    .action(async (options) => (await import('./erase.ts')).erase(options));
}
