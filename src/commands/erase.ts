import { join } from 'node:path';
import { compareText, groupBy } from '../common/collections.ts';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { isGlobalId } from '../common/ids.ts';
import { fileId, localStamp, shortId } from '../common/log-line.ts';
import { isInside } from '../common/paths.ts';
import { plural } from '../common/text.ts';
import { formerProject, storedProjects } from '../history/checkouts.ts';
import { eraseEntries, eraseTraces } from '../history/erase.ts';
import { addErased, loadErased, undatedIn } from '../history/erased.ts';
import { joinSessions } from '../history/join.ts';
import { syncHistory } from '../history/sync.ts';
import type { Discovery, Project } from '../model/project.ts';
import type { Transcript } from '../model/session.ts';
import { oneLine } from '../render/escape.ts';
import { ARTIFACTS } from '../render/index.ts';
import { agentOf } from '../report/shell-history/select.ts';
import { removeFiles } from '../sinks/remove-files.ts';
import { discover } from '../sources/discover.ts';
import { thisMachine } from '../sources/machine.ts';
import { everyProject, type Owned, ownerFor } from './all-projects.ts';
import { DEFAULT_OUT_DIR } from './bundle.ts';
import { type Context, openContext } from './context.ts';
import { confirm, say } from './dialogue.ts';
import { logsOf } from './shell-history/gather.ts';

export interface EraseOptions {
  before?: number;
  since?: number;
  session?: string;
  project?: boolean;
  allProjects?: boolean;
  dir?: string;
  dryRun?: boolean;
  yes?: boolean;
}

/** A session as the history or a log knows it. */
interface Held {
  id: string;
  agent: string;
  lastTs?: number;
  /** The ids of its own records. */
  records: string[];
}

interface Plan extends Owned {
  chosen: Held[];
  transcripts: Transcript[];
}

const LISTED = 20;

async function sync({ store, project, masker }: Context, discoveries: Discovery[]): Promise<Transcript[]> {
  const { reads, unsaved } = await syncHistory(store, project, discoveries, masker);
  if (unsaved) throw new SteerlogError(`The history could not be changed. ${unsaved}`);
  return reads.flatMap(({ transcripts }) => transcripts);
}

function heldIn(owner: Context, transcripts: Transcript[]): Held[] {
  const sessions = joinSessions(transcripts).map(
    ({ id, origin, lastTs, events }): Held => ({
      id,
      agent: origin.agent,
      lastTs,
      records: events.map((event) => event.id),
    }),
  );
  const known = new Set(sessions.flatMap(({ id }) => [fileId(id), shortId(id)]));
  const logs = logsOf(owner).filter(({ session }) => !known.has(session));
  for (const [id, [first, ...others]] of groupBy(logs, ({ session }) => session)) {
    if (!first) continue;
    const lastTs = Math.max(...[first, ...others].map(({ times }) => times.at(-1) ?? 0));
    sessions.push({ id, agent: agentOf(first), lastTs, records: [] });
  }
  return sessions;
}

function isChosen({ id, lastTs }: Held, { before, since, session = '' }: EraseOptions): boolean {
  if (!id.startsWith(session)) return false;
  if (before === undefined && since === undefined) return true;
  return lastTs !== undefined && lastTs < (before ?? Infinity) && lastTs >= (since ?? 0);
}

async function planFor(owned: Owned, chooses: (held: Held) => boolean): Promise<Plan> {
  const transcripts = await sync(owned.owner, owned.discoveries);
  return { ...owned, transcripts, chosen: heldIn(owned.owner, transcripts).filter(chooses) };
}

/** A session in a submodule or a package is also in the history of the repository around it. */
async function eraseFromNested(context: Context, chosen: Held[]): Promise<void> {
  const ids = new Set(chosen.map(({ id }) => id));
  const isNested = ({ roots }: Project): boolean =>
    roots.some((root) => context.project.roots.some((own) => isInside(root, own) || isInside(own, root)));
  for (const stored of storedProjects(context.machine)) {
    if (stored.store === context.store || !isNested(stored.project)) continue;
    const owned = { owner: ownerFor(context, stored), discoveries: await discover(stored.project, context.machine) };
    const plan = await planFor(owned, ({ id }) => ids.has(id));
    if (plan.chosen.length > 0) await carryOut(plan, false);
  }
}

/** A start of an id must not erase more than was meant. */
function narrowToOneSession(plans: Plan[], session: string): void {
  const isExact = plans.some(({ chosen }) => chosen.some(({ id }) => id === session));
  if (isExact) for (const plan of plans) plan.chosen = plan.chosen.filter(({ id }) => id === session);
  const { size } = new Set(plans.flatMap(({ chosen }) => chosen.map(({ id }) => id)));
  if (size === 1) return;
  const cause =
    size === 0 ? `No session in the history starts with "${session}".` : `${size} sessions start with "${session}".`;
  throw new SteerlogError(`${cause} Nothing was erased. \`steerlog sessions\` lists them.`, EXIT.usage);
}

/** The ids go on record first, so that no other run stores these sessions again meanwhile. */
async function carryOut({ owner, discoveries, chosen, transcripts }: Plan, isWhole: boolean): Promise<void> {
  const before = loadErased(owner.store);
  // A time of its own, also where a clock was wrong.
  const untilOf = ({ id, lastTs = 0 }: Held): number =>
    Math.max(Date.now(), lastTs, (before.sessions.get(id) ?? 0) + 1);
  const sessions = new Map(chosen.map((held) => [held.id, untilOf(held)]));
  const own = new Set(chosen.flatMap(({ records }) => records.filter(isGlobalId)));
  const copies = transcripts.flatMap(({ id, events }) =>
    sessions.has(id) ? [] : events.filter((event) => own.has(event.id)),
  );
  const undated = undatedIn(
    transcripts.filter(({ id }) => sessions.has(id)),
    before,
  );
  addErased(owner.store, { sessions, records: new Set(copies.map(({ id }) => id)), undated });
  if (isWhole) eraseEntries(owner.store);
  eraseTraces(owner.store, [...sessions.keys()]);
  await sync(owner, discoveries);
  const artifacts = [...Object.keys(ARTIFACTS), 'redactions.json'];
  for (const root of owner.project.roots) removeFiles(join(root, DEFAULT_OUT_DIR), artifacts);
}

export async function erase(options: EraseOptions): Promise<void> {
  const { before, since, session } = options;
  const isWhole = before === undefined && since === undefined && session === undefined;
  if (isWhole && !options.project)
    throw new SteerlogError(
      'Say what to erase: --session ID, --before DATE, --since DATE, or --project for all of it.',
      EXIT.usage,
    );
  const former = options.dir === undefined ? undefined : formerProject(thisMachine(), options.dir);
  const context = former ? ownerFor(openContext({}), former) : openContext(options);
  const projects = options.allProjects
    ? await everyProject(context)
    : [{ owner: context, discoveries: await discover(context.project, context.machine) }];
  const plans: Plan[] = [];
  for (const owned of projects) plans.push(await planFor(owned, (held) => isChosen(held, options)));
  if (session !== undefined) narrowToOneSession(plans, session);

  const lines = plans.flatMap(({ owner, chosen }) =>
    chosen.map(
      ({ id, agent, lastTs }) => `${lastTs ? localStamp(lastTs) : 'undated'} ${id} (${agent}, ${owner.project.name})`,
    ),
  );
  const count = plural(lines.length, 'session');
  for (const line of lines.sort(compareText).slice(0, options.dryRun ? undefined : LISTED)) say(context, oneLine(line));
  if (!options.dryRun && lines.length > LISTED) say(context, `and ${lines.length - LISTED} more`);
  if (options.dryRun) return say(context, `This would erase ${count}.`);
  const question = { text: `Erase ${count} for good?`, initialValue: false, otherwise: 'Nothing was erased' };
  if (lines.length > 0 && !options.yes && !(await confirm(context, question)))
    return say(context, `${question.otherwise}.`);
  for (const plan of plans) if (plan.chosen.length > 0 || isWhole) await carryOut(plan, isWhole);
  if (lines.length === 0) return say(context, 'No session in the history matches.');
  if (!options.allProjects)
    await eraseFromNested(
      context,
      plans.flatMap(({ chosen }) => chosen),
    );
  say(context, `Erased ${count} from the history and the command log, and removed the artifacts in .steerlog.`);
  say(context, "The agents' transcripts stay, and will not be read back in.");
  say(context, 'Exports and --each bundles stay, also those in .steerlog, and so do kept evals and applied memories.');
}
