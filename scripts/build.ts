import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { noteBundled, writeNotices } from './build-notices.ts';
import { buildLauncher, lazyBuiltins, weightsAsFile } from './build-start-up.ts';
import { buildTypes } from './build-types.ts';
import { generate } from './generate.ts';

/** Libraries that nearly every run needs. Each of the others gets a file of its own, read only on first use. */
const INLINED = new Set(['commander', 'unbash', 'fastest-levenshtein']);
const INSTALLED = Object.entries(manifest).flatMap(([field, names]) =>
  /^(?:d|optionalD|peerD)ependencies$/.test(field) ? Object.keys(names) : [],
);

/** Changes when the code that fills the history does, so that stored sessions are read again. */
function readerDigest(): string {
  const hash = createHash('sha256').update(manifest.version);
  for (const folder of ['src/formats', 'src/secrets']) {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
    for (const name of names.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 12);
}

const libraries = new Map<string, string>();

const splitLibraries: Plugin = {
  name: 'split-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      const isLeft = kind === 'entry-point' || importer.includes('node_modules') || path.startsWith('node:');
      if (isLeft || INLINED.has(path) || INSTALLED.some((name) => path === name || path.startsWith(`${name}/`)))
        return undefined;
      const name = path.replace(/^@/, '').replace(/\W+/g, '-');
      libraries.set(name, path);
      return { path: `./lib/${name}.cjs`, external: true };
    });
  },
};

// CommonJS, because Node starts it about 10 ms sooner than a module.
const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: INSTALLED,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname', STEERLOG_BUILD: JSON.stringify(readerDigest()) },
  outExtension: { '.js': '.cjs' },
  logLevel: 'warning',
};

await generate();
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await build({
  ...common,
  entryPoints: { main: 'src/cli.ts' },
  outdir: 'dist',
  plugins: [lazyBuiltins, weightsAsFile, splitLibraries, noteBundled],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // The launcher runs it as a script, so it carries the wrapper that Node would give a module.
  banner: { js: '(function (require, __dirname) {' },
  footer: { js: '})' },
});
await build({
  ...common,
  entryPoints: { library: 'src/index.ts' },
  outdir: 'dist',
  plugins: [lazyBuiltins, weightsAsFile, splitLibraries],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
});
// An `import` would first scan all of that file for its exports.
writeFileSync(
  'dist/index.js',
  "import { createRequire } from 'node:module';\nexport const { analyze, redact } = createRequire(import.meta.url)('./library.cjs');\n",
);
buildTypes();
await build({
  ...common,
  entryPoints: Object.fromEntries(libraries),
  outdir: 'dist/lib',
  minify: true,
  plugins: [noteBundled],
});
// An agent starts this for every shell command, so it holds nothing else.
await build({ ...common, entryPoints: { hook: 'src/hook.ts' }, outdir: 'dist', minify: true, lineLimit: 200 });
writeNotices();
await buildLauncher(common);
