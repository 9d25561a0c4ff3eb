import { posix } from 'node:path';
import { append } from '../../common/collections.ts';
import { normalizePath, resolvePath } from '../../common/paths.ts';
import type { Action } from '../../model/action.ts';
import type { Import } from '../../model/import.ts';
import { type MessageForm, namesIn } from './messages.ts';
import { packageOf, tailOf, type Writing } from './written.ts';

/** A compiler's or a runtime's word that an import failed. */
export interface ImportError {
  /** Of the action, in its session. */
  index: number;
  /** A module, a package or a symbol, as the message spells it. */
  name: string;
  isSymbol: boolean;
  /** The name of the file that holds the import, if the message gives it. */
  importer?: string;
  line: string;
  /** The program text that the call ran in place of a file, as with `node -e`. */
  code?: string;
}

const MODULE: MessageForm[] = [
  ['Cannot find ', /Cannot find (?:module|package) ['"]([^'"]+)['"]/],
  ['resolve ', /(?:Could not resolve|Can't resolve|[Ff]ailed to resolve import) ['"]([^'"]+)['"]/],
  ['Module not found ', /Module not found ['"]([^'"]+)['"]/],
  ['built-in module', /No such built-in module: (\S+)/],
  ['import specifier', /Package import specifier "([^"]+)" is not defined/],
  ['found for module', /file not found for module `(\w+)`/],
  ['load url', /Failed to load url (\S+)/],
  ['subpath', /Package subpath '\.(\/[^']+)' is not defined/],
  ['ModuleNotFoundError', /ModuleNotFoundError: No module named '([\w.]+)'/],
  ['module provid', /(?:no required module provides|cannot find module providing) package ([\w./~-]+)/],
  ['is not in ', /package ([\w./~-]+) is not in (?:std|GOROOT)/],
  [' crate', /(?:undeclared crate or module|unlinked crate) `(\w+)`/],
];
const SYMBOL: MessageForm[] = [
  ['exported member', /no exported member (?:named )?'([\w$]+)'/],
  ['default export', /has no (default) export/],
  ['xport named', /(?:provide an export|Export) named '([\w$]+)'/],
  ['locally, but', /declares '([\w$]+)' locally, but it is not exported/],
  ['matching export', /No matching export in .* for import "([\w$]+)"/],
  ['is not exported', /['"]([\w$]+)['"] is not exported (?:by|from)/],
  ['cannot import name', /cannot import name '(\w+)' from '/],
  ["'typeof import(", /Property '([\w$]+)' does not exist on type 'typeof import\(/],
  ['has no attribute', /AttributeError: module '[\w.]+' has no attribute '(\w+)'/],
  ['is not a function', /TypeError: ([\w$]+\.[\w$]+) is not a function/],
  ['` in module `', /cannot find [\w ,]+ `(\w+)` in module `/],
  [': undefined: ', /: undefined: (\w+\.[A-Z]\w*)/],
];
const IMPORTER =
  /([^\s'"(:]{1,200}\.\w{1,6})[(:]\d+[,:]\d|(?:imported from|['"] from|\) in) ['"]?([^\s'"]*\/[^\s'"]*\.\w+)/;

/** Rust lists whole paths, and does not say which part of one is wrong. */
const rustPathsIn = (line: string): string[] =>
  (line.includes('unresolved import') && /unresolved imports? (`.*)/.exec(line)?.[1]?.match(/[\w:]+(?=`)/g)) || [];

function errorsIn(line: string, index: number): ImportError[] {
  // By far the commonest line, and never about an import.
  if (line.includes('o such file')) return [];
  const symbols = namesIn(line, SYMBOL);
  const names = [...namesIn(line, MODULE), ...symbols, ...rustPathsIn(line)];
  if (names.length === 0) return [];
  const [, located, named] = IMPORTER.exec(line) ?? [];
  const file = located ?? named;
  const importer = file && posix.basename(normalizePath(file));
  return names.map((name) => ({
    index,
    name: name.replaceAll('\\', '/'),
    isSymbol: symbols.includes(name),
    importer,
    line,
  }));
}

/** A session's import errors, by the name that they give. */
export function importErrorsOf(actions: Action[]): Map<string, ImportError[]> {
  const errors = new Map<string, ImportError[]>();
  actions.forEach(({ call, commands }, index) => {
    if (!call.missing) return;
    const code = commands.find(
      (command) => command.code !== undefined && command.script === undefined && !command.program.endsWith('sh'),
    )?.code;
    for (const line of call.missing)
      for (const error of errorsIn(line, index)) append(errors, error.name, { ...error, code });
  });
  return errors;
}

/** The ways in which an error may spell the module of an import. */
export function moduleSpellings({ specifier }: Import, writing: Writing): string[] {
  const { language, path } = writing;
  if (language === 'go') return [specifier];
  if (language === 'javascript') {
    const name = packageOf(specifier, language);
    return name
      ? [specifier, name, specifier.slice(name.length)]
      : [specifier, resolvePath(posix.dirname(path), specifier)];
  }
  const separator = language === 'rust' ? '::' : '.';
  const isRelative = specifier[0] === '.';
  const parts = isRelative ? tailOf(specifier, writing).split('/') : specifier.split(separator);
  const spans = parts.map((_, at) => (isRelative ? parts.slice(at) : parts.slice(0, at + 1)).join(separator));
  return specifier.endsWith('.') ? [] : spans;
}
