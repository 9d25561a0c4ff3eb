import { append } from '../common/collections.ts';

/** A place that is worth a closer look. */
export interface Lead<Shape> {
  start: number;
  end: number;
  /**
   * Those whose opening stands there, in any case; a few leads are only look-alikes.
   * Absent for a long unbroken run that is busy enough to hold a key. Most runs are paths, and are not.
   */
  shapes: Shape[] | undefined;
}

interface Opening<Shape> {
  text: string;
  shapes: Shape[];
}

const SHORTEST_RUN = 20;
const LONGEST_OPENING = 100;
/** Text is read a window at a time, so that memory stays the same at any length. */
const WINDOW = 2 ** 14;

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

/** The low byte of each character in and around the window. A letter of another script may pass for ASCII here. */
const bytes = Buffer.allocUnsafeSlow(SHORTEST_RUN + WINDOW + LONGEST_OPENING);

/** Where a known key ends or a run has become long enough: an index in `bytes` times 512, `LONG_RUN` or not, and a group. */
const stops = new Int32Array(bytes.length);
const LONG_RUN = 256;

/**
 * Fills `stops`, and returns their number. The loop calls nothing, not even `keyAfter`: that would halve its speed.
 * Keys and runs share a branch, or V8 would optimise it anew at the first run.
 */
function findStops(length: number, groupAt: Uint8Array, inRun: Int8Array): number {
  let count = 0;
  for (let index = 0, key = 0, run = 0; index < length; index++) {
    const code = bytes[index] as number;
    key = ((key << 5) | (code & 31)) & 0x7fff;
    run = (run + 1) & (inRun[code] as number);
    if (run === SHORTEST_RUN || groupAt[key] !== 0)
      stops[count++] = (index << 9) | (+(run === SHORTEST_RUN) * LONG_RUN) | (groupAt[key] as number);
  }
  return count;
}

/** What the low bytes show as one run may be several, parted by letters of another script. */
function addBusyRuns(leads: Lead<unknown>[], text: string, from: number): void {
  const { length } = text;
  for (let start = from, end = from, code = 0; start === from || IN_RUN[code & 255] !== 0; start = ++end) {
    let piece = 0;
    let longestPiece = 0;
    let humps = 0;
    for (let previous = 0; ; end++) {
      code = end < length ? text.charCodeAt(end) : 0;
      const current = code < 128 ? (CLASSES[code] as number) : 0;
      if (current === 0) break;
      piece = current === JOINER ? 0 : piece + 1;
      if (piece > longestPiece) longestPiece = piece;
      if (current === UPPER && previous !== UPPER && previous !== JOINER) humps++;
      previous = current;
    }
    if (end - start >= SHORTEST_RUN && (longestPiece >= 16 || humps >= 4))
      leads.push({ start, end, shapes: undefined });
  }
}

function standsAt(opening: string, index: number): boolean {
  for (let at = 0; at < opening.length; at++)
    if (((bytes[index + at] as number) | 32) !== ((opening.charCodeAt(at) & 255) | 32)) return false;
  return true;
}

/** Finds in one pass where any of many shapes may start, several times sooner than a pattern for them all would. */
export class Sieve<Shape extends { opens: string[] }> {
  /** For each key, the index in `groups` of the openings that have it. */
  private readonly groupAt = new Uint8Array(2 ** 15);
  private readonly groups: Opening<Shape>[][] = [[]];
  private readonly inRun: Int8Array;

  /** An opening has at least two characters, and is found only where the text has three from its start. */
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

  /** Openings come in the order of the text, and so do runs. */
  leadsIn(text: string): Iterable<Lead<Shape>> {
    return text.length <= WINDOW ? this.leadsInWindow(text, 0) : this.leadsInWindows(text);
  }

  private *leadsInWindows(text: string): Iterable<Lead<Shape>> {
    for (let from = 0; from < text.length; from += WINDOW) yield* this.leadsInWindow(text, from);
  }

  private leadsInWindow(text: string, from: number): Lead<Shape>[] {
    // What came just before tells a run that starts from one that goes on.
    const base = Math.max(0, from - SHORTEST_RUN);
    const filled = bytes.write(text.slice(base, from + WINDOW + LONGEST_OPENING), 'latin1');
    const count = findStops(Math.min(filled, from + WINDOW - base), this.groupAt, this.inRun);
    const leads: Lead<Shape>[] = [];
    for (let at = 0; at < count; at++) {
      const last = (stops[at] as number) >> 9;
      const group = this.groups[(stops[at] as number) & 255] as Opening<Shape>[];
      if (base + last < from || last < 2) continue;
      for (let item = 0; item < group.length; item++) {
        const { text: opening, shapes } = group[item] as Opening<Shape>;
        const start = base + last - 2;
        if (standsAt(opening, last - 2)) leads.push({ start, end: start + opening.length, shapes });
      }
      if ((stops[at] as number) & LONG_RUN) addBusyRuns(leads, text, base + last + 1 - SHORTEST_RUN);
    }
    return leads;
  }

  private add(key: number, opening: Opening<Shape>): void {
    this.groupAt[key] ||= this.groups.push([]) - 1;
    this.groups[this.groupAt[key] as number]?.push(opening);
  }
}
