import type { Query } from '../model/format.ts';
import type { Fields } from './json.ts';
import { hasTable } from './store.ts';

/**
 * Rows of OpenCode's sessions, with all columns, because versions differ in which they have.
 * OpenCode 2 copies sessions into a table of its own and leaves the old rows behind.
 */
export function openCodeSessions(query: Query, where: string, ...values: string[]): Fields[] {
  const hasSecond = hasTable(query, 'session_v2');
  const second = hasSecond ? query(`SELECT *, 1 AS isSecond FROM session_v2 WHERE ${where}`, ...values) : [];
  if (hasSecond && !hasTable(query, 'session')) return second;
  const notCopied = hasSecond ? 'AND id NOT IN (SELECT id FROM session_v2)' : '';
  return query(`SELECT * FROM session WHERE ${where} ${notCopied}`, ...values).concat(second);
}

/** A session, its subagents, and theirs. */
export function openCodeFamily(query: Query, root: Fields): Fields[] {
  const family = new Map([[String(root.id), root]]);
  // A map's iterator also visits what is added on the way.
  for (const id of family.keys())
    for (const child of openCodeSessions(query, 'parent_id = ?', id))
      if (!family.has(String(child.id))) family.set(String(child.id), child);
  return [...family.values()];
}
