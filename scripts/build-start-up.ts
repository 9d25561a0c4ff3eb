import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { warmUp } from './build-warm-up.ts';

/** commander loads these at once, at 2 ms each, for features that a run seldom uses. */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(?:child_process|tty|os|process)$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'lazy-builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy-builtin' }, ({ path }) => ({
      contents:
        path === 'node:process'
          ? 'module.exports = process'
          : `module.exports = Object.create(new Proxy({}, { get: (_, key) => process.getBuiltinModule('${path}')[key] }))`,
    }));
  },
};

/** Trained tables go into a file of bytes. In the bundle they would be read twice, and decoded on every run. */
export const weightsAsFile: Plugin = {
  name: 'weights-as-file',
  setup(bundler) {
    bundler.onLoad({ filter: /(?:weights|trained)\.json$/ }, ({ path }) => {
      const name = `${basename(path, '.json')}.bin`;
      let bytes = Buffer.alloc(0);
      const model = readFileSync(path, 'utf8').replace(/(?<="data": ?)"([^"]*)"/g, (_, base64: string) => {
        // Each table starts where an Int32Array can.
        const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);
        bytes = Buffer.concat([padded, Buffer.from(base64, 'base64')]);
        return `bytes.subarray(${padded.length}, ${bytes.length})`;
      });
      writeFileSync(join('dist', name), bytes);
      return {
        contents: `const bytes = require('node:fs').readFileSync(__dirname + '/${name}');\nexport default ${model}`,
      };
    });
  },
};

/** The bundler escapes strings but not patterns. All in ASCII, the source needs no decoding and half the memory. */
const toAscii = (code: string): string =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Builds the `bin` file, and runs the demo and an audit so that they leave compiled code for this Node. */
export async function buildLauncher(common: BuildOptions): Promise<void> {
  const code = toAscii(readFileSync('dist/main.cjs', 'utf8'));
  writeFileSync('dist/main.cjs', code);
  const digest = createHash('sha256').update(code).digest('hex').slice(0, 12);
  await build({
    ...common,
    entryPoints: { steerlog: 'src/launcher.ts' },
    outdir: 'dist',
    define: { ...common.define, STEERLOG_BUNDLE: JSON.stringify(digest) },
    banner: { js: '#!/usr/bin/env node' },
  });
  chmodSync('dist/steerlog.cjs', 0o755);

  const home = mkdtempSync(join(tmpdir(), 'steerlog-build-'));
  try {
    const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, XDG_CACHE_HOME: home, XDG_STATE_HOME: home };
    execFileSync(process.execPath, [resolve('dist/steerlog.cjs'), '--demo'], { cwd: home, env });
    cpSync(join(home, 'steerlog'), 'dist', { recursive: true, filter: (path) => /steerlog$|\.v8$/.test(path) });
    for (const name of readdirSync('dist')) if (name.endsWith('.v8')) warmUp(join('dist', name), home, env);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
