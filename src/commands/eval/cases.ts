import { join, resolve } from 'node:path';
import { unique } from '../../common/collections.ts';
import { EXIT, fileError, SteerlogError } from '../../common/errors.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import { parseCases } from '../../report/evals/parse.ts';
import { statOf } from '../../sources/folders.ts';
import { openFile } from '../../sources/open.ts';
import { outputPath } from '../bundle.ts';
import type { Context } from '../context.ts';
import { KEPT_FILE } from '../outputs.ts';

export interface CaseOptions {
  cases?: string[];
  outDir?: string;
}

export async function readCaseText(path: string): Promise<string> {
  try {
    if (statOf(path)?.isCharacterDevice()) throw new Error('it is a device. Name a file');
    return (await openFile(path)).text();
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** The kept cases, then those of the last run. */
export const usualFiles = (context: Context, outDir?: string): string[] => [
  outputPath(context, KEPT_FILE),
  join(outputPath(context, outDir), 'evals.jsonl'),
];

/** The cases of the named files, or else the kept ones and those of the last run. Of two with one id, the first wins. */
export async function loadCases(context: Context, { cases: named, outDir }: CaseOptions): Promise<EvalCase[]> {
  const usual = usualFiles(context, outDir);
  const paths = named?.map((path) => resolve(context.machine.cwd, path)) ?? usual.filter(statOf);
  if (paths.length === 0)
    throw new SteerlogError(
      `There is no ${usual.join(' and no ')}. Run \`steerlog\` first, or name a file with --cases.`,
      EXIT.nothingToTrace,
    );
  context.inputs.push(...paths);
  const byId = new Map<string, EvalCase>();
  for (const path of paths)
    for (const item of parseCases(path, await readCaseText(path))) if (!byId.has(item.id)) byId.set(item.id, item);
  return [...byId.values()];
}

/** Those whose ids start so, with or without `eval_`. All of them when none is named. */
export function chooseCases(cases: EvalCase[], ids: string[]): EvalCase[] {
  const chosen = ids.map((wanted) => {
    const exact = cases.filter(({ id }) => id === wanted);
    const [found, other] =
      exact.length > 0 ? exact : cases.filter(({ id }) => id.startsWith(wanted) || id.startsWith(`eval_${wanted}`));
    if (found && !other) return found;
    const problem = found ? `Several cases start with "${wanted}"` : `No case has the id "${wanted}"`;
    throw new SteerlogError(`${problem}. \`steerlog eval list\` shows them.`, EXIT.usage);
  });
  return ids.length > 0 ? unique(chosen) : cases;
}

/**
 * Fills in the commit from git's history. A commit between the agent's last edit and the mistake is one that a person
 * made by hand, so that work was not uncommitted after all.
 */
export function pinned(item: EvalCase, { worktree }: Context): EvalCase {
  const { origin, branch, replayable } = item;
  if (!origin?.time || (item.commit && replayable)) return item;
  const at = (time: string): string | undefined => worktree.commitAt(Date.parse(time), branch ?? undefined);
  const commit = at(origin.time);
  if (!replayable && origin.editedAt && commit && commit !== at(origin.editedAt))
    return { ...item, commit, replayable: true, origin: { ...origin, uncommitted: [], editedAt: null } };
  return { ...item, commit: item.commit ?? commit ?? null };
}
