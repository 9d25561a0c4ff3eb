import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { type Fields, fieldsOf, stringOf } from '../../common/json.ts';
import { remembered } from '../../common/remembered.ts';
import { bareRust } from '../../formats/imports/rust.ts';
import type { LanguageSupport } from './languages.ts';
import { nearestName } from './likeness.ts';
import type { Absence, ImportChecker } from './miss.ts';
import { hasWord, looseName } from './names.ts';
import type { Survey } from './survey.ts';

const BUILT_IN = /^(?:std|core|alloc|proc_macro|test|self|super|[A-Z]\w*)$/;
/** A glob import, or a macro at the top level, can bring in any name. */
const OPEN_ENDED = /::\*|^[\w:]+! *[({]|#\[path/m;

const dependenciesIn = (table: Fields): string[] =>
  Object.entries(table).flatMap(([key, value]) => (key.endsWith('dependencies') ? Object.keys(fieldsOf(value)) : []));

/** A crate's library may drop a part of its name: `md-5` is `md5`, `rust-ini` is `ini`, `xml-rs` is `xml`. */
const isLibraryOf = (crate: string, name: string): boolean =>
  [crate, crate.replace(/^rust[-_]|[-_]rs$/, ''), crate.replaceAll('-', '')].some((form) => looseName(form) === name);

export function rust(survey: Survey): LanguageSupport {
  const { worktree } = survey;
  const codeOf = remembered((path: string) => bareRust(worktree.read(path) ?? ''));
  const crateAt = remembered((path: string) =>
    survey.manifest(path, (text) => {
      const manifest: Fields = parseToml(text);
      const tables = [manifest, ...Object.values(fieldsOf(manifest.target)).map(fieldsOf)];
      const own = [manifest.lib, manifest.package].flatMap((table) => stringOf(fieldsOf(table).name) ?? []);
      return { path, own, dependencies: tables.flatMap(dependenciesIn) };
    }),
  );
  const crateOf = (folder: string): ReturnType<typeof crateAt> =>
    survey.above(folder, 'Cargo.toml').slice(0, 1).map(crateAt)[0];

  /** Walks `a::b` from the crate's root through the modules that have a file of their own. */
  function inCrate(source: string, roots: string[], specifier: string, names: string[]): Absence[] | undefined {
    let files = roots.map((name) => posix.join(source, name)).filter(worktree.exists);
    let folder = source;
    const lacks = (name: string): boolean =>
      files.length > 0 && files.every((path) => !hasWord(codeOf(path), name) && !OPEN_ENDED.test(codeOf(path)));
    const near = (name: string): string | undefined =>
      nearestName(
        name,
        files.flatMap((path) => codeOf(path).match(/(?<=\b(?:fn|struct|enum|trait|type|const|static|mod) )\w+/g) ?? []),
      );
    for (const part of specifier.split('::').slice(1)) {
      folder = posix.join(folder, part);
      const own = [`${folder}.rs`, `${folder}/mod.rs`].filter(worktree.exists);
      if (own.length === 0 && lacks(part)) {
        const suggestion = near(part);
        return [
          {
            kind: 'module',
            name: specifier,
            evidence: `${files[0]} declares no module ${part}.`,
            stems: [folder],
            suggestion: suggestion && specifier.replace(`::${part}`, `::${suggestion}`),
          },
        ];
      }
      files = own;
    }
    // An exported macro stands at the root, wherever it is written.
    const isMacro = (name: string): boolean =>
      folder === source &&
      survey.paths().some((path) => path.endsWith('.rs') && codeOf(path).includes(`macro_rules! ${name}`));
    return names
      .filter((name) => name !== '*' && lacks(name) && !isMacro(name))
      .map((name) => ({
        kind: 'symbol',
        name,
        evidence: `${files[0]} does not define it.`,
        soughtIn: files,
        suggestion: near(name),
      }));
  }

  const check: ImportChecker = (file, { specifier, names }) => {
    const first = specifier.split('::')[0] as string;
    const folder = posix.dirname(file);
    if (BUILT_IN.test(first)) return undefined;
    if (survey.above(folder, 'Cargo.toml').length === 0)
      survey.notChecked.add('Some Rust imports were not checked: no Cargo.toml lies above the code.');
    const crate = crateOf(folder);
    if (!crate) return undefined;
    const source = posix.join(posix.dirname(crate.path), 'src');
    if (crate.dependencies.some((name) => isLibraryOf(name, first))) return [];
    if (crate.own.some((name) => isLibraryOf(name, first))) return inCrate(source, ['lib.rs'], specifier, names);
    if (first === 'crate')
      return file.startsWith(`${source}/`) && !file.includes('/bin/')
        ? inCrate(source, ['lib.rs', 'main.rs'], specifier, names)
        : undefined;
    // A path may also start at any name that is in scope.
    const isInScope = new RegExp(
      `(?:\\bmod |\\bas |::|[{,]\\s{0,40})${first}\\b(?!::)|\\b(?:crate|super)::\\*|${first}::\\{\\s*self`,
    ).test(codeOf(file));
    if (isInScope || [`${folder}/${first}.rs`, `${folder}/${first}/mod.rs`].some(worktree.exists)) return undefined;
    return [
      {
        kind: 'package',
        name: first,
        evidence: `${crate.path} does not declare it.`,
        soughtIn: [crate.path],
        suggestion: nearestName(first, crate.dependencies),
      },
    ];
  };

  return { declared: (folder) => crateOf(folder)?.dependencies ?? [], checker: async () => check };
}
