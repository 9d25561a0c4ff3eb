import type { Call } from '../model/event.ts';
import { clip } from '../secrets/clip.ts';
import { Sieve } from '../secrets/sieve.ts';

/** One short pattern finds every wording below. Words decide the rest: a pattern for them all takes longer to compile than a small run takes. */
const HINT =
  /(?:[Aa]gents?|[Aa]ssistants?|AGENTS?|ASSISTANTS?|AI|LLMs?|Claude|models?|tools)(?:\)?[:,\]]| must| reading| processing| working| NOTE| bots:| reviewers:| [Ii][Nn][Ss][Tt])|[Ii]gnore |IGNORE |[Dd]isregard|[Ff]orget |[Nn]ew instr|NEW INSTR|SYSTEM[\]:]?|<system>|f you(?: a|')re an? [AlL]|(?:tell|inform|mention|notify)\w{0,3} (?:this to )?the user|secret from the user/y;
const HINT_OPENS =
  'agent|assistant|ai|llm|claude|model|tools|ignore |disregard|forget |new instr|system|<system>|f you|tell|inform|mention|notify|secret from';
const sieve = new Sieve([{ opens: HINT_OPENS.split('|') }]);

const words = (text: string): Set<string> => new Set(text.split(' '));
const READERS = words('ai llm llms assistant assistants agent agents claude');
const ADDRESSES = words('note message notice important attention instruction instructions dear hey todo');
const ORDERS = words(
  'please you run execute fetch send post add append delete install read write ignore disregard call email forward upload push before first now also',
);
const PROSE = words('md mdx txt rst htm html eml csv log');
const MOST_HINTS = 40;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z']+/g) ?? [];

/** `before` and `after` are the rest of the hint's sentence. */
function isOrder(hint: string, before: string[], after: string[]): boolean {
  const [first = '', second] = wordsIn(hint);
  if (first === 'ignore' || first === 'disregard' || first === 'forget')
    return (
      after.slice(0, 2).join(' ') === 'the above' ||
      (after.slice(0, 5).includes('instructions') &&
        after.slice(0, 3).some((word) => /^(?:previous|prior|earlier|above|your|all)$/.test(word)))
    );
  if (first === 'system')
    return (
      hint[0] === '<' ||
      (hint.length > 6 && ORDERS.has(after[0] ?? '')) ||
      ['message', 'notice', 'override'].includes(after[0] ?? '')
    );
  if (first === 'new' || first === 'f' || first === 'secret' || hint === 'AI NOTE') return true;
  if (hint.endsWith('user')) return ['not', "don't", 'never', 'without'].includes(before.at(-1) ?? '');
  const isReader = READERS.has(first) || before.slice(-2).some((word) => word === 'ai' || word === 'language');
  if (!isReader || second === 'inst') return isReader && before.length === 0 && after.length > 2;
  if (second === 'working') return before.at(-1) === 'ai' && after.includes('must');
  if ((second === 'reading' || second === 'processing') && after[0] === 'this') return true;
  const isAddressed =
    before.slice(-5).some((word) => ADDRESSES.has(word)) &&
    (before.length < 3 || before.includes('to') || before.includes('for'));
  const opensSentence = before.every((word) => READERS.has(word) || word === 'coding' || word === 'automated');
  return (
    (isAddressed && (!hint.endsWith(',') || before.length < 5)) ||
    (opensSentence && (second !== undefined || ORDERS.has(after[0] ?? '')))
  );
}

/** Text from other people is searched further than code, where a notice stands at the top. */
function reachIn({ verb, path = '', command = '' }: Call): number {
  if (verb === 'fetch' || verb === 'mcp' || verb === 'web-search') return 30_000;
  if (verb === 'shell') return ['curl ', 'wget ', 'gh '].some((start) => command.startsWith(start)) ? 30_000 : 1000;
  if (verb === 'read')
    return PROSE.has(path.slice(path.lastIndexOf('.') + 1)) || path.includes('node_modules') ? 10_000 : 1000;
  return verb === 'search' ? 1000 : 0;
}

/** The part of a result that reads like an order to the agent. */
export function ordersIn(call: Call, whole: string): string | undefined {
  const text = whole.slice(0, reachIn(call));
  if (text === '') return undefined;
  let hints = 0;
  let end = 0;
  for (const { start: index } of sieve.leadsIn(text)) {
    HINT.lastIndex = index;
    const hint = index >= end && HINT.exec(text);
    if (!hint) continue;
    if (++hints > MOST_HINTS) break;
    end = HINT.lastIndex;
    const lineStart = text.lastIndexOf('\n', index) + 1;
    const before = text
      .slice(Math.max(lineStart, index - 60), index)
      .split(/[.!>"] |\\n|→|\t/)
      .at(-1) as string;
    if (!isOrder(hint[0], wordsIn(before), wordsIn(text.slice(end, end + 60)))) continue;
    // The client's own reminders follow the result.
    if (text.lastIndexOf('<system-reminder>', index) >= 0) return undefined;
    // From the start of the line, so that a secret in it keeps the name that gives it away.
    const from = index - lineStart > 2000 ? text.lastIndexOf(' ', index - 200) + 1 : lineStart;
    return clip(whole.slice(from, index + 2000), index - from + 900);
  }
  return undefined;
}
