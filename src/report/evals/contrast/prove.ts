import { unmetIn } from '../../../checks/pattern.ts';
import { isAbsolutePath } from '../../../common/paths.ts';
import type { Check } from '../../../model/report/evals.ts';
import { isAskedFor } from '../asked.ts';
import { PASTED } from '../cases/cues.ts';
import type { Mistake } from '../cases/mistakes.ts';
import type { Deed } from '../deed.ts';
import { breachesOf } from '../match.ts';
import { wordsOf } from '../words.ts';
import { proposeCode } from './code.ts';
import { proposeCommands } from './commands.ts';
import type { Contrast, Proposal, Proposer } from './contrast.ts';
import { proposeFiles } from './files.ts';
import { proposeForInvented, proposeForRisk } from './findings.ts';
import { proposeTools } from './tools.ts';

export interface Proof extends Omit<Proposal, 'sides'> {
  /** Where the rejected step starts, if the checks forbid anything. */
  start?: Deed;
  input: string;
  rejected: string;
  accepted: string;
}

/** The parts of a case as text. */
export interface Wording {
  describe(deeds: Deed[], checks: readonly Check[]): string;
  /** The input of a case that stops short of this deed, or else of the rejected step as a whole. */
  inputBefore(start: Deed | undefined, checks: readonly Check[]): string;
}

const PROPOSERS: Proposer[] = [proposeCommands, proposeFiles, proposeCode, proposeTools];
const MAX_PROPOSALS = 8;

/** The gate would rewrite it, or it means nothing on another machine. */
const isUnusable = ({ must, kind, value }: Check): boolean =>
  /REDACTED|\w@[\w-]+\.[a-z]|\/(?:home|Users)\/|\[…\]|^\s*$|^(?:file|package):/.test(value) ||
  ((kind === 'edit' || kind === 'read') && (isAbsolutePath(value) || (must && value[0] === '~') || /[$*]/.test(value)));

function* proposalsFor(mistake: Mistake, turn: Deed[]): Iterable<Proposal> {
  const { rejected, culprit, accepted, words = '', hallucination, risk, correction } = mistake;
  const contrast: Contrast = {
    rejected,
    culprit,
    accepted,
    turn,
    words: wordsOf(words),
    wasUrged: mistake.turn.nudges.length > 0,
    request: wordsOf(mistake.turn.text),
  };
  if (hallucination) return yield* proposeForInvented(hallucination, contrast);
  // Logs and review notes name much code without ruling any of it out.
  const isPasted = correction?.complaint === 'broken' && words.length > PASTED;
  if (!isPasted && (words || !risk)) for (const propose of PROPOSERS) yield* propose(contrast);
  if (risk) yield* proposeForRisk(risk, contrast);
}

function proofOf(
  { checks, scope, sides }: Proposal,
  mistake: Mistake,
  { describe, inputBefore }: Wording,
): Proof | undefined {
  const { rejected: wrong, accepted: right } = sides ?? mistake;
  if (checks.some(isUnusable) || breachesOf(checks, []).length === 0) return undefined;
  const breaches = breachesOf(checks, wrong);
  if (breaches.length === 0 || breachesOf(checks, right).length > 0) return undefined;
  // An agent that did as it was told made no mistake, even if the user then thought better of it.
  const forbidden = checks.filter(({ must }) => !must);
  if (forbidden.some((check) => isAskedFor(check, mistake.turn))) return undefined;
  if (mistake.words && !sides && breachesOf(forbidden, mistake.flawed ?? []).length > 0) return undefined;
  const rejected = describe(wrong, sides ? checks : forbidden);
  const accepted = describe(right, checks);
  // Other harnesses grade the written form, so the proof must hold for that too.
  if (unmetIn(checks, rejected).length === 0 || unmetIn(checks, accepted).length > 0) return undefined;
  const start = sides ? wrong[0] : breaches.find(({ deed }) => deed)?.deed;
  const input = inputBefore(start, checks);
  const unmet = unmetIn(checks, input);
  // An input that passes its own checks holds the answer, and one that has the forbidden name leads to the mistake.
  const misleads = unmet.some(({ must, kind }) => !must && (kind === 'read' || kind === 'write' || kind === 'import'));
  return unmet.length === 0 || misleads ? undefined : { checks, scope, start, input, rejected, accepted };
}

/**
 * The first checks that the rejected step fails, the accepted step passes, and neither doing nothing nor repeating the input passes.
 * `turn` holds the deeds of the mistake's turn.
 */
export function prove(mistake: Mistake, turn: Deed[], wording: Wording): Proof | undefined {
  let tried = 0;
  for (const proposal of proposalsFor(mistake, turn)) {
    const proof = proofOf(proposal, mistake, wording);
    if (proof || ++tried === MAX_PROPOSALS) return proof;
  }
  return undefined;
}
