import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { append, plainValue, type Scope, unknownValue, type Value, variable } from './scope.ts';

/** Runs the script of a substitution, and gives what it prints. */
export type Substitute = (part: { script: ParsedScript | undefined; text: string }) => Value;

/** Stands where an unquoted expansion splits a word. */
const BREAK = '\0';
const MOST_ALTERNATIVES = 32;

function lookUp(scope: Scope, name: string, text: string): Value {
  return variable(scope, name) ?? unknownValue(text, scope.script.forgotten.has(name) ? [name] : undefined);
}

function parameter(part: ParameterExpansionPart, scope: Scope, substitute: Substitute): Value {
  const { operation, text } = part;
  if (part.prefix) return unknownValue(text);
  if (!operation) return lookUp(scope, part.parameter, text);
  const value = variable(scope, part.parameter);
  if (operation.type === 'Default' && !operation.operator.endsWith('+')) {
    if (value || operation.operator.endsWith('?')) return value ?? unknownValue(text);
    const fallback = expandWhole(operation.operand, scope, substitute);
    return fallback.text ? { ...fallback, unknown: true } : unknownValue(text);
  }
  if (value && operation.type === 'Remove' && operation.operand.value === '/' && operation.operator[0] === '%')
    return { ...value, text: value.text.replace(/\/$/, '') };
  return { text, unknown: true, from: value?.from };
}

function expandPart(part: WordPart, scope: Scope, substitute: Substitute, splits: boolean): Value {
  let value: Value;
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return plainValue(part.value);
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      return { text: part.text, glob: !part.text.startsWith('[REDACTED:') };
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, scope, substitute);
    case 'ArithmeticExpansion':
      return unknownValue(part.text);
    case 'ProcessSubstitution':
      return { text: '/dev/fd/63', unknown: true, from: substitute(part).from };
    case 'SimpleExpansion':
      value = lookUp(scope, part.text.slice(1), part.text);
      break;
    case 'ParameterExpansion':
      value = parameter(part, scope, substitute);
      break;
    case 'CommandExpansion':
      value = substitute(part);
  }
  return splits && !value.unknown && /\s/.test(value.text)
    ? { ...value, text: value.text.replace(/\s+/g, BREAK) }
    : value;
}

export function expandParts(parts: readonly WordPart[], scope: Scope, substitute: Substitute): Value {
  const value = plainValue('');
  for (const part of parts) append(value, expandPart(part, scope, substitute, false));
  return value;
}

function withHome(word: Word, value: Value, scope: Scope): Value {
  if (word.text[0] === '~' && /^~(?:\/|$)/.test(value.text)) {
    const home = variable(scope, 'HOME') as Value;
    return { ...value, text: home.text + value.text.slice(1), unknown: value.unknown || home.unknown };
  }
  // A quoted `~` is a file of that name.
  return value.text === '~' && word.text !== '~' && !word.text.includes('$') ? { text: './~' } : value;
}

/** A word that the shell does not split, such as the value in an assignment. */
export function expandWhole(word: Word, scope: Scope, substitute: Substitute): Value {
  const literal = literalOf(word.text);
  if (literal !== undefined) return plainValue(literal);
  return withHome(word, word.parts ? expandParts(word.parts, scope, substitute) : plainValue(word.value), scope);
}

const SPECIAL = /[$`\\*?[{~('"]/;

/** Most words are plain, or one quoted string, and need not be taken apart. */
function literalOf(text: string): string | undefined {
  const quote = text[0];
  if (quote !== "'" && quote !== '"') return SPECIAL.test(text) ? undefined : text;
  if (text.length < 4 || text.indexOf(quote, 1) !== text.length - 1) return undefined;
  return quote === '"' && /[$`]|\\[\\\n]|\\"$/.test(text) ? undefined : text.slice(1, -1);
}

/** `values` with each choice of `{a,b}` added, where the choices are few and plain. */
function withChoices(values: Value[], braces: string): Value[] | undefined {
  const choices = /^\{[^{}$'"]*\}$/.test(braces) ? braces.slice(1, -1).split(',') : [];
  if (choices.length < 2 || choices.length * values.length > MOST_ALTERNATIVES) return undefined;
  return values.flatMap((value) =>
    choices.map((choice) => ({ ...value, text: value.text + choice, glob: value.glob || choice.includes('*') })),
  );
}

function elementsOf(text: string, { variables }: Scope): Value[] | undefined {
  return text.includes('[@]}') ? variables.get(/^"?\$\{(\w+)\[@\]\}"?$/.exec(text)?.[1] ?? '')?.elements : undefined;
}

/** Adds to `argv` the arguments that one word becomes. */
export function expandWord(word: Word, scope: Scope, substitute: Substitute, argv: Value[]): void {
  const literal = literalOf(word.text);
  const elements = literal === undefined ? elementsOf(word.text, scope) : undefined;
  if (literal !== undefined) argv.push(plainValue(literal));
  else if (elements) argv.push(...elements);
  else if (word.parts) expandSplit(word, word.parts, scope, substitute, argv);
  else argv.push(withHome(word, plainValue(word.value), scope));
}

function expandSplit(
  word: Word,
  parts: readonly WordPart[],
  scope: Scope,
  substitute: Substitute,
  argv: Value[],
): void {
  let values = [plainValue('')];
  for (const part of parts) {
    const chosen = part.type === 'BraceExpansion' && withChoices(values, part.text);
    if (chosen) values = chosen;
    else {
      const expanded = expandPart(part, scope, substitute, true);
      for (const value of values) append(value, expanded);
    }
  }
  for (const value of values) {
    if (!value.text.includes(BREAK)) argv.push(withHome(word, value, scope));
    else for (const text of value.text.split(BREAK, 1000)) if (text) argv.push({ ...value, text });
  }
}
