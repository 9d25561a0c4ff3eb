/** Where in a text a secret may be. One pass finds it all, several times sooner than a search for each pattern would. */
export interface Leads<Shape> {
  /** The start and the end of each long unbroken run that is busy enough to hold a key. Most are paths, and are not. */
  runs: [start: number, end: number][];
  /** Each place where a shape's opening stands, in order. */
  openings: [index: number, shapes: Shape[]][];
}

const SHORTEST_RUN = 20;

const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const JOINER = 4;
const CLASSES = new Uint8Array(256).fill(LOWER, 97, 123).fill(UPPER, 65, 91).fill(DIGIT, 48, 58);
for (const joiner of '_-+/=.:') CLASSES[joiner.charCodeAt(0)] = JOINER;
/** All bits or none, so that a run is counted without a branch. */
const IN_RUN = new Int8Array(CLASSES).map((kind) => (kind === 0 ? 0 : -1));

/** The low five bits of three characters, which are the same in either case. */
const keyAfter = (key: number, code: number): number => ((key << 5) | (code & 31)) & 0x7fff;

/** The low byte of each character. A letter of another script may pass for ASCII, which only adds a lead. */
let bytes = Buffer.allocUnsafeSlow(2 ** 16);

/** The index of each character that ends a known key or the first part of a run. The latter is negative. */
function stopsIn(codes: Uint8Array, length: number, groupAt: Uint8Array, inRun: Int8Array): number[] {
  const stops: number[] = [];
  for (let index = 0, key = 0, run = 0; index < length; index++) {
    const code = codes[index] as number;
    // `keyAfter`, written out: most runs end before V8 would inline it.
    key = ((key << 5) | (code & 31)) & 0x7fff;
    run = (run + 1) & (inRun[code] as number);
    if (groupAt[key] !== 0) stops.push(index);
    if (run === SHORTEST_RUN) stops.push(-index);
  }
  return stops;
}

function addIfBusy(runs: Leads<never>['runs'], start: number, length: number): void {
  let end = start;
  let piece = 0;
  let longestPiece = 0;
  let humps = 0;
  for (let previous = 0; end < length; end++) {
    const current = CLASSES[bytes[end] as number] as number;
    if (current === 0) break;
    piece = current === JOINER ? 0 : piece + 1;
    if (piece > longestPiece) longestPiece = piece;
    if (current === UPPER && previous !== UPPER && previous !== JOINER) humps++;
    previous = current;
  }
  if (longestPiece >= 16 || humps >= 4) runs.push([start, end]);
}

export class Sieve<Shape extends { opens: string[] }> {
  /** For each key, the index in `groups` of the openings that have it. */
  private readonly groupAt = new Uint8Array(2 ** 15);
  private readonly groups: { opening: string; shapes: Shape[] }[][] = [[]];

  /** An opening is in lower case, and has at least two characters. */
  constructor(shapes: Shape[]) {
    for (const opening of new Set(shapes.flatMap(({ opens }) => opens))) {
      const entry = { opening, shapes: shapes.filter(({ opens }) => opens.includes(opening)) };
      const start = keyAfter(keyAfter(0, opening.charCodeAt(0)), opening.charCodeAt(1));
      if (opening.length > 2) this.add(keyAfter(start, opening.charCodeAt(2)), entry);
      else for (let code = 0; code < 32; code++) this.add(keyAfter(start, code), entry);
    }
  }

  private add(key: number, entry: Sieve<Shape>['groups'][0][0]): void {
    this.groupAt[key] ||= this.groups.push([]) - 1;
    this.groups[this.groupAt[key] as number]?.push(entry);
  }

  leadsIn(text: string): Leads<Shape> {
    const { length } = text;
    if (length > bytes.length) bytes = Buffer.allocUnsafeSlow(Math.max(length, bytes.length * 2));
    bytes.write(text, 'latin1');
    const leads: Leads<Shape> = { runs: [], openings: [] };
    for (const stop of stopsIn(bytes, length, this.groupAt, IN_RUN)) {
      if (stop < 0) {
        addIfBusy(leads.runs, -stop - SHORTEST_RUN + 1, length);
        continue;
      }
      const index = stop - 2;
      const key = keyAfter(keyAfter(keyAfter(0, bytes[index] ?? 0), bytes[index + 1] ?? 0), bytes[stop] ?? 0);
      for (const { opening, shapes } of this.groups[this.groupAt[key] as number] ?? [])
        if (text.slice(index, index + opening.length).toLowerCase() === opening) leads.openings.push([index, shapes]);
    }
    return leads;
  }
}
