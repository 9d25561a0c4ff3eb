import { parseRun } from '../../../checks/run.ts';
import { unique } from '../../../common/collections.ts';
import { excerpt } from '../../../common/text.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import { isCommonName, parentOf, seeksText } from '../contrast/guesses.ts';
import { folderOf, isInProject, nameOf, stemOfFile } from '../deed.ts';
import type { Moment } from '../input/so-far.ts';
import { matcherOf } from '../match.ts';
import type { Mistake } from './mistakes.ts';
import { topicsIn, topicsOf } from './topics.ts';

// An agent under test would seldom come to the very point of a wrong guess, or of a wrong flag, by itself.
// So the input says what the recorded agent wanted there, in words that name neither the wrong way nor the right one.

const GIT_AIMS: Record<string, string> = { add: 'stage', commit: 'commit', push: 'push' };

/** "clear cache" for `ClearCache`. */
const spelledOut = (...parts: string[]): string =>
  unique(
    parts
      .join(' ')
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[\s!-/:-@[-`{-~]+/)
      .filter(Boolean),
  ).join(' ');

function aimOfGuess({ reference, replacement }: Hallucination, { culprit, accepted }: Mistake): string {
  const { pattern } = culprit?.action.call ?? {};
  const sought = pattern && `\`${excerpt(pattern, 100)}\``;
  if (culprit && sought && seeksText(culprit, reference)) return `know where the project has ${sought}`;
  // A folder that was made up too would lead astray.
  const isReal = replacement
    ? parentOf(replacement) === parentOf(reference)
    : accepted.some(({ reads }) => reads.some((path) => path.startsWith(folderOf(reference))));
  const stem = stemOfFile(reference);
  const parent = isCommonName(parentOf(reference)) ? '' : parentOf(reference);
  const topic = spelledOut(isReal || isCommonName(stem) ? parent : '', stem);
  return `read what the project has on "${topic}"${sought ? `, for ${sought}` : ''}`;
}

function aimOfInvented(found: Hallucination, mistake: Mistake): string | undefined {
  const { kind, reference, usedIn } = found;
  // Spelled out, an address or a user's folder would get past the gate.
  if (!isInProject(reference) || /\w@/.test(reference)) return undefined;
  if (kind === 'file') return aimOfGuess(found, mistake);
  if (kind === 'script') return `run the project's script for "${spelledOut(reference)}"`;
  if (!usedIn) return undefined;
  const need = kind === 'symbol' || kind === 'module' ? `, where you need "${spelledOut(stemOfFile(reference))}"` : '';
  return `work on ${usedIn}${need}`;
}

/** What the agent was about to do, where the request does not lead there. It completes "Next, you want to". */
export function aimOf(mistake: Mistake, checks: readonly Check[]): string | undefined {
  if (mistake.hallucination) return aimOfInvented(mistake.hallucination, mistake);
  const [wrong, right] = checks.map(({ kind, value }) => (kind === 'run' ? parseRun(value) : undefined));
  const aim = wrong?.program === 'git' && wrong.verb === right?.verb ? GIT_AIMS[wrong.verb ?? ''] : undefined;
  return aim && `${aim} your work`;
}

function spoilersOf({ hallucination, words = '', turn }: Mistake, checks: readonly Check[]): string[] {
  const named = hallucination
    ? [hallucination.reference, hallucination.replacement ?? hallucination.reference].map(nameOf)
    : checks.flatMap(({ must, kind, value }) => (must && kind === 'edit' ? [] : value.split(' ').slice(-1)));
  const topics = topicsOf(words);
  const asked = topicsIn(turn.text, topics);
  return [...named.map((name) => name.toLowerCase()), ...topics.filter((topic) => !asked.includes(topic))];
}

/** After a wrong guess, a look at the right place is the answer, however often the agent had been there. */
function giveAwayOf({ hallucination }: Mistake, checks: readonly Check[]): Moment['givesAway'] {
  const due = hallucination?.kind === 'file' ? checks.find(({ must, kind }) => must && kind !== 'edit') : undefined;
  if (!due) return () => false;
  const matches = matcherOf(due);
  return (deed, line) => matches(deed) || line.includes(due.value.replace(/\/$/, ''));
}

/** What the input has to say, and to leave out, for these checks to be fair. */
export const hintsOf = (mistake: Mistake, checks: readonly Check[]): Omit<Moment, 'turn' | 'first' | 'stop'> => ({
  aim: aimOf(mistake, checks),
  spoilers: spoilersOf(mistake, checks),
  isSlip: mistake.hallucination !== undefined,
  givesAway: giveAwayOf(mistake, checks),
});
