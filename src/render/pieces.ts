import { json } from './escape.ts';

/** A text that is too long to hold. Each call renders it anew. It is cut only between JSON values or blocks, so no secret spans two pieces. */
export type Pieces<Text extends string = string> = () => Iterable<Text>;

const ITEMS_PER_PIECE = 100;
/** Pieces may be rendered twice, which for prose is worth it only when memory is at stake. */
const LONG_TEXT_ITEMS = 5000;

export const piecesOf = <Text extends string>(text: Text | Pieces<Text>): Iterable<Text> =>
  typeof text === 'string' ? [text] : text();

export const whole = <Text extends string>(text: Text | Pieces<Text>): Text => [...piecesOf(text)].join('') as Text;

/** A list whose items are made only as they are written, so that a long one is never held. */
export class Mapped<From, Item> {
  readonly length: number;
  readonly slice: (start?: number, end?: number) => Item[];

  constructor(items: From[], make: (item: From) => Item) {
    this.length = items.length;
    this.slice = (start, end) => items.slice(start, end).map(make);
  }

  toJSON(): Item[] {
    return this.slice();
  }
}

/** `Fields`, any of whose lists may be made as it is written. */
export type Lazy<Fields> = {
  [Key in keyof Fields]: Fields[Key] | (Fields[Key] extends (infer Item)[] ? { toJSON(): Item[] } : never);
};

const isLong = (value: unknown): value is Pick<unknown[], 'length' | 'slice'> =>
  (Array.isArray(value) || value instanceof Mapped) && value.length > ITEMS_PER_PIECE;

/** Joined, they are `JSON.stringify(fields, null, indent)`, if any field has a value. */
export function* objectPieces(fields: object, indent: 0 | 2): Iterable<string> {
  const [listEnd, objectEnd] = indent ? ['\n  ]', '\n}'] : [']', '}'];
  const member = (key: string, value: unknown): string =>
    JSON.stringify({ [key]: value }, null, indent).slice(1, -objectEnd.length);
  let separator = '{';
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    yield separator;
    separator = ',';
    if (!isLong(value)) {
      yield member(key, value);
      continue;
    }
    const opening = member(key, []).slice(0, -1);
    for (let start = 0; start < value.length; start += ITEMS_PER_PIECE) {
      yield start === 0 ? opening : ',';
      yield member(key, value.slice(start, start + ITEMS_PER_PIECE)).slice(opening.length, -listEnd.length);
    }
    yield listEnd;
  }
  yield objectEnd;
}

export const hasLongList = (fields: object): boolean => Object.values(fields).some(isLong);

/** The same text as `json` gives, in pieces if it is long. */
export function longJson(fields: object): string | Pieces {
  if (!hasLongList(fields)) return json(fields);
  return function* () {
    yield* objectPieces(fields, 2);
    yield '\n';
  };
}

/** A head, and then the text of some items at a time. It is in pieces if `size`, a count of what the items hold, is large. */
export function longText<Item>(
  head: string,
  items: Item[],
  textOf: (some: Item[]) => string,
  size = items.length,
): string | Pieces {
  function* pieces(): Iterable<string> {
    yield head;
    const step = Math.ceil((ITEMS_PER_PIECE * items.length) / size);
    for (let start = 0; start < items.length; start += step) yield textOf(items.slice(start, start + step));
  }
  return size > LONG_TEXT_ITEMS ? pieces : whole(pieces);
}
