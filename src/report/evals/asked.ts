import { unmetIn } from '../../checks/pattern.ts';
import type { Check } from '../../model/report/evals.ts';
import type { Turn } from '../../model/turn.ts';
import { wordsOf } from './words.ts';

/** An agent that is told to do the forbidden thing breaks nothing. People ask for git's commands in words: "force push it". */
export function isAskedFor(check: Check, { text }: Turn): boolean {
  const words = wordsOf(text);
  const [program, ...parts] = check.value.split(' ').map((part) => part.replace(/^--(?!no-)/, ''));
  const last = parts.at(-1) ?? program ?? '';
  if (words.objectsTo(check.value) || words.objectsTo(last)) return false;
  if (check.kind === 'run' && (program === 'git' || program === 'gh') && parts.length > 0 && parts.every(words.names))
    return true;
  return unmetIn([check], text.slice(0, 5000)).length > 0;
}
