import { names } from './args.ts';
import { programName } from './command.ts';
import { outputOf, printedBy } from './printed.ts';
import { run } from './run.ts';
import { append, type Place, type Scope, type Value, variable } from './scope.ts';

// The common forms of PowerShell and cmd: words, quotes, variables, pipes, brackets and blocks. Not their whole grammar.

const ALIASES: Record<string, string> = {
  'remove-item': 'rm ri del erase rd rmdir',
  'get-content': 'cat gc type',
  'get-childitem': 'ls dir gci',
  'copy-item': 'cp copy cpi xcopy',
  'move-item': 'mv move mi',
  'new-item': 'ni md',
  'invoke-webrequest': 'iwr',
  'invoke-restmethod': 'irm',
  'invoke-expression': 'iex',
  'select-string': 'sls',
  'start-process': 'start saps',
  cd: 'set-location sl chdir push-location',
  popd: 'pop-location',
};
const CMDLETS = new Map(
  Object.entries(ALIASES).flatMap(([name, short]) => short.split(' ').map((alias) => [alias, name] as const)),
);
/** Options that say nothing of what is done, with their values. */
const IGNORED = names('-erroraction -ea -warningaction -errorvariable -foregroundcolor');
const KEYWORDS = names('if elseif else foreach for while do try catch finally function param return switch');
const DEEPEST = 40;

const POWERSHELL_TOKEN =
  /[ \t\r]+|`\r?\n|#.*|@'[\s\S]*?(?:\n'@|$)|@"[\s\S]*?(?:\n"@|$)|'(?:[^']|'')*'?|"(?:[^"`]|`[\s\S])*"?|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|@?\{|\$\{[^}\n]{0,80}\}|[^\s'"(){};|&,>=]+|[\s\S]/g;
const CMD_TOKEN = /[ \t\r]+|"[^"]*"?|&&|\|\||\d?>>?(?:&\d)?|[^\s"&|>]+|[\s\S]/g;

interface Reader {
  tokens: string[];
  next: number;
  isCmd: boolean;
  scope: Scope;
}

function expand(token: string, { isCmd, scope }: Reader): Value {
  const quote = /^@?['"]/.exec(token)?.[0] ?? '';
  const isQuoted = quote !== '' && (!isCmd || quote === '"');
  const text = isQuoted ? token.slice(quote.length, -quote.length) : token;
  if (isQuoted && (token.length === 1 || !token.endsWith([...quote].reverse().join('')))) scope.script.unparsed = true;
  if (isQuoted && quote.endsWith("'")) return { text: text.replaceAll("''", "'") };
  const value: Value = { text: '', glob: text.includes('*') };
  for (const [index, piece] of text.split(isCmd ? /(%\w+%)/ : /(\$\{?(?:env:)?\w+\}?)/i).entries()) {
    const name = piece.replace(/^\$\{?(?:env:)?|[%}]/gi, '').toUpperCase();
    const literal = { text: piece.replace(isCmd ? /\^/g : /`/g, '') };
    append(value, index % 2 === 0 ? literal : (variable(scope, name) ?? { text: piece, unknown: true }));
  }
  if (!isCmd && /^~(?:[\\/]|$)/.test(value.text)) value.text = scope.home + value.text.slice(1);
  return value;
}

/** Gives a command the names and options that the rest of this stage knows. */
function normalized([name, ...values]: Value[], isCmd: boolean): Value[] {
  if (!name) return [];
  const lower = programName(name.text).toLowerCase();
  const program = CMDLETS.get(lower) ?? lower;
  // cmd looks for a program in the working folder first.
  if (isCmd && /^[\w.-]+\.(?:exe|bat)$/i.test(name.text)) return [{ text: `./${name.text}` }, ...values];
  if (/[\\/]/.test(name.text) || !/^[a-z]+-[a-z]+$|^(?:cd|popd)$/.test(program) || program.startsWith('docker'))
    return [name, ...values];
  const args = values.flatMap((value, index): Value[] => {
    const option = value.text.toLowerCase();
    if (IGNORED.has(option) || IGNORED.has(values[index - 1]?.text.toLowerCase() ?? '')) return [];
    if (isCmd && /^(?:\/[a-z])+$/.test(option)) return option.includes('/s') ? [{ text: '-recurse' }] : [];
    return [/^-[a-z]/.test(option) ? { text: option } : value];
  });
  return [{ text: program }, ...args];
}

function runWords(words: Value[], reader: Reader, place: Place): void {
  const [first, second] = words;
  if (!first || KEYWORDS.has(first.text.toLowerCase())) return;
  const setting = reader.isCmd && /^set$/i.test(first.text) ? /^(\w+)=(.*)/.exec(second?.text ?? '') : null;
  if (setting) reader.scope.variables.set((setting[1] as string).toUpperCase(), { text: setting[2] as string });
  else if (/^[\w.~/\\]/.test(first.text)) run(normalized(words, reader.isCmd), reader.scope, place);
}

/** Reads statements up to the bracket that closes them, and gives the value of the last. */
function readBlock(reader: Reader, outer: Place, depth: number): Value {
  const { tokens, scope, isCmd } = reader;
  const { commands } = scope.script;
  let result: Value = { text: '' };
  let place = outer;
  let words: Value[] = [];
  let isJoined = false;
  let isExpression = false;
  let assigning: string | undefined;
  let redirect: { operator: string; at: number } | undefined;

  function finish(token: string): void {
    const before = commands.length;
    const target = redirect && words.splice(redirect.at, 1)[0];
    const redirects = redirect && target ? [{ operator: redirect.operator, target: target.text }] : [];

    if (!isExpression)
      runWords(words, reader, { ...place, redirects, captured: token === '|' || Boolean(assigning) || outer.captured });
    const ran = commands.slice(before);
    if (words.length > 0) result = isExpression ? (words[0] as Value) : outputOf(ran, '$(…)');
    if (assigning && token !== '|') scope.variables.set(assigning, result);
    const pipedFrom = ran.at(-1) ?? result.from?.at(-1);
    if (token === '|')
      place = { ...outer, pipedFrom, stdin: isExpression ? result.text : pipedFrom && printedBy(pipedFrom) };
    else [place, assigning] = [outer, undefined];
    [words, redirect, isJoined, isExpression] = [[], undefined, false, false];
  }

  function add(value: Value): void {
    const last = words.at(-1);
    if (isJoined && last) append(last, value);
    else words.push({ ...value });
    isJoined = true;
  }

  while (reader.next < tokens.length) {
    const token = tokens[reader.next++] as string;
    if (!isCmd && depth > 0 && (token === ')' || token === '}')) break;
    if (/^(?:[;\n|]|&&|\|\|)$/.test(token) || (isCmd && token === '&')) finish(token);
    else if (/^(?:\s|`\r?\n|[,&]$)/.test(token) || (!isCmd && token[0] === '#') || /^.?>>?&/.test(token))
      isJoined = false;
    else if (/^[\d*]?>>?$/.test(token))
      [redirect, isJoined] = [{ operator: token.replace(/^[\d*]/, ''), at: words.length }, false];
    else if (!isCmd && /^[$@]?[({]$/.test(token)) {
      if (depth >= DEEPEST) scope.script.unparsed = true;
      else {
        isExpression ||= words.length === 0;
        add(
          readBlock(
            reader,
            token.endsWith('(') ? { ...outer, captured: true } : { ...outer, conditional: true },
            depth + 1,
          ),
        );
      }
    } else if (
      !isCmd &&
      words.length === 0 &&
      token[0] === '$' &&
      tokens
        .slice(reader.next, reader.next + 2)
        .join('')
        .trim()[0] === '='
    ) {
      assigning = token.replace(/^\$(?:env:)?/i, '').toUpperCase();
      reader.next = tokens.indexOf('=', reader.next) + 1;
    } else {
      const isCalled = tokens[reader.next - 2] === '&' || tokens[reader.next - 3] === '&';
      isExpression ||= !isCmd && words.length === 0 && !isCalled && /^[$'"@[]/.test(token);
      add(expand(token, reader));
    }
  }
  finish(';');
  return result;
}

const ARGUMENT = String.raw`\s?('[^']{0,500}'|"[^"]{0,500}"|\$\w{1,80})\s?`;
/** .NET calls, and the cmdlets that do the same. */
const CALLS: [RegExp, string][] = [
  [
    new RegExp(String.raw`(?:\([^()]{0,60}\)|\$\w{1,80})\.DownloadFile\(${ARGUMENT},${ARGUMENT}\)`, 'gi'),
    '(iwr $1 -OutFile $2)',
  ],
  [new RegExp(String.raw`(?:\([^()]{0,60}\)|\$\w{1,80})\.Download(?:String|Data)\(${ARGUMENT}\)`, 'gi'), '(iwr $1)'],
  [new RegExp(String.raw`\[[\w.]{0,12}Directory\]::Delete\(${ARGUMENT}[^()]{0,20}\)`, 'gi'), '(rm -Recurse $1)'],
  [new RegExp(String.raw`\[[\w.]{0,12}File\]::ReadAll\w{4,5}\(${ARGUMENT}\)`, 'gi'), '(cat $1)'],
  [/\b(?:iex|Invoke-Expression)\(/gi, 'iex ('],
  [/& ?\(\[scriptblock\]::Create/gi, '(iex '],
  [/(?:%|ForEach-Object) ?\{ ?(?:Remove-Item|rm|del) \$_(?:\.FullName)?([^{}]{0,80})\}/gi, 'rm $1'],
];

const asCmdlets = (text: string): string => CALLS.reduce((rest, [call, cmdlet]) => rest.replace(call, cmdlet), text);

export function readWindows(whole: string, isCmd: boolean, scope: Scope, place: Place): void {
  const text = isCmd ? whole : asCmdlets(whole);
  readBlock({ tokens: text.match(isCmd ? CMD_TOKEN : POWERSHELL_TOKEN) ?? [], next: 0, isCmd, scope }, place, 0);
}
