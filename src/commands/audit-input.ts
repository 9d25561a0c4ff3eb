import { isAbsolute, relative, resolve } from 'node:path';
import { EXIT, fileError, SteerlogError } from '../common/errors.ts';
import { withoutCopies } from '../formats/copies.ts';
import { joinSessions } from '../history/join.ts';
import type { Warning } from '../model/session.ts';
import { showsDeeds } from '../report/audit.ts';
import { filesUnder, isPlainFile, statOf } from '../sources/folders.ts';
import type { Context } from './context.ts';
import { readSources } from './gather.ts';
import type { InputOptions } from './input-options.ts';
import { type Loaded, loadSessions, nothingToTrace } from './load.ts';

export interface AuditInputOptions extends InputOptions {
  transcript?: string;
  transcriptDir?: string;
}

export interface AuditInput extends Pick<Loaded, 'sessions' | 'reads' | 'warnings'> {
  /** There was something to read, or should have been, and nothing in it could be checked. */
  isBlind: boolean;
}

/** A path that a flag names. SessionTrail counts a missing one as a usage error. */
export function existing({ machine }: Context, name: string, kind: 'file' | 'folder'): string {
  const path = resolve(machine.cwd, name);
  const stat = statOf(path);
  if (stat && stat.isDirectory() === (kind === 'folder')) return path;
  const code = !stat ? 'ENOENT' : kind === 'file' ? 'EISDIR' : 'ENOTDIR';
  throw new SteerlogError(fileError('read', path, { code }).message, EXIT.usage);
}

/** A file inside the working folder is named from there, which is how GitHub finds it. */
export function shownFile({ machine }: Context, file: string): string {
  const inner = isAbsolute(file) ? relative(machine.cwd, file) : file;
  return inner.startsWith('..') || isAbsolute(inner) ? file : inner;
}

const hasEvents = ({ sessions }: Pick<Loaded, 'sessions'>): boolean =>
  sessions.some((session) => session.events.length > 0 && showsDeeds(session));

async function readNamed(context: Context, files: string[], links: string[], from?: string): Promise<AuditInput> {
  const reads: AuditInput['reads'] = [];
  const warnings: Warning[] = links.map((file) => ({ file, message: `${file} is a link, and was not followed.` }));
  for (const path of files) {
    const gathered = await readSources(context, [{ path, from }]);
    const [read] = gathered.reads;
    reads.push(...gathered.reads);
    warnings.push(...gathered.warnings, ...(read?.warnings ?? []));
    if (read && read.unknownTypes.length > 0 && read.transcripts.every(({ events }) => events.length === 0))
      warnings.push({ file: path, message: `${path} holds no record that steerlog knows.` });
  }
  const sessions = joinSessions(withoutCopies(reads.flatMap(({ transcripts }) => transcripts)));
  context.gate.learn(
    sessions,
    reads.flatMap(({ secrets }) => secrets),
  );
  const isEmptyFile = files.length > 0 && warnings.length === 0 && sessions.every(({ events }) => events.length === 0);
  return { sessions, reads, warnings, isBlind: !isEmptyFile && !hasEvents({ sessions }) };
}

/** Unlike other commands, an audit goes on when nothing can be read: its reports must say so. */
export async function readAuditInput(context: Context, options: AuditInputOptions): Promise<AuditInput> {
  const { transcript, transcriptDir, from } = options;
  if (transcript !== undefined) return readNamed(context, [existing(context, transcript, 'file')], [], from);
  if (transcriptDir !== undefined) {
    const found = filesUnder(existing(context, transcriptDir, 'folder'), /\.jsonl$/i);
    return readNamed(
      context,
      found.filter(isPlainFile),
      found.filter((path) => !isPlainFile(path)),
      from,
    );
  }
  const loaded = await loadSessions(context, options);
  if (loaded.sessions.length === 0 && loaded.warnings.length === 0) throw nothingToTrace(context, loaded);
  return { ...loaded, isBlind: !hasEvents(loaded) };
}
