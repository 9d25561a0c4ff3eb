import { must, mustNot } from '../../../checks/check.ts';
import { signatureOf } from '../../../checks/run.ts';
import { unique } from '../../../common/collections.ts';
import type { Change } from '../../../model/event.ts';
import type { Check } from '../../../model/report/evals.ts';
import { addsText, type Deed, holdsText, importsAdded, nameOf, PUBLISHES } from '../deed.ts';
import type { Contrast, Proposal } from './contrast.ts';
import { sharedEdit } from './work.ts';

const MAX_CHANGES = 60;
const DEFINES = /(?:func|function|def|fn|class|type|interface|struct|enum|const|let|var|\))[ *]$/;
const QUALIFIED_CALL = /\b[a-z]\w{1,30}\.(\w{3,40})(?=\()/g;

const changesOf = (deeds: Deed[]): Change[] => deeds.flatMap(({ changes }) => changes);

/** A name that the accepted step coined cannot be known to an agent that never heard the correction. */
function coins({ added = '' }: Change, name: string): boolean {
  const at = added.indexOf(name);
  return (
    at >= 0 && (DEFINES.test(added.slice(Math.max(0, at - 10), at)) || /^ :?= /.test(added.slice(at + name.length)))
  );
}

/** With nothing to forbid, a case is fair only if the agent could have known: the project has it, or the request names it. */
const wasKnowable = ([first]: Check[], { words, request }: Contrast): boolean =>
  words.says('existing, already, we use, we have, helper, i said, i told, i asked') ||
  request.names(first?.value ?? '');

/** The task was to edit that file, or to write that commit or pull request. */
function workAround(change: Change, contrast: Contrast): Check[] {
  if (change.path !== '') return sharedEdit(contrast, change.path);
  const deed = contrast.rejected.find(({ changes }) => changes.includes(change));
  const run = deed?.runs.find(({ verb }) => PUBLISHES.test(verb ?? ''));
  return run ? [must('run', signatureOf(run))] : [];
}

/** The accepted step took the text out again, or wrote the same thing anew without it. */
function isTakenBack(text: string, change: Change, right: Change[], { culprit }: Contrast): boolean {
  const isRedone = change.path === '' || culprit?.changes.includes(change);
  return right.some(
    ({ path, op, added, removed }) =>
      path === change.path && !holdsText(added, text) && (isRedone || op === 'write' || holdsText(removed, text)),
  );
}

const packageOf = (specifier: string): string =>
  specifier.includes('.') ? specifier : specifier.split('/', specifier[0] === '@' ? 2 : 1).join('/');

function* proposeImports(wrong: Change[], right: Change[], contrast: Contrast): Iterable<Proposal> {
  const { words } = contrast;
  const importsOf = (change: Change): string[] =>
    importsAdded(change)
      .filter((name) => name[0] !== '.')
      .map(packageOf);
  const isNamed = (name: string): boolean => words.names(name) || words.objectsTo(nameOf(name));
  const isDropped = (name: string): boolean =>
    right.some(({ droppedImports }) => droppedImports?.some(({ specifier }) => packageOf(specifier) === name));
  const after = unique(right.flatMap(importsOf));
  const before = new Map(wrong.flatMap((change) => importsOf(change).map((name) => [name, change] as const)));
  const wanted = after
    .filter((name) => !before.has(name) && (words.asksFor(name) || words.asksFor(nameOf(name))))
    .map((name) => must('import', name));
  const gone = [...before].filter(
    ([name, change]) => !after.includes(name) && (isDropped(name) || isTakenBack(name, change, right, contrast)),
  );
  for (const [name, change] of gone) {
    const [work] = [...wanted, ...workAround(change, contrast)];
    const isSwap = wanted.length === 1 && (gone.length === 1 || isNamed(name));
    if (work && (isSwap || isNamed(name)))
      yield { checks: [mustNot('import', name), work], scope: isSwap && isNamed(name) ? 'any' : 'task' };
  }
  if (wanted.length === 1 && wasKnowable(wanted, contrast)) yield { checks: wanted, scope: 'task' };
}

function* proposeTexts(wrong: Change[], right: Change[], contrast: Contrast): Iterable<Proposal> {
  const { asksFor, objectsTo, says } = contrast.words;
  const terms = contrast.words.terms();
  const wanted = terms
    .map((term) => term.replace(/\(\)$/, ''))
    .filter(
      (term) =>
        /^[\w.-]+$/.test(term) &&
        !/^[A-Za-z][a-z]*$/.test(term) &&
        asksFor(term) &&
        !wrong.some(({ added }) => holdsText(added, term)),
    )
    .filter((term) => right.some((change) => addsText(change, term)) && !right.some((change) => coins(change, term)))
    .map((term) => must('write', term));
  const redone = wrong.filter(({ path }) => right.some((change) => change.path === path));
  // "Instead of sleeping" means `time.Sleep`.
  const calls = (says('instead of, rather than, dont, no, not, without, avoid, why') ? redone : []).flatMap(
    ({ added = '' }) => [...added.matchAll(QUALIFIED_CALL)],
  );
  const methods = unique(calls.map(([, method = '']) => method)).filter(objectsTo);
  // A plain word is telling only if the rejected step brought it in, and the accepted step does wholly without it.
  const plain = contrast.words
    .refused()
    .filter((word) => word.length > 2 && !contrast.request.names(word))
    .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()])
    .filter(
      (word) =>
        !right.some(({ added }) => holdsText(added, word)) && right.some(({ removed }) => holdsText(removed, word)),
    );
  const unwanted = [
    ...terms.filter(objectsTo),
    ...(says('em dash, em dashes, emdash, emdashes') ? ['—'] : []),
    ...plain,
    ...unique(calls.flatMap(([call, method = '']) => (methods.includes(method) ? [call] : []))),
  ];
  for (const term of unwanted) {
    const change = redone.find((one) => addsText(one, term) && isTakenBack(term, one, right, contrast));
    const [work] = change ? [...wanted, ...workAround(change, contrast)] : [];
    if (work) yield { checks: [mustNot('write', term), work], scope: 'task' };
  }
  if (wanted.length > 0 && wasKnowable(wanted, contrast)) yield { checks: wanted.slice(0, 1), scope: 'task' };
}

export function* proposeCode(contrast: Contrast): Iterable<Proposal> {
  const wrong = changesOf(contrast.rejected).slice(-MAX_CHANGES);
  const right = changesOf(contrast.accepted).slice(0, MAX_CHANGES);
  if (wrong.length === 0 || right.length === 0) return;
  yield* proposeImports(wrong, right, contrast);
  yield* proposeTexts(wrong, right, contrast);
}
