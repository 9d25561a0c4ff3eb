import { posix } from 'node:path';
import { unique } from '../../common/collections.ts';
import { literal } from '../../common/text.ts';
import { barePython, pythonImports } from '../../formats/imports/python.ts';
import { bareRust, rustImports } from '../../formats/imports/rust.ts';
import type { Language } from '../../model/import.ts';
import { bareCode } from './bare-code.ts';
import type { ImportError } from './import-errors.ts';
import { hasWord } from './names.ts';
import { packageOf, type Use, usesRustPath, type Writing } from './written.ts';

// Code also reaches a name through its module, as in `stock.Reserve` or `chrono::Utc`, and then no import lists it.

type Errors = ReadonlyMap<string, ImportError[]>;
type Namespace = [local: string, specifier: string];

const MOST_NAMESPACES = 100;
/** What starts a Rust path and is no crate. */
const NO_CRATE = /^(?:[iuf](?:\d+|size)|str|char|bool|clippy|rustfmt|rustdoc|diagnostic|crate|self|super)$/;

const BARE: Record<Language, (code: string) => string> = {
  javascript: bareCode,
  go: bareCode,
  python: barePython,
  rust: bareRust,
};

function pythonNamespaces(code: string): Namespace[] {
  const plain = [...code.matchAll(/^[ \t]*import ([\w.]+)(?: as (\w+))?[ \t]*\r?$/gm)];
  // Whether such a name is a module, the checker finds out.
  const taken = pythonImports(code).flatMap(({ specifier, names, optional }) =>
    (optional ? [] : names).map((name): Namespace => [name, specifier + (specifier.endsWith('.') ? '' : '.') + name]),
  );
  return [
    ...plain.map(([, specifier = '', local = specifier]): Namespace => [local, specifier]),
    ...taken.filter(([name]) => /^[a-z]/.test(name)),
  ];
}

function rustNamespaces(code: string): Namespace[] {
  const taken = rustImports(code).flatMap(({ specifier, names, optional }) =>
    (optional || specifier.split('::')[0] !== 'crate' ? [] : names).map(
      (name): Namespace => [name, `${specifier}::${name}`],
    ),
  );
  const whole = code.match(/\bcrate::[a-z]\w*(?=::)/g) ?? [];
  return [...taken.filter(([name]) => /^[a-z]/.test(name)), ...whole.map((path): Namespace => [path, path])];
}

/** The names by which code knows whole modules. */
function namespacesIn(code: string, language: Language): Namespace[] {
  if (language === 'python') return code.includes('import ') ? pythonNamespaces(code) : [];
  if (language === 'go') {
    const imports = [...code.matchAll(/^(?:import |\t)(?:(\w+) )?"([^"\n]+)"[ \t]*\r?$/gm)];
    return imports.map(([, local, specifier = '']) => [local ?? posix.basename(specifier), specifier]);
  }
  if (language === 'rust') return rustNamespaces(code);
  if (!code.includes('* as ') && !code.includes('require(')) return [];
  const imports = [
    ...code.matchAll(/^import (?:type )?\* as ([\w$]+) from ['"]([^'"\n]+)/gm),
    ...code.matchAll(/^const ([\w$]+) = require\(['"](\.[^'"\n]+)['"]\);?\r?$/gm),
  ];
  return imports.map(([, local = '', specifier = '']) => [local, specifier]);
}

/** A file as it is today, for the uses that an edit shows without their imports. */
export class Scope {
  readonly namespaces: Namespace[];
  readonly code: string;
  private readonly language: Language;
  private bareText?: string;

  constructor(code: string, language: Language) {
    this.code = code;
    this.language = language;
    this.namespaces = namespacesIn(code, language);
  }

  get bare(): string {
    this.bareText ??= BARE[this.language](this.code);
    return this.bareText;
  }

  /** Whether the file, as far as its text shows, cannot do without this member of the module. */
  needs([local, specifier]: Namespace, spelling: string): boolean {
    const { language } = this;
    // It is not worth loading the parser for each `React.useState`.
    if (language === 'javascript' && packageOf(specifier, language)) return false;
    if (!hasWord(this.bare, spelling)) return false;
    const mayBeAbsent = this.bare.includes(`${spelling} = `) || this.bare.includes('AttributeError');
    return !mayBeAbsent && (language === 'rust' || !this.mayHide(local));
  }

  /** Whether the name stands alone other than in its import: a variable, or a macro's argument, may then hide the module. */
  mayHide(local: string): boolean {
    const alone = this.bare.match(new RegExp(`(?<![\\w$.])${literal(local)}(?![\\w$.]|::)`, 'g'))?.length ?? 0;
    const isImportBare = this.language === 'go' ? this.code.includes(`${local} "`) : this.language !== 'rust';
    return alone > Number(isImportBare);
  }
}

function memberUses({ language, text = '', removedText = '' }: Writing, today: Scope, errors: Errors): Use[] {
  const namespaces = new Map([...today.namespaces, ...namespacesIn(text, language)].slice(0, MOST_NAMESPACES));
  // An edit of Go may show no import, and its compiler names the package.
  for (const name of language === 'go' ? errors.keys() : []) {
    const [local = '', member] = name.split('.');
    if (member && !name.includes('/') && !namespaces.has(local)) namespaces.set(local, local);
  }
  const separator = language === 'rust' ? '::' : '.';
  const used = [...namespaces].filter(([local]) => text.includes(local + separator));
  const bare = used.length > 0 ? BARE[language](text) : '';
  return used.flatMap(([local, specifier]): Use[] => {
    const qualifier = local + separator;
    // What is assigned to need not exist, `?.` allows for its absence, and a macro or a module is no member.
    const member = new RegExp(`(?<![\\w$.]|::)${literal(qualifier)}([\\w$]+)(?![\\w$]| ?=[^=]|\\?\\.|![({[]|::)`, 'g');
    const names = unique(Array.from(bare.matchAll(member), ([, name = '']) => name))
      .filter((name) => name !== 'default' && !(name in Object.prototype) && !hasWord(removedText, qualifier + name))
      .filter(
        (name) => errors.has(name) || errors.has(qualifier + name) || today.needs([local, specifier], qualifier + name),
      );
    return names.length > 0 ? [{ specifier, names, onlyNames: true, qualifier }] : [];
  });
}

function crateUses({ text = '', imports }: Writing, today: Scope, errors: Errors): Use[] {
  const named = [...errors.keys()].filter((name) => usesRustPath(text, name));
  // A glob import, or any other that holds the name, can bring a module of that name into scope.
  const imported = today.bare.match(/\b(?:use|extern crate) [^;]{1,4000}/g)?.join(' ') ?? '';
  const starts = imported.includes('*') ? [] : bareRust(text).match(/(?<![\w:.$])[a-z][a-z\d_]*(?=::\w)/g);
  const plain = unique(starts ?? []).filter(
    (name) =>
      !NO_CRATE.test(name) && !hasWord(imported, name) && usesRustPath(today.bare, name) && !today.mayHide(name),
  );
  return unique([...named, ...plain])
    .filter((name) => !imports.some(({ specifier }) => specifier.split('::')[0] === name))
    .map((specifier) => ({ specifier, names: [] }));
}

export function qualifiedUses(writing: Writing, today: Scope, errors: Errors): Use[] {
  const { language, text = '' } = writing;
  // Without the file, only an error can speak against a name.
  if (today.code === '' && ![...errors.keys()].some((name) => text.includes(name))) return [];
  return [...(language === 'rust' ? crateUses(writing, today, errors) : []), ...memberUses(writing, today, errors)];
}
