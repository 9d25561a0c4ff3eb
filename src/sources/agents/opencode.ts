import { basename, join } from 'node:path';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { openCodeSessions } from '../../common/opencode-sessions.ts';
import type { Query } from '../../model/format.ts';
import type { Finder } from '../discover.ts';
import { entriesOf, filesUnder, readText } from '../folders.ts';
import { owns } from '../project.ts';
import { conversationsIn } from './in-store.ts';

/** A build from another release channel has a store of its own. */
const STORE = /^opencode(?:-[\w.-]+)?\.db$/;

export const findOpenCode: Finder = async (folder, project, _, warn) => {
  const inStores = new Set<unknown>();
  function list(query: Query): ReturnType<Query> {
    const sessions = openCodeSessions(query, 'TRUE');
    for (const { id } of sessions) inStores.add(id);
    return sessions.filter((session) => !session.parent_id);
  }
  let sources: string[] = [];
  for (const { name } of entriesOf(folder, warn).filter((entry) => STORE.test(entry.name))) {
    const store = join(folder, name);
    sources = sources.concat(await conversationsIn(store, project, list).catch((error) => warn(store, error)));
  }
  // The files from before SQLite stay when a newer version copies them into its store.
  const older = filesUnder(join(folder, 'storage', 'session'), /\.json$/).filter((file) => {
    if (inStores.has(basename(file, '.json'))) return false;
    const directory = stringOf(fieldsOf(parseJson(readText(file) ?? '')).directory);
    return directory !== undefined && owns(project, directory);
  });
  return sources.concat(older);
};
