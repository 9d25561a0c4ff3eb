import { countBy, groupBy, sumBy, unique } from '../../src/common/collections.ts';
import { findChains } from '../../src/lineage/chains.ts';
import { openModel } from '../../src/lineage/classifier/model.ts';
import { classify } from '../../src/lineage/classify.ts';
import { markReverts } from '../../src/lineage/reverts.ts';
import type { FailureType } from '../../src/model/report/failures.ts';
import type { Turn } from '../../src/model/turn.ts';
import type { Label, LabelledStory } from './corpus.ts';
import { examplesOf, isPushback, kindLabelOf, ownerOf, train } from './training.ts';

/** One label, beside what a model that never saw its owner made of the prompt. */
export interface Verdict {
  owner: string;
  label: Label;
  turn?: Turn;
  type?: FailureType;
}

/** Leaves out one owner at a time. Weights, feature choice and calibration all come from the other owners. */
export function crossValidate(stories: LabelledStory[]): Verdict[] {
  const examples = examplesOf(stories);
  return [...groupBy(stories, ownerOf)].flatMap(([owner, own]) => {
    const model = openModel(train(examples.filter((example) => example.owner !== owner)));
    return own.flatMap(({ turns, pairs }) => {
      classify(turns, { model });
      markReverts(turns);
      const types = new Map<Turn | undefined, FailureType>(
        findChains(turns).map(({ corrections, type }) => [corrections[0], type]),
      );
      return pairs.map(({ label, turn }) => ({ owner, label, turn, type: types.get(turn) }));
    });
  });
}

const share = (part: number, whole: number): string => (part / whole || 0).toFixed(3);

function tally(
  verdicts: Verdict[],
  isTrue: (verdict: Verdict) => boolean,
  isFound: (verdict: Verdict) => boolean,
): string {
  const [truths, found] = [verdicts.filter(isTrue), verdicts.filter(isFound)];
  const hits = found.filter(isTrue).length;
  const scores = [share(hits, found.length), share(hits, truths.length), share(2 * hits, found.length + truths.length)];
  return `P ${scores[0]}, R ${scores[1]}, F1 ${scores[2]} (${truths.length} labelled)`;
}

export const pushbackScore = (verdicts: Verdict[]): string =>
  tally(
    verdicts,
    ({ label }) => isPushback(label),
    ({ turn }) => turn?.kind === 'correction',
  );

function isKindRight({ label, turn }: Verdict): boolean {
  if (label.kind === 'N' || label.kind === 'X') return !turn;
  return turn?.kind === 'root' || turn?.kind === (isPushback(label) ? 'correction' : kindLabelOf(label.kind));
}

function calibrationRows(verdicts: Verdict[]): string[] {
  const scored = verdicts.filter(({ turn }) => turn?.pushback !== undefined);
  const chanceOf = ({ turn }: Verdict): number => turn?.pushback ?? 0;
  const bands = groupBy(scored, (verdict) => Math.floor(chanceOf(verdict) * 5));
  return [...bands]
    .sort(([a], [b]) => a - b)
    .map(([, band]) => {
      const were = band.filter(({ label }) => isPushback(label)).length;
      return `  ${band.length} prompts given ${share(sumBy(band, chanceOf), band.length)}: ${share(were, band.length)} were pushback`;
    });
}

export function describe(verdicts: Verdict[]): string {
  const human = verdicts.filter(({ label }) => label.kind !== 'N' && label.kind !== 'X');
  const nudges = verdicts.filter(({ label }) => label.kind === 'N');
  const typed = verdicts.filter(({ label, type }) => label.type && type);
  const commonest = Math.max(...Object.values(countBy(typed, ({ label }) => label.type ?? '')));
  const reverts = tally(
    verdicts,
    ({ label }) => label.reverts === true,
    ({ turn }) => (turn?.reverts.length ?? 0) > 0,
  );
  return [
    `Pushback: ${pushbackScore(verdicts)}`,
    ...unique(verdicts.map(({ owner }) => owner)).map(
      (owner) => `  ${owner}: ${pushbackScore(verdicts.filter((verdict) => verdict.owner === owner))}`,
    ),
    'Calibration:',
    ...calibrationRows(verdicts),
    `Kinds right: ${share(verdicts.filter(isKindRight).length, verdicts.length)}`,
    `Failure types right: ${share(typed.filter(({ label, type }) => label.type === type).length, typed.length)} (always the commonest: ${share(commonest, typed.length)})`,
    `Rollbacks: ${reverts}`,
    `Prompts found: ${share(human.filter(({ turn }) => turn).length, human.length)}`,
    `Nudges folded: ${share(nudges.filter(({ turn }) => !turn).length, nudges.length)}`,
  ].join('\n');
}
