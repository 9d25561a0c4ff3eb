import { resolve } from 'node:path';
import { plural } from '../../common/text.ts';
import { jsonLines } from '../../render/evals-jsonl.ts';
import { CASE_VERSION, parseCases } from '../../report/evals/parse.ts';
import { appendToCaseFile } from '../../sinks/case-file.ts';
import { print } from '../../sinks/terminal.ts';
import { statOf } from '../../sources/folders.ts';
import { outputPath } from '../bundle.ts';
import { type ContextOptions, openContext } from '../context.ts';
import { KEPT_FILE } from '../outputs.ts';
import { type CaseOptions, chooseCases, loadCases, pinned, readCaseText } from './cases.ts';

export async function keep(ids: string[], options: CaseOptions & ContextOptions & { into?: string }): Promise<void> {
  const context = openContext(options);
  const { gate, machine } = context;
  const path = options.into ? resolve(machine.cwd, options.into) : outputPath(context, KEPT_FILE);
  const before = statOf(path) ? await readCaseText(path) : '';
  const kept = new Set(parseCases(path, before).map(({ id }) => id));
  const chosen = chooseCases(await loadCases(context, options), ids);
  const fresh = chosen.filter(({ id }) => !kept.has(id));

  // What a person edits comes first. What follows from it, or means something on this machine alone, is left out.
  const lines = fresh.map((item) => {
    const { id, checks, rubric, scope, input, origin, source, expected_behavior, needsJudge, sourceNodeIds, ...rest } =
      pinned(item, context);
    const from = origin && { ...origin, location: undefined };
    return { id, checks, rubric, scope, input, ...rest, origin: from, version: CASE_VERSION };
  });
  const separator = /[^\r\n]$/.test(before.slice(-1)) ? '\n' : '';
  if (fresh.length > 0) appendToCaseFile(path, gate.clear(KEPT_FILE, separator + jsonLines(gate.redact(lines))));
  for (const { id } of chosen)
    if (kept.has(id)) print(gate.pass(`${id} is already in ${path}, and stays as it is there.\n`));
  if (fresh.length > 0) print(gate.pass(`Kept ${plural(fresh.length, 'case')} in ${path}. Read it, then commit it.\n`));
}
