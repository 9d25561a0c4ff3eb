import { EXIT, SteerlogError } from '../common/errors.ts';
import { plural } from '../common/text.ts';
import { withoutCopies } from '../formats/copies.ts';
import { editionsOf } from '../history/analyses.ts';
import type { Masked } from '../history/entry.ts';
import { withFolderNames } from '../history/folder-names.ts';
import { joinSessions } from '../history/join.ts';
import { passwordMask, passwordsOf } from '../history/passwords.ts';
import { syncHistory } from '../history/sync.ts';
import type { Input } from '../model/format.ts';
import type { Discovery } from '../model/project.ts';
import type { Session, Warning } from '../model/session.ts';
import { discover } from '../sources/discover.ts';
import { pathOf } from '../sources/stamp.ts';
import type { Context } from './context.ts';
import {
  type Gathered,
  namedSources,
  orFailure,
  readSources,
  readStdin,
  type Source,
  sourcesOf,
  takeTitles,
} from './gather.ts';
import type { InputOptions } from './input-options.ts';
import { noteHistory, warnOfSkipped } from './notices.ts';
import { endProgress } from './progress.ts';
import { hasTitle, Wish } from './wish.ts';

export interface Loaded {
  /** Those that the flags chose, oldest first. */
  sessions: Session[];
  /** How many there were before the flags chose. */
  found: number;
  reads: Masked[];
  /** Of all that were found, where the history holds them. See `history/analyses.ts`. */
  editions?: () => Map<Session, string>;
  warnings: Warning[];
  /** Empty when the input was named. */
  discoveries: Discovery[];
}

/** Passwords are masked across sessions as the history does it, so that both ways give one result. */
async function readUnstored(context: Context, sources: Source[], wants?: Input['wants']): Promise<Gathered> {
  const { reads, warnings } = orFailure(await readSources(context, sources, wants));
  return { reads: reads.map(passwordMask(passwordsOf(reads), context.masker)), warnings };
}

async function readDiscovered(
  context: Context,
  discoveries: Discovery[],
  { history }: InputOptions,
): Promise<Gathered> {
  const { project, masker, store } = context;
  if (history === false) return readUnstored(context, sourcesOf(discoveries));
  for (const { path } of sourcesOf(discoveries)) context.inputs.push(pathOf(path));
  const { reads, warnings, ...saving } = await syncHistory(store, project, discoveries, masker, context.progress);
  noteHistory(context, saving, reads.length > 0);
  return { reads, warnings };
}

async function gather(
  context: Context,
  options: InputOptions,
  wants: Input['wants'],
): Promise<Gathered & Pick<Loaded, 'discoveries'>> {
  const { file, from, stdin } = options;
  if (stdin) return { ...(await readStdin(context, from, wants)), discoveries: [] };
  if (file) return { ...(await readUnstored(context, namedSources(context, file, from), wants)), discoveries: [] };
  const discoveries = await discover(context.project, context.machine);
  const asked = discoveries.filter((discovery) => from === undefined || discovery.from === from);
  if (asked.length === 0)
    throw new SteerlogError(`The ${from} format has no place to look in. Name the file with --file.`, EXIT.usage);
  const { reads, warnings } = await readDiscovered(context, discoveries, options);
  // Some agents record no folder. Their sessions were found by where they are kept.
  for (const { transcripts } of reads) for (const transcript of transcripts) transcript.cwd ??= context.project.root;
  takeTitles(context, reads, discoveries);
  return { reads, warnings: [...asked.flatMap((discovery) => discovery.warnings), ...warnings], discoveries: asked };
}

function choose(all: Session[], { since, session: wanted, last, from, file, stdin }: InputOptions): Session[] {
  let sessions = all.filter(({ lastTs }) => since === undefined || (lastTs !== undefined && lastTs >= since));
  if (from && !file && !stdin) sessions = sessions.filter(({ origin }) => origin.from === from);
  if (wanted !== undefined) {
    const exact = sessions.filter(({ id }) => id === wanted);
    const byId = exact.length > 0 ? exact : sessions.filter(({ id }) => id.startsWith(wanted));
    sessions = byId.length > 0 ? byId : sessions.filter((session) => hasTitle(session, wanted));
    if (sessions.length > 1)
      throw new SteerlogError(
        `${sessions.length} sessions ${byId.length > 0 ? 'start with' : 'have a title with'} "${wanted}". Give more of the id; \`steerlog sessions\` lists them.`,
        EXIT.usage,
      );
  }
  if (!last) return sessions;
  const spoken = sessions.filter(({ events }) => events.some(({ kind }) => kind === 'prompt'));
  return spoken.sort((a, b) => (a.lastTs ?? 0) - (b.lastTs ?? 0)).slice(-1);
}

/** Finds, reads and masks the sessions that the flags ask for, and says on stderr what was skipped. */
export async function loadSessions(context: Context, options: InputOptions): Promise<Loaded> {
  const wish = new Wish(options);
  const { reads: masked, warnings: unread, discoveries } = await gather(context, options, wish.wants);
  const reads = withFolderNames(masked, context, options.history !== false);
  endProgress();
  const all = joinSessions(withoutCopies(reads.flatMap(({ transcripts }) => transcripts)));
  context.gate.learn(
    all,
    reads.flatMap(({ secrets }) => secrets),
  );
  const warnings = [...unread, ...reads.flatMap((read) => read.warnings)];
  warnOfSkipped(context, warnings);
  const editions = discoveries.length > 0 && options.history !== false ? () => editionsOf(all, reads) : undefined;
  return {
    sessions: choose(all, options),
    found: all.length + wish.passedOver,
    editions,
    reads,
    warnings,
    discoveries,
  };
}

/** The error for a run that has no prompt to show: where steerlog looked, and what to try. */
export function nothingToTrace({ project }: Context, { sessions, found, discoveries, reads }: Loaded): SteerlogError {
  let message =
    'The input holds no prompt from a person. Check that it is a whole transcript, or name its format with --from.';
  if (sessions.length < found) {
    message = `The flags leave no prompt of the ${plural(found, 'session')} found. \`steerlog sessions\` lists them.`;
  } else if (discoveries.length > 0) {
    message = [
      `No sessions found for ${project.root}. Looked in:`,
      ...discoveries.flatMap(({ agent, looked }) =>
        looked.map((place, index) => `  ${(index === 0 ? agent : '').padEnd(12)} ${place}`),
      ),
      'Run it in a project where you used an agent, name a transcript with --file, or try `steerlog --demo`.',
      'If the project was moved or renamed, `steerlog history adopt OLD-PATH` brings its history along.',
    ].join('\n');
  } else if (reads.every(({ transcripts }) => transcripts.length === 0)) {
    message = 'The input is empty: it holds no conversation. Check the path, or what was piped in.';
  } else if (sessions.length > 0 && sessions.every(({ events }) => events.every(({ subagent }) => subagent))) {
    message = "The input holds only a subagent's work, and no prompt from a person. Name its parent session too.";
  } else if (sessions.some(({ events }) => events.some(({ kind }) => kind === 'call'))) {
    message += ' Its tool calls can still be checked, with `steerlog audit` and the same input.';
  }
  return new SteerlogError(message, EXIT.nothingToTrace);
}
