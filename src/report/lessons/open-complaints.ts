import type { TurnChain } from '../../model/chain.ts';
import type { Turn } from '../../model/turn.ts';
import { contentWords } from './words.ts';

const PUTS_OFF =
  /\b(?:(?:leave|skip|ignore|forget|park) (?:about )?(?:that|this|it)\b[\w ]{0,20} (?:for (?:now|later)|until)|(?:come|get) back to (?:that|this|it)|(?:fix|look at|deal with) (?:that|this|it) (?:later|tomorrow))/i;
const LATEST_CHAINS = 20;

const openingOf = ({ text }: Turn): string => text.slice(0, 400);
const putsOff = (turn: Turn): boolean => PUTS_OFF.test(openingOf(turn));

/** Later work may have mended a complaint, even where no one turn can be named as the fix, unless the user had put it off. */
function mayBeMended({ corrections }: TurnChain, turns: Turn[], didWork: (turn: Turn) => boolean): boolean {
  const last = corrections.at(-1) as Turn;
  const later = turns.filter(({ index }) => index >= last.index);
  const workAt = later.findIndex(didWork);
  if (workAt < 0) return false;
  if (!later.slice(1, Math.min(workAt + 1, 3)).some(putsOff)) return true;
  const topic = contentWords(openingOf(corrections[0]));
  const returnsToIt = (turn: Turn): boolean =>
    !putsOff(turn) && [...contentWords(openingOf(turn))].filter((word) => topic.has(word)).length >= 2;
  return later.slice(workAt).some(returnsToIt);
}

/** The prompts that raised a problem which no work has answered, among these turns of one session. */
export function openComplaints(chains: TurnChain[], turns: Turn[], didWork: (turn: Turn) => boolean): Turn[] {
  return chains
    .filter(({ resolved, corrections }) => !resolved && corrections[0].session === turns[0]?.session)
    .slice(-LATEST_CHAINS)
    .filter((chain) => !mayBeMended(chain, turns, didWork))
    .map(({ corrections }) => corrections[0]);
}
