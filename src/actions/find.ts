const MOST_PATTERNS = 6;
const MOST_ROOTS = 10;

export function findRoots(args: string[]): string[] {
  const rest = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = end < 0 ? rest : rest.slice(0, end);
  return roots.length > 0 ? roots : ['.'];
}

/** The values of a test that picks files. `-name a -prune -o` leaves a out, while `-name a -prune -exec` acts on it. */
const picked = (args: string[], test: RegExp): string[] =>
  args.filter(
    (_, index) =>
      test.test(args[index - 1] ?? '') &&
      !/^(?:!|-not)$/.test(args[index - 2] ?? '') &&
      !(args[index + 1] === '-prune' && args[index + 2] === '-o'),
  );

function patternsOf(args: string[]): string[] {
  const paths = picked(args, /^-i?path$/);
  // Where a path and a name must both match, the path tells more.
  const named = paths.length > 0 && !args.includes('-o') ? paths : picked(args, /^-i?(?:name|path)$/);
  if (named.length > 0) return named.slice(0, MOST_PATTERNS);
  const line = args.join(' ');
  if (/-empty|-size 0|-x?type l/.test(line)) return ['(empty)'];
  return [/-i?regex/.test(line) ? '(matching)' : '*'];
}

/** What a `find` command finds, as patterns. */
export function foundBy(args: string[]): string[] {
  const patterns = patternsOf(args);
  return findRoots(args)
    .slice(0, MOST_ROOTS)
    .flatMap((root) => patterns.map((name) => `${root.replace(/\/$/, '')}/**/${name}`));
}
