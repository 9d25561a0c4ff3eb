import { append } from '../common/collections.ts';

/** The places in a text that are worth a closer look. One pass finds them, several times sooner than a pattern would. */
export interface Leads<Shape> {
  /** The start and the end of each long unbroken run that is busy enough to hold a key. Most are paths, and are not. */
  runs: { start: number; end: number }[];
  /** Each place where a shape's opening stands in any case, in order. A few are only look-alikes. */
  openings: { index: number; shapes: Shape[] }[];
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

const NO_RUN = new Int8Array(256);

/** The low five bits of three characters, which are the same in either case. */
const keyAfter = (key: number, code: number): number => ((key << 5) | (code & 31)) & 0x7fff;

/** The low byte of each character. A letter of another script may pass for ASCII, which only adds a lead. */
let bytes = Buffer.allocUnsafeSlow(2 ** 16);

/** Pairs of where a known key starts and its group. A long run has group 0. */
function stopsIn(codes: Uint8Array, length: number, groupAt: Uint8Array, inRun: Int8Array): number[] {
  const stops: number[] = [];
  for (let index = 0, key = 0, run = 0; index < length; index++) {
    const code = codes[index] as number;
    // `keyAfter`, written out: most runs end before V8 would inline it.
    key = ((key << 5) | (code & 31)) & 0x7fff;
    run = (run + 1) & (inRun[code] as number);
    if (groupAt[key] !== 0) stops.push(index - 2, groupAt[key] as number);
    if (run === SHORTEST_RUN) stops.push(index + 1 - run, 0);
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
  if (longestPiece >= 16 || humps >= 4) runs.push({ start, end });
}

function standsAt(opening: string, index: number): boolean {
  for (let at = 0; at < opening.length; at++)
    if (((bytes[index + at] as number) | 32) !== ((opening.charCodeAt(at) & 255) | 32)) return false;
  return true;
}

interface Opening<Shape> {
  text: string;
  shapes: Shape[];
}

/** An opening has at least two characters. */
export class Sieve<Shape extends { opens: string[] }> {
  /** For each key, the index in `groups` of the openings that have it. */
  private readonly groupAt = new Uint8Array(2 ** 15);
  private readonly groups: Opening<Shape>[][] = [[]];
  private readonly inRun: Int8Array;

  constructor(shapes: Shape[], { findsRuns = false } = {}) {
    this.inRun = findsRuns ? IN_RUN : NO_RUN;
    const byOpening = new Map<string, Shape[]>();
    for (const shape of shapes) for (const text of shape.opens) append(byOpening, text, shape);
    byOpening.forEach((own, text) => {
      const start = keyAfter(keyAfter(0, text.charCodeAt(0)), text.charCodeAt(1));
      if (text.length > 2) this.add(keyAfter(start, text.charCodeAt(2)), { text, shapes: own });
      else for (let code = 0; code < 32; code++) this.add(keyAfter(start, code), { text, shapes: own });
    });
  }

  private add(key: number, opening: Opening<Shape>): void {
    this.groupAt[key] ||= this.groups.push([]) - 1;
    this.groups[this.groupAt[key] as number]?.push(opening);
  }

  leadsIn(text: string): Leads<Shape> {
    const { length } = text;
    if (length > bytes.length) bytes = Buffer.allocUnsafeSlow(Math.max(length, bytes.length * 2));
    bytes.write(text, 'latin1');
    const runs: Leads<Shape>['runs'] = [];
    const openings: Leads<Shape>['openings'] = [];
    const stops = stopsIn(bytes, length, this.groupAt, this.inRun);
    for (let at = 0; at < stops.length; at += 2) {
      const start = stops[at] as number;
      const group = stops[at + 1] as number;
      if (group === 0) addIfBusy(runs, start, length);
      else this.addOpenings(openings, start, this.groups[group] as Opening<Shape>[]);
    }
    return { runs, openings };
  }

  private addOpenings(openings: Leads<Shape>['openings'], index: number, group: Opening<Shape>[]): void {
    for (let at = 0; at < group.length; at++) {
      const { text, shapes } = group[at] as Opening<Shape>;
      if (index >= 0 && standsAt(text, index)) openings.push({ index, shapes });
    }
  }
}
