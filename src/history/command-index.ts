import { join } from 'node:path';
import { groupBy, unique } from '../common/collections.ts';
import { isGlobalId, shortHash } from '../common/ids.ts';
import { fieldsOf, parseJson } from '../common/json.ts';
import { resolvePath } from '../common/paths.ts';
import { remembered } from '../common/remembered.ts';
import { BUILD } from '../common/version.ts';
import { withoutCopies } from '../formats/copies.ts';
import type { SecretRef } from '../model/gate.ts';
import type { Discovery } from '../model/project.ts';
import type { Transcript, Warning } from '../model/session.ts';
import type { CommandTable } from '../model/shell-history.ts';
import { readText } from '../sources/folders.ts';
import { stampOf } from '../sources/stamp.ts';
import { indexFolder } from './derived.ts';
import { entryName, type Masked } from './entry.ts';
import type { History } from './history.ts';
import { writePrivateFiles } from './private-file.ts';
import { type Parts, partsOf } from './vanished.ts';

// Commands are a small part of an entry, so queries keep a copy of them apart. It can always be made again.

const VERSION = 1;

export interface Indexed {
  tables: CommandTable[];
  /** The passwords that the transcript gave away, to find them in a log. */
  secrets: SecretRef[];
  warnings: Warning[];
}

/** A session that an entry tells of. `isRanked` says that it may have to yield to another telling. */
interface Telling extends Pick<Transcript, 'id' | 'forkedFrom'> {
  isRanked: boolean;
}

interface Member extends Indexed {
  tellings: Telling[];
  /** Nothing where it could not be read as it is now. */
  stamp?: string;
  read(onDisk?: Parts): Promise<Masked | undefined>;
  isOrphan: boolean;
}

function tablesOf({ id: session, file: main, origin, cwd = '', events }: Transcript): CommandTable[] {
  const newTable = (file: string): Required<CommandTable> => ({
    ...{ agent: origin.agent, session, file, source: 'transcript', cwd },
    ...{ commands: [], times: [], lines: [], outcomes: [], keys: [], exitCodes: {}, cwds: {} },
  });
  const tables = new Map([[main, newTable(main)]]);
  for (const call of events) {
    if (call.kind !== 'call' || !call.command) continue;
    const { file = main } = call;
    const table = tables.get(file) ?? newTable(file);
    tables.set(file, table);
    const row = table.commands.push(call.command) - 1;
    table.times.push(call.ts ?? 0);
    table.lines.push(call.line);
    table.outcomes.push(call.outcome);
    table.keys.push(Number.parseInt(shortHash(isGlobalId(call.id) ? call.id : `${session} ${call.id}`), 16));
    if (call.exitCode !== undefined) table.exitCodes[row] = call.exitCode;
    if (call.cwd !== undefined) table.cwds[row] = resolvePath(cwd, call.cwd);
  }
  return [...tables.values()];
}

export const indexOf = ({
  transcripts,
  secrets,
  warnings,
}: Pick<Masked, 'transcripts' | 'secrets' | 'warnings'>): Indexed => ({
  tables: transcripts.flatMap(tablesOf),
  secrets: secrets.filter(({ echo }) => echo),
  warnings,
});

/** What is stored under a name, if it has this stamp. */
function load<Stored>({ owner }: History, name: string, stamp: string | undefined): Stored | undefined {
  const stored = fieldsOf(parseJson(readText(join(indexFolder(owner.store), name)) ?? ''));
  return stamp !== undefined && stored.stamp === stamp ? (stored as Stored) : undefined;
}

function save(history: History, name: string, stored: Pick<Member, 'stamp' | 'tables'>): void {
  const path = join(indexFolder(history.owner.store), name);
  if (stored.stamp !== undefined) history.save(() => writePrivateFiles([{ path, content: JSON.stringify(stored) }]));
}

/** One for each entry of the history, which is brought up to date on the way. */
async function membersOf(history: History, discoveries: Discovery[]): Promise<Member[]> {
  const decided = ['erased.json', 'redactions.json'].map((name) => stampOf(join(history.owner.store, name)));
  const members: Member[] = [];

  async function add(name: string, source: string, isOrphan: boolean, read: Member['read']): Promise<void> {
    const stamp = `${VERSION} ${BUILD} ${decided} ${stampOf(source)}`;
    const stored = load<Member>(history, name, stamp);
    if (stored) return void members.push({ ...stored, isOrphan, read });
    const failures = history.warnings.length;
    const masked = await read();
    if (!masked) return;
    const isRead = history.warnings.length === failures;
    const tellings = masked.transcripts.map(({ id, forkedFrom, origin }) => ({
      id,
      forkedFrom,
      isRanked: origin.distance !== undefined,
    }));
    const indexed = { stamp: isRead ? stamp : undefined, tellings, ...indexOf(masked) };
    save(history, name, indexed);
    members.push({ ...indexed, isOrphan, read: isRead ? read : async () => masked });
  }

  const claimed = new Set<string>();
  for (const { from, files } of discoveries) {
    for (const source of files) {
      claimed.add(entryName(source));
      await add(entryName(source), source, false, () => history.update(source, from));
    }
  }
  for (const name of history.names().filter((stored) => !claimed.has(stored)))
    await add(name, join(history.folder, name), true, async (onDisk) => history.orphan(name, onDisk));
  return members;
}

interface Retold {
  ids: Set<string>;
  holders: Member[];
}

/** The sessions whose commands hang on more than one transcript, by the entries that hold those. One file may have thousands. */
function retoldSessions(members: Member[]): Retold[] {
  const byId = groupBy(
    members.flatMap((member, place) => member.tellings.map((telling) => ({ place, ...telling }))),
    ({ id }) => id,
  );
  const retold = new Map<string, Retold>();
  for (const [id, own] of byId) {
    const all = own.concat(byId.get(own.find(({ forkedFrom }) => forkedFrom)?.forkedFrom ?? id) ?? []);
    if (!own.some(({ isRanked }) => isRanked) || new Set(all).size === 1) continue;
    const places = unique(all.map(({ place }) => place));
    const group = retold.get(`${places}`) ?? { ids: new Set(), holders: places.map((at) => members[at] as Member) };
    retold.set(`${places}`, group);
    group.ids.add(id);
  }
  return [...retold.values()];
}

/** The commands of a project's whole history. Among a session's tellings it chooses as a report does, and keeps the choice. */
export async function indexHistory(history: History, discoveries: Discovery[]): Promise<Indexed[]> {
  const members = await membersOf(history, discoveries);
  const retold = retoldSessions(members);
  const readOnce = remembered((member: Member) => member.read());
  const chosen: Indexed[] = [];
  for (const { ids, holders } of retold) {
    const name = `${shortHash([...ids][0] as string)}.json`;
    const stamps = holders.map(({ stamp }) => stamp);
    const stamp = stamps.includes(undefined) ? undefined : `${stamps} ${shortHash(`${[...ids]}`)}`;
    let tables = load<Indexed>(history, name, stamp)?.tables;
    if (!tables) {
      const reads: Masked[] = [];
      let onDisk: Parts | undefined;
      for (const holder of holders.toSorted((a, b) => Number(a.isOrphan) - Number(b.isOrphan))) {
        if (holder.isOrphan) onDisk ??= partsOf(reads);
        const read = await (holder.isOrphan ? holder.read(onDisk) : readOnce(holder));
        if (read) reads.push(read);
      }
      const told = withoutCopies(reads.flatMap(({ transcripts }) => transcripts));
      tables = told.filter(({ id }) => ids.has(id)).flatMap(tablesOf);
      save(history, name, { stamp, tables });
    }
    chosen.push({ tables, secrets: [], warnings: [] });
  }
  const settled = new Set(retold.flatMap(({ ids }) => [...ids]));
  const alone = ({ tables, secrets, warnings }: Member): Indexed => ({
    tables: tables.filter(({ session }) => !settled.has(session)),
    secrets,
    warnings,
  });
  return members.map(alone).concat(chosen);
}
