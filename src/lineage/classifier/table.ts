/** Rows of signed bytes, found by a 32-bit hash. It is stored ready to use, so loading is one decode. */
export interface StoredTable {
  /** Bytes in a row. */
  width: number;
  /** The slots over which keys are spread. A few more follow, and the last is free. */
  homes: number;
  /** Base64 of the slots' keys (little-endian, 0 for a free slot), and then of their rows. The build decodes it. */
  data: string | Uint8Array;
}

export class Table {
  readonly width: number;
  readonly cells: Int8Array;
  private readonly homes: number;
  private readonly keys: Int32Array;

  constructor({ width, homes, data }: StoredTable) {
    // A copy, because a small Buffer may start at an offset that an Int32Array cannot.
    const { buffer, byteOffset, length } =
      typeof data === 'string' ? new Uint8Array(Buffer.from(data, 'base64')) : data;
    const slots = length / (4 + width);
    this.width = width;
    this.homes = homes;
    this.keys = new Int32Array(buffer, byteOffset, slots);
    this.cells = new Int8Array(buffer, byteOffset + slots * 4, slots * width);
  }

  /** Where a key's row starts in `cells`, or -1. */
  find(key: number): number {
    const { keys } = this;
    let slot = homeOf(key, this.homes);
    while (keys[slot] !== 0 && (keys[slot] as number) < key) slot++;
    return keys[slot] === key ? slot * this.width : -1;
  }
}

/** The first slot in which a key may stand. Keys are laid out in order, so a search ends at the first greater one. */
export const homeOf = (key: number, homes: number): number => ((key / 2 ** 30) * homes) | 0;

/** A key made of two. Keys have 30 bits, which V8 holds without allocating, and are never 0. */
export function mix(first: number, second: number): number {
  const sum = Math.imul(first, 0x2c1b3c6d) + second;
  return Math.imul(sum ^ (sum >>> 15), 0x297a2d39) >>> 2 || 1;
}

export function keyOf(name: string): number {
  let key = 1;
  for (let index = 0; index < name.length; index++) key = mix(key, name.charCodeAt(index));
  return key;
}
