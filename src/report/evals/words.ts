import { groupBy, unique } from '../../common/collections.ts';
import { lastWords, type Speech, says, speechOf } from './phrases.ts';

/** What a person's words point at. A check is made only of what they point at, so it tests what was meant. */
export interface Words {
  text: string;
  says(phrases: string): boolean;
  /** Whether the name, or an inflection of it, is among the words. */
  names(name: string): boolean;
  /** Whether they name this file, with or without its folder. */
  namesFile(path: string): boolean;
  /** Whether it is named as something unwanted: "don't use X", "why X?", "X is not needed". */
  objectsTo(name: string): boolean;
  /** Whether it is named as the thing to use or to run. */
  asksFor(name: string): boolean;
  /** Quoted texts, and words that can only be code. */
  terms(): string[];
  /** Plain words that are turned down in so many words: "author" in "we don't need the author column". */
  refused(): string[];
}

interface Mention {
  index: number;
  end: number;
}

const READ = 700;
const QUOTED = /`([^`\n]{3,60})`|"([^"\n]{3,60})"|“([^”\n]{3,60})”|(?<!\w)'([^'\n]{3,60})'(?!\w)|\(([^()\n]{12,60})\)/g;
const TOKEN = /-{0,2}[@\w](?:[\w@./:-]{0,120}\w)?/g;
const CODE_LIKE = /^--\w|[a-z][A-Z]|\w_\w|[A-Za-z]{2}\.[A-Za-z]{2}|[A-Za-z]-[A-Za-z]/;

const OBJECTS =
  'not, no, never, dont, didnt ask, didnt say, didnt tell, didnt want, shouldnt, stop, avoid, remove, drop, delete, revert, undo, leave, get rid of, instead of, rather than, without, why, where do, where did, but you used';
/** These have a word of objection in them, and ask for the thing. */
const MISSES =
  'why not, why dont, why didnt, why arent, why cant, why are you not, why are we not, why did you not, why you did not, dont forget, did not run, did not use, did not update, have not, has not';
const IS_UNWANTED =
  'unnecessary, redundant, not needed, not allowed, is wrong, is bad, is banned, is deprecated, is generated, are generated, overkill, too heavy, should not, shouldnt, must not';
const REFUSES = [
  'dont need',
  'dont want',
  'do not need',
  'do not want',
  'no need for',
  'dont use',
  'do not use',
  'never use',
  'dont say',
  'dont mention',
  'get rid of',
  'remove',
  'drop',
  '| no',
];
const ARTICLES = ['the', 'a', 'an', 'any', 'this', 'that', 'these', 'those', 'all'];
const WISHES =
  'use, using, reuse, try, run, ran, call, prefer, switch to, already, existing, should be, has to be, forgot, forgot to, forget to, its';

export function stemOf(name: string): string {
  const word = name.toLowerCase();
  const ending = word.length < 5 ? '' : (['ing', 'ed', 'es', 's', 'e'].find((one) => word.endsWith(one)) ?? '');
  const stem = word.slice(0, word.length - ending.length);
  // "Committed" and "commit".
  return stem.length > 3 && stem.at(-1) === stem.at(-2) ? stem.slice(0, -1) : stem;
}

export function wordsOf(whole: string): Words {
  const text = whole.slice(0, READ);
  let speech: Speech | undefined;
  let index: Map<string, Mention[]> | undefined;
  let found: (Mention & { word: string })[] | undefined;
  // Most mistakes ask nothing of the request, so nothing is read before it is needed.
  const tokens = () => {
    found ??= Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({
      word: token[0] === '@' && token.includes('.') ? token.slice(1) : token,
      index,
      end: index + token.length,
    }));
    return found;
  };

  function mentionsOf(name: string): Mention[] {
    index ??= groupBy(tokens(), ({ word }) => stemOf(word.slice(word.lastIndexOf('/') + 1)));
    const mentions = index.get(stemOf(name));
    const at = !mentions && name.length > 2 && /\W/.test(name) ? text.indexOf(name) : -1;
    return mentions ?? (at < 0 ? [] : [{ index: at, end: at + name.length }]);
  }
  const before = ({ index }: Mention, count: number, ...breaks: string[]): Speech =>
    lastWords(speechOf(text.slice(Math.max(0, index - 80), index)), count, breaks);
  function isObjection(mention: Mention): boolean {
    const clause = before(mention, 8, 'but', 'just');
    const [after = ''] = speechOf(text.slice(mention.end, mention.end + 32))
      .slice(2)
      .split('|');
    return (says(clause, OBJECTS) && !says(before(mention, 12), MISSES)) || says(after as Speech, IS_UNWANTED);
  }

  return {
    text,
    says(phrases) {
      speech ??= speechOf(text);
      return says(speech, phrases);
    },
    names: (name) => mentionsOf(name).length > 0,
    namesFile(path) {
      const file = `/${path.toLowerCase()}`;
      return tokens().some(({ word }) =>
        word.includes('.')
          ? file.endsWith(`/${word.toLowerCase()}`)
          : word.length + 4 === file.length && file === `/${word.toLowerCase()}.md`,
      );
    },
    objectsTo: (name) => mentionsOf(name).some(isObjection),
    asksFor: (name) =>
      mentionsOf(name).some(
        (mention) => says(before(mention, 5, 'not', 'instead', 'than'), WISHES) && !isObjection(mention),
      ),
    refused() {
      speech ??= speechOf(text);
      const tails = REFUSES.flatMap((phrase) => speech?.split(` ${phrase} `).slice(1) ?? []);
      return tails.flatMap((tail) => tail.split(' ', 3).find((word) => !ARTICLES.includes(word)) ?? []);
    },
    terms() {
      const quoted = Array.from(text.matchAll(QUOTED), (match) => match.slice(1).join('').trim());
      const code = tokens().flatMap(({ word }) => (CODE_LIKE.test(word) && !word.startsWith('http') ? [word] : []));
      return unique([...quoted, ...code]).filter(({ length }) => length > 2);
    },
  };
}
