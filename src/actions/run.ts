import { GAP } from '../common/text.ts';
import type { Command } from '../model/action.ts';
import { operands, optionValues } from './args.ts';
import { commandOf, programName } from './command.ts';
import { readCode } from './inline-code.ts';
import { type Interpreted, interpreted } from './interpreters.ts';
import { listedBy, withListed } from './listed.ts';
import { printedBy } from './printed.ts';
import {
  copyOf,
  DEEPEST,
  type Dialect,
  deeper,
  isUnknownPath,
  type Place,
  pathFrom,
  plainValue,
  type Scope,
  setArguments,
  subshell,
  unknownValue,
  type Value,
  variable,
} from './scope.ts';
import { sentAway, wrapped } from './wrappers.ts';

const MOST_COMMANDS = 1000;
/** Past this, the rest of a command counts as not parsed. */
const MOST_WORDS = 1000;

function through(outer: Place, name: string): Place {
  const place = copyOf(outer);
  place.via = [...(outer.via ?? []), name];
  return place;
}

function changeFolder({ args, program, forgotten }: Command, scope: Scope): void {
  const [folder] = args.includes('-') ? ['-'] : operands(args.filter((arg) => !/^\/d$/i.test(arg)));
  if (
    folder &&
    (scope.script.output.includes(`cd: ${folder}: No`) || scope.script.output.includes(`directory: ${folder}\n`))
  )
    return;
  // With a variable that is empty by now, the shell does not get where it was meant to.
  if (forgotten?.some((name) => folder === `$${name}` || folder === `\${${name}}`)) return;
  const isBack = folder === '-' || program === 'popd';
  const next = isBack
    ? (scope.previousCwd ?? '$OLDPWD')
    : pathFrom(scope.cwd, folder ?? variable(scope, 'HOME')?.text ?? '~');
  scope.previousCwd = scope.cwd;
  scope.cwd = next;
}

function readNested(text: string, dialect: Dialect, scope: Scope, place: Place): void {
  const inner = deeper(scope);
  if (inner) scope.script.read(text, dialect, inner, copyOf({ ...place, stdin: undefined }));
}

/** Follows the text that a shell or an interpreter is given, also from a script that the agent wrote. */
function runText(
  command: Command,
  { language, script, code }: Interpreted,
  values: Value[],
  scope: Scope,
  outer: Place,
): void {
  if (script !== undefined) command.script = pathFrom(scope.cwd, script);
  if (code !== undefined) command.code = code;
  const text = code ?? (command.remote ? undefined : scope.script.written.get(command.script ?? ''));
  // Text that is wholly unknown would only come back as a program of that name.
  if (text === undefined || values.some((value) => value.unknown && value.text === text && isUnknownPath(text))) return;
  const place = through(outer, code === undefined ? 'script' : command.program);
  const inner = subshell(scope);
  for (const [name, value] of Object.entries(outer.env ?? {}))
    inner.variables.set(name, { text: value, unknown: value.includes('$') });
  // After `-c TEXT`, the first argument is the shell's own name.
  const at = values.findIndex((value) => value.text === (script ?? code));
  setArguments(
    inner,
    values.slice(
      at < 0 ? (script === undefined && code === undefined ? 0 : values.length) : at + (script === undefined ? 2 : 1),
    ),
  );
  const kind = language ?? (/^#!.{0,40}(?:python|node)/.test(text) ? 'code' : 'bash');
  if (kind === 'code') command.code = text;
  if (kind === 'code') readCode(text, command, scope.home, (shell) => readNested(shell, 'bash', inner, place));
  else if (code !== undefined) readNested(text, kind, inner, place);
  else {
    // Of a long file, only the start and the end are kept. The call's own text is not in doubt for that.
    const { unparsed } = scope.script;
    readNested(text.split(GAP, 1)[0] as string, command.script?.endsWith('.ps1') ? 'powershell' : kind, inner, place);
    scope.script.unparsed = unparsed;
  }
}

function runFindActions(command: Command, values: Value[], scope: Scope, place: Place): void {
  const { args } = command;
  for (let start = 0; start < args.length; start++) {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(args[start] as string)) continue;
    let end = start + 1;
    while (end < args.length && args[end] !== ';' && args[end] !== '+') end++;
    const argv = withListed(values.slice(start + 1, end), '{}', listedBy(command));
    if (argv.length > 0) run(argv, scope, through(place, 'find'));
    start = end;
  }
}

function runAway(command: Command, values: Value[], scope: Scope, outer: Place): void {
  const away = sentAway(command.program, command.args);
  if (!away) return;
  const place = { ...through(outer, command.program), remote: away.remote, redirects: [] };
  const there: Scope = { ...scope, cwd: '$PWD', home: '~', variables: new Map() };
  const argv = values.slice(away.start);
  const text = argv.length > 0 ? argv.map((value) => value.text).join(' ') : command.stdin;
  const isText = command.program === 'ssh' && (argv.length < 2 || argv.some((value) => /[;&|]/.test(value.text)));
  if (isText) readNested(text ?? '', 'bash', there, place);
  else run(argv, there, place);
}

function remember(command: Command, { written }: Scope['script']): void {
  for (const { op, path, keeps } of command.files) {
    if (op !== 'write' && op !== 'delete') continue;
    const text = op === 'write' ? printedBy(command) : undefined;
    if (text === undefined) written.delete(path);
    else written.set(path, keeps ? `${written.get(path)?.slice(-20_000) ?? ''}\n${text}` : text);
  }
}

/** Records one simple command, and the commands that it runs in turn. */
export function run(words: Value[], scope: Scope, place: Place): void {
  const name = words[0];
  if (!name) return;
  if ((place.via?.length ?? 0) > DEEPEST * 2 || scope.script.commands.length >= MOST_COMMANDS) {
    scope.script.unparsed = true;
    return;
  }
  const program =
    name.unknown && isUnknownPath(name.text) && !name.text.includes('/') ? name.text : programName(name.text);
  if (words.length > MOST_WORDS) scope.script.unparsed = true;
  const values = words.slice(1, MOST_WORDS);
  const args = values.map((value) => value.text);
  const wrapper = wrapped(program, args);
  if (wrapper) {
    const own = args.slice(0, wrapper.start);
    const inner = through(place, wrapper.name);
    for (const arg of own)
      if (/^\w+=/.test(arg))
        inner.env = { ...inner.env, [arg.slice(0, arg.indexOf('='))]: arg.slice(arg.indexOf('=') + 1) };
    const argv = values.slice(wrapper.start);
    const folder = program === 'env' ? optionValues(own, '-C', '--chdir')[0] : undefined;
    const isListing = program === 'xargs' || (program === 'parallel' && !args.includes(':::'));
    run(
      isListing ? withListed(argv, optionValues(own, '-I', '-J')[0], listedBy(place.pipedFrom)) : argv,
      folder ? { ...scope, cwd: pathFrom(scope.cwd, folder) } : scope,
      inner,
    );
    return;
  }

  const command = commandOf(program, words.length > MOST_WORDS ? [name, ...values] : words, args, scope, place);
  const input =
    place.redirects?.some(({ operator }) => operator === '<') || program === 'psql'
      ? command.files.find(({ op }) => op === 'read')
      : undefined;
  if (input) command.stdin ??= scope.script.written.get(input.path);
  scope.script.commands.push(command);
  if (!command.remote && command.files.length > 0) remember(command, scope.script);

  if (program === 'cd' || program === 'pushd' || program === 'popd') changeFolder(command, scope);
  else if (program === 'find') runFindActions(command, values, scope, place);
  else if (program === 'unset') for (const arg of args) scope.variables.set(arg, plainValue(''));
  else if (program === 'read') for (const arg of operands(args)) scope.variables.set(arg, unknownValue(`$${arg}`));
  else if (program === 'trap')
    readNested(args[0] ?? '', 'bash', scope, { ...through(place, program), conditional: true });
  else {
    // A sourced file may set any variable again.
    if (program === 'source' || program === '.') scope.script.forgotten = new Set();
    const text = interpreted(command);
    if (command.script || text.language) runText(command, text, values, scope, place);
    runAway(command, values, scope, place);
  }
}
