import { must, mustNot } from '../../../checks/check.ts';
import type { Verb } from '../../../model/event.ts';
import type { Contrast, Proposal } from './contrast.ts';
import { isGiven } from './work.ts';

/** How people ask for a kind of tool, or object to it. */
const SPOKEN_OF: [Verb, string][] = [
  ['subagent', 'subagent, subagents, sub agent, sub agents, delegate'],
  ['web-search', 'search the web, search online, web search, look it up, google it'],
  ['mcp', 'mcp'],
];

export function* proposeTools(contrast: Contrast): Iterable<Proposal> {
  const { rejected, accepted, words } = contrast;
  for (const [verb, spoken] of SPOKEN_OF) {
    if (!words.says(spoken)) continue;
    const isUsedIn = (deeds: Contrast['rejected']): boolean => deeds.some(({ action }) => action.call.verb === verb);
    if (isUsedIn(accepted) && words.says('prefer, always, should, why, instead, never, no, i said'))
      yield { checks: [must('tool', verb)], scope: 'task' };
    const work = accepted.flatMap(({ edits }) => edits).find((path) => isGiven(path, contrast));
    if (work && isUsedIn(rejected)) yield { checks: [mustNot('tool', verb), must('edit', work)], scope: 'task' };
  }
}
