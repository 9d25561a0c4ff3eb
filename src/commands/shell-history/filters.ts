import { posix } from 'node:path';
import { hostTest } from '../../actions/hosts.ts';
import { parseScript } from '../../actions/index.ts';
import { installOf, isPackage, stemOf } from '../../actions/installs.ts';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { isInside, resolvePath } from '../../common/paths.ts';
import { literal } from '../../common/text.ts';
import type { Command } from '../../model/action.ts';

export type TextTest = (command: string) => boolean;
export type DeedTest = (command: string, cwd: string) => boolean;

const MOST_STEPS = 1e8;

export function holds(text: string, ignoreCase = false): TextTest {
  if (!ignoreCase) return (command) => command.includes(text);
  const pattern = new RegExp(literal(text), 'i');
  return (command) => pattern.test(command);
}

/** The longest text on which Node's own engine is sure to be quick with this pattern. */
function safeLength(pattern: string): number {
  if (/\)[*+{]|\[:|\\[^\Wdswbnt]|\(\?[^:]/i.test(pattern)) return -1;
  const repeats = pattern.replace(/\\.|\[[^\]]*\]/g, '').match(/[*+{]/g)?.length ?? 0;
  return MOST_STEPS ** (1 / (repeats + 1));
}

/** RE2 takes linear time on any text. Node's engine is many times faster, and is used where it cannot run away. */
export async function matching(pattern: string, ignoreCase = false): Promise<TextTest> {
  if (literal(pattern) === pattern) return holds(pattern, ignoreCase);
  const { RE2JS } = await import('re2js');
  try {
    const linear = RE2JS.compile(pattern, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
    const longest = safeLength(pattern);
    const quick = longest < 0 ? undefined : new RegExp(pattern, ignoreCase ? 'mi' : 'm');
    return (command) => (quick && command.length <= longest ? quick.test(command) : linear.test(command));
  } catch (error) {
    const cause = (error as Error).message.replace('error parsing regexp: ', '');
    throw new SteerlogError(
      `The pattern is not a regular expression (${cause}). Add -F to seek it as it is.`,
      EXIT.usage,
    );
  }
}

/** Parsing is dear, so only a command that passes `mayBe` is parsed, and each only once. */
function parsed(mayBe: DeedTest, test: (command: Command, script: string) => boolean): DeedTest {
  const answers = new Map<string, boolean>();
  return (command, cwd) => {
    if (!mayBe(command, cwd)) return false;
    const key = `${cwd}\0${command}`;
    const answer = answers.get(key) ?? parseScript(command, cwd).commands.some((part) => test(part, command));
    answers.set(key, answer);
    return answer;
  };
}

/** Commands that read, write, list, delete, run or name this absolute path or something below it. */
export function touching(path: string, home: string): DeedTest {
  const name = posix.basename(path);
  const isHit = (used: string): boolean => isInside(path, used.replace(/^(?:~|\$HOME)(?=\/|$)/, home));
  // What a formatter or a test runner does to its arguments is not known, but it does something.
  const namedBy = ({ program, args, cwd }: Command): string[] =>
    program === 'echo' || program === 'printf'
      ? []
      : args.filter((arg) => arg.includes(name)).map((arg) => resolvePath(cwd, arg));
  const pathsOf = (command: Command) => [
    command.script,
    ...command.files.flatMap((file) => [file.path, file.to]),
    ...namedBy(command),
  ];
  return parsed(
    (command, cwd) => command.includes(name) || isInside(path, cwd) || isInside(path, home),
    (command) => !command.remote && pathsOf(command).some((used) => used && isHit(used)),
  );
}

/** Commands that contact this host or one of its subdomains. */
export function contacting(given: string): DeedTest {
  const { host, isIt } = hostTest(given);
  return parsed(holds(host, true), ({ hosts }) => hosts.some(isIt));
}

export const installing = (wanted: string): DeedTest =>
  parsed(
    holds(stemOf(wanted), true),
    (command, script) => installOf(command, script)?.packages.some((name) => isPackage(name, wanted)) === true,
  );

/** An install from a manifest names no package, and may have brought in any. */
const BARE_INSTALL =
  /\b(?:install|i|ci|sync|update|up|upgrade|restore|tidy|download|fetch|yarn|bundle)(?:[ \t]{0,8}(?:$|[\n;&|>)'"]|2>)| -| \.)/;

export const installingFromManifest = (): DeedTest =>
  parsed(
    (command) => BARE_INSTALL.test(command),
    (command, script) => installOf(command, script)?.fromManifest === true,
  );
