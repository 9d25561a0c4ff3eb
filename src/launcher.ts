import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// Starts the bundle from V8's compiled code, because compiling takes as long as the rest of a small run.
// The build leaves that code beside the bundle. Any other Node makes its own on first use, in the user's cache folder.

/** A hash of the bundle. The bundler sets it. */
declare const STEERLOG_BUNDLE: string;

const bundle = join(import.meta.dirname, 'main.cjs');
const name = `${STEERLOG_BUNDLE}-${process.versions.v8}-${process.arch}.v8`;

function userCache(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const base = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  return base && isAbsolute(base) ? join(base, 'steerlog', name) : undefined;
}

function readCompiled(path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch {
    return undefined;
  }
}

function saveCompiled(script: Script, path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // The next run compiles again, and that is all.
  }
}

// Node's own modules load slowly once a flag has changed, so the one that every run needs goes first.
process.getBuiltinModule('node:zlib');
// V8 would compile each pattern twice, for its interpreter and then natively: a tenth of a run.
setFlagsFromString('--no-regexp-tier-up');
// Node 20 optimises code that a run is already done with, on the core that the collector needs. Later V8s lack the flags.
if (process.versions.v8.startsWith('11.'))
  setFlagsFromString('--interrupt-budget=1000000 --max-bytecode-size-for-early-opt=0');

const cachedData = readCompiled(join(import.meta.dirname, name)) ?? readCompiled(userCache());
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });

// The code is saved after a main job, when the functions that matter have been compiled.
const isMainJob = process.argv
  .slice(2)
  .every((arg) => /^--(?:demo|redact-auto|quiet|json|memory|report|open)$/.test(arg));
const cachePath = cachedData === undefined && isMainJob ? userCache() : undefined;
if (cachePath) process.once('exit', (code) => code === 0 && saveCompiled(script, cachePath));

// All is written by then, and Node need not take its heap apart.
process.once('beforeExit', () => process.exit());

script.runInThisContext()(require, import.meta.dirname);
