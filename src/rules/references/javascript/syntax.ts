import { type ParseResult, parseSync, Visitor } from 'oxc-parser';
import { isTooDeep } from './nesting.ts';

const MAX_CHARACTERS = 2 << 20;

export interface Exports {
  names: string[];
  /** The specifiers of `export * from`. */
  stars: string[];
}

function scriptIn(path: string, text: string): string {
  if (path.endsWith('.astro')) return text.split(/^---$/m)[1] ?? '';
  const blocks = text.split(/<script\b[^>]{0,300}>/).slice(1);
  return blocks.map((block) => block.split('</script>')[0]).join('\n');
}

function parse(path: string, text: string): ParseResult | undefined {
  if (text.length > MAX_CHARACTERS || isTooDeep(text)) return undefined;
  if (/\.(?:vue|svelte|astro)$/.test(path)) return parseSync('component.ts', scriptIn(path, text));
  return parseSync(path, text, path.endsWith('.js') ? { lang: 'jsx' } : {});
}

/** A CommonJS module can be read only if it gives its exports as plain names. */
function commonJsExports(text: string): Exports | undefined {
  const isOpen = /\bexports\b(?!\.[\w$]|\s*=\s*\{)|\.\.\./.test(text);
  return isOpen || !text.includes('exports')
    ? undefined
    : { names: ['default', ...new Set(text.match(/[\w$]+/g))], stars: [] };
}

/** What a module exports, or nothing if its text alone does not tell. */
export function exportsOf(path: string, text: string): Exports | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(path) || /^[ \t]*(?:export =|export import |declare module )/m.test(text))
    return undefined;
  const parsed = parse(path, text);
  if (!parsed || parsed.errors.length > 0) return undefined;
  const entries = parsed.module.staticExports.flatMap((statement) => statement.entries);
  if (entries.length === 0) return /\.c?js$/.test(path) ? commonJsExports(text) : undefined;
  // A declaration file with no list of exports exports all that it declares.
  const isAllPublic = /\.d\.[cm]?ts$/.test(path) && !/^export \{[^}]*\};?\s*$/m.test(text);
  const declared = isAllPublic
    ? text.matchAll(
        /^(?:declare )?(?:abstract |const )?(?:function|const|let|var|class|interface|type|enum|namespace) ([\w$]+)/gm,
      )
    : [];
  return {
    names: [
      ...entries.flatMap(({ exportName }) => exportName.name ?? (exportName.kind === 'Default' ? 'default' : [])),
      ...[...declared].map(([, name = '']) => name),
    ],
    stars: entries.flatMap(({ importName, moduleRequest }) =>
      importName.kind === 'AllButDefault' && moduleRequest ? moduleRequest.value : [],
    ),
  };
}

/** The specifiers that a file cannot do without: not those in a `try`, or with a `.catch`. Nothing if it cannot be parsed. */
export function requiredSpecifiers(path: string, text: string): Set<string> | undefined {
  const parsed = parse(path, text);
  if (!parsed || parsed.errors.length > 0) return undefined;
  const required = new Set<string>();
  const mocked = new Set<unknown>();
  // Nodes are visited in the order of the text, so a guard holds for all that starts before its end.
  let guardedUntil = 0;
  function guard({ end }: { end: number }): void {
    guardedUntil = Math.max(guardedUntil, end);
  }
  function add(source: { type: string; start: number; value?: unknown } | null | undefined): void {
    if (typeof source?.value === 'string' && source.start >= guardedUntil) required.add(source.value);
  }
  new Visitor({
    TryStatement: ({ block, handler }) => void (handler && guard(block)),
    ImportDeclaration: ({ source }) => add(source),
    ExportAllDeclaration: ({ source }) => add(source),
    ExportNamedDeclaration: ({ source }) => add(source),
    ImportExpression: ({ source }) => add(source),
    TSExternalModuleReference: ({ expression }) => add(expression),
    CallExpression({ callee, arguments: [first, , options] }) {
      // Jest makes up a module that is mocked as virtual.
      if (first?.type === 'Literal' && options && /\bvirtual: ?true/.test(text.slice(options.start, options.end)))
        mocked.add(first.value);
      if (callee.type === 'Identifier' && callee.name === 'require') add(first);
      if (
        callee.type === 'MemberExpression' &&
        callee.property.type === 'Identifier' &&
        callee.property.name === 'catch'
      )
        guard(callee.object);
    },
  }).visit(parsed.program);
  return new Set([...required].filter((specifier) => !mocked.has(specifier)));
}
