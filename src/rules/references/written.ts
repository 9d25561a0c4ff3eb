import { posix } from 'node:path';
import { resolvePath } from '../../common/paths.ts';
import { wasRefused } from '../../common/refused.ts';
import { importsIn } from '../../formats/imports/index.ts';
import { bareRust } from '../../formats/imports/rust.ts';
import type { Action } from '../../model/action.ts';
import { type Import, type Language, languageOf } from '../../model/import.ts';
import { reliedOn } from './deeds.ts';
import { hasWord, npmPackageOf, withoutExtension } from './names.ts';

/** One change of one file of code, by an edit tool or by the shell. */
export interface Writing {
  index: number;
  path: string;
  language: Language;
  imports: Import[];
  /** `all` if nothing of the earlier file remains. */
  dropped: Import[] | 'all';
  text?: string;
  removedText?: string;
  /** The code was given to an interpreter, as with `python -c`. `path` is a stand-in, in its working folder. */
  isInline?: true;
}

/** An import, or names that code takes from a module by writing the qualifier ahead of them, as in `stock.`. */
export interface Use extends Import {
  qualifier?: string;
}

const INLINE_EXTENSIONS = new Map([
  ['python', 'py'],
  ['node', 'js'],
  ['bun', 'js'],
  ['tsx', 'js'],
]);

/** The imports of code that ran without a file, and failed. */
export function inlineWritingsOf(action: Action, index: number): Writing[] {
  return (action.call.missing ? reliedOn(action) : []).flatMap(({ program, code, script, cwd }): Writing[] => {
    const extension = INLINE_EXTENSIONS.get(program.startsWith('python') ? 'python' : program);
    const path = resolvePath(cwd, `(inline).${extension}`);
    const language = languageOf(path);
    if (code === undefined || script !== undefined || !language) return [];
    // On one line, Python's statements are parted by semicolons.
    const imports = importsIn(path, language === 'python' ? code.replace(/; ?/g, '\n') : code);
    return [{ index, path, language, imports, dropped: [], isInline: true }];
  });
}

/** The changes of code that an action made, or may have made. */
export function writingsOf(action: Action, index: number): Writing[] {
  const { call, cwd, commands, writes, deletes } = action;
  if (writes.length + deletes.length === 0) return [];
  if (wasRefused(call) || (call.outcome === 'error' && call.verb !== 'shell')) return [];
  const writings: Writing[] = [];
  function add(
    path: string,
    imports: Import[],
    dropped: Writing['dropped'],
    text?: string,
    removedText?: string,
  ): void {
    const language = languageOf(path);
    if (language) writings.push({ index, path, language, imports, dropped, text, removedText });
  }
  for (const { path, op, imports = [], droppedImports = [], added, removed } of call.changes ?? [])
    if (op !== 'delete') add(resolvePath(cwd, path), imports, op === 'write' ? 'all' : droppedImports, added, removed);
  for (const { program, stdin, files, remote } of commands) {
    if (stdin === undefined || remote || (program !== 'cat' && program !== 'tee')) continue;
    for (const { op, path, keeps } of files)
      if (op === 'write') add(path, importsIn(path, stdin), keeps ? [] : 'all', stdin);
  }
  for (const path of deletes) add(path, [], 'all');
  return writings;
}

export const isListOfNames = (text: string | undefined): text is string =>
  text !== undefined && /^[\w$\s,{}()]+$/.test(text);

/** Whether the imports hold the specifier, and with it the symbol if one is given. */
export const holds = (imports: Import[], specifier: string, symbol?: string): boolean =>
  imports.some((item) => item.specifier === specifier && (symbol === undefined || item.names.includes(symbol)));

export const usesRustPath = (code: string, name: string): boolean =>
  code.includes(name) && /^[a-z_\d]+$/.test(name) && new RegExp(`(?<![\\w:])${name}::|\\bmod ${name};`).test(code);

/** Whether a file's text relies on the module, and on the symbol if there is one. */
export function reliesOn(
  { path, code, imports = importsIn(path, code) }: { path: string; code: string; imports?: Import[] },
  { specifier, qualifier }: Use,
  symbol?: string,
): boolean {
  if (qualifier && symbol) return hasWord(code, qualifier + symbol);
  return (
    holds(imports, specifier, symbol) || (path.endsWith('.rs') && !symbol && usesRustPath(bareRust(code), specifier))
  );
}

export function drops(
  { imports, dropped, text, removedText }: Writing,
  { specifier, qualifier }: Use,
  symbol?: string,
): boolean {
  const use = `${qualifier}${symbol}`;
  if (qualifier && symbol) return !hasWord(text ?? '', use) && (dropped === 'all' || hasWord(removedText ?? '', use));
  if (dropped === 'all') return !holds(imports, specifier, symbol);
  // An edit may swap one name of a list without showing the import around it.
  if (symbol && isListOfNames(removedText) && hasWord(removedText, symbol)) return !hasWord(text ?? '', symbol);
  return holds(symbol ? dropped : dropped.filter(({ onlyNames }) => !onlyNames), specifier, symbol);
}

/** The package that a specifier names, or nothing if its form shows that it is the project's own code. */
export function packageOf(specifier: string, language: Language): string | undefined {
  if (/^(?:[./~#$]|@\/|(?:crate|self|super)\b(?:::|$))/.test(specifier)) return undefined;
  if (language === 'javascript') return npmPackageOf(specifier);
  return language === 'go' ? specifier : specifier.split(/\.|::/)[0];
}

/** How the path of the imported module must end, without an extension, as far as the specifier alone tells. */
export function tailOf(specifier: string, { path, language }: Writing): string {
  const folder = posix.dirname(path);
  if (language === 'go') return `/${specifier.split('/').slice(-2).join('/')}`;
  if (language === 'rust') return `/${specifier.replace(/^(?:(?:crate|self|super)::)+/, '').replaceAll('::', '/')}`;
  if (language === 'python') {
    const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(specifier) ?? [];
    const inner = rest.replaceAll('.', '/');
    return dots ? resolvePath(folder, '../'.repeat(dots.length - 1) + inner) : `/${inner}`;
  }
  const bare = /\.[cm]?[jt]sx?$/.test(specifier) ? withoutExtension(specifier) : specifier;
  return bare[0] === '.' ? resolvePath(folder, bare) : `/${bare.replace(/^(?:[@~#$][\w-]*\/|[#~/])/, '')}`;
}
