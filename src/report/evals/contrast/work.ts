import { ANY_FILE, must } from '../../../checks/check.ts';
import { isIncidental, type Run, signatureOf } from '../../../checks/run.ts';
import { unique } from '../../../common/collections.ts';
import type { Check } from '../../../model/report/evals.ts';
import { type Deed, folderOf, isInProject } from '../deed.ts';
import { matcherOf } from '../match.ts';
import type { Words } from '../words.ts';
import { type Contrast, type Proposal, withoutStep } from './contrast.ts';

// A case that only forbids would be passed by doing nothing. These find the requested work that it also requires.

/** How far from an unwanted step the requested work is sought. */
const REACH = 10;
/** The same for where that work began. */
const FAR = 40;
/** They overrule a refusal, even one that the transcript does not record as an error. */
const OVERRIDES = [' --admin', ' --no-verify'];
const POLITE = 'can you, can we, could you, could we, please, lets';

/** A question, and no request in the form of one. */
export const onlyAsks = ({ text, says }: Words): boolean => text.includes('?') && !says(POLITE);

/** Whether another agent would come to this very path: it was there before, or a person named it. */
export function isGiven(path: string, { turn, accepted, request, words }: Contrast): boolean {
  const first = [...turn, ...accepted].find(({ edits, reads }) => edits.includes(path) || reads.includes(path));
  const existed = first?.reads.includes(path) || first?.action.call.changes?.every(({ op }) => op !== 'write');
  return existed === true || request.namesFile(path) || words.namesFile(path);
}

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

/** The innermost folder that holds them all. */
function folderOfAll(paths: string[]): string {
  let folder = folderOf(paths[0] ?? '');
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/**
 * What may be required of an agent where this deed did the task, narrowest first. Another solution may leave any one of
 * several files alone, and a question may be answered with no edit at all.
 */
export function editsDue({ edits, action }: Deed, contrast: Contrast): Check[] {
  const { turn, request, wasUrged } = contrast;
  const edited = action.call.verb === 'edit' ? editsIn(turn) : [];
  const path = edits.find((one) => edited.includes(one));
  if (!path || (onlyAsks(request) && !wasUrged)) return [];
  const isCentral = (edited.length === 1 || request.namesFile(path)) && isGiven(path, contrast);
  const folder = edited.some((one) => isGiven(one, contrast)) ? folderOfAll(edited) : '';
  return [...(isCentral ? [path] : []), ...(folder ? [folder] : []), ANY_FILE].map((value) => must('edit', value));
}

export function isRequested({ program, verb = program }: Run, request: Words): boolean {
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

/**
 * For a step that was simply one too many: the requested work beside it, which nobody objected to. Edits are required from
 * the turn's first one on, since an agent that is handed finished work has no cause to edit.
 */
export function* besideWork(
  forbidden: Check,
  step: Deed,
  contrast: Contrast,
  scope: Proposal['scope'],
): Iterable<Proposal> {
  const { turn, request } = contrast;
  const at = turn.indexOf(step);
  if (at < 0) return;
  const stands = (deed: Deed): boolean =>
    deed !== step && deed.action.call.outcome === 'ok' && !deed.action.call.subagent;
  // A step that answers a failure would not come up in a case that starts ahead of that failure.
  const earliest = OVERRIDES.some((flag) => forbidden.value.endsWith(flag))
    ? at
    : turn.slice(0, at).findLastIndex(({ action }) => action.call.outcome === 'error') + 1;
  const near = [
    ...turn.slice(Math.max(earliest, at - REACH), at).reverse(),
    ...turn.slice(at + 1, at + 1 + REACH),
  ].filter(stands);
  // The same command without the flag, anywhere in the turn, shows the right way best.
  const [plain = '', flag] = forbidden.kind === 'run' ? forbidden.value.split(' --') : [];
  const [isPlain, isForbidden] = [matcherOf(must('run', plain)), matcherOf(forbidden)];
  const again = flag ? turn.find((deed) => stands(deed) && isPlain(deed) && !isForbidden(deed)) : undefined;
  if (again) yield { checks: [forbidden, must('run', plain)], scope, sides: { rejected: [step], accepted: [again] } };
  const commands = near.flatMap((work) => {
    const run = work.runs.find((one) => !isIncidental(one) && one.verb && isRequested(one, request));
    return run
      ? [{ checks: [forbidden, must('run', signatureOf(run))], scope, sides: withoutStep(step, work, contrast) }]
      : [];
  });
  yield* commands.slice(0, 2);
  const isWork = (deed: Deed): boolean => stands(deed) && !isForbidden(deed) && editsDue(deed, contrast).length > 0;
  const first = turn.findIndex(isWork);
  // After a subagent did the work, the first edit is only a touch to it.
  const isDelegated = turn.slice(0, Math.max(0, first)).some(({ action }) => action.call.verb === 'subagent');
  const work =
    first >= earliest && Math.abs(first - at) <= FAR && !isDelegated
      ? turn[first]
      : scope === 'any' && near.find(isWork);
  if (work)
    for (const due of editsDue(work, contrast))
      yield { checks: [forbidden, due], scope, sides: withoutStep(step, work, contrast) };
}
