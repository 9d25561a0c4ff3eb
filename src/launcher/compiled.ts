import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// Compiling takes as long as the rest of a small run, so V8's compiled code is kept for each file of the bundle.

const CHECKSUM_BYTES = 4;
const KEPT_MS = 30 * 86_400_000;

/** Compiled code fits only the flags that it was made with, so this comes first. Node's modules load slowly after it. */
export function tuneV8(): void {
  // V8 would compile each pattern twice, for its interpreter and then natively: a tenth of a run.
  // Switching the tiers off instead would crash on a pattern that a preloaded module has already used.
  setFlagsFromString('--regexp-tier-up-ticks=0');
  // Node 20 studies and optimises code that a run is already done with, and then waits for that. Later V8s lack the flags.
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString(
      '--interrupt-budget=300000 --interrupt-budget-factor-for-feedback-allocation=16 --max-bytecode-size-for-early-opt=0',
    );
}

/** The file's name holds a hash of its code. */
const compiledPath = (filename: string, folder: string): string =>
  join(folder, `${basename(filename, '.cjs')}-${cachedDataVersionTag()}.v8`);

/** A script that gives a CommonJS module's function. */
export const scriptOf = (filename: string, cachedData?: Buffer): Script =>
  new Script(`(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`, {
    filename,
    cachedData,
  });

/** Nothing if `folder` has no compiled code for the file, or none that is whole: V8 would crash on it. */
export function loadCompiled(filename: string, folder: string): Script | undefined {
  const path = compiledPath(filename, folder);
  try {
    if (!existsSync(path)) return undefined;
    const bytes = readFileSync(path);
    const code = bytes.subarray(0, -CHECKSUM_BYTES);
    return crc32(code) === bytes.readUInt32LE(code.length) ? scriptOf(filename, code) : undefined;
  } catch {
    return undefined;
  }
}

/** Each upgrade leaves files behind. One that is still in use is made again. */
function removeOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (/\.v8(?:\.\d+)?$/.test(path) && statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path);
}

/** Compiles every function, since the next run may call others than this one. Nothing if `folder` cannot take the result. */
export function compileInto(filename: string, folder: string): Script | undefined {
  const path = compiledPath(filename, folder);
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    setFlagsFromString('--no-lazy');
    const script = scriptOf(filename);
    setFlagsFromString('--lazy');
    const code = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(code));
    writeFileSync(draft, Buffer.concat([code, checksum]));
    renameSync(draft, path);
    removeOld(folder);
    return script;
  } catch {
    if (existsSync(draft)) rmSync(draft);
    return undefined;
  }
}
