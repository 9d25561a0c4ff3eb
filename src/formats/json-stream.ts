import { SteerlogError } from '../common/errors.ts';
import { type Fields, isFields, parseJson } from '../common/json.ts';
import type { Input, ReadContext, Reading } from '../model/format.ts';
import type { Transcript } from '../model/session.ts';

const MAX_OBJECT_BYTES = 256 * 2 ** 20;
const [NEWLINE, SPACE, QUOTE, BACKSLASH, LIST_END, OPEN, CLOSE] = [10, 32, 34, 92, 93, 123, 125];

/** Finds the objects of a JSON stream by their braces alone, so that the native parser does the real work. */
class Splitter {
  line = 1;
  depth = 0;
  private readonly level: number;
  private inString = false;
  private escaped = false;

  constructor(level: number) {
    this.level = level;
  }

  /** The position after the next brace that opens or closes an object of the wanted level, or -1. */
  next(bytes: Buffer, from: number): number {
    const { length } = bytes;
    let { inString, depth, line } = this;
    let index = this.escaped ? from + 1 : from;
    let found = -1;
    while (index < length) {
      let byte = bytes[index++];
      if (inString) {
        while (byte !== QUOTE) {
          if (byte === BACKSLASH) index++;
          if (index >= length) break;
          byte = bytes[index++];
        }
        inString = byte !== QUOTE;
      } else if (byte === QUOTE) inString = true;
      else if (byte === NEWLINE) line++;
      else if ((byte === OPEN && depth++ === this.level) || (byte === CLOSE && --depth === this.level)) {
        found = index;
        break;
      }
    }
    this.escaped = index > length;
    this.inString = inString;
    this.depth = depth;
    this.line = line;
    return found;
  }
}

/** The start of an object that runs on into the next chunk. One buffer serves them all, so a long stream leaves no garbage. */
class Carry {
  size = 0;
  private buffer = Buffer.alloc(0);

  add(bytes: Buffer): void {
    const needed = this.size + bytes.length;
    if (needed > this.buffer.length) this.buffer = Buffer.concat([this.buffer], needed * 2);
    this.size += bytes.copy(this.buffer, this.size);
  }

  finish(last: Buffer): string {
    if (this.size === 0) return last.toString();
    this.add(last);
    const text = this.buffer.toString('utf8', 0, this.size);
    this.size = 0;
    return text;
  }
}

/**
 * Reads an account's export one conversation at a time. They are the objects that lie inside `level` other objects.
 * Arrays do not count, so level 0 gives a lone object, the items of an array, or JSON Lines.
 */
export async function streamConversations(
  input: Input,
  context: ReadContext,
  level: number,
  read: (conversation: Fields, line: number) => Transcript | undefined,
): Promise<Reading> {
  const isList = level === 0 && /^\s*\[/.test(input.head());
  let splitter = new Splitter(level);
  /** The last byte that was not blank. */
  let last: number | undefined;
  const carry = new Carry();
  const transcripts: Transcript[] = [];
  let firstLine = 1;
  let isAnyWhole = false;

  function take(text: string): void {
    const conversation = parseJson(text);
    if (!isFields(conversation)) {
      context.skip(firstLine, 'the conversation that starts there is not valid JSON');
      return;
    }
    isAnyWhole = true;
    const transcript = read(conversation, firstLine);
    if (!transcript || input.wants?.(transcript) === false) return;
    // A newer conversation can put an end to the wish for the one before.
    const before = transcripts.at(-1);
    if (before && input.wants?.(before) === false) transcripts.pop();
    transcripts.push(transcript);
  }

  /** An archive holds several files, and one that is cut must not swallow the next. */
  function endFile(): void {
    if (splitter.depth > 0) context.skip(firstLine, 'the file is cut short in the conversation that starts there');
    else if (isList && last !== undefined && last !== LIST_END)
      context.skip(splitter.line, 'the file is cut short there, between two conversations');
    splitter = new Splitter(level);
    carry.size = 0;
    last = undefined;
  }

  await input.chunks((bytes) => {
    if (bytes.length === 0) endFile();
    last = bytes.findLast((byte) => byte > SPACE) ?? last;
    let start = 0;
    for (let at = splitter.next(bytes, 0); at >= 0; at = splitter.next(bytes, at)) {
      if (splitter.depth > level) [start, firstLine] = [at - 1, splitter.line];
      else take(carry.finish(bytes.subarray(start, at)));
    }
    if (splitter.depth > level) carry.add(bytes.subarray(start));
    if (carry.size > MAX_OBJECT_BYTES)
      throw new SteerlogError(`${input.name}:${firstLine} has a conversation over the limit of 256 MiB. Remove it.`);
  });
  if (!isAnyWhole)
    throw new SteerlogError(`${input.name} is not valid JSON: it is damaged or cut short. Export it again.`);
  endFile();
  return { transcripts };
}
