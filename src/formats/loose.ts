// `String` and `Number` throw on some objects that JSON can hold.

/** A name or an id as text. Anything else is empty. */
export const wordOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** A number, also when it is written as text. Anything else is NaN. */
export const numberOf = (value: unknown): number =>
  typeof value === 'number' ? value : Number(wordOf(value) || Number.NaN);
