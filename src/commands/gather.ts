import { basename, resolve } from 'node:path';
import { fileError, SteerlogError } from '../common/errors.ts';
import { formatCount, plural } from '../common/text.ts';
import { UnknownFormat } from '../formats/detect.ts';
import type { Masked } from '../history/entry.ts';
import { readMasked } from '../history/history.ts';
import type { Input } from '../model/format.ts';
import type { Discovery } from '../model/project.ts';
import type { Warning } from '../model/session.ts';
import { describeWarnings } from '../report/warnings.ts';
import { filesUnder, statOf } from '../sources/folders.ts';
import { openFile, openStdin } from '../sources/open.ts';
import { pathOf } from '../sources/stamp.ts';
import type { Context } from './context.ts';
import { WARNINGS_SHOWN } from './notices.ts';

const SKIPPED_FOLDERS = /^(?:node_modules|\.git|\.steerlog)$/;
const PACKED_TRANSCRIPT = /\.jsonl\.(?:gz|xz|bz2)$/;
const STRANGERS_SHOWN = 3;

export interface Gathered {
  reads: Masked[];
  /** Sources that could not be read at all. */
  warnings: Warning[];
}

export interface Source {
  path: string;
  from?: string;
  /** It was met in a folder, which may hold any other file too. */
  inFolder?: true;
}

export const sourcesOf = (discoveries: Discovery[]): Source[] =>
  discoveries.flatMap(({ files, from }) => files.map((path) => ({ path, from })));

/** Gives sessions the titles that their agents keep apart from them. */
export function takeTitles({ masker }: Context, reads: Masked[], discoveries: Discovery[]): void {
  for (const { titles } of discoveries) {
    for (const read of titles?.size ? reads : []) {
      for (const transcript of read.transcripts) {
        const title = titles?.get(transcript.id);
        if (title === undefined) continue;
        const { masked, secrets } = masker.mask({ title }, read.secrets);
        transcript.title = masked.title;
        read.secrets = secrets;
      }
    }
  }
}

/** The files that `--file` stands for. Nothing that was named may be missing. */
export function namedSources({ machine, warn }: Context, names: string[], from?: string): Source[] {
  const sources = new Map<string, Source>();
  const onDenied = (folder: string, error: unknown): void => warn(fileError('read', folder, error).message);
  for (const path of names.map((name) => resolve(machine.cwd, name))) {
    const stat = statOf(pathOf(path));
    if (!stat) throw fileError('read', path, { code: 'ENOENT' });
    if (!stat.isDirectory()) sources.set(path, { path, from });
    else
      for (const file of filesUnder(path, /./, SKIPPED_FOLDERS, onDenied))
        if (!sources.has(file) && statOf(file)?.isFile()) sources.set(file, { path: file, from, inFolder: true });
  }
  return [...sources.values()];
}

/** Reads without the history. One broken source does not stop the others. */
export async function readSources(context: Context, sources: Source[], wants?: Input['wants']): Promise<Gathered> {
  const gathered: Gathered = { reads: [], warnings: [] };
  const strangers: string[] = [];
  for (const [index, { path, from, inFolder }] of sources.entries()) {
    context.progress(`Reading sessions: ${formatCount(index + 1)} of ${formatCount(sources.length)}`);
    try {
      const input = Object.assign(await openFile(path, inFolder), { wants });
      // In a folder, `--from` chooses among the files and forces nothing on them.
      const read = await readMasked(input, context.masker, inFolder ? undefined : from);
      if (!inFolder || read.transcripts.length > 0) context.inputs.push(pathOf(path));
      if (!inFolder || !from || read.transcripts.every(({ origin }) => origin.from === from)) gathered.reads.push(read);
    } catch (error) {
      if (inFolder && error instanceof UnknownFormat && !PACKED_TRANSCRIPT.test(path)) strangers.push(path);
      else gathered.warnings.push({ file: path, message: fileError('read', path, error).message });
    }
  }
  const [stranger] = strangers;
  if (stranger === undefined) return gathered;
  const names = strangers.slice(0, STRANGERS_SHOWN).map((path) => basename(path));
  const listed = `${names.join(', ')}${strangers.length > names.length ? ', …' : ''}`;
  if (gathered.reads.length === 0)
    gathered.warnings.push({ file: stranger, message: new UnknownFormat(stranger).message });
  else context.note(`Left out ${plural(strangers.length, 'file')} in no known format: ${listed}`);
  return gathered;
}

/** When nothing could be read, the reasons are the error. */
export function orFailure(gathered: Gathered): Gathered {
  if (gathered.reads.length > 0 || gathered.warnings.length === 0) return gathered;
  throw new SteerlogError(describeWarnings(gathered.warnings).slice(0, WARNINGS_SHOWN).join('\n'));
}

/** Standard input can be read once, and a review may need it again. */
let stdin: Promise<Input> | undefined;

export async function readStdin({ masker }: Context, from?: string, wants?: Input['wants']): Promise<Gathered> {
  stdin ??= openStdin();
  return { reads: [await readMasked({ ...(await stdin), wants }, masker, from)], warnings: [] };
}
