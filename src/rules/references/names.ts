import { posix } from 'node:path';

export const withoutExtension = (path: string): string => path.replace(/(?<=[^/])(?:\.d)?\.\w{1,8}$/, '');

export const stemOf = (path: string): string => withoutExtension(posix.basename(path));

/** Whether `word` stands in the text as a whole, with no character of `inner` on either side. */
export function hasWord(text: string, word: string, inner = /[\w$]/): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + word.length))
    if (!inner.test(text.charAt(at - 1)) && !inner.test(text.charAt(at + word.length))) return true;
  return false;
}

export const hasName = (text: string, name: string): boolean => hasWord(text, name, /[\w$-]/);

/** `@scope/name` or `name`, from a specifier that may go on into the package. */
export const npmPackageOf = (specifier: string): string => specifier.split('/', specifier[0] === '@' ? 2 : 1).join('/');

/** Registries other than npm's take `-`, `_` and `.` alike, in either case. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '_');
