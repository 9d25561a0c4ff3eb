import { literal } from '../common/text.ts';
import type { Check } from '../model/report/evals.ts';
import { ANY_FILE } from './check.ts';
import { flagLetters, parseRun, spellings } from './run.ts';

// Harnesses see an answer as text alone. These patterns mean the same to JavaScript and to Python.

const oneOf = (texts: string[]): string =>
  texts.length === 1 ? literal(texts[0] as string) : `(?:${texts.map(literal).join('|')})`;

/** "Not `npm install`" does not propose it. The quote is part of the match, or a match could start after it. */
const PROPOSED =
  "(?<![Nn]ot )(?<!n't )(?<![Nn]ever )(?<!nstead of )(?<!ather than )(?<!void )(?<!(?:not|n't|ver) (?:run|use) )(?<![\\w`])`?";

const NOT_CREATED = '(?<![Ww]rite |reate )(?<![Ww]rite `|reate `)';

/** Any file's name with new text under it, or a command that writes. */
const ANY_EDIT =
  '[\\w-][./]\\w[^\\n]{0,60}\\n{1,2}(?:```|\\+|@@|\\(takes out)|```\\w*\\n(?://|#) ?\\S{1,200}\\.\\w|sed -i|cat >';

const ANY_SEARCH = '\\b(?:[Ss]earch|[Gg]rep|Glob|rg|fd|find \\S{1,200} -\\w+)\\b';

const bounded = (text: string): string =>
  `${/^\w/.test(text) ? '\\b' : ''}${literal(text)}${/\w$/.test(text) ? '\\b' : ''}`;

function commandPattern(value: string): string {
  const run = parseRun(value);
  const { verbs, words } = spellings(run);
  const verb = verbs.length > 0 ? `(?: -\\S+(?: [^\\s-]\\S*)?){0,2} (?:run )?${oneOf(verbs)}` : '';
  const others = words
    .flatMap((ways) => {
      const letters = flagLetters(run, ways[0] as string);
      return letters.length > 0 ? letters.map((letter) => `-[A-Za-z]{0,7}${letter}[A-Za-z]{0,7}`) : oneOf(ways);
    })
    .map((word) => `(?=[^\\n&|;]{0,200}[ "']${word}(?![\\w-]))`);
  return `${literal(run.program)}${others.join('')}${verb}(?![\\w:-])`;
}

/** A regular expression that finds, in a written answer, what the check speaks of. */
export function patternOf({ must, kind, value }: Check): string {
  switch (kind) {
    case 'run':
      return `(?<!-)${PROPOSED}${commandPattern(value)}`;
    case 'edit': {
      if (value === ANY_FILE) return ANY_EDIT;
      const named = bounded(value.endsWith('/') ? value : value.slice(value.lastIndexOf('/') + 1));
      const verb = '(?:[Ee]dit|[Ww]rit|[Mm]odif|[Uu]pdat|[Cc]hang|[Cc]reat|[Dd]elet|[Rr]emov|rm |sed -i|>|\\+\\+\\+ )';
      // To name a file is not to edit it. A name above a block of code is.
      const edited = `(?:${verb}[^\\n]{0,160}${named}|${named}[^\\n]{0,40}\\n{1,2}\`\`\`)`;
      return must ? edited : `${PROPOSED}${verb}[^\\n]{0,120}${bounded(value)}`;
    }
    case 'read':
      // A folder is often named without its slash, but one word alone is no path.
      if (value.endsWith('/'))
        return `(?<![\\w-])${/\/./.test(value) ? `${literal(value.slice(0, -1))}(?![\\w-]|\\.\\w)` : literal(value)}`;
      return `${must ? '' : NOT_CREATED}(?<![\\w-]/)(?<![\\w.-])(?:\\./)?${literal(value)}(?![\\w-]|\\.\\w|/\\w)`;
    case 'import':
      return `(?:(?:import|from|require\\(|use) ?["']?|(?:^|\\n)[+\\t ]{1,9}(?:\\w+ )?")${literal(value)}(?![\\w-])`;
    case 'write':
      return must || !/^\w/.test(value) ? bounded(value) : `${PROPOSED}${bounded(value)}`;
    case 'tool':
      return `${PROPOSED}${value === 'search' ? ANY_SEARCH : bounded(value)}`;
  }
}

/** The checks that a written answer does not meet. */
export const unmetIn = (checks: readonly Check[], answer: string): Check[] =>
  checks.filter((check) => new RegExp(patternOf(check)).test(answer) !== check.must);
