import { groupBy, unique } from '../../../common/collections.ts';
import { times } from '../../../common/text.ts';
import type { Statement } from '../../../model/teaching.ts';
import type { Turn } from '../../../model/turn.ts';
import { declinedBefore } from '../declines.ts';
import { type Draft, SURE, whenOf } from '../draft.ts';
import { ownSentences } from '../own-words.ts';
import { shareIn } from '../words.ts';
import { agrees, contradicts, rivalsOf, type Stance, stanceOf } from './stance.ts';

interface Rule {
  statements: Statement[];
  /** That of its surest statement. */
  stance: Stance;
  best: Statement;
  reversed?: true;
}

/** How many of the newest rules that share a word are compared with a sentence. It keeps the work linear. */
const COMPARED = 12;

const LIFTS =
  /\b(?:(?:you|we) (?:can|may)(?!'t| not)|(?:it'?s|is|are) (?:now |totally )?(?:fine|ok|okay|allowed)|feel free|no longer|any ?more|switch(?:ed|ing)? (?:back )?to|(?:moved|migrated) to|changed my mind|forget (?:what|that|the)|(?:ignore|scratch|drop) (?:what i said|(?:that|the|my) .{0,30}rule))\b/i;
const WITHDRAWS =
  /\b(?:forget|ignore|scratch|drop) (?:what i said|(?:that|the|my) .{0,30}rule)|\b(?:no need to|(?:no longer|don'?t) (?:need|have) to)\b/i;
const IS_EXCEPTION =
  /\b(?:this time|this once|just once|for now|today|for this (?!repo|project)|in this case|this one|if)\b|\?$/i;

class Rules {
  readonly all: Rule[] = [];
  private readonly byWord = new Map<string, Rule[]>();

  near({ words }: Stance): Rule[] {
    const related = [...words].flatMap((word) => [word, ...rivalsOf(word)]);
    return unique(related.flatMap((word) => this.byWord.get(word)?.slice(-COMPARED) ?? [])).filter(
      (rule) => !rule.reversed,
    );
  }

  add(statement: Statement): void {
    const stance = stanceOf(statement.text);
    const near = this.near(stance);
    const same = near.find((rule) => agrees(rule.stance, stance));
    for (const rule of near) {
      const isEarlier = rule.best.turn !== statement.turn;
      if (statement.confidence >= SURE && isEarlier && contradicts(stance, rule.stance)) rule.reversed = true;
    }
    const rule = same ?? { statements: [], stance, best: statement };
    rule.statements.push(statement);
    // The newer wording wins, unless it says less.
    const isAsGood =
      statement.confidence >= Math.min(rule.best.confidence, SURE) && stance.words.size >= rule.stance.words.size;
    if (isAsGood || (statement.confidence >= SURE && rule.best.confidence < SURE))
      Object.assign(rule, { best: statement, stance });
    if (same) return;
    this.all.push(rule);
    for (const word of stance.words) this.byWord.set(word, [...(this.byWord.get(word)?.slice(-COMPARED) ?? []), rule]);
  }

  /** "You can push to main now" is no rule of its own, but it ends one. */
  lift(turn: Turn): void {
    if (this.all.length === 0 || turn.text.length > 600 || !(LIFTS.test(turn.text) || WITHDRAWS.test(turn.text)))
      return;
    for (const sentence of ownSentences(turn)) {
      const withdraws = WITHDRAWS.test(sentence);
      if (!(withdraws || LIFTS.test(sentence)) || IS_EXCEPTION.test(sentence)) continue;
      const stance = stanceOf(
        sentence.replace(/^no[,.]|\b(?:actually|changed my mind|switch(?:ed|ing)?|back)\b/gi, ''),
      );
      for (const rule of this.near(stance)) {
        const isNamed = withdraws && shareIn(rule.stance.words, stance.words) >= 0.5;
        if (isNamed || contradicts(stance, rule.stance)) rule.reversed = true;
      }
    }
  }
}

function draftOf({ statements, best, reversed }: Rule): Draft {
  const turns = unique(statements.map(({ turn }) => turn));
  // A prompt that is sent again, after a rewind or with a line added, was said once. A template is no new evidence.
  const count = new Set(turns.map(({ text, session }) => session.id + text.slice(0, 60))).size;
  const occasions = new Set(
    turns.map(({ text, kind, session }) => (kind === 'correction' ? session.id : '') + text.slice(0, 60)),
  ).size;
  const confidence =
    best.judge || occasions < 2 || !best.standsAlone
      ? best.confidence
      : 1 - (1 - best.confidence) * 0.7 ** (occasions - 1);
  const notes = [count > 1 && `said ${times(count)}`, declinedBefore(turns)].filter(Boolean);
  return {
    kind: 'rule',
    key: (statements[0] as Statement).text.toLowerCase(),
    text: best.text,
    note: notes.join('; ') || undefined,
    turns,
    count,
    confidence,
    obsolete: reversed && 'the user later said otherwise',
    judge: best.judge,
  };
}

/** One draft for each rule, however often and in whatever words it was said. The newest wins a conflict. */
export function mergeRules(statements: Statement[], turns: Turn[]): Draft[] {
  if (statements.length === 0) return [];
  const rules = new Rules();
  const statedIn = groupBy(statements, ({ turn }) => turn);
  // Sessions overlap, so their order is not the order in time.
  for (const turn of turns.toSorted((a, b) => whenOf(a) - whenOf(b))) {
    rules.lift(turn);
    for (const statement of statedIn.get(turn) ?? []) rules.add(statement);
  }
  return rules.all.map(draftOf);
}
