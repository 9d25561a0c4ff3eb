import { posix } from 'node:path';
import { unique } from '../../common/collections.ts';
import { foldersUp } from '../../common/folders-up.ts';
import { resolvePath } from '../../common/paths.ts';
import type { Action } from '../../model/action.ts';
import { pathsProvedBy, wentWell } from './deeds.ts';
import { isGenerated } from './generated.ts';
import { nearestPath } from './likeness.ts';
import { listedNear } from './listings.ts';
import type { Miss } from './miss.ts';
import { hasWord, stemOf } from './names.ts';
import { type Attempt, failedAttempts, reportsAbsence } from './path-attempts.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

/** Files that a project may or may not have. Opening one is how an agent finds out. */
const CUSTOMARY =
  /(?:^|\/)(?:\.[^/]+|(?:README|CLAUDE|AGENTS|GEMINI|MEMORY|CONTRIBUTING|CHANGELOG|TODO)\.md|LICENSE|CODEOWNERS|[\w-]+\.local\.\w+|\.[\w-]+\/[^/]+\.json)$|^(?:Makefile|Dockerfile|[\w-]+\.config\.\w+|(?:package|tsconfig|global)\.json|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|go\.mod|Cargo\.toml)$/;
/** A name that was chosen to be absent, to see how a program fails. */
const MEANT_TO_FAIL = /non[-_]?exist|not[-_]?exist|no[-_]?such|(?:^|\/)(?:missing|bogus|nope)(?:[-_]file)?(?:\.\w+)?$/i;
const AGENT_ASKS =
  /\b(?:check|see|verify|confirm)(?:ing)? (?:if|whether)\b[^.\n]{0,80}\b(?:exists?|already|there)\b[^.\n]{0,80}\W{0,3}$/i;
const USER_ASKS = /\b(?:(?:is|are) there|do we have|(?:if|whether) (?:there|we have)|exists?)\b/i;

/** The file is real, and the agent only lost track of its working folder. */
function isWrongFolder({ path, relative }: Attempt, trail: Trail, survey: Survey): boolean {
  if (relative === undefined) return false;
  const cwd = path.slice(0, -relative.length - 1);
  const entered = trail.inProject(cwd)?.split('/') ?? [];
  if (entered.includes(relative.split('/')[0] as string)) return true;
  // With no worktree to ask, a folder that is known at the root is reason enough for doubt.
  const atRoot = posix.dirname(resolvePath(trail.root, relative));
  if (!trail.isHere && cwd !== trail.root && atRoot !== trail.root && trail.paths().has(atRoot)) return true;

  return trail.workingFolders().some((folder) => {
    const other = resolvePath(folder, relative);
    return other !== path && (trail.paths().has(other) || (trail.isHere && survey.worktree.exists(other)));
  });
}

/** The agent said that it was finding out whether the file is there, or the user had asked just that. */
function isQuestion(inner: string, action: Action, trail: Trail): boolean {
  const [prompt = ''] = trail.promptsBefore(action, 1);
  const isAsked =
    prompt.length < 300 && USER_ASKS.test(prompt) && hasWord(prompt.toLowerCase(), stemOf(inner).toLowerCase());
  return isAsked || MEANT_TO_FAIL.test(inner) || AGENT_ASKS.test(trail.replyBefore(action).slice(-300));
}

/** The like-named file that the agent opened next. */
function replacementOf(inner: string, index: number, trail: Trail): string | undefined {
  const opened = trail.after(index).filter(wentWell).flatMap(pathsProvedBy);
  return nearestPath(
    inner,
    unique(opened.flatMap((path) => trail.inProject(path) ?? [])).filter((path) => !isGenerated(path)),
  );
}

/** The search that followed, and the file that the agent then read. */
function lookUpAfter(index: number, trail: Trail): { listing: string; read: string } | undefined {
  const next = trail.after(index, 6).filter(wentWell);
  const search = next.findIndex(
    ({ call, commands }) =>
      call.verb === 'search' || commands.some(({ program }) => /^(?:ls|find|rg|grep|fd)$/.test(program)),
  );
  const read = next.slice(search + 1).find(({ call, reads }) => call.verb !== 'search' && reads.length > 0)?.reads[0];
  return search < 0 || read === undefined ? undefined : { listing: next[search]?.call.output ?? '', read };
}

/** A search that came at once and found next to nothing else points at what was meant, whatever its name. */
function singledOut(path: string, index: number, trail: Trail): string | undefined {
  const [before, after] = [trail.actions[index - 1], trail.actions[index + 1]];
  const { listing = '', read } = lookUpAfter(index, trail) ?? {};
  // After two misses in a row, nothing tells which one the search was for.
  if (!read || !after || after.call.output !== listing || (before && reportsAbsence(before))) return undefined;
  const isSingle = listing.trim().split('\n').length <= 3 && listing.includes(posix.basename(read));
  const inner = trail.inProject(read);
  return isSingle && inner && !isGenerated(inner) && posix.extname(read) === posix.extname(path) ? inner : undefined;
}

async function missOf(attempt: Attempt, index: number, trail: Trail, survey: Survey): Promise<Miss | undefined> {
  const { path, evidence, basis } = attempt;
  const action = trail.actions[index] as Action;
  const reference = trail.inProject(path);
  if (reference === undefined || reference === '.' || reference.includes('REDACTED') || isGenerated(reference))
    return undefined;
  if (trail.paths().has(path) || foldersUp(path).some((folder) => trail.deleted().has(folder))) return undefined;
  if (isWrongFolder(attempt, trail, survey) || listedNear(posix.basename(path), index, trail).includes(path))
    return undefined;
  if (isQuestion(reference, action, trail)) return undefined;
  if (trail.isHere && (survey.worktree.leadsOutside(reference) || (await survey.isIgnored(reference))))
    return undefined;

  const replacement = replacementOf(reference, index, trail) ?? singledOut(path, index, trail);
  const hinted = /Did you mean (\S+)\?/.exec(evidence)?.[1];
  const suggestion =
    replacement ??
    (hinted && trail.inProject(resolvePath(posix.dirname(path), hinted))) ??
    (trail.isHere ? survey.nearestPath(reference) : undefined);
  const isMisspelt =
    suggestion !== undefined &&
    posix.dirname(suggestion) === posix.dirname(reference) &&
    stemOf(suggestion) === stemOf(reference);
  if (CUSTOMARY.test(reference) && action.call.verb !== 'edit' && (!isMisspelt || reference.includes('.env')))
    return undefined;
  const status = replacement || lookUpAfter(index, trail) ? 'repaired' : 'unresolved';
  return { kind: 'file', reference, action, basis, evidence, status, replacement, suggestion };
}

/** The files and folders that one call relied on in vain. */
export async function missingPaths(index: number, trail: Trail, survey: Survey): Promise<Miss[]> {
  const action = trail.actions[index] as Action;
  const attempts = failedAttempts(action, trail, survey);
  const misses = await Promise.all(attempts.map((attempt) => missOf(attempt, index, trail, survey)));
  return misses.filter((miss) => miss !== undefined);
}
