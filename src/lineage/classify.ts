import { afresh } from '../common/afresh.ts';
import { NONE } from '../common/collections.ts';
import { remembered } from '../common/remembered.ts';
import { excerpt } from '../common/text.ts';
import type { Recall } from '../model/analysis.ts';
import type { FailureType } from '../model/report/failures.ts';
import type { NodeKind } from '../model/report/tree.ts';
import type { Turn } from '../model/turn.ts';
import { exchangesOf } from './classifier/exchanges.ts';
import { type Features, featuresOf, type Origin } from './classifier/features.ts';
import { bestOf, type Linear, sigmoid, softmax } from './classifier/linear.ts';
import { KIND_LABELS, type Model } from './classifier/model.ts';
import { shippedModel } from './classifier/shipped.ts';
import { SIGNAL_CUES } from './classifier/signals.ts';
import { bySession, precedentOf } from './work.ts';

const MAX_CUES = 3;
/** In log-odds. */
const LEAST_CUE = 0.2;

const CLEAR_TYPE = 0.2;
/** Further on, the words are often pasted. */
const OPENING_TOKENS = 50;

const rounded = (probability: number): number => Math.min(0.99, Math.round(probability * 100) / 100);

export function pushbackOdds([unwanted = 0, broken = 0]: number[]): number {
  return Math.log((unwanted + broken + 1e-9) / (1 - unwanted - broken + 1e-9));
}

/** A speaker's phrase as a cue. The same few recur, and share their text. */
type Wording = Record<'user' | 'agent', (words: string) => string>;

const wordingOf = (speaker: string): Wording['user'] => remembered((words) => `${speaker}: "${excerpt(words, 60)}"`);

/** The phrases and facts that did most to lift a label above the others. */
function cuesFor(label: number, features: Features, kinds: Linear, wording: Wording): string[] {
  const cues: { origin: Origin; lift: number }[] = [];
  for (const origin of features.origins) {
    if (!origin.speaker && !SIGNAL_CUES[origin.signal]) continue;
    // Training leaves each feature's weights adding up to 0, so a label's own weight is its lead over the mean.
    const lift = kinds.scores(features, origin.from, origin.to)[label] as number;
    if (lift >= LEAST_CUE) cues.push({ origin, lift });
  }
  if (cues.length === 0) return NONE;
  return cues
    .sort((a, b) => b.lift - a.lift)
    .slice(0, MAX_CUES)
    .map(({ origin }) =>
      origin.speaker ? wording[origin.speaker](origin.words) : (SIGNAL_CUES[origin.signal] as string),
    );
}

function typeOf(features: Features, types: Linear): FailureType | undefined {
  const shares = softmax(types.scores(features));
  const best = bestOf(shares);
  return (shares[best] as number) >= CLEAR_TYPE ? (types.labels[best] as FailureType) : undefined;
}

/** Most turns have one of a few hundred lists, and share it. */
const classesNamed = remembered((names: string): string[] => (names ? names.split(',') : NONE));

function openingClasses({ phrases }: Features, names: Model['wordClasses']): string[] {
  const found = new Set<string>();
  for (const side of ['prompt', 'reply'] as const) {
    for (const { wordClass, first } of phrases[side])
      if (first < OPENING_TOKENS) found.add(names[side][wordClass - 1] as string);
  }
  return classesNamed([...found].join());
}

function decideKinds(turns: Turn[], wording: Wording, chosen?: Model): void {
  for (const exchange of exchangesOf(turns)) {
    const { lexicons, kinds, types, calibration, wordClasses } = chosen ?? shippedModel();
    const { turn, before } = exchange;
    const features = featuresOf(exchange, lexicons);
    const shares = softmax(kinds.scores(features));
    const { slope, streak, offset, threshold } = calibration;
    const pushback = before ? sigmoid(slope * pushbackOdds(shares) + streak * (before.pushback ?? 0) + offset) : 0;
    let label: number;
    if (pushback >= threshold) {
      label = bestOf(shares.slice(0, 2));
      turn.kind = 'correction';
      turn.confidence = rounded(pushback);
      turn.complaint = label === 0 ? 'unwanted' : 'broken';
      turn.failureType = typeOf(features, types);
    } else {
      // A session's first prompt has no goal to change.
      const first = turn.previous || before ? 2 : 3;
      const others = shares.slice(first);
      label = first + bestOf(others);
      turn.kind = KIND_LABELS[label] as NodeKind;
      turn.confidence = rounded(((1 - pushback) * (shares[label] as number)) / others.reduce((a, b) => a + b));
    }
    turn.wordClasses = openingClasses(features, wordClasses);
    turn.pushback = rounded(pushback);
    turn.cues = cuesFor(label, features, kinds, wording);
  }
}

function decisionOf({ kind, confidence, pushback, complaint, failureType, wordClasses, cues }: Turn): Partial<Turn> {
  return { kind, confidence, pushback, complaint, failureType, wordClasses, cues };
}

/** Gives each prompt after the first its kind, how sure that is, and why. */
export function classify(turns: Turn[], { model, recall = afresh }: { model?: Model; recall?: Recall } = {}): void {
  const wording = { user: wordingOf('user'), agent: wordingOf('agent') };
  for (const [session, own] of bySession(turns)) {
    const decide = (): Partial<Turn>[] => {
      decideKinds(own, wording, model);
      return own.map(decisionOf);
    };
    // A fork's first prompt answers a turn of another session.
    const isFork = precedentOf(own[0] as Turn) !== undefined;
    const grounds = own.map(({ kind, prompt }) => [kind, prompt?.line]);
    const decisions = isFork ? decide() : recall(session, 'kinds', grounds, decide);
    for (const [index, turn] of own.entries()) Object.assign(turn, decisions[index]);
  }
}
