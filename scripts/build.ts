import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type OutputChunk, type OutputOptions } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { writeNotices } from './build-notices.ts';
import { lazyBuiltins, plainCode, weightsAsFile } from './build-plugins.ts';
import { buildTypes } from './build-types.ts';
import { generate } from './generate.ts';

const INSTALLED = Object.entries(manifest).flatMap(([field, names]) =>
  /^(?:d|optionalD|peerD)ependencies$/.test(field) ? Object.keys(names) : [],
);

/** Other commands need these too, and should not load a later step for them. */
const SHARED = ['common/format', 'common/shell-word', 'history/lesson-choices', 'render/palette', 'commands/outputs'];

/** The steps of a usual run. Each is one file, with all that it imports and no earlier step does. */
const STEPS = {
  program: ['commands/program'],
  load: ['commands/context', 'commands/load', 'formats/claude/read', 'sources/agents/claude', ...SHARED],
  story: ['commands/story'],
  trace: ['commands/trace', 'rules/references/check'],
};

function digestOf(folders: string[], salt: string): string {
  const hash = createHash('sha256').update(salt);
  for (const folder of folders) {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
      /\.(?:ts|json)$/.test(name),
    );
    for (const name of names.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 12);
}

/** See `common/version.ts`. */
const DIGESTS = {
  STEERLOG_BUILD: digestOf(['src/formats', 'src/secrets'], manifest.version),
  STEERLOG_WHOLE_BUILD: digestOf(['src'], readFileSync('package-lock.json', 'utf8')),
};

async function bundle(
  input: BuildOptions['input'],
  output: OutputOptions,
  constants: Record<string, string> = {},
): Promise<OutputChunk[]> {
  const define = Object.entries({ ...DIGESTS, ...constants }).map(([name, value]) => [name, JSON.stringify(value)]);
  const { output: files } = await build({
    input,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    external: (path) => INSTALLED.some((name) => path === name || path.startsWith(`${name}/`)),
    transform: { target: 'node20.19', define: Object.fromEntries(define) },
    plugins: [lazyBuiltins, weightsAsFile, plainCode],
    preserveEntrySignatures: 'allow-extension',
    output: {
      // Node starts CommonJS about 10 ms sooner than a module.
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      externalLiveBindings: false,
      charset: 'ascii',
      comments: false,
      // The names of functions and classes stay, so that a stack trace can be read.
      minify: { mangle: { keepNames: true } },
      ...output,
    },
  });
  return files.filter((file) => file.type === 'chunk');
}

await generate();
rmSync('dist', { recursive: true, force: true });

const groups = Object.entries(STEPS).map(([name, modules], index, all) => ({
  name,
  test: (path: string) => modules.some((module) => path.endsWith(join('src', `${module}.ts`))),
  priority: all.length - index,
}));
// The hash in each name is also the key of its compiled code.
const hashed = '[name]-[hash].cjs';
const parts = await bundle(
  { cli: 'src/cli.ts', library: 'src/index.ts' },
  { dir: 'dist/lib', entryFileNames: hashed, chunkFileNames: hashed, codeSplitting: { groups } },
);
const entryFile = (entry: string): string =>
  parts.find(({ name, isEntry }) => isEntry && name === entry)?.fileName ?? '';

// An `import` would first scan that file for its exports.
writeFileSync(
  'dist/index.js',
  `import { createRequire } from 'node:module';\nexport const { analyze, redact } = createRequire(import.meta.url)('./lib/${entryFile('library')}');\n`,
);
buildTypes();
// An agent starts this for every shell command, so it holds nothing else.
await bundle('src/hook.ts', { file: 'dist/hook.cjs', minify: true, codeSplitting: false });
await bundle(
  'src/launcher/index.ts',
  { file: 'dist/steerlog.cjs', postBanner: '#!/usr/bin/env node' },
  { STEERLOG_ENTRY: entryFile('cli') },
);
chmodSync('dist/steerlog.cjs', 0o755);
writeNotices(parts.flatMap(({ moduleIds }) => moduleIds));
// In a process of its own, since compiled code fits only the V8 flags that it was made with.
execFileSync(process.execPath, ['--import', 'tsx', 'scripts/precompile.ts'], { stdio: 'inherit' });
