import type { Import } from '../../model/import.ts';

const TEXT = /\/\/.*|\/\*|\br(#{0,8})"[\s\S]*?(?:"\1|$)|'(?:\\.|[^'\\\n])'|"(?:\\[\s\S]|[^"\\])*"?/g;
const USE =
  /(#\[cfg\([^\n]{0,200}\s{1,80})?(?:pub(?:\([\w :]{1,40}\))? )?\b(?:use|extern crate) +(?:::)?(\w[\w\s:{},*#]{0,4000})(;)?/g;

/** Where a block comment ends. They nest. */
function commentEnd(code: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  for (let depth = 0, mark = marks.exec(code); mark; mark = marks.exec(code)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return code.length;
}

/** Rust code without its comments and strings. */
export function bareRust(code: string): string {
  let bare = '';
  let done = 0;
  TEXT.lastIndex = 0;
  for (let text = TEXT.exec(code); text; text = TEXT.exec(code)) {
    bare += code.slice(done, text.index);
    done = TEXT.lastIndex = text[0] === '/*' ? commentEnd(code, text.index) : TEXT.lastIndex;
  }
  return bare + code.slice(done);
}

/** `a::{b::C, D}` gives `a::b` with `C`, and `a` with `D`. */
function flatten(tree: string): Import[] {
  const namesByPath = new Map<string, string[]>();
  const prefixes = [''];
  for (const [, written = '', end] of `${tree},`
    .replace(/\sas\s+\w+/g, '')
    .replace(/\s/g, '')
    .matchAll(/([^{},]*)([{},])/g)) {
    const path = prefixes.at(-1) + written;
    if (end === '{') prefixes.push(path);
    else if (written) {
      const cut = path.lastIndexOf('::');
      const specifier = cut < 0 ? path : path.slice(0, cut);
      const name = cut < 0 ? 'self' : path.slice(cut + 2);
      namesByPath.set(specifier, [...(namesByPath.get(specifier) ?? []), ...(name === 'self' ? [] : [name])]);
    }
    if (end === '}' && prefixes.length > 1) prefixes.pop();
  }
  return [...namesByPath].map(([specifier, names]) => ({ specifier, names }));
}

export function rustImports(code: string): Import[] {
  return [...bareRust(code).matchAll(USE)].flatMap(([, condition, tree = '', end]) =>
    flatten(end ? tree : '').map((found) => (condition ? { ...found, optional: true as const } : found)),
  );
}
