import { wentWell } from './deeds.ts';
import type { Suspect } from './import-excuses.ts';
import { holdsName } from './past.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';
import { reliesOn } from './written.ts';

/** Whether a file, as the agent had read it, already had the import, or had what the import asks for. */
export function wasSeen(
  { writing, file, item, symbol, error, absence }: Suspect,
  trail: Trail,
  { worktree, resultOf }: Survey,
): boolean {
  function lastRead(path: string): string[] {
    const whole = `${trail.root}/${path}`;
    const read = trail.actions.findLast(
      (action, index) =>
        index < writing.index &&
        action.reads.length === 1 &&
        action.reads[0] === whole &&
        action.writes.length === 0 &&
        wentWell(action),
    );
    return read ? resultOf(read) : [];
  }
  // An edit shows by itself which imports are new.
  if (writing.dropped === 'all' && lastRead(file).some((code) => reliesOn({ path: file, code }, item, symbol)))
    return true;
  if (error || !absence || absence.kind === 'squat') return false;
  return (absence.soughtIn ?? []).some(
    (path) => !holdsName(worktree.read(path) ?? '', absence) && lastRead(path).some((text) => holdsName(text, absence)),
  );
}
