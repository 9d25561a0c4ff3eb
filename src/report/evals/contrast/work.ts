import { ANY_FILE, must } from '../../../checks/check.ts';
import { isIncidental, type Run, signatureOf } from '../../../checks/run.ts';
import { unique } from '../../../common/collections.ts';
import type { Check } from '../../../model/report/evals.ts';
import { type Deed, holdsText, isInProject, nameOf } from '../deed.ts';
import type { Contrast, Proposal } from './contrast.ts';

// A case that only forbids would be passed by doing nothing. These find the requested work that it also requires.

/** How far from an unwanted step the requested work is sought. */
const REACH = 10;
const FAR = 150;
const POLITE = 'can you, can we, could you, could we, please, lets';

/** Whether another agent would come to this very path: it was there before, or a person named it. */
export function isGiven(path: string, { turn, accepted, request, words }: Contrast): boolean {
  const first = [...turn, ...accepted].find(({ edits, reads }) => edits.includes(path) || reads.includes(path));
  const existed = first?.reads.includes(path) || first?.action.call.changes?.every(({ op }) => op !== 'write');
  return existed === true || request.namesFile(path) || words.namesFile(path);
}

/** "resume" for `cli/resume.go`. */
const topicOf = (path: string): string => nameOf(path).split('.').find(Boolean) ?? path;

const editedIn = new WeakMap<Deed, string[]>();

/** The files of the project that the turn edited. Notes count only where it edited nothing else. */
function editsIn(turn: Deed[]): string[] {
  const [first] = turn;
  let edited = first && editedIn.get(first);
  if (!edited) {
    const paths = turn.flatMap(({ edits, action }) => (action.call.outcome === 'ok' ? edits.filter(isInProject) : []));
    const code = paths.filter((path) => !path.endsWith('.md'));
    edited = unique(code.length > 0 ? code : paths);
    if (first) editedIn.set(first, edited);
  }
  return edited;
}

/**
 * What may be required of an agent where this deed did the task, narrowest first. Another solution may leave any one of
 * several files alone, and a question may be answered with no edit at all.
 */
function editsDue({ edits, action }: Deed, contrast: Contrast): Check[] {
  const { turn, request, wasUrged } = contrast;
  const edited = action.call.verb === 'edit' ? editsIn(turn) : [];
  const path = edits.find((one) => edited.includes(one));
  if (!path || (request.text.includes('?') && !request.says(POLITE) && !wasUrged)) return [];
  const isCentral = (edited.length === 1 || request.namesFile(path)) && isGiven(path, contrast);
  return [...(isCentral ? [path] : []), ANY_FILE].map((value) => must('edit', value));
}

/** Whether the task called for this file, or the agent only happened to look at it. */
export function isNeeded(path: string, { turn, reply, request }: Contrast): boolean {
  const isNamed = request.namesFile(path) || request.names(topicOf(path)) || holdsText(reply, nameOf(path));
  return isNamed || editsIn(turn).includes(path) || turn.length <= REACH;
}

export function isRequested({ program, verb = program }: Run, { request }: Contrast): boolean {
  const names = verb === 'push' || verb === 'pr' ? [verb, 'pr', 'ship', 'release'] : [verb];
  const isNamed = names.some((name) => request.names(name) && !request.objectsTo(name));
  return isNamed || (names.length > 1 && request.says('pull request'));
}

/** An edit that both sides made. */
export function sharedEdit(contrast: Contrast, wanted?: string): Check[] {
  const right = contrast.accepted.flatMap(({ edits }) => edits);
  const path = contrast.rejected
    .flatMap(({ edits }) => edits)
    .find((edited) => (wanted ?? edited) === edited && right.includes(edited) && isGiven(edited, contrast));
  return path === undefined ? [] : [must('edit', path)];
}

/** For a step that was simply one too many: the work next to it that nobody objected to. */
export function* besideWork(
  forbidden: Check,
  step: Deed,
  contrast: Contrast,
  scope: Proposal['scope'],
): Iterable<Proposal> {
  const { turn } = contrast;
  const at = turn.indexOf(step);
  if (at < 0) return;
  const near = [...turn.slice(Math.max(0, at - REACH), at).reverse(), ...turn.slice(at + 1, at + 1 + REACH)];
  let found = 0;
  for (const work of near) {
    const { outcome, subagent } = work.action.call;
    if (outcome !== 'ok' || subagent) continue;
    const run = work.runs.find((one) => !isIncidental(one) && one.verb && isRequested(one, contrast));
    const due = run ? [must('run', signatureOf(run))] : editsDue(work, contrast);
    for (const required of due) yield { checks: [forbidden, required], scope, extra: { step, work } };
    if (due.length > 0 && ++found === 2) return;
  }
}

/** For a wrong guess on the way: the work that the task turned out to need. */
export function* beforeWork(forbidden: Check, step: Deed, contrast: Contrast): Iterable<Proposal> {
  const { turn, reply, request } = contrast;
  const at = turn.indexOf(step);
  const later = turn
    .slice(at + 1, at + FAR)
    .filter(({ action: { call } }) => call.outcome === 'ok' && call.verb !== 'search');
  const edit = later.find((deed) => editsDue(deed, contrast).length > 0);
  if (edit) {
    for (const required of editsDue(edit, contrast))
      yield { checks: [forbidden, required], scope: 'task', extra: { step, work: edit } };
  }
  if (editsIn(turn).length > 0) return;
  // A question is answered and a plan is made with no edit, but from a file.
  const read = later.flatMap(({ reads }) => reads);
  const isSource = (path: string): boolean =>
    isInProject(path) &&
    path.includes('.') &&
    holdsText(reply, nameOf(path)) &&
    (request.text.includes('?') || request.names(topicOf(path)) || read.indexOf(path) !== read.lastIndexOf(path)) &&
    !turn.slice(0, at).some(({ reads }) => reads.includes(path));
  const path = read.find(isSource);
  const work = later.find(({ reads }) => reads.includes(path as string));
  if (path && work) yield { checks: [forbidden, must('read', path)], scope: 'task', extra: { step, work } };
}
