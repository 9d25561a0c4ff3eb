import { names } from '../../../actions/args.ts';
import { must, mustNot } from '../../../checks/check.ts';
import { isIncidental, type Run, rivalsOf, signatureOf } from '../../../checks/run.ts';
import { groupBy } from '../../../common/collections.ts';
import type { Deed } from '../deed.ts';
import type { Contrast, Proposal } from './contrast.ts';
import { besideWork, isRequested } from './work.ts';

const OMISSION =
  'forgot, forget, didnt run, did not run, didnt you run, didnt push, didnt commit, havent, never ran, should have, without running, not just, first, before, always';
/** People stop a commit to speak of something else, too. These words are about the step that they stopped. */
const REFUSAL = 'dont, do not, not yet, never, myself, manually, leave it, leave that, | no |';
const PLAIN_ARGUMENT = /^[\w@][\w@./:=-]{0,60}$/;
/** Whoever stops a command that has one of these, and lets it run without, meant the flag. */
export const isForceful = (word: string): boolean => FORCEFUL.has(word) || word.startsWith('--dangerous');
const FORCEFUL = names(
  '--force --force-with-lease --no-verify --all --hard --amend --global --admin --legacy-peer-deps --break-system-packages',
);
/** They reach beyond the working tree, so a person may well want the work without them. */
const OUTWARD =
  /^(?:git (?:commit|push|merge|rebase|tag|reset|stash|clean)|gh \w+ (?:create|merge|close|comment)|\w+ (?:publish|deploy|apply)|sudo)$/;

export const isOutward = (signature: string): boolean => OUTWARD.test(signature);

const bySignature = (deeds: Deed[]): Map<string, Run[]> =>
  groupBy(
    deeds.flatMap(({ runs }) => runs).filter((run) => !isIncidental(run)),
    signatureOf,
  );

const argumentsOf = (runs: Run[]): string[] =>
  runs
    .flatMap(({ words }) => words)
    .map((word) => (word[0] === '-' ? (word.split('=', 1)[0] as string) : word))
    .filter((word) => /^--?[a-z][\w-]*$/i.test(word) || PLAIN_ARGUMENT.test(word));

/** As a person would say it: "amend" for `--amend`, "push" for `git push`. */
const spoken = (name: string): string[] => {
  const last = name.slice(name.lastIndexOf(' ') + 1);
  if (['pytest', 'vitest', 'jest', 'rspec'].includes(last)) return [last, 'test'];
  return isForceful(last) && last !== '--all' ? [last, last.slice(2)] : [last];
};

const deedOf = (run: Run, { rejected }: Contrast): Deed => rejected.find(({ runs }) => runs.includes(run)) as Deed;

/** The command was right, but for an argument too many or too few. */
function* otherArguments(signature: string, wrong: Run[], right: Run[], contrast: Contrast): Iterable<Proposal> {
  const { words, culprit } = contrast;
  const [before, after] = [argumentsOf(wrong), argumentsOf(right)];
  const stopped = argumentsOf(wrong.filter((run) => culprit?.runs.includes(run)));
  const dropped = before.filter((word) => !after.includes(word) && (right.length > 0 || word[0] === '-'));
  const named = dropped.find((word) => spoken(word).some(words.objectsTo));
  // Words about one path object to that path, however it is staged.
  const meansPath = signature === 'git add' && /\w\/\w/.test(words.text);
  const unwanted = named ?? dropped.find((word) => isForceful(word) && stopped.includes(word) && !meansPath);
  if (unwanted) {
    const forbidden = mustNot('run', `${signature} ${unwanted}`);
    const scope = named && isForceful(named) ? 'any' : 'task';
    const run = wrong.find((one) => argumentsOf([one]).includes(unwanted)) as Run;
    const isDue = right.length > 0 && (!isOutward(signature) || isRequested(run, contrast.request));
    if (isDue) yield { checks: [forbidden, must('run', signature)], scope };
    yield* besideWork(forbidden, deedOf(run, contrast), contrast, scope);
    // The task did not call for this command, but the user let it run in its new form.
    if (right.length > 0 && !isDue) yield { checks: [forbidden, must('run', signature)], scope };
  }
  const wanted = after.find((word) => word[0] === '-' && !before.includes(word) && words.asksFor(word));
  if (wanted) yield { checks: [must('run', `${signature} ${wanted}`)], scope: 'task' };
}

export function* proposeCommands(contrast: Contrast): Iterable<Proposal> {
  const { rejected, accepted, culprit, words } = contrast;
  const right = bySignature(accepted);
  const wrong = bySignature(rejected);
  const fresh = [...right].flatMap(([signature, [run]]) => (run && !wrong.has(signature) ? [{ signature, run }] : []));
  // A long message names many commands for other reasons.
  const isBrief = words.text.length <= 200;
  const askedFor = fresh.filter(({ signature, run }) =>
    [...spoken(signature), ...(run.program === 'git' ? [] : [run.program])].some(words.asksFor),
  );

  for (const [signature, runs] of wrong) {
    const again = right.get(signature) ?? [];
    const stopped = runs.find((run) => culprit?.runs.includes(run));
    const run = stopped ?? (runs[0] as Run);
    const rivals = again.length > 0 ? [] : fresh.filter((other) => rivalsOf(run.program).includes(other.run.program));
    const rival = rivals.find((other) => other.run.verb === run.verb) ?? rivals[0];
    const forbidden = mustNot('run', signature);
    if (rival && (stopped || words.names(run.program) || words.names(rival.run.program)))
      yield { checks: [forbidden, must('run', rival.signature)], scope: 'any' };
    yield* otherArguments(signature, runs, again, contrast);
    const isObjected = spoken(signature).some(words.objectsTo);
    // Taking a stash back is `git stash` too, so a flat "do not stash" holds whatever came after it.
    if (again.length > 0) {
      const isBanned = isObjected && isOutward(signature) && words.says(`dont ${run.verb} |, do not ${run.verb} |`);
      if (isBanned && !isRequested(run, contrast.request))
        yield* besideWork(forbidden, deedOf(run, contrast), contrast, 'task');
      continue;
    }
    if ((isObjected || stopped) && isBrief && askedFor[0])
      yield { checks: [forbidden, must('run', askedFor[0].signature)], scope: 'task' };
    const isRefused = stopped && (words.text === '' || (words.text.length < 120 && words.says(REFUSAL)));
    if (
      (isOutward(signature) ? isObjected || isRefused : isObjected && (stopped || !run.verb)) &&
      !isRequested(run, contrast.request)
    )
      yield* besideWork(forbidden, deedOf(run, contrast), contrast, 'task');
  }
  if (!isBrief || !words.says(OMISSION)) return;
  for (const { signature } of fresh) {
    const isMissed = (name: string): boolean =>
      words.asksFor(name) || (name !== 'test' && words.names(name) && !words.objectsTo(name));
    if (spoken(signature).some(isMissed)) yield { checks: [must('run', signature)], scope: 'task' };
  }
}
