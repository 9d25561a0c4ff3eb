import { withItem } from '../common/collections.ts';
import type { Command, FileUse } from '../model/action.ts';
import { hostOfUrl } from './hosts.ts';
import { pathFrom } from './scope.ts';

// Not a parser: it finds well-known calls with plain arguments in Python, JavaScript, Ruby and Perl.

const LONGEST = 20_000;
const STRING =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\.)*`?|(?:^|\s)(?:#|\/\/).*/g;
const CALL =
  /\b(?:(rmtree|rmSync|rm_rf|rm_r|removeSync|fs\.rm|promises\.rm)|(os\.remove|unlink|unlinkSync|rmdirSync)|(system|popen|execSync|execFileSync|spawnSync|exec|subprocess\.\w{1,20})|(open|Path|readFileSync|readFile|File\.read)|(writeFileSync|appendFileSync|writeFile|File\.write)|(urlopen|urlretrieve|Request|fetch|(?:requests|httpx|axios|https?)\.\w{1,10}))\(/g;
const HOME =
  /expanduser\(\s*['"]~['"]\s*\)|home(?:dir)?\(\)|env\.HOME|(?:environ\[|getenv\(|ENV[[{])['"]?HOME['"]?[\])}]|Dir\.home/g;

/** The arguments of the call whose bracket opens before `start`, and the first of them. */
function argumentsAt(code: string, bare: string, start: number): { all: string; first: string; after: string } {
  let depth = 0;
  let comma: number | undefined;
  let end = start;
  for (; end < Math.min(bare.length, start + 600); end++) {
    const sign = bare[end] as string;
    if ('([{'.includes(sign)) depth++;
    else if (')]}'.includes(sign) && depth-- === 0) break;
    else if (sign === ',' && depth === 0) comma ??= end;
  }
  return { all: code.slice(start, end), first: code.slice(start, comma ?? end), after: code.slice(end, end + 20) };
}

const stringsIn = (text: string): string[] =>
  Array.from(text.matchAll(/(['"`])((?:\\.|(?!\1)[^\\])*)\1/g), (match) => match[2] as string);

/** A path made of nothing but strings, the home folder and the usual ways to join them. */
function pathIn(expression: string, home: string): string | undefined {
  const text = expression
    .replace(HOME, () => `'${home}'`)
    .replace(/(?:get)?cwd\(\)/g, "'.'")
    .replace(/\.parent\b/g, ",'..'")
    .replace(/dirname\((.*)\)/, "$1,'..'");
  const parts = stringsIn(text).filter((part) => !/^(?:node:)?(?:os|path|fs)$/.test(part));
  const rest = text.replace(
    /(['"`])(?:\\.|(?!\1)[^\\])*\1|\b(?:os|path|Path|pathlib|join|resolve|expanduser|expand_path|File|require|process|str|r)\b/g,
    '',
  );
  if (parts.length === 0 || /\w/.test(rest) || parts.some((part) => /[{\n]/.test(part))) return undefined;
  return parts.join('/').replace(/^~(?=\/|$)/, () => home);
}

/** Adds to an interpreter's command the files and hosts that its program names, and passes on the shell text that it runs. */
export function readCode(whole: string, command: Command, home: string, runShell: (text: string) => void): void {
  const code = whole.slice(0, LONGEST);
  if (code.search(CALL) < 0) return;
  const bare = code.replace(STRING, (text) => ' '.repeat(text.length));
  for (const { 0: call, 1: tree, 2: file, 3: shell, 4: opens, 5: writes, index } of [...bare.matchAll(CALL)].slice(
    0,
    100,
  )) {
    const { all, first, after } = argumentsAt(code, bare, index + call.length);
    const named =
      /^\s*\w{1,40}\s*$/.test(first) && new RegExp(`\\b${first.trim()} ?= ?([^\\n;]{1,300})`).exec(code)?.[1];
    const expression = named || first;
    if (shell) {
      if (!/^\s*\[?\s*f?['"`]/.test(expression) || (shell === 'exec' && !code.includes('child_process'))) continue;
      const words = stringsIn(/File|spawn/.test(shell) ? all.replace(/\{.*/s, '') : expression);
      runShell(words.length > 1 ? words.map((word) => `'${word.replaceAll("'", '')}'`).join(' ') : (words[0] ?? ''));
    } else if (tree || file || opens || writes) {
      const path = pathIn(expression, home);
      const mode = /^\s*,\s*(?:mode=)?['"]([wax])/.exec(all.slice(first.length))?.[1];
      let op: FileUse['op'] = tree || file || after.startsWith(').unlink') ? 'delete' : 'read';
      if (writes || (opens && (mode || after.startsWith(').write_')))) op = 'write';
      if (path === undefined || (opens === 'Path' && op === 'read' && !after.startsWith(').read_'))) continue;
      const use: FileUse = { op, path: pathFrom(command.cwd, path) };
      if (tree) use.recursive = true;
      if (mode === 'a' || writes === 'appendFileSync') use.keeps = true;
      command.files = withItem(command.files, use);
    } else {
      const host = hostOfUrl(stringsIn(expression)[0] ?? '');
      if (host) command.hosts = withItem(command.hosts, host);
    }
  }
}
