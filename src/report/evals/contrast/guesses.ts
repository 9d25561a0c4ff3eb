import { names } from '../../../actions/args.ts';
import { must, mustNot } from '../../../checks/check.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import { type Deed, folderOf, isInProject, nameOf, stemOfFile } from '../deed.ts';
import { matcherOf } from '../match.ts';
import type { Contrast, Proposal } from './contrast.ts';
import { editsDue } from './work.ts';

/** How soon after a wrong guess the agent has to find what it sought. */
const REACH = 4;
const FIRST_STEPS = 4;
const COMMON_NAMES = names(
  'src app lib pkg internal index route page layout main mod __init__ package readme skill types config utils',
);
const WORKSPACES = names('apps packages crates services libs');
const SEARCHES = must('tool', 'search');

/** A file or folder of this name could be about anything. */
export const isCommonName = (name: string): boolean => COMMON_NAMES.has(name.toLowerCase());

export const parentOf = (path: string): string => nameOf(folderOf(path).slice(0, -1));

/** A monorepo's packages have files of the same name, for different ends. */
function packageOf(path: string): string | undefined {
  const [top = '', name] = path.split('/', 2);
  return WORKSPACES.has(top) ? name : undefined;
}

/** `logging.go` and `logger.go`. Another agent would come to a file of another name only by chance. */
function isNamedAlike(guess: string, real: string): boolean {
  const [wanted = [], found = []] = [guess, real].map((path) =>
    nameOf(path).toLowerCase().split(/[._-]/).slice(0, -1).filter(Boolean),
  );
  const isTest = (part: string): boolean => part === 'test' || part === 'spec';
  const parts = wanted.filter((part) => !isTest(part));
  const alike = parts.filter((part) => found.some((other) => other.slice(0, 4) === part.slice(0, 4)));
  return alike.length > 0 && alike.length * 4 >= parts.length * 3 && wanted.some(isTest) === found.some(isTest);
}

/** A search of a folder seeks a text, wherever it is. Any other guess seeks a file. */
export const seeksText = ({ action: { call } }: Deed, path: string): boolean =>
  call.verb === 'search' && !nameOf(path).includes('.');

/**
 * Where the record does not show what took the place of a guess, a case is fair only if the request itself led to it:
 * the agent opened code of a telling name in one of its first steps.
 */
export const isFirstGuess = ({ reads }: Deed, stepsBefore: number): boolean =>
  stepsBefore < FIRST_STEPS && reads.some((path) => !isCommonName(stemOfFile(path)) && !path.endsWith('.md'));

/** A path that did not exist against what the agent then did to the same end, narrowest first. */
export function* proposeForGuess({ reference, replacement }: Hallucination, contrast: Contrast): Iterable<Proposal> {
  const { culprit: step } = contrast;
  if (!step) return;
  const guesses = mustNot('read', reference);
  const against = (due: Check, work: Deed): Proposal => ({
    checks: [guesses, due],
    scope: 'task',
    sides: { rejected: [step], accepted: [work] },
  });
  const later = contrast.accepted.filter(({ action }) => !action.call.subagent);
  if (seeksText(step, reference)) {
    const [term = ''] = step.action.call.pattern?.match(/\w{4,}/) ?? [];
    const again = later.filter(matcherOf(SEARCHES)).find(({ action: { call } }) => {
      const sought = call.pattern ?? call.command ?? '';
      return sought.includes(term) && !sought.includes(reference);
    });
    if (again) yield against(SEARCHES, again);
    return;
  }
  // The folder above a missing folder is no more than where the agent already was.
  const folder = nameOf(reference).includes('.') ? folderOf(reference) : '';
  const opened = later.flatMap((work) => work.reads.filter(isInProject).map((path) => ({ path, work })));
  const beside = opened.slice(0, REACH).filter(({ path }) => folder !== '' && folderOf(path) === folder);
  const found = [...opened.filter(({ path }) => path === replacement), ...beside];
  // In another folder, many files have a part of the name.
  const file = found.find(({ path }) =>
    folderOf(path) === folder
      ? isNamedAlike(reference, path)
      : stemOfFile(path) === stemOfFile(reference) &&
        !isCommonName(stemOfFile(path)) &&
        packageOf(path) === packageOf(reference),
  );
  if (file) yield against(must('read', file.path), file.work);
  const near = found.find(({ path }) => folder !== '' && folderOf(path) === folder);
  if (near && !isCommonName(parentOf(reference))) yield against(must('read', folder), near.work);
  if (!isFirstGuess(step, contrast.turn.indexOf(step))) return;
  // The task still has to be done. That says enough only if one file is all of it.
  const edit = later.find((deed) => editsDue(deed, contrast).length > 0);
  const [due] = edit ? editsDue(edit, contrast) : [];
  if (edit && due && !due.value.endsWith('/')) yield against(due, edit);
}
