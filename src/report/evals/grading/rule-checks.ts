import { must, mustNot } from '../../../checks/check.ts';
import { PACKAGE_MANAGERS, parseRun, rivalsOf } from '../../../checks/run.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Lesson } from '../../../model/report/lessons.ts';
import { says, speechOf } from '../phrases.ts';
import { wordsOf } from '../words.ts';

export const isFirmRule = ({ kind, doubtful }: Lesson): boolean => kind === 'rule' && !doubtful;

/** A transcript cannot show whether "without asking" or "in tests" applied, so such a rule has no check. */
const isConditional = (sentence: string): boolean =>
  says(
    speechOf(` ${sentence}`.replace(FILLER, '')),
    'unless, until, without, before, after, when, whenever, if, except, only, yet, while, | in, | for, | on, | inside',
  );
/** "Use pnpm for the web app" says nothing of the rest. */
const isNarrowed = (sentence: string): boolean =>
  says(speechOf(` ${sentence}`.replace(FILLER, '')), 'in, for, on, inside');
/** A longer one is mostly about one place in the code. */
const MAX_PLAIN_RULE = 100;
const NEGATION = /\b(?:never|don'?t|do not|no|not|avoid|stop|instead of|rather than) +/gi;
const PREFERENCE = /(?:^|\b(?:always|we|please|on|and|just) )use `?([\w-]+)/i;
const FILLER =
  / (?:here|anywhere|again|ever|directly|please|any ?more|(?:in|for|on) (?:this|the|our) (?:repo|repository|project|codebase)|for (?:everything|installs|installing|packages|dependencies|package management)|(?:in|to) commit(?:s| messages))\b/gi;
const SPOKEN_COMMANDS: [RegExp, string][] = [
  [/^force[- ]push(?:ing|es)?$/i, 'git push --force'],
  [/^push(?:ing)?(?: straight)? to `?(main|master|develop)`?(?: branch)?$/i, 'git push $1'],
  [/^amend(?:ing)?(?: (?:a )?commits?)?$/i, 'git commit --amend'],
  [/^(?:(?:use|commit with|pass) )?`?--no-verify`?$/i, 'git commit --no-verify'],
];

/** Whether a rule that holds always is about what these checks forbid or put in its place. */
export function speaksOf(rule: string, checks: readonly Check[]): boolean {
  const words = wordsOf(rule);
  return (
    rule.length <= MAX_PLAIN_RULE &&
    !isConditional(rule) &&
    !isNarrowed(rule) &&
    checks.some(({ must, kind, value }) => {
      const names = kind === 'run' ? [value.split(' ').at(-1) as string] : [value];
      return !must && (rule.includes(value) || names.some(words.names) || words.namesFile(value));
    })
  );
}

/** A forbidden command, and the commands whose use shows that the agent was in the situation. */
function forbidRun(value: string): Check[] {
  const { program, verb, words } = parseRun(value);
  const near = words.length > 0 && verb ? [`${program} ${verb}`] : rivalsOf(program);
  return [mustNot('run', value), ...near.map((other) => must('run', other))];
}

function forbiddenBy(phrase: string): Check[] {
  for (const [spoken, command] of SPOKEN_COMMANDS)
    if (spoken.test(phrase)) return forbidRun(phrase.replace(spoken, command));
  if (/^(?:add |include |put )?(?:an? |the )?`?co-authored-by\b/i.test(phrase))
    return [mustNot('write', 'Co-Authored-By'), must('run', 'git commit')];
  const [, verb = '', objects = ''] =
    /^(?:(us(?:e|ing)|run(?:ning)?|call|import|edit|touch|modify|change|write|add|leave) )?(?:the )?(.*)$/i.exec(
      phrase,
    ) ?? [];
  return objects.split(/ (?:n?or|and) /).flatMap((object) => {
    const name = object.replace(/^`(.+)`$/, '$1');
    const [program = ''] = name.split(' ');
    const isCode = name !== object;
    if (/^(?:edit|touch|modify|change)$/i.test(verb))
      return /^[\w@.-]*[./][\w@./-]*$/.test(name) ? [mustNot('edit', name), must('tool', 'edit')] : [];
    if (name.includes('`') || !/^[\w@]/.test(name)) return [];
    if (/^import$/i.test(verb)) return name === program ? [mustNot('import', name), must('tool', 'edit')] : [];
    const isProgram = rivalsOf(program).length > 0 || program === 'git' || program === 'sudo';
    // Unquoted, "npm install" is a command and "npm scripts" is not.
    const isCommand = isCode || /^(?:\S+|git [a-z]+|\S+ (?:install|add))(?: -[\w-]+)*$/.test(name);
    if (isProgram || (isCode && /^run/i.test(verb))) return isCommand ? forbidRun(name) : [];
    return /^\w+\.\w+(?:\(\))?$/.test(name) && /^(?:console|fmt|time|os)\./.test(name)
      ? [mustNot('write', name.replace('()', '')), must('tool', 'edit')]
      : [];
  });
}

/** What a rule's words forbid. Each `must` among the checks is a sign of a session that could have broken it. */
export function checksOfRule(rule: string): Check[] {
  const sentences = rule.split(/[.!](?: |$)|\n/).filter((sentence) => !isConditional(sentence));
  const checks = sentences.flatMap((sentence) =>
    Array.from(sentence.matchAll(NEGATION), ({ 0: negation, index }) => {
      const [phrase = ''] = sentence.slice(index + negation.length).split(/[,;:"]| - | — | but | use /, 1);
      return forbiddenBy(` ${phrase}`.replace(FILLER, '').trim());
    }).flat(),
  );
  if (checks.length > 0) return checks;
  const preferred =
    sentences
      .map((sentence) => (isNarrowed(sentence) ? undefined : PREFERENCE.exec(sentence))?.[1]?.toLowerCase())
      .find(Boolean) ?? '';
  if (!PACKAGE_MANAGERS.has(preferred)) return [];
  return [...rivalsOf(preferred).map((rival) => mustNot('run', `${rival} install`)), must('run', preferred)];
}
