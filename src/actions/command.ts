import { fitted, NONE } from '../common/collections.ts';
import type { Command } from '../model/action.ts';
import { names } from './args.ts';
import { filesOf } from './files.ts';
import { hostsOf } from './hosts.ts';
import { type Place, pathFrom, type Scope, type Value } from './scope.ts';

const PROBES = names('test [ ls stat which type command hash file test-path get-command where');
const MOST_LISTED = 200;

export function programName(text: string): string {
  if (!/[./@\\]/.test(text)) return text;
  // `npx` takes `name@version`, and a scoped name has a slash.
  if (text[0] === '@') return text.replace(/(?<=.)@[^/]*$/, '');
  const name = text
    .slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1)
    .replace(/(?<=.)@[\w.^~-]{1,40}$/, '');
  return /\.(?:exe|cmd)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}

function added<Item>(list: Item[] = [], ...items: Item[]): Item[] {
  return list.length < MOST_LISTED ? list.concat(items) : list;
}

/** One simple command, with its files and hosts. `argv` starts with the program as it was written. */
export function commandOf(program: string, argv: Value[], args: string[], scope: Scope, place: Place): Command {
  const { pipedFrom, fedBy, captured, via, remote, guarded, conditional, stdin, env, redirects = NONE } = place;
  const probe = PROBES.has(program) || undefined;
  const command: Command = {
    program,
    args,
    globs: undefined,
    unknown: undefined,
    forgotten: undefined,
    cwd: scope.cwd,
    redirects,
    stdin,
    pipedFrom,
    fedBy,
    captured,
    env,
    via,
    remote,
    script: undefined,
    code: undefined,
    guarded,
    conditional,
    probe,
    files: NONE,
    hosts: NONE,
  };
  for (let index = 0; index < argv.length; index++) {
    const value = argv[index] as Value;
    if (!value.glob && !value.unknown && !value.from) continue;
    const { text, glob, unknown, from, forgotten } = value;
    if (from) command.fedBy = added(command.fedBy, ...from.slice(0, MOST_LISTED));
    if (index === 0) continue;
    if (glob) command.globs = added(command.globs, text);
    if (unknown) command.unknown = added(command.unknown, text);
    if (forgotten) command.forgotten = added(command.forgotten, ...forgotten);
  }
  const name = (argv[0] as Value).text;
  if (program !== name && name[0] !== '@' && /[\\/]/.test(name)) command.script = pathFrom(scope.cwd, name);
  command.files = fitted(filesOf(command));
  command.hosts = fitted(hostsOf(command));
  return command;
}
