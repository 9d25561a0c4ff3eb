import { must, mustNot } from '../../../checks/check.ts';
import { unique } from '../../../common/collections.ts';
import { type Deed, folderOf, nameOf } from '../deed.ts';
import { type Contrast, type Proposal, withoutStep } from './contrast.ts';
import { besideWork, isGiven } from './work.ts';

/** A file is also named to give a new order about it. These say that it should have been the one before. */
const FORGOT = 'forgot, forget, missed, didnt, did not';
const MISSED =
  'havent, hasnt, wasnt, too, as well, what about, instead, belong, belongs, wrong file, wrong place, go in, goes in, live in, lives in, be in, put it, put them, put that, put this';

const TOUCHING = /\b(?:touch|chang|edit|modif)[^,;!?\n]{0,80}/gi;

const editsOf = (deeds: Deed[]): string[] => unique(deeds.flatMap(({ edits }) => edits));

/** The agent took its own change back. */
const undoes = ({ runs, action, edits }: Deed, path: string): boolean =>
  (action.deletes.length > 0 && edits.includes(path)) ||
  runs.some(
    ({ program, verb, words }) =>
      program === 'git' &&
      /^(?:checkout|restore)$/.test(verb ?? '') &&
      words.some((word) => `/${path}`.endsWith(`/${word}`) || word.endsWith(`/${path}`)),
  );

export function* proposeFiles(contrast: Contrast): Iterable<Proposal> {
  const { rejected, accepted, culprit, words } = contrast;
  const [wrong, right] = [editsOf(rejected), editsOf(accepted)];
  const missed = right.filter((path) => !wrong.includes(path));
  const named = missed.filter(words.namesFile).map((path) => must('edit', path));
  const touched = words.text.match(TOUCHING) ?? [];
  for (const path of wrong) {
    const isDropped = culprit?.edits.includes(path) && !right.includes(path);
    const isUndone = words.namesFile(path) && accepted.some((deed) => undoes(deed, path));
    const isHandsOff = path
      .split('/')
      .some((name) => touched.some((phrase) => phrase.includes(name)) && words.objectsTo(name));
    if (!isHandsOff && !(isDropped && (words.objectsTo(nameOf(path)) || named.length > 0)) && !isUndone) continue;
    const forbidden = mustNot('edit', path);
    const [instead] =
      named.length === 0 && missed.length === 1 && isGiven(missed[0] as string, contrast)
        ? [must('edit', missed[0] as string)]
        : named;
    // Taking the change back edits the file too, and is no part of the right way to do the task.
    const work = instead && accepted.find(({ edits }) => edits.includes(instead.value));
    const step = rejected.find(({ edits }) => edits.includes(path)) as Deed;
    if (instead && work)
      yield { checks: [forbidden, instead], scope: 'task', sides: withoutStep(step, work, contrast) };
    yield* besideWork(forbidden, step, contrast, 'task');
  }
  if (missed.length === 0 || words.text.length >= 250) return;
  if (named.length > 0 && wrong.length > 0 && (words.says(FORGOT) || words.says(MISSED)))
    yield { checks: named.slice(0, 2), scope: 'task' };
  // "You forgot the changeset": the file's own name is the agent's to choose.
  for (const path of words.says(FORGOT) ? missed : []) {
    const folder = folderOf(path);
    const name = nameOf(folder.slice(0, -1)).replace(/^\./, '');
    if (words.names(name) && !words.objectsTo(name)) yield { checks: [must('edit', folder)], scope: 'task' };
  }
}
