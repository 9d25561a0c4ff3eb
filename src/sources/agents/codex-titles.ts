import { join } from 'node:path';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { readText } from '../folders.ts';

/** Threads' names by id. Naming one appends to an index beside `sessions`, and leaves its rollout as it was. */
export function codexTitles(sessionsFolder: string): Map<string, string> {
  const titles = new Map<string, string>();
  for (const line of readText(join(sessionsFolder, '..', 'session_index.jsonl'))
    ?.trim()
    .split('\n') ?? []) {
    const { id, thread_name: name } = fieldsOf(parseJson(line));
    if (typeof id === 'string' && stringOf(name)) titles.set(id, name as string);
  }
  return titles;
}
