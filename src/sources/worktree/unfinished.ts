import type { GitOperation } from '../../model/report/lessons.ts';
import { entriesOf, readText, statOf } from '../folders.ts';
import { gitDirOf } from '../project.ts';

/** Read from the files that `git status` goes by, since starting git would slow every run. */
export function unfinishedIn(checkout: string): GitOperation | undefined {
  const folder = gitDirOf(checkout);
  const marks = new Set(entriesOf(folder).map(({ name }) => name));
  // A rebase picks and merges on its way, so it comes first.
  if (marks.has('rebase-merge')) return 'rebase';
  if (marks.has('rebase-apply')) return statOf(`${folder}/rebase-apply/applying`) ? 'am' : 'rebase';
  if (marks.has('MERGE_HEAD')) return 'merge';
  // Between two commits of a series, only the list of those to come is left.
  const todo = marks.has('sequencer') ? readText(`${folder}/sequencer/todo`) : undefined;
  if (marks.has('CHERRY_PICK_HEAD') || todo?.startsWith('pick')) return 'cherry-pick';
  return marks.has('REVERT_HEAD') || todo?.startsWith('revert') ? 'revert' : undefined;
}
