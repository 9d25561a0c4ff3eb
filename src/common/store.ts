import type { Query, ReadContext } from '../model/format.ts';
import { type Fields, fieldsOf, parseJson, stringOf } from './json.ts';

/** Stores gain and lose tables and columns from one version to the next. */
export function hasTable(query: Query, table: string, ...columns: string[]): boolean {
  const present = query('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
  return present.length > 0 && columns.every((column) => present.includes(column));
}

/** The object in a column of JSON text. `onDamage` hears of text that is none. */
export function jsonIn(column: unknown, onDamage?: () => void): Fields {
  const text = stringOf(column) ?? '';
  const value = parseJson(text);
  if (value === undefined && text !== '') onDamage?.();
  return fieldsOf(value);
}

/** A store has no lines, so a message's place stands for one. */
export const damageAt = (context: ReadContext, place: number) => (): void =>
  context.skip(place, 'a row of that message is not valid JSON');

/** One value of a key-value table, as editors of the VS Code family keep them. */
export const jsonAtKey = (
  query: Query,
  table: 'ItemTable' | 'cursorDiskKV',
  key: string,
  onDamage?: () => void,
): Fields => jsonIn(query(`SELECT CAST(value AS TEXT) AS json FROM ${table} WHERE key = ?`, key)[0]?.json, onDamage);
