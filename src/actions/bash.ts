import {
  type Assignment,
  type Command as CommandNode,
  type For,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { names } from './args.ts';
import { addRedirect, walkChain, walkPipe } from './joins.ts';
import { outputOf } from './printed.ts';
import { run } from './run.ts';
import {
  append,
  copyOf,
  deeper,
  type Place,
  plainValue,
  type Scope,
  type Script,
  setArguments,
  subshell,
  unknownValue,
  type Value,
} from './scope.ts';
import { expandParts, expandWhole, expandWord, type Substitute } from './words.ts';

const DECLARES = names('export local declare readonly typeset');
const MOST_ROUNDS = 12;
const MOST_REDIRECTS = 20;
/** Each subshell copies the variables and functions, so their number has a bound. */
const MOST_NAMES = 200;
/** Past this, the rest of a script counts as not parsed. */
const MOST_STEPS = 4000;
const MOST_SUBSTITUTIONS = 500;

function substituteIn(scope: Scope, { via, remote, conditional, guarded }: Place): Substitute {
  return (part) => {
    const { text } = part;
    const { commands } = scope.script;
    const first = commands.length;
    const inner = deeper(scope);
    // A substitution is parsed when its script is first asked for.
    if (inner && part.script)
      walkScript(part.script, inner, copyOf({ via, remote, conditional, guarded, captured: true }));
    const value = outputOf(commands.slice(first), text);
    return text === '$(git rev-parse --show-toplevel)' && !remote && scope.script.root
      ? { ...value, text: scope.script.root }
      : value;
  };
}

function setVariable({ variables, script }: Scope, name: string, value: Value): void {
  if (variables.size < MOST_NAMES || variables.has(name)) variables.set(name, value);
  else script.unparsed = true;
}

function assigned({ name, value, append: adds }: Assignment, scope: Scope, substitute: Substitute): Value {
  const result: Value = plainValue('');
  if (adds) append(result, scope.variables.get(name) ?? unknownValue(`$${name}`));
  if (value.type === 'Word') append(result, expandWhole(value, scope, substitute));
  else {
    const elements = value.elements.map((element) => expandWhole(element, scope, substitute));
    for (const element of elements) append(result, { ...element, text: '' });
    append(result, unknownValue(`\${${name}[@]}`));
    if (!adds && elements.length <= MOST_ROUNDS && !elements.some(({ unknown }) => unknown)) result.elements = elements;
  }
  return result;
}

function redirected(redirections: readonly Redirection[], scope: Scope, outer: Place, substitute: Substitute): Place {
  if (redirections.length === 0) return outer;
  const place = copyOf(outer);
  if (redirections.length > MOST_REDIRECTS) scope.script.unparsed = true;
  for (const redirect of redirections.slice(0, MOST_REDIRECTS)) {
    let value: Value;
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      value = parts && !redirect.delimiter?.quoted ? expandParts(parts, scope, substitute) : { text };
    } else value = redirect.target ? expandWhole(redirect.target, scope, substitute) : plainValue('');
    if (value.from) place.fedBy = [...(place.fedBy ?? []), ...value.from];
    if (redirect.type === 'Redirect') {
      const { operator, descriptor } = redirect;
      addRedirect(place, operator, value.text, descriptor?.type === 'FileDescriptor' && descriptor.value === 2);
    } else place.stdin = value.text;
  }
  return place;
}

/** Inside itself a function counts as a plain command, so that recursion ends. */
function callFunction(body: SyntaxNode, [name, ...values]: Value[], scope: Scope, place: Place): void {
  const inner = subshell(scope);
  inner.functions = new Map(scope.functions);
  inner.functions.delete(name?.text ?? '');
  setArguments(inner, values);
  walk(body, inner, place);
}

function walkCommand(node: CommandNode, scope: Scope, outer: Place): void {
  const substitute = substituteIn(scope, outer);
  const argv: Value[] = [];
  if (node.name) expandWord(node.name, scope, substitute, argv);
  const declares = DECLARES.has(argv[0]?.text ?? '');
  let env: Place['env'];
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue;
    const value = assigned(item, scope, substitute);
    if (node.name) env = { ...(env ?? outer.env), [item.name]: value.text };
    else setVariable(scope, item.name, value);
  }
  for (const arg of node.args) {
    if (arg.type === 'Word') expandWord(arg, scope, substitute, argv);
    else {
      const value = assigned(arg, scope, substitute);
      if (declares) setVariable(scope, arg.name, value);
      argv.push({ ...value, text: `${arg.name}=${value.text}` });
    }
  }
  const place = redirected(node.redirects, scope, env ? copyOf({ ...outer, env }) : outer, substitute);
  const body = scope.functions?.get(argv[0]?.text ?? '');
  if (body) callFunction(body, argv, scope, place);
  else if (argv.length > 0) run(argv, scope, place);
  else if (node.redirects.length > 0) run([{ text: ':' }], scope, place);
}

function walkFor({ name, wordlist = [], body }: For, scope: Scope, place: Place): void {
  const values: Value[] = [];
  for (const word of wordlist) expandWord(word, scope, substituteIn(scope, place), values);
  const isShort = values.length > 0 && values.length <= MOST_ROUNDS && scope.script.commands.length < 200;
  for (const value of isShort ? values : [unknownValue(`$${name.value}`)]) {
    scope.variables.set(name.value, value);
    walk(body, scope, place);
  }
}

function walk(node: SyntaxNode, scope: Scope, place: Place): void {
  if (++scope.script.steps > MOST_STEPS) {
    scope.script.unparsed = true;
    return;
  }
  switch (node.type) {
    case 'Command':
      walkCommand(node, scope, place);
      break;
    case 'Statement':
      walk(node.command, scope, place);
      break;
    case 'Pipeline': {
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      walkPipe<SyntaxNode>(node.commands, scope, isNegated ? copyOf({ ...place, guarded: true }) : place, walk);
      break;
    }
    case 'AndOr':
      walkChain<SyntaxNode>(node.commands, node.operators, scope, place, walk);
      break;
    case 'For':
      walkFor(node, scope, place);
      break;
    case 'Script':
    case 'CompoundList':
      for (const statement of node.commands) walk(statement, scope, place);
      break;
    case 'Redirected':
      walk(node.command, scope, redirected(node.redirects, scope, place, substituteIn(scope, place)));
      break;
    case 'Function':
      scope.functions ??= new Map();
      if (scope.functions.size < MOST_NAMES) scope.functions.set(node.name.value, node.body);
      break;
    case 'Subshell':
      walk(node.body, subshell(scope), place);
      break;
    case 'BraceGroup':
    case 'Coproc':
      walk(node.body, scope, place);
      break;
    case 'TestCommand': {
      const { expression: test } = node;
      const operand = test.type === 'TestUnary' && expandWhole(test.operand, scope, substituteIn(scope, place));
      run([{ text: 'test' }, ...(operand ? [{ text: test.operator }, operand] : [])], scope, place);
      break;
    }
    default:
      walkBranches(node, scope, place);
  }
}

function walkBranches(node: SyntaxNode, scope: Scope, place: Place): void {
  const branch = copyOf({ ...place, conditional: true });
  if ('clause' in node) walk(node.clause, scope, copyOf({ ...place, guarded: true }));
  if ('then' in node) walk(node.then, scope, branch);
  if (node.type === 'If') for (const other of [...node.elif, node.else]) if (other) walk(other, scope, branch);
  if (node.type === 'Case') for (const item of node.items) walk(item.body, scope, branch);
  else if ('body' in node && typeof node.body === 'object') walk(node.body, scope, branch);
}

function walkScript(script: ParsedScript, scope: Scope, place: Place): void {
  if (script.errors?.length) scope.script.unparsed = true;
  walk(script, scope, place);
}

/** The text up to the first substitution that is one too many. */
function withinBounds(text: string, script: Script): string {
  for (let at = text.indexOf('(', 1); at > 0; at = text.indexOf('(', at + 1)) {
    if (!'$<>'.includes(text[at - 1] as string) || ++script.substitutions <= MOST_SUBSTITUTIONS) continue;
    script.unparsed = true;
    return text.slice(0, at - 1);
  }
  return text;
}

export function readBash(text: string, scope: Scope, place: Place): void {
  walkScript(parse(withinBounds(text, scope.script)), scope, place);
}
