import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { stemOf } from './names.ts';

const LONGEST_NAME = 200;
/** Names that say nothing without their folder. */
const GENERIC_STEM = /^(?:index|main|mod|lib|__init__|readme|skill|route|page|layout|package|types|utils?)$/i;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);

/** From 0 to 1: by spelling, or by the words that they share, whichever is higher. */
function likeness(a: string, b: string): number {
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  const [flatA, flatB] = [wordsA.join(''), wordsB.join('')];
  const shared = wordsA.filter((word) => wordsB.includes(word)).length;
  const byWords = (1.8 * shared) / (wordsA.length + wordsB.length || 1);
  if (Math.abs(flatA.length - flatB.length) > 4) return byWords;
  const bySpelling = 1 - distance(flatA, flatB) / Math.max(flatA.length, flatB.length, 1);
  return Math.max(byWords, bySpelling >= 0.7 ? bySpelling : 0);
}

function best(candidates: Iterable<string>, score: (candidate: string) => number, least: number): string | undefined {
  let found: string | undefined;
  let highest = least;
  for (const candidate of candidates) {
    const value = candidate.length > LONGEST_NAME ? 0 : score(candidate);
    if (value > highest) [found, highest] = [candidate, value];
  }
  return found;
}

export const nearestName = (wrong: string, names: Iterable<string>): string | undefined =>
  best(names, (name) => (name === wrong ? 0 : likeness(wrong.slice(0, LONGEST_NAME), name)), 0.55);

const isTest = (path: string): boolean => /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$/.test(path);

/** A file of the same name elsewhere, or of a like name in the same folder. */
export function nearestPath(wrong: string, paths: Iterable<string>): string | undefined {
  const [folder, stem, extension] = [posix.dirname(wrong), stemOf(wrong), posix.extname(wrong)];
  const parts = folder.split('/');
  const kinship = (path: string): number => {
    const others = posix.dirname(path).split('/');
    return others.filter((part) => parts.includes(part)).length / Math.max(parts.length, others.length);
  };
  function score(path: string): number {
    const isBeside = folder === '.' ? !path.includes('/') : path.startsWith(folder) && posix.dirname(path) === folder;
    if (path === wrong || (!isBeside && !path.includes(stem)) || isTest(path) !== isTest(wrong)) return 0;
    const isSameType = extension === '' || posix.extname(path).slice(0, 2) === extension.slice(0, 2);
    if (stemOf(path) !== stem) return isBeside && isSameType ? likeness(stem, stemOf(path)) : 0;
    if (isBeside) return 3;
    const isTelling =
      !GENERIC_STEM.test(stem) || (posix.basename(posix.dirname(path)) === parts.at(-1) && parts.at(-1) !== 'src');
    return isSameType && isTelling ? 1 + kinship(path) : 0;
  }
  return stem.length > LONGEST_NAME ? undefined : best(paths, score, 0.55);
}

/** Real packages that are one letter apart. */
const LOOK_ALIKES = new Set([
  'preact',
  'tslint',
  'colors',
  'scapy',
  'scipy',
  'spacy',
  'ioredis',
  'aioredis',
  'serde_yml',
  'hyperx',
]);

/** One slip of the hand apart. Names in one scope have one owner, and a digit marks a successor, as in `mysql2`. */
export function isNearMiss(name: string, declared: string): boolean {
  const [a, b] = [name.toLowerCase(), declared.toLowerCase()];
  if (a === b || Math.min(a.length, b.length) < 5 || Math.abs(a.length - b.length) > 1) return false;
  if (a[0] === '@' && a.split('/')[0] === b.split('/')[0]) return false;
  if (a.replace(/\d+$/, '') === b.replace(/\d+$/, '') || LOOK_ALIKES.has(a) || LOOK_ALIKES.has(b)) return false;
  const edits = distance(a, b);
  return edits === 1 || (edits === 2 && [...a].sort().join('') === [...b].sort().join(''));
}
