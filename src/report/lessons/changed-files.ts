import type { Action, Command } from '../../model/action.ts';
import { isGenerated } from '../../rules/references/generated.ts';
import { wasDone } from '../evals/deed.ts';

/** What a shell command writes is mostly a log or a build's output, and counts only where it looks like source. */
const isSource = (path: string): boolean =>
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|swift|rb|php|cs|[ch](?:pp)?|vue|svelte|s?css)$/.test(path) && !isGenerated(path);

const editedInPlace = ({ program, files }: Command): string[] =>
  /^(?:g?sed|perl)$/.test(program)
    ? files.filter(({ op, keeps }) => op === 'write' && keeps).map(({ path }) => path)
    : [];

/** The files that shell commands first made and in the end deleted. */
function scratchFilesOf(actions: Action[]): Set<string> {
  const wasMade = new Map<string, boolean>();
  const scratch = new Set<string>();
  for (const { commands } of actions.filter(wasDone))
    for (const { op, path, keeps } of commands.flatMap(({ files }) => files)) {
      if (op !== 'write' && op !== 'delete') continue;
      if (!wasMade.has(path)) wasMade.set(path, op === 'write' && !keeps);
      if (op === 'delete' && wasMade.get(path)) scratch.add(path);
      else scratch.delete(path);
    }
  return scratch;
}

/** Tells which of the project's files each of a session's actions changed. `nameOf` gives nothing for other files. */
export function changedFilesIn(
  actions: Action[],
  nameOf: (path: string) => string | undefined,
): (action: Action) => string[] {
  const scratch = scratchFilesOf(actions);
  const named = (paths: string[]): string[] => paths.flatMap((path) => nameOf(path) ?? []);
  return ({ call, commands, writes, deletes }) => {
    if (call.outcome !== 'ok' || writes.length + deletes.length === 0) return [];
    const paths = [...writes, ...deletes];
    if (call.verb === 'edit') return named(paths);
    const inPlace = named(commands.flatMap(editedInPlace));
    return named(paths.filter((path) => !scratch.has(path))).filter((path) => isSource(path) || inPlace.includes(path));
  };
}
