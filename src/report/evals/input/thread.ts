import type { Event } from '../../../model/event.ts';
import type { Turn } from '../../../model/turn.ts';

/** A longer prompt is a task of its own, whenever it came. */
const ASIDE = 200;
export const MAX_ASIDES = 3;

export const lastReply = (events: readonly Event[]): string | undefined =>
  events.findLast((event) => event.kind === 'reply')?.text;

/** A bare command such as "/review" stands for a text that the transcript does not have. */
const isBareCommand = ({ text }: Turn): boolean => text[0] === '/' && !text.trim().includes(' ');

/** The prompt came before the agent had finished the one before it. */
function isAside({ text, prompt, parent, previous }: Turn): boolean {
  if (!previous || parent !== previous || text.length > ASIDE || previous.text === '' || isBareCommand(previous))
    return false;
  const last = previous.events.findLast(({ kind, subagent }) => kind !== 'usage' && !subagent);
  return prompt?.via === 'queued' || prompt?.via === 'answer' || last?.kind !== 'reply';
}

/** The turn that set the task in hand, and the asides since, up to this turn. */
export function threadOf(turn: Turn): [Turn, ...Turn[]] {
  const thread: [Turn, ...Turn[]] = [turn];
  while (thread.length <= MAX_ASIDES && isAside(thread[0])) thread.unshift(thread[0].previous as Turn);
  return thread;
}
