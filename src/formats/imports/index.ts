import { type Import, type Language, languageOf } from '../../model/import.ts';
import { goImports } from './go.ts';
import { javascriptImports } from './javascript.ts';
import { pythonImports } from './python.ts';
import { rustImports } from './rust.ts';

const MAX_CHARACTERS = 500_000;

/** Code that holds none of a reader's words has no imports, and is not scanned. A search is quick from a rare letter. */
const READERS: Record<Language, { words: string[]; read(code: string): Import[] }> = {
  javascript: { words: ['mport', 'quire(', 'from '], read: javascriptImports },
  python: { words: ['mport'], read: pythonImports },
  go: { words: ['import', '/'], read: goImports },
  rust: { words: ['use ', 'extern crate'], read: rustImports },
};

/** The imports in a file's text, or in a piece of it such as an edit. It loads no parser, and skips comments and strings. */
export function importsIn(path: string, code: string): Import[] {
  const language = languageOf(path);
  const reader = language && READERS[language];
  return reader?.words.some((word) => code.includes(word)) ? reader.read(code.slice(0, MAX_CHARACTERS)) : [];
}

/** Those of `imports`, or those of their names, that `others` lack. */
export function importsMissingFrom(others: Import[], imports: Import[]): Import[] {
  return imports.flatMap((item) => {
    const same = others.filter(({ specifier }) => specifier === item.specifier);
    if (same.length === 0) return [item];
    const known = new Set(same.flatMap(({ names }) => names));
    const names = item.names.filter((name) => !known.has(name));
    return names.length > 0 ? [{ ...item, names, onlyNames: true as const }] : [];
  });
}
