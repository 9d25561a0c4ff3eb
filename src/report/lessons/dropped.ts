import { posix } from 'node:path';
import { packagesAddedBy } from '../../actions/installs.ts';
import { unique } from '../../common/collections.ts';
import { listed } from '../../common/format.ts';
import { excerpt } from '../../common/text.ts';
import { commitMadeBy, gitStepsOf } from '../../lineage/undoing.ts';
import type { Turn } from '../../model/turn.ts';
import type { Draft } from './draft.ts';
import { type Material, PLAIN_PATH } from './material.ts';
import { QUOTED, withoutFiller } from './own-words.ts';
import { contentWords, shareIn } from './words.ts';

const LONGEST_REASON = 180;
const GIVES_REASON =
  /\b(?:too (?!many times)\w+|because|since|overkill|over-?engineer\w*|unnecessary|not (?:worth|needed|necessary)|(?:don't|do not) (?:need|want)|the risk|(?:breaks|broke|slower|worse|flaky)\b)/i;
const ONLY_UNDOES =
  /^(?:please )?(?:revert|undo|roll ?back|scrap|drop|remove) (?:all )?(?:that|this|it)(?: change| again)?(?:[,.:;!]| -|$) ?/i;

/** What the agent brought in: packages, or else files. */
function namesOf(undone: Turn[], { projectPath }: Material): { names: string[]; arePackages: boolean } {
  const actions = undone.flatMap((turn) => turn.actions);
  const packages = unique(actions.flatMap(packagesAddedBy)).filter((name) => PLAIN_PATH.test(name));
  const files = unique(
    actions.flatMap(({ writes, session }) => writes.flatMap((path) => projectPath(path, session) ?? [])),
  );
  return { names: (packages.length > 0 ? packages : files).slice(0, 2), arePackages: packages.length > 0 };
}

/** The task that the work was for, if its prompt states one in a few words. */
function taskOf(turn: Turn, { saidIn }: Material): string | undefined {
  const [sentence = ''] =
    turn.kind === 'correction' || turn.kind === 'question' ? [] : saidIn(turn, (_, index) => index === 0);
  const task = withoutFiller(sentence).replace(/[.?!]$/, '');
  return task.length <= 100 && !task.endsWith(':') && contentWords(task).size >= 2 ? task : undefined;
}

function revertCommitOf({ actions }: Turn): string | undefined {
  const reverting = actions.find((action) => gitStepsOf(action).some(({ does }) => does === 'revert'));
  return reverting && commitMadeBy(reverting.call);
}

/** The abandoned turns that a prompt replaced by a rewind. */
function rewoundBy(turn: Turn): Turn[] {
  const undone: Turn[] = [];
  for (let at = turn.previous; at?.status === 'abandoned' && at !== turn.parent; at = at.previous) undone.push(at);
  return turn.status === 'accepted' ? undone.reverse() : [];
}

function droppedBy(turn: Turn, material: Material): Draft | undefined {
  const wasSpoken = turn.reverts.length > 0;
  const undone = (wasSpoken ? turn.reverts : rewoundBy(turn)).filter(material.isTrusted);
  const [first] = undone;
  if (!first || (!wasSpoken && !GIVES_REASON.test(turn.text.slice(0, 2000)))) return undefined;
  const { names, arePackages } = namesOf(undone, material);
  if (names.length === 0) return undefined;

  const earlier = contentWords(first.text.slice(0, 2000));
  const sentences = material
    .saidIn(turn, (_, index) => index < 4)
    .map((sentence) => withoutFiller(withoutFiller(sentence).replace(ONLY_UNDOES, '')))
    .filter(
      (sentence) =>
        !sentence.includes(QUOTED) &&
        contentWords(sentence).size >= 2 &&
        shareIn(contentWords(sentence), earlier) < 0.8,
    );
  const reason = sentences.find((sentence) => GIVES_REASON.test(sentence));
  const stems = contentWords(names.map((name) => posix.parse(name).name).join(' '));
  const namesIt = reason !== undefined && shareIn(stems, contentWords(reason)) > 0;
  // People also rewind to say the same thing better, so there the reason must name what was dropped.
  const said = wasSpoken ? (reason ?? sentences[0]) : namesIt && reason;
  if (!said) return undefined;

  const task = taskOf(first, material);
  const code = listed(names.map((name) => `\`${name}\``));
  const commit = revertCommitOf(turn);
  const isClear =
    said === reason &&
    said.length <= LONGEST_REASON &&
    (namesIt || arePackages || (task && turn.complaint !== 'broken'));
  return {
    kind: 'pitfall',
    key: `dropped ${turn.text.slice(0, 400)}`,
    text: `${arePackages ? code : `A change to ${code}`}${task ? ` for "${task}"` : ''}: "${excerpt(said, LONGEST_REASON)}"`,
    note: commit && `reverted in \`${commit}\``,
    turns: [...undone, turn],
    count: 1,
    confidence: isClear ? 0.6 : 0.3,
  };
}

/** Work that was thrown away. It is worth a line of the memory only if the user said why. */
export const droppedApproaches = (material: Material): Draft[] =>
  material.turns
    .filter(({ reverts, previous }) => reverts.length > 0 || previous?.status === 'abandoned')
    .flatMap((turn) => droppedBy(turn, material) ?? []);
