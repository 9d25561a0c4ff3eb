/** Stands for every empty list of a turn, an action or a node, of which there can be a million. Never add to it. */
export const NONE: never[] = [];

/** A list to keep. One that grew by `push` has room for at least 16 more items. */
export const fitted = <Item>(items: Item[]): Item[] => (items.length === 0 ? NONE : items.slice());

/** Adds to a list that may be `NONE`, and gives the list to go on with. */
export function withItem<Item>(items: readonly Item[], item: Item): Item[] {
  if (items.length === 0) return [item];
  (items as Item[]).push(item);
  return items as Item[];
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function countBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Record<string, number> {
  return Object.fromEntries([...groupBy(items, keyOf)].map(([key, group]) => [key, group.length]));
}

export function sumBy<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** The same order in every locale, and without the start-up cost of `localeCompare`. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
