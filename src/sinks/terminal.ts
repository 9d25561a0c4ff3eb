import { fstatSync, writeSync } from 'node:fs';
import { errorCode, fileError } from '../common/errors.ts';
import type { Cleared } from '../model/gate.ts';

const STREAMS = { stdin: 0, stdout: 1, stderr: 2 };
const ERASE_LINE = '\r\x1b[K';

/** Asks the system first, because making one of Node's streams takes a few milliseconds. */
export const isTerminal = (name: keyof typeof STREAMS): boolean =>
  fstatSync(STREAMS[name]).isCharacterDevice() && process[name].isTTY === true;

function write(name: 'stdout' | 'stderr', text: string): void {
  // Only Node's stream gives a Windows console its text in the right encoding.
  if (process.platform === 'win32' && isTerminal(name)) return void process[name].write(text);
  writeToStream(STREAMS[name], name, Buffer.from(text));
}

export function writeToStream(descriptor: number, name: string, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      // A reader such as `head` that has seen enough is no fault.
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) === 'EAGAIN') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      // A note that cannot be printed is not worth the run, and there is nowhere to say so.
      else if (name === 'stderr') return;
      else throw fileError('write', name, error);
    }
  }
}

export const print = (text: Cleared): void => write('stdout', text);

/** Progress, warnings and errors. */
export const printNote = (text: Cleared): void => write('stderr', text);

/** Writes over the line of stderr that the cursor is on. */
export const redrawLine = (text: Cleared): void => write('stderr', ERASE_LINE + text);

export const eraseLine = (): void => write('stderr', ERASE_LINE);
