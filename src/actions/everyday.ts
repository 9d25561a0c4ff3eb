import { names } from './args.ts';
import { addRedirect, walkChain, walkPipe } from './joins.ts';
import { outputOf } from './printed.ts';
import { run } from './run.ts';
import { copyOf, type Place, plainValue, type Scope, type Value } from './scope.ts';

// Five shell calls in six are literal words joined by `&&`, `||`, `|` and `;`, and are read far quicker here than by
// the full grammar. Anything else is left to that, and a test holds the two to the same result.

/** A commit message as agents write it, an operator, a redirect of errors, a literal word, or else one odd character. */
const TOKEN =
  /(?<= )"\$\(cat <<'EOF'\n(?:(?!EOF)[^\n$]*\n)*EOF\n\)"(?![^ \n;])|&&|\|\|?|[;\n]|2>(?:&1|\/dev\/null)(?![^ \n;])|(?:[\w./:=@,+%^-]+|'[^']*'|"[^"$`\\]*(?:\\[^"$`\\\n][^"$`\\]*)*")+|[^ ]/g;
const MESSAGE = `"$(cat <<'EOF'\n`;
const MESSAGE_END = 'EOF\n)"';
const QUOTED = /'([^']*)'|"([^"]*)"/g;
const ODD = '!"#$&\'()*<>?[\\]`{}~';
const RESERVED = names(
  'if then else elif fi for while until do done case esac select function coproc time in export local declare readonly typeset',
);
const LONGEST = 10_000;

type Words = string[];
type Pipe = Words[];

interface Statement {
  pipes: Pipe[];
  operators: string[];
}

const isOdd = (token: string): boolean => token.length === 1 && (ODD.includes(token) || token < ' ' || token > '~');

const isProgram = (token: string): boolean =>
  !RESERVED.has(token) && !token.includes('=') && !token.startsWith('2>') && token[0] !== '"';

/** Nothing, if the text needs the full grammar. */
function statementsIn(text: string): Statement[] | undefined {
  const statements: Statement[] = [];
  const tokens = text.match(TOKEN) ?? [];
  let pipes: Pipe[] = [];
  let operators: string[] = [];
  let pipe: Pipe = [];
  let words: Words = [];
  for (let index = 0; index <= tokens.length; index++) {
    const token = tokens[index] ?? '\n';
    const isEnd = token === '\n' || token === ';';
    if (!isEnd && token !== '|' && token !== '&&' && token !== '||') {
      if (isOdd(token) || (words.length === 0 && !isProgram(token))) return undefined;
      words.push(token);
      continue;
    }
    if (words.length === 0) {
      if (token === '\n' && pipe.length === 0 && pipes.length === 0) continue;
      return undefined;
    }
    pipe.push(words);
    words = [];
    if (token === '|') continue;
    pipes.push(pipe);
    pipe = [];
    if (isEnd) {
      statements.push({ pipes, operators });
      pipes = [];
      operators = [];
    } else operators.push(token);
  }
  return statements;
}

function unquoted(word: string): string {
  const isOneString = word[0] === '"' && word.indexOf('"', 1) === word.length - 1;
  const text = isOneString ? word.slice(1, -1) : word.replace(QUOTED, '$1$2');
  // A quoted `~` is a file of that name.
  return text === '~' ? './~' : text;
}

function messageValue(word: string, scope: Scope, { via, remote, conditional, guarded }: Place): Value {
  const stdin = word.slice(MESSAGE.length, -MESSAGE_END.length);
  const first = scope.script.commands.length;
  run([plainValue('cat')], scope, copyOf({ via, remote, conditional, guarded, captured: true, stdin }));
  return outputOf(scope.script.commands.slice(first), word);
}

function walkWords(words: Words, scope: Scope, outer: Place): void {
  const argv: Value[] = [];
  let place = outer;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (word === '2>&1' || word === '2>/dev/null') {
      place = copyOf(place);
      addRedirect(place, word === '2>&1' ? '>&' : '>', word === '2>&1' ? '1' : '/dev/null', true);
    } else if (!word.includes('"') && !word.includes("'")) argv.push(plainValue(word));
    else if (word.startsWith(MESSAGE)) argv.push(messageValue(word, scope, outer));
    else argv.push(plainValue(unquoted(word)));
  }
  run(argv, scope, place);
}

function walkWordsInPipe(pipe: Pipe, scope: Scope, place: Place): void {
  if (pipe.length === 1) walkWords(pipe[0] as Words, scope, place);
  else walkPipe(pipe, scope, place, walkWords);
}

/** Reads the text if it is that simple, and says whether it was. */
export function readEveryday(text: string, scope: Scope, place: Place): boolean {
  const statements = text.length > LONGEST || scope.functions ? undefined : statementsIn(text);
  if (!statements) return false;
  for (const { pipes, operators } of statements) {
    if (pipes.length === 1) walkWordsInPipe(pipes[0] as Pipe, scope, place);
    else walkChain(pipes, operators, scope, place, walkWordsInPipe);
  }
  return true;
}
