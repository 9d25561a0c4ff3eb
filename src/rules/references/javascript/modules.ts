import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { remembered } from '../../../common/remembered.ts';
import { openResolver, type Resolve } from '../../../sources/worktree/resolver.ts';
import { isNearMiss, nearestName } from '../likeness.ts';
import type { Absence } from '../miss.ts';
import { npmPackageOf, withoutExtension } from '../names.ts';
import { hasStem } from '../past.ts';
import type { Survey } from '../survey.ts';
import { Aliases } from './aliases.ts';
import type { Packages } from './packages.ts';

/** Where a specifier leads: to something that exists, with its file if that can be read, or to nothing. */
export type Target = { path?: string; version?: Absence['version'] } | Absence;

/** Given by a runtime, a framework or a bundler's plugin, and found in no folder. */
const PROVIDED =
  /[:!]|^(?:\/|bun$|vscode$|k6(?:\/|$)|meteor\/|(?:server|client)-only$|~icons\/|~pages$|\$(?:app|env|service-worker)\b|@(?:site|theme|theme-original|generated|docusaurus)\/|uno\.css$|#(?:app|imports|build|components)\b)/;
/** The project's Node may be newer than the one that runs this, or be started with a flag. */
const NEWER_BUILTIN = /^node:(?:test|sqlite|sea|quic|ffi|vfs|stream|zlib)\b/;
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/;
const CODE_EXTENSION = /\.[cm]?[jt]sx?$/;

const typesOf = (name: string): string => `@types/${name.replace(/^@(.*)\//, '$1__')}`;
const relativeSpecifier = (folder: string, path: string): string =>
  posix.relative(`/${folder}`, `/${path}`).replace(/^(?!\.\.\/)/, './');

/** Follows specifiers as far as the worktree shows. `undefined` is the answer wherever it cannot tell. */
export class Modules {
  private readonly survey: Survey;
  private readonly packages: Packages;
  private readonly aliases: Aliases;
  private readonly resolve: Resolve;

  constructor(survey: Survey, packages: Packages) {
    this.survey = survey;
    this.packages = packages;
    this.aliases = new Aliases(survey);
    this.resolve = openResolver(survey.worktree);
  }

  readonly targetsFrom = remembered((folder: string) =>
    remembered((specifier: string) => this.locate(folder, specifier)),
  );

  private locate(folder: string, written: string): Target | undefined {
    if (isBuiltin(written)) return {};
    if (/^node:/.test(written) && !NEWER_BUILTIN.test(written))
      return { kind: 'module', name: written, evidence: 'Node has no such built-in module.' };
    if (PROVIDED.test(written)) return undefined;
    const specifier = written.replace(/(?<=.)[?#].*/, '');
    const target =
      specifier[0] === '.'
        ? this.local(folder, specifier, [posix.join(folder, specifier)])
        : this.bare(folder, specifier);
    if (target && 'kind' in target) return this.isDeclaredAmbient(specifier) ? undefined : target;
    // A suffix such as `?raw` gives the module other exports.
    return target && (specifier === written ? target : {});
  }

  private firstFile(paths: string[]): Target | undefined {
    const results = paths.map((path) => this.resolve('.', `./${path}`));
    return (
      results.find((result) => 'path' in result) ??
      (results.some((result) => 'failure' in result && result.failure !== 'not-found') ? {} : undefined)
    );
  }

  private local(folder: string, specifier: string, paths: string[]): Target | undefined {
    const { worktree } = this.survey;
    const found = this.firstFile(paths);
    if (found) return found;
    const stems = paths.map((path) => (CODE_EXTENSION.test(path) ? withoutExtension(path) : path).replace(/\/$/, ''));
    // `Button.vue` and `Button.ios.tsx` are found by settings that are not read here.
    const hasVariant = (stem: string): boolean =>
      worktree
        .list(posix.dirname(stem))
        .some(
          (name) =>
            name.startsWith(`${posix.basename(stem)}.`) &&
            /^(?:(?:ios|android|native|web)\.\w+|vue|svelte|mdx?|coffee|res|node|wasm)$/.test(
              name.slice(posix.basename(stem).length + 1),
            ),
        ) ||
      (worktree.kind(stem) === 'folder' && hasStem(worktree, `${stem}/index`));
    const options = this.aliases.optionsAbove(folder);
    const isBuilt = (stem: string): boolean =>
      options.some(({ outDir, hasRootDirs }) => hasRootDirs || stem.startsWith(`${outDir}/`));
    if (stems.some((stem) => hasVariant(stem) || isBuilt(stem))) return undefined;
    const near = this.survey.nearestPath(stems[0] as string);
    const suggestion =
      near &&
      relativeSpecifier(
        folder,
        CODE_EXTENSION.test(near) ? withoutExtension(near) + (CODE_EXTENSION.exec(specifier)?.[0] ?? '') : near,
      );
    return { kind: 'module', name: specifier, evidence: `No file matches ${paths[0]}.`, stems, suggestion };
  }

  private bare(folder: string, specifier: string): Target | undefined {
    const { named, loose } = this.aliases.targets(folder, specifier);
    const aliased = this.firstFile([...named, ...loose]);
    if (aliased) return aliased;
    const name = npmPackageOf(specifier);
    const packaged = PACKAGE_NAME.test(name) ? this.inPackage(folder, specifier, name) : undefined;
    if (packaged) return packaged;
    if (this.aliases.optionsAbove(folder).some(({ isPartial }) => isPartial)) return undefined;
    if (named.length > 0) return this.local(folder, specifier, named);
    if (this.aliases.mayBeBundlerAlias(folder, specifier)) return undefined;
    if (specifier[0] === '#') return this.ownEntry(folder, specifier);
    if (!PACKAGE_NAME.test(name)) return undefined;
    const isOwnFolder = (path: string): boolean =>
      this.survey.worktree.kind(path.slice(0, path.length - specifier.length) + name) === 'folder';
    return loose.some(isOwnFolder) ? this.local(folder, specifier, loose) : this.undeclared(folder, name);
  }

  /** Through the `imports` or `exports` of the package that holds the folder. Their targets are often built first. */
  private ownEntry(folder: string, specifier: string): Target | undefined {
    const result = this.resolve(folder, specifier);
    if ('path' in result) return result;
    const manifest = this.packages.manifestsAbove(folder)[0]?.path;
    const text = (manifest && this.survey.worktree.read(manifest)) ?? '';
    const field = specifier[0] === '#' ? 'imports' : 'exports';
    if (!manifest || !text.includes(`"${field}"`) || result.failure === 'unknown') return undefined;
    // `lib` is as often written by hand as built.
    const lib = posix.join(posix.dirname(manifest), 'lib');
    const isLibBuilt =
      !this.survey.worktree.exists(lib) || this.survey.worktree.exists(posix.join(posix.dirname(manifest), 'src'));
    const isBuilt = /"\.\/(?:dist|build|out|gen\w*)\//.test(text) || (text.includes('"./lib/') && isLibBuilt);
    if (result.failure === 'not-found' && isBuilt) return undefined;
    const version = { manifest, name: field };
    return {
      kind: 'module',
      name: specifier,
      evidence: `The "${field}" of ${manifest} lead to no such module.`,
      version,
    };
  }

  /** Nothing if the project neither declares nor holds the package. */
  private inPackage(folder: string, specifier: string, name: string): Target | undefined {
    const { packages } = this;
    const manifest = packages
      .manifestsAbove(folder)
      .find((found) => found?.dependencies.some((other) => other === name || other === typesOf(name)));
    const modules = packages.installedIn(folder, name);
    const entry = modules ? this.resolve(folder, name, modules) : undefined;
    const isCopy = entry !== undefined && 'path' in entry && entry.path.includes('node_modules/');
    const member = isCopy
      ? undefined
      : [...packages.manifestsAbove(folder), ...packages.workspace()].find((found) => found?.name === name);
    if (member) {
      const home = posix.dirname(member.path);
      return this.ownEntry(home, specifier) ?? this.firstFile([home + specifier.slice(name.length)]) ?? {};
    }
    if (!manifest) return undefined;
    if (!modules) return {};
    const version = { manifest: manifest.path, name };
    const result = this.resolve(folder, specifier, modules);
    const hasSeparateTypes = packages.installedIn(folder, typesOf(name));
    const typed =
      hasSeparateTypes && this.resolve(folder, typesOf(name) + specifier.slice(name.length), hasSeparateTypes);
    if ('path' in result && (!typed || /\.[cm]?tsx?$/.test(result.path))) return { ...result, version };
    if (typed && 'path' in typed) return { ...typed, version };
    if (
      'path' in result ||
      result.failure === 'unknown' ||
      specifier === name ||
      (!isCopy && result.failure === 'not-found')
    )
      return {};
    // It may be exported under a condition that is not tried here, such as `worker`.
    if (this.survey.worktree.read(`${modules}/${name}/package.json`)?.includes(`".${specifier.slice(name.length)}"`))
      return {};
    return { kind: 'module', name: specifier, evidence: `The installed ${name} has no such entry point.`, version };
  }

  private undeclared(folder: string, name: string): Absence | undefined {
    const { packages } = this;
    const manifests = packages.manifestsAbove(folder);
    if (manifests.length === 0)
      this.survey.notChecked.add(
        'Some JavaScript packages were not checked: no package.json lies above the code that imports them.',
      );
    if (manifests.length === 0 || manifests.includes(undefined)) return undefined;
    const declared = packages.declared(folder);
    const soughtIn = manifests.flatMap((manifest) => manifest?.path ?? []);
    if (packages.installedIn(folder, name) || packages.installedIn(folder, typesOf(name))) {
      const meant = declared.find((other) => isNearMiss(name, other));
      return meant
        ? {
            kind: 'squat',
            name,
            evidence: `${name} is installed, and ${soughtIn[0]} declares ${meant}.`,
            soughtIn,
            suggestion: meant,
          }
        : undefined;
    }
    if (packages.isHoisted(folder, name)) return undefined;
    return {
      kind: 'package',
      name,
      evidence: `${soughtIn[0]} does not declare it, and it is not installed.`,
      soughtIn,
      suggestion: nearestName(name, declared),
    };
  }

  private readonly ambientModules = remembered(() =>
    this.survey
      .paths()
      .filter((path) => path.endsWith('.d.ts'))
      .flatMap((path) => [...(this.survey.worktree.read(path) ?? '').matchAll(/declare module ['"]([^'"\n]+)/g)])
      .map(([, pattern = '']) => pattern),
  );

  /** A pattern such as `*.svg` only gives a type: the file must still exist. */
  isDeclaredAmbient(specifier: string): boolean {
    return this.ambientModules().some(
      (pattern) => pattern === specifier || (pattern.endsWith('/*') && specifier.startsWith(pattern.slice(0, -1))),
    );
  }
}
