import { posix } from 'node:path';
import type { Hallucination } from '../../model/report/hallucinations.ts';
import { isNamedIn } from './mentions.ts';
import type { Miss } from './miss.ts';
import { stemOf } from './names.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

const INSTRUCTIONS = [
  'CLAUDE.md',
  'AGENTS.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  'README.md',
  'README.rst',
  'README',
];
/** The memory that steerlog keeps in these files names wrong paths in order to warn of them. */
const WARNS =
  /(?:does not|doesn't|did not|no longer) exist|there is no\b|was not defined|not declared|do not use|don't use/i;

const RECENT_ACTIONS = 50;

/** Instructions are always read. A skill, a plan or another document counts if the agent had just opened it. */
function documentsBehind({ kind, reference, usedIn, action }: Miss, trail: Trail, survey: Survey): string[] {
  const near = kind === 'file' ? reference : usedIn;
  const folder = near ? posix.dirname(near) : (trail.inProject(action.cwd) ?? '.');
  const index = trail.actions.indexOf(action);
  const opened = trail.actions
    .slice(Math.max(0, index - RECENT_ACTIONS), index)
    .flatMap(({ reads }) => reads.filter((path) => /\.(?:md[cx]?|rst)$/.test(path)));
  return [
    ...INSTRUCTIONS.flatMap((name) => survey.above(folder, name)),
    ...opened.flatMap((path) => trail.inProject(path) ?? []),
  ];
}

/** The line of the project's own documents that gives the wrong name. */
export function causeOf(miss: Miss, trail: Trail, survey: Survey): Hallucination['cause'] {
  const { kind, reference } = miss;
  for (const file of trail.isHere ? documentsBehind(miss, trail, survey) : []) {
    // A file in a subfolder gives paths from there.
    const local = kind === 'file' ? posix.relative(`/${posix.dirname(file)}`, `/${reference}`) : reference;
    const text = survey.worktree.read(file) ?? '';
    if (!text.includes(stemOf(reference))) continue;
    // What the agent wrote there itself is an effect, and not the cause.
    if (trail.changes().some(({ path, added }) => path.endsWith(posix.basename(file)) && added?.includes(reference)))
      continue;
    const names = (line: string): boolean => [reference, local].some((form) => isNamedIn(line, kind, form));
    const index = text.split('\n').findIndex((line) => names(line) && !WARNS.test(line));
    if (index >= 0) return { file, line: index + 1 };
  }
  return undefined;
}
