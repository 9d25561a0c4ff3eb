import type { Outcome } from '../../model/event.ts';
import { outcomeOfText } from '../wording.ts';

/** The person declined, and wrote why. Their words are the next message. */
export const isDeclinedWithWords = (text: string): boolean => text.startsWith('The user elected to avoid running');

const STOPPED =
  /^Tool execution (?:cancelled due to earlier|was cancelled by the user|was halted by the harness \(user)/;
const NOT_ALLOWED = /^(?:Tool `[^`]{1,100}` was not executed: |Denied by permission policy)/;

/** How a call ended, by Grok's words for it. */
export function grokOutcome(text: string, otherwise: Outcome): Outcome {
  if (isDeclinedWithWords(text)) return 'declined';
  if (STOPPED.test(text)) return 'interrupted';
  if (NOT_ALLOWED.test(text)) return 'denied';
  return text.startsWith('The string to replace was not found') ? 'error' : outcomeOfText(text, otherwise);
}

/** What the person wrote in answer to the agent's questions. An option that they picked is not their words. */
export function notesIn(text: string): string {
  if (!text.startsWith('User has answered your questions: ')) return '';
  const [answers = ''] = text.split('. You can now continue with');
  return answers
    .split(/, "[^"\n]{0,500}"="/)
    .flatMap((answer) => answer.split(' user notes: ').slice(1))
    .join('\n');
}
