import { isAbsolutePath, normalizePath, relativeTo } from '../../common/paths.ts';
import { isAlarm } from '../../common/severity.ts';
import type { Action } from '../../model/action.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { TurnChain } from '../../model/chain.ts';
import type { Hallucination } from '../../model/report/hallucinations.ts';
import type { Session } from '../../model/session.ts';
import type { Turn } from '../../model/turn.ts';
import type { Worktree } from '../../model/worktree.ts';
import { ownSentences } from './own-words.ts';
import { secondHandTest } from './second-hand.ts';

/** The part of an analysis that may teach the next agent: nothing in it came with a clone. */
export interface Material {
  worktree: Worktree;
  sessions: Session[];
  turns: Turn[];
  chains: TurnChain[];
  hallucinations: Hallucination[];
  /** The chosen sentences of a prompt, of those that are the user's own. */
  saidIn(turn: Turn, choose: (sentence: string, index: number) => boolean): string[];
  isTrusted(turn: Turn): boolean;
  isRisky(action: Action): boolean;
  /** A path as the project names it; nothing for one outside it, or one whose name could carry a sentence. */
  projectPath(path: string, session: Session, isPlain?: (path: string) => boolean): string | undefined;
}

export const PLAIN_PATH = /^(?!.*\/\/)[\w@.[(\u00c0-\uffff][\w@.:/+$()[\]\u00c0-\uffff-]{0,119}$/;

/** A file's name could carry a sentence, so it may have two spaces at most. */
export const isPlainName = (path: string): boolean =>
  PLAIN_PATH.test(path.replace(' ', '').replace(' ', '').replace("'", ''));

/** Agents make checkouts of their own inside the project. */
const INNER_CHECKOUT = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+(?:\/|$)/;

export function materialOf(analysis: Analysis): Material {
  const { worktree, risks, hallucinations, teaching } = analysis;
  const isTrusted = ({ session }: { session: Session }): boolean => !teaching.untrusted.has(session);
  const untrustedIds = new Set([...teaching.untrusted].map(({ id }) => id));
  const risky = new Set(risks.findings.filter(isAlarm).map(({ toolUseId }) => toolUseId));
  const isSecondHand = secondHandTest(analysis.turns);
  return {
    worktree,
    sessions: analysis.sessions.filter((session) => isTrusted({ session })),
    turns: analysis.turns.filter(isTrusted),
    chains: analysis.chains.filter(({ wrong, corrections }) => [wrong, ...corrections].every(isTrusted)),
    hallucinations: hallucinations.findings.filter(({ sessionIds }) => !sessionIds.some((id) => untrustedIds.has(id))),
    saidIn: (turn, choose) =>
      ownSentences(turn).filter((text, index) => choose(text, index) && !isSecondHand(turn, text)),
    isTrusted,
    isRisky: ({ call }) => risky.has(call.id),
    projectPath(path, { cwd }, isPlain = (named) => PLAIN_PATH.test(named)) {
      // A session from another machine has its own root.
      const inner = worktree.relative(path) ?? relativeTo([normalizePath(cwd ?? '')], path);
      const named = inner.replace(INNER_CHECKOUT, '') || '.';
      return !isAbsolutePath(named) && isPlain(named) ? named : undefined;
    },
  };
}
