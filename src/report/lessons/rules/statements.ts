import { afresh } from '../../../common/afresh.ts';
import { sumBy } from '../../../common/collections.ts';
import { remembered } from '../../../common/remembered.ts';
import { sigmoid } from '../../../lineage/classifier/linear.ts';
import { bySession } from '../../../lineage/work.ts';
import type { Recall } from '../../../model/analysis.ts';
import type { Statement } from '../../../model/teaching.ts';
import type { Turn } from '../../../model/turn.ts';
import { ownSentences, QUOTED, withoutFiller } from '../own-words.ts';
import { secondHandTest } from '../second-hand.ts';
import { contentWords } from '../words.ts';
import { type Cue, CueTable, type Worded, worded } from './cue-table.ts';
import { forms } from './forms.ts';
import { type RuleModel, shippedRuleModel } from './model.ts';
import { signsAgainst, signsFor, signsInPrompt, signsInReply } from './signs.ts';
import { wordingOf } from './wording.ts';

// Scores are log-odds that a sentence outlives its task. A trained model and written cues each give one. They err on
// different sentences, so their mean is more precise than either.
const BASE = -3.45;
/** The cues are not tried below this score of the model, which spares most runs the compiling of their patterns. */
const WORTH_CUES = -1.5;
/** The cues know only some ways to state a rule, so they cannot say no more firmly than this. */
const LOWEST_CUED = -2;
/** A false rule costs more than a missed one. */
const CAUTION = 0.25;
const LOWEST_KEPT = -0.75;
/** A sign against of this weight, such as "for now" or a question, keeps a sentence doubtful whatever the model says. */
const GRAVE_DOUBT = -2.5;
/** The best score of such a sentence, and of one that makes no sense by itself. */
const FRAGMENT = -0.2;
/** A form of less weight needs signs in the sentence itself. */
const WEAK_FORM = 1;

const LONGEST_SENTENCE = 400;
/** How many of the agent's first steps count as its reaction. */
const REACTION = 8;

const INSTRUCTION_FILE = /(?:^|\/)(?:(?:CLAUDE|AGENTS|GEMINI)(?:\.local)?|memory\/[\w-]+)\.md$/;
const REASON = /(?<=.{12})(?: (?:because|since|as that|as it|otherwise)|(?:,| -) (?:it|that|this))\b/;

type Weighed = Pick<Cue, 'name' | 'weight'>;

const tableOf = remembered((cues: () => Cue[]) => new CueTable(cues()));

/** Whether the agent kept what was said in an instruction file or a memory of its own. */
const wroteItDown = ({ actions }: Turn): boolean =>
  actions
    .slice(0, REACTION)
    .some(({ writes }) => writes.some((path) => path.endsWith('.md') && INSTRUCTION_FILE.test(path)));

export const isCandidate = (sentence: string): boolean =>
  sentence.length <= LONGEST_SENTENCE && !sentence.includes(QUOTED);

/** The model's score for each of a prompt's own sentences. Rules come in short prompts that push back. */
export function learnedScores(turn: Turn, model: RuleModel, sentences = ownSentences(turn)): number[] {
  const setting =
    0.8 * (turn.pushback ?? 0) -
    0.5 * Math.log(1 + turn.text.length / 200) -
    (turn.previous ? 0 : 0.5) +
    (wroteItDown(turn) ? 1 : 0);
  return sentences.map((sentence) =>
    isCandidate(sentence) ? model(withoutFiller(sentence)) + setting : Number.NEGATIVE_INFINITY,
  );
}

/** What the turn as a whole says about each of its sentences. */
function contextOf(turn: Turn, sentences: string[]): Weighed[] {
  const reaction = turn.events
    .slice(0, REACTION * 4)
    .filter(({ kind }) => kind === 'reply' || kind === 'call')
    .slice(0, REACTION);
  const reply = reaction.find((event) => event.kind === 'reply')?.text.slice(0, 300) ?? '';
  const own = sentences.join(' ');
  const facts: [boolean, string, number][] = [
    [turn.kind === 'correction', 'a correction', 0.5],
    [turn.prompt?.via === 'decline', 'a declined call', 0.3],
    [turn.previous === undefined, 'sets a task', -0.5],
    [own.length > 600 || turn.text.length > 1500, 'a long prompt', -0.7],
    [wroteItDown(turn), 'the agent wrote it down', 1.2],
  ];
  return [
    ...facts.filter(([holds]) => holds).map(([, name, weight]) => ({ name, weight })),
    ...tableOf(signsInPrompt).find(worded(own)),
    ...tableOf(signsInReply).find(worded(reply.trim())),
  ];
}

/** A reason speaks of the case at hand, even when the rule is general, so it raises no doubt. */
function doubtsIn(sentence: Worded): Weighed[] {
  const reasonAt = sentence.text.endsWith('?') ? -1 : sentence.text.search(REASON);
  return tableOf(signsAgainst).find(reasonAt < 0 ? sentence : worded(sentence.text.slice(0, reasonAt)));
}

/** The strongest form counts in full, and a second one for a third. */
function weigh(sentence: Worded): Weighed[] {
  const [first, second] = tableOf(forms).find(sentence);
  if (!first) return [];
  const signs = tableOf(signsFor).find(sentence);
  if (first.weight < WEAK_FORM && sumBy(signs, ({ weight }) => weight) < WEAK_FORM) return [];
  const support = second && second.weight > WEAK_FORM ? [{ name: second.name, weight: second.weight / 3 }] : [];
  return [first, ...support, ...signs, ...doubtsIn(sentence)];
}

function statementsIn(turn: Turn, model: RuleModel): Omit<Statement, 'turn'>[] {
  const sentences = ownSentences(turn);
  let context: Weighed[] | undefined;
  return learnedScores(turn, model, sentences).flatMap((learned, index) => {
    if (learned < WORTH_CUES) return [];
    const own = withoutFiller(sentences[index] as string);
    const sentence = worded(own.replaceAll('–', '-').replaceAll('—', ' - '));
    const found = weigh(sentence);
    // Nothing around it counts for a sentence that is this unlike a rule.
    const isCued = sumBy(found, ({ weight }) => weight) >= WEAK_FORM;
    if (isCued) context ??= contextOf(turn, sentences);
    const cues = isCued ? [...found, ...(context ?? [])] : found;
    const cued = Math.max(LOWEST_CUED, BASE + sumBy(cues, ({ weight }) => weight));
    const score = (learned + cued) / 2 - CAUTION;
    if (score < LOWEST_KEPT) return [];
    const doubts = doubtsIn(sentence);
    const { text, isWhole } = wordingOf(sentences, index);
    // A rule inside a task would have the next agent do the task again.
    const standsAlone = isWhole && !doubts.some(({ name }) => name === 'a task');
    if (contentWords(text).size === 0) return [];
    const mayBeSure = standsAlone && doubts.every(({ weight }) => weight > GRAVE_DOUBT);
    const confidence = sigmoid(mayBeSure ? score : Math.min(score, FRAGMENT));
    return { text, standsAlone, confidence, cues: cues.map(({ name }) => name) };
  });
}

/** The sentences in which the user may have stated a rule, in order. */
export function findStatements(
  turns: Turn[],
  { model = shippedRuleModel(), recall = afresh }: { model?: RuleModel; recall?: Recall } = {},
): Statement[] {
  const isSecondHand = secondHandTest(turns);
  const statements: Statement[] = [];
  for (const [session, own] of bySession(turns)) {
    const grounds = own.map(({ kind, pushback }) => [kind, pushback]);
    const said = recall(session, 'statements', grounds, () => own.map((turn) => statementsIn(turn, model)));
    for (const [index, turn] of own.entries()) {
      for (const statement of said[index] ?? [])
        if (!isSecondHand(turn, statement.text)) statements.push({ ...statement, turn });
    }
  }
  return statements;
}
