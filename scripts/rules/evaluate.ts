import { unique } from '../../src/common/collections.ts';
import { SURE } from '../../src/report/lessons/draft.ts';
import { mergeRules } from '../../src/report/lessons/rules/merge.ts';
import { openRuleModel, type RuleModel } from '../../src/report/lessons/rules/model.ts';
import { findStatements, learnedScores } from '../../src/report/lessons/rules/statements.ts';
import type { LabelledStory } from '../classifier/corpus.ts';
import { ownerOf, trainRules } from './training.ts';

const FOLDS = 5;
const RECALLS = [0.15, 0.3, 0.4];

interface Outcome {
  isRule: boolean;
  /** Whether it gave a line of the memory. */
  isFound: boolean;
  /** That of its best sentence, without the cues. */
  score: number;
}

function outcomesOf({ turns, pairs }: LabelledStory, model: RuleModel): Outcome[] {
  const stating = new Set(
    mergeRules(findStatements(turns, { model }), turns).flatMap((rule) =>
      rule.confidence >= SURE && !rule.obsolete ? rule.turns : [],
    ),
  );
  return pairs.map(({ label, turn }) => ({
    isRule: label.rule === true,
    isFound: turn !== undefined && stating.has(turn),
    score: Math.max(-Number.MAX_VALUE, ...(turn ? learnedScores(turn, model) : [])),
  }));
}

/** Each session is judged by itself, with a model that saw no repository of its owner. */
export function crossValidate(stories: LabelledStory[]): Outcome[] {
  const owners = unique(stories.map(ownerOf));
  const foldOf = (story: LabelledStory): number => owners.indexOf(ownerOf(story)) % FOLDS;
  return unique(stories.map(foldOf)).flatMap((fold) => {
    const model = openRuleModel(trainRules(stories.filter((story) => foldOf(story) !== fold)));
    return stories.filter((story) => foldOf(story) === fold).flatMap((story) => outcomesOf(story, model));
  });
}

export function describe(outcomes: Outcome[]): string {
  const rulesIn = (some: Outcome[]): number => some.filter(({ isRule }) => isRule).length;
  const share = (part: number, whole: number): string => `${(part / whole).toFixed(2)} (${part} of ${whole})`;
  const all = rulesIn(outcomes);
  const line = (name: string, found: Outcome[]): string =>
    `${name}: precision ${share(rulesIn(found), found.length)}, recall ${share(rulesIn(found), all)}`;
  const ranked = outcomes.toSorted((a, b) => b.score - a.score);
  const ends = ranked.flatMap(({ isRule }, index) => (isRule ? index + 1 : []));
  const found = outcomes.filter(({ isFound }) => isFound);
  return [
    ...RECALLS.map((recall) => line('model alone', ranked.slice(0, ends[Math.ceil(recall * all) - 1]))),
    line('model and cues', found),
  ].join('\n');
}
