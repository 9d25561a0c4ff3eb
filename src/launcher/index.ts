import { isAbsolute, join } from 'node:path';
import { compileInto, loadCompiled, scriptOf, tuneV8 } from './compiled.ts';

// Runs the bundle from compiled code. The build leaves that code beside each file. Any other Node makes its own on
// first use, in the user's cache folder.

/** The bundle's first file. The build sets it. */
declare const STEERLOG_ENTRY: string;

const folder = join(import.meta.dirname, 'lib');
const cache = userCache();
const modules = new Map<string, { exports: object }>();

function userCache(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const base = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  return base && isAbsolute(base) ? join(base, 'steerlog') : undefined;
}

/** `require`, for the bundle's files. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let module = modules.get(name);
  if (!module) {
    module = { exports: {} };
    modules.set(name, module);
    const filename = join(folder, name);
    const script =
      loadCompiled(filename, folder) ??
      (cache ? (loadCompiled(filename, cache) ?? compileInto(filename, cache)) : undefined) ??
      scriptOf(filename);
    script.runInThisContext()(module.exports, load, module, filename, folder);
  }
  return module.exports;
}

tuneV8();
// All is written by then, and Node need not take its heap apart.
process.once('beforeExit', () => process.exit());
load(`./${STEERLOG_ENTRY}`);
