import { basename, dirname, join, resolve } from 'node:path';
import { unique } from '../../common/collections.ts';
import { SteerlogError } from '../../common/errors.ts';
import { fileId, shortId } from '../../common/log-line.ts';
import { withoutCopies } from '../../formats/copies.ts';
import { type Indexed, indexHistory, indexOf } from '../../history/command-index.ts';
import { logFolder } from '../../history/command-log.ts';
import { loadErased } from '../../history/erased.ts';
import { folderNames } from '../../history/folder-names.ts';
import { History } from '../../history/history.ts';
import { knownPasswords, passwordsOf } from '../../history/passwords.ts';
import { parseLog, readLogFolder } from '../../history/read-log.ts';
import { sweepPasswords } from '../../history/sweep.ts';
import type { Discovery } from '../../model/project.ts';
import type { CommandTable, ProjectCommands } from '../../model/shell-history.ts';
import type { Mask } from '../../report/shell-history/select.ts';
import { discover } from '../../sources/discover.ts';
import { statOf } from '../../sources/folders.ts';
import { everyProject } from '../all-projects.ts';
import type { Context } from '../context.ts';
import { loadSessions } from '../load.ts';
import { noteHistory, warnOfSkipped } from '../notices.ts';

export interface SourceOptions {
  allProjects?: boolean;
  file?: string[];
  log?: string[];
}

export interface Gathered extends ProjectCommands {
  mask: Mask;
}

function gathered(context: Context, { project, store }: Context, indexed: Indexed[], logs: CommandTable[]): Gathered {
  const secrets = passwordsOf([{ secrets: knownPasswords(store) }, ...indexed]);
  const withNames = folderNames(project, context.masker, secrets);
  const tables = withNames(indexed.flatMap((entry) => entry.tables).concat(logs));
  context.gate.learn(tables, secrets);
  return {
    root: project.mainRoot,
    tables,
    mask: (commands) => withNames(context.masker.mask(commands, secrets).masked),
  };
}

/** Coograph's files are not steerlog's to change, so what was erased is left out as they are read. */
function coographLogs({ project, store }: Context): CommandTable[] {
  const erased = new Set([...loadErased(store).sessions.keys()].flatMap((id) => [fileId(id), shortId(id)]));
  return unique([project.root, ...project.roots].map((root) => resolve(root)))
    .flatMap((cwd) => readLogFolder(join(cwd, '.coograph'), { source: 'foreign', cwd }))
    .filter(({ session }) => !erased.has(session));
}

export const logsOf = (context: Context, transcripts?: CommandTable[]): CommandTable[] => [
  ...readLogFolder(logFolder(context.store), { source: 'log', cwd: context.project.root }, transcripts),
  ...coographLogs(context),
];

async function ofProject(context: Context, owner: Context, discoveries: Discovery[]): Promise<Gathered> {
  const history = new History(owner);
  const indexed = await indexHistory(history, discoveries);
  sweepPasswords(history);
  if (indexed.length > 0) history.remember();
  warnOfSkipped(context, [
    ...discoveries.flatMap((found) => found.warnings),
    ...history.warnings,
    ...indexed.flatMap((entry) => entry.warnings),
  ]);
  noteHistory(owner, history, indexed.length > 0);
  const transcripts = indexed.flatMap(({ tables }) => tables);
  return gathered(context, owner, indexed, logsOf(owner, transcripts));
}

function namedLog(path: string, cwd: string): CommandTable[] {
  const origin = { source: 'foreign', cwd } as const;
  const session = basename(path, '.log');
  let tables = statOf(path)?.isDirectory() ? readLogFolder(path, origin) : undefined;
  tables ??= basename(dirname(path)) === 'sessions' ? [] : parseLog(path, origin);
  if (tables.length === 0 && statOf(path)?.isFile() !== false) tables = parseLog(path, origin, session);
  if (tables.length > 0 || statOf(path)?.size === 0) return tables;
  throw new SteerlogError(`${path} holds no line of a command log. Name a session.log, or the folder that holds one.`);
}

/** The commands on record, project by project: from the history, steerlog's own log and Coograph's. */
export async function gatherCommands(context: Context, { allProjects, file, log }: SourceOptions): Promise<Gathered[]> {
  const { project, machine } = context;
  if (file || log) {
    const reads = file ? (await loadSessions(context, { file })).reads : [];
    const transcripts = withoutCopies(reads.flatMap((read) => read.transcripts));
    const indexed = indexOf({ transcripts, secrets: passwordsOf(reads), warnings: [] });
    const logs = (log ?? []).flatMap((path) => namedLog(resolve(machine.cwd, path), project.root));
    return [gathered(context, context, [indexed], logs)];
  }
  if (!allProjects) return [await ofProject(context, context, await discover(project, machine))];
  const all: Gathered[] = [];
  for (const { owner, discoveries } of await everyProject(context))
    all.push(await ofProject(context, owner, discoveries));
  return all;
}
