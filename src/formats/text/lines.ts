import { stripVTControlCharacters } from 'node:util';
import { withLineFeeds } from '../../common/text.ts';
import type { Input } from '../../model/format.ts';

/** Some lines of a text. Most lines of a transcript are only passed over, so a line becomes a string when it is asked for. */
export class Lines {
  readonly length: number;
  private readonly whole: string;
  /** Where each line of `whole` starts, and where one more would. */
  private readonly starts: number[];
  private readonly offset: number;

  private constructor(whole: string, starts: number[], offset: number, length: number) {
    this.whole = whole;
    this.starts = starts;
    this.offset = offset;
    this.length = length;
  }

  static of(text: string): Lines {
    const starts = [0];
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
    starts.push(text.length + 1);
    return new Lines(text, starts, 0, starts.length - 1);
  }

  get text(): string {
    return this.length === 0 ? '' : this.whole.slice(this.startOf(0), this.startOf(this.length) - 1);
  }

  /** Empty beyond either end. */
  at(index: number): string {
    return index < 0 || index >= this.length ? '' : this.whole.slice(this.startOf(index), this.startOf(index + 1) - 1);
  }

  /** A line's first character. That of an empty line is a line break. */
  first(index: number): string {
    return this.whole.charAt(this.startOf(index)) || '\n';
  }

  widthOf(index: number): number {
    return this.startOf(index + 1) - this.startOf(index) - 1;
  }

  /** Whether a sticky pattern matches at the start of a line. It may read on into the next. */
  opensWith(index: number, pattern: RegExp): boolean {
    pattern.lastIndex = this.startOf(index);
    return pattern.test(this.whole);
  }

  part(from: number, to = this.length): Lines {
    const [start, end] = [Math.max(0, from), Math.min(to, this.length)];
    return new Lines(this.whole, this.starts, this.offset + start, Math.max(0, end - start));
  }

  toArray(): string[] {
    const lines: string[] = [];
    for (let index = 0; index < this.length; index++) lines.push(this.at(index));
    return lines;
  }

  /** The first index that passes, or the length. */
  find(passes: (index: number) => boolean, from = 0): number {
    let index = from;
    while (index < this.length && !passes(index)) index++;
    return index;
  }

  some(passes: (index: number) => boolean): boolean {
    return this.find(passes) < this.length;
  }

  /** The lines that hold a word, in order. */
  holding(word: string): number[] {
    const { text } = this;
    const base = this.startOf(0);
    const indexes: number[] = [];
    for (let index = 0, at = text.indexOf(word); at >= 0; at = text.indexOf(word, this.startOf(++index) - base)) {
      while (this.startOf(index + 1) <= base + at) index++;
      indexes.push(index);
    }
    return indexes;
  }

  private startOf(index: number): number {
    return this.starts[this.offset + index] as number;
  }
}

/** Text that was copied from a page or a terminal brings no-break spaces, colour codes and zeros along. */
export function linesOf(input: Input): Lines {
  let text = input.text();
  if (text.includes('\u001B')) text = stripVTControlCharacters(text);
  text = text.replaceAll('\u00A0', ' ');
  // A search for a zero is slow in wide text, and a pattern is not.
  if (/\0/.test(text)) text = text.replaceAll('\0', '');
  return Lines.of(withLineFeeds(text));
}
