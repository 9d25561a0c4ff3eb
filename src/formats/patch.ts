import type { Change } from '../model/event.ts';
import { keepChange } from './keep-change.ts';

const OPS: Record<string, Change['op']> = { Add: 'write', Update: 'edit', Delete: 'delete' };

/** The lines of a diff that start with `sign`, without it. */
export function diffLines(diff: string, sign: '+' | '-'): string {
  const lines: string[] = [];
  for (const line of diff.split('\n')) if (line[0] === sign) lines.push(line.slice(1));
  return lines.join('\n');
}

/** The changes of a patch in the `*** Begin Patch` format. */
export function changesInPatch(patch: string): Change[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).flatMap((section) => {
    const [, op = '', path] = /^(Add|Update|Delete) File: (.+)/.exec(section) ?? [];
    if (!path) return [];
    const change = keepChange(path.trim(), OPS[op] ?? 'edit', diffLines(section, '+'), diffLines(section, '-'));
    const movedTo = /^\*\*\* Move to: (.+)/m.exec(section)?.[1];
    return [movedTo ? { ...change, movedTo: movedTo.trim() } : change];
  });
}
