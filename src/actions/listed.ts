import type { Command } from '../model/action.ts';
import { foundBy } from './find.ts';
import { printedBy } from './printed.ts';
import { isUnknownPath, unknownValue, type Value } from './scope.ts';

/** What `xargs` or `find -exec` passes on from this command. */
export function listedBy(source: Command | undefined): Value[] {
  if (source?.program === 'find')
    return foundBy(source.args).map((text) => ({ text, glob: true, unknown: isUnknownPath(text) }));
  if (source?.program === 'git' && source.args.join(' ').replace(' -z', '') === 'ls-files')
    return [{ text: './**/*', glob: true }];
  const printed = source && printedBy(source);
  if (printed)
    return printed
      .trim()
      .split(/\s+/, 50)
      .map((text) => ({ text }));
  const listed = source?.program === 'ls' ? source.files.filter(({ glob }) => glob) : [];
  return listed.length > 0 ? listed.map(({ path }) => ({ text: path, glob: true })) : [unknownValue('$@')];
}

/** The listed values stand in for `mark`, or follow the other words where there is none. */
export function withListed(argv: Value[], mark: string | undefined, listed: Value[]): Value[] {
  if (mark === undefined) return [...argv, ...listed];
  return argv.flatMap((value) => {
    if (value.text === mark) return listed;
    return value.text.includes(mark)
      ? { ...value, text: value.text.replaceAll(mark, () => '$1'), unknown: true }
      : value;
  });
}
