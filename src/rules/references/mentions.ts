import { posix } from 'node:path';
import type { Miss } from './miss.ts';
import { hasWord, withoutExtension } from './names.ts';

const OWN_CODE = { before: /[`'"]$/, after: /^ (?:module|file|function|helper|class|folder|directory)\b/ };
const PACKAGE = {
  before: /(?:[`'"]|\b(?:use|using|with|via|import|from|install|(?:npm|pnpm|yarn|bun|uv|cargo) (?:add|i)) (?:the )?)$/,
  after: /^ (?:package|library|lib|module|crate)\b/,
};
const SCRIPT = {
  before: /(?:[`'"]|\b(?:(?:npm|pnpm|yarn|bun) run|npm|pnpm|yarn|bun|make) (?:[\w=-]+ ){0,2})$/,
  after: /^ (?:script|target|recipe)\b/,
};

/** `lint` and `requests` are English too. They count as names only where the sentence uses them so. */
function names(text: string, name: string, kind: Miss['kind']): boolean {
  if (!/^[A-Za-z]?[a-z]+$/.test(name)) return hasWord(text, name.toLowerCase(), /[\w-]/);
  const { before, after } = kind === 'script' ? SCRIPT : kind === 'package' || kind === 'squat' ? PACKAGE : OWN_CODE;
  for (const { index } of text.matchAll(new RegExp(`(?<![\\w-])${name}(?![\\w-])`, 'gi'))) {
    const [start, rest] = [text.slice(Math.max(0, index - 60), index), text.slice(index + name.length).slice(0, 12)];
    const isInPath = kind !== 'script' && (/^(?:\/|\.\w|\()/.test(rest) || start.endsWith('import '));
    if (isInPath || before.test(start) || after.test(rest)) return true;
  }
  return false;
}

function spellings(kind: Miss['kind'], reference: string): string[] {
  if (kind === 'package')
    return [reference, /^(?:@[^/]+\/[^/]+|[\w-]+(?=\/|\.\w+$|$))/.exec(reference)?.[0] ?? reference];
  if (kind !== 'module') return [reference];
  const path = reference.replace(/^[@~#]?[./]+|^crate::/, '');
  const stem = reference.includes('/') ? withoutExtension(path) : path.replace(/\.|::/g, '/');
  return [reference, stem.split('/').slice(-2).join('/')];
}

/** Whether a text for people gives this name. */
export function isNamedIn(text: string, kind: Miss['kind'], reference: string): boolean {
  const plain = text.toLowerCase().replaceAll('\\', '/');
  return spellings(kind, reference).some((name) => plain.includes(name.toLowerCase()) && names(plain, name, kind));
}

/** A name that the user gave is the user's mistake. */
export function isNamedByUser({ kind, reference, suggestion }: Miss, prompts: string[]): boolean {
  const base = posix.basename(reference);
  // A user who gave only the name of a file that does exist left its folder for the agent to guess.
  const isBaseWrong = kind === 'file' && base.includes('.') && posix.basename(suggestion ?? '') !== base;
  return prompts.some((prompt) => isNamedIn(prompt, kind, reference) || (isBaseWrong && isNamedIn(prompt, kind, base)));
}
