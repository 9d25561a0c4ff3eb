import { join } from 'node:path';
import { percentDecoded } from '../../common/uri.ts';
import type { Finder } from '../discover.ts';
import { entriesOf, readText, statOf } from '../folders.ts';
import { owns } from '../project.ts';
import { conversationsIn } from './in-store.ts';

/** The second is a thinner view of the first. */
const LOGS = ['updates.jsonl', 'chat_history.jsonl'];

export const findGrok: Finder = async (home, project, _, warn) => {
  const base = join(home, 'sessions');
  const logs = entriesOf(base, warn)
    .filter(({ name }) => owns(project, readText(join(base, name, '.cwd'))?.trim() ?? percentDecoded(name)))
    .flatMap(({ name }) => entriesOf(join(base, name), warn).map((session) => join(base, name, session.name)))
    .flatMap((session) => LOGS.map((log) => join(session, log)).find(statOf) ?? []);
  // The community CLI of the same name.
  const store = join(home, 'grok.db');
  if (!statOf(store)) return logs;
  const stored = conversationsIn(store, project, (query) =>
    query('SELECT id, cwd_at_start AS directory FROM sessions'),
  );
  return logs.concat(await stored.catch((error) => warn(store, error)));
};
