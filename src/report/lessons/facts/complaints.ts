// Facts from errors that name their cause. A name is taken from an error only if the agent's own command has it too.

import { names } from '../../../actions/args.ts';
import type { Action, Command } from '../../../model/action.ts';
import { type Finder, headOf, purposeOf, quoted, remedyIn, sameWords, wordsOf } from './step.ts';

const COMPLAINT =
  /not found|not recognized as|(?:nknown|nrecognized|nvalid|llegal|such) (?:flag|option|argument|subcommand|command)|Missing script|no task|No rule to make|not allowed on this|rotected branch/;

/** A pipe or a later command hides the exit code, so such a call may have failed although it ended well. */
export const hasComplaint = ({ call: { outcome, output }, commands }: Action): boolean =>
  output !== undefined && (outcome !== 'ok' || commands.length > 1) && COMPLAINT.test(output);

/** The name that an error gives. Its pattern is compiled only if the output has one of its words. */
function nameIn({ call: { output = '' } }: Action, pattern: RegExp, words: string[]): string | undefined {
  return words.some((word) => output.includes(word)) ? pattern.exec(output)?.slice(1).find(Boolean) : undefined;
}

const NO_PROGRAM =
  /command not found: ([\w.+-]{1,40})$|: ([\w.+-]{1,40}): (?:command )?not found$|'([\w.+-]{1,40})' is not recognized as/m;

/** Programs that do one another's job. */
const SIBLINGS = [
  'python python3 py',
  'pip pip3 uv',
  'npm pnpm yarn bun',
  'npx bunx pnpx',
  'docker podman docker-compose',
  'timeout gtimeout',
  'make just gmake',
];
const areSiblings = (a: string, b: string): boolean =>
  a !== b && SIBLINGS.some((row) => [a, b].every((name) => row.split(' ').includes(name)));

/** `mise exec -- go` for `go`. */
function launcherOf(command: Command, name: string): string[] | undefined {
  const { program, args, via } = command;
  if (program === name) return via && wordsOf({ ...command, args: [] });
  const at = args.indexOf(name);
  return /^(?:mise|asdf|nix|devbox|direnv|corepack|pnpm|yarn|bun)$/.test(program) &&
    args.slice(0, at + 1).every((arg) => arg === name || /^(?:exec|x|run|develop|-c|--|\.)$/.test(arg)) &&
    at >= 0
    ? [program, ...args.slice(0, at + 1)]
    : undefined;
}

const missingProgram: Finder = ({ action, later }) => {
  const name = nameIn(action, NO_PROGRAM, ['not found', 'not recognized']);
  if (!name) return undefined;
  const runsIt = ({ program, via, script, remote }: Command): boolean =>
    !remote && (via?.[0] === name || (program === name && !via && !script?.endsWith(`/${name}`)));
  // Backticks in a quoted sentence run its words as commands, and a broken PATH loses even `head`.
  if (!action.commands.some((command) => runsIt(command) && !command.fedBy && !command.pipedFrom)) return undefined;
  if (action.call.command?.includes(`\`${name}`)) return undefined;
  const standIn = (command: Command): string[] | undefined => {
    if (areSiblings(name, command.program)) return [command.program];
    const launcher = launcherOf(command, name);
    return launcher && launcher.length > 1 ? launcher : undefined;
  };
  const remedy = remedyIn(later, (command) => standIn(command) !== undefined);
  const instead = remedy && quoted(remedy.action, standIn(remedy.command) ?? []);
  return {
    key: `no program ${name}`,
    text: `\`${name}\` is not on the agent's PATH${instead ? `; ${instead} works` : ''}.`,
    hasRemedy: Boolean(instead),
    needs: instead ? 1 : 2,
    gist: instead ? [instead.slice(1, -1)] : [`\`${name}\``, 'not'],
    failed: { program: name, matches: runsIt },
  };
};

const NO_OPTION =
  /(?:unknown|unrecognized|invalid|illegal|no such) (?:flag|option|arguments?|subcommand|command):? (?:-- (\w)\b|['"`]?([\w-]{2,40}))/i;

const HAS_SUBCOMMANDS = names(
  'git gh glab docker podman kubectl helm go cargo npm pnpm yarn bun uv pip pip3 aws gcloud',
);

const unknownOption: Finder = ({ action, later, wasSuggested }) => {
  const [, letter, word] = NO_OPTION.exec(action.call.output ?? '') ?? [];
  const isIt = (arg: string): boolean =>
    letter ? /^-\w+$/.test(arg) && arg.includes(letter) : [word, `--${word}`].includes(arg.split('=')[0]);
  const [command, another] = letter || word ? action.commands.filter(({ args }) => args.some(isIt)) : [];
  // The project's own program changes from one edit to the next, and is given wrong options on purpose.
  if (!command || another || command.script || command.remote || command.args[0] === 'run') return undefined;
  const at = command.args.findIndex(isIt);
  const option = letter ? `-${letter}` : (command.args[at]?.split('=')[0] ?? '');
  const before = command.args.slice(0, at);
  const mayBeSubcommands = HAS_SUBCOMMANDS.has(command.program) && before.some((arg) => arg[0] !== '-');
  const head =
    mayBeSubcommands || !(command.pipedFrom || letter) ? headOf({ ...command, args: before }) : [command.program];
  // After `git -C dir gc`, the option that is missing is not git's own.
  if (mayBeSubcommands && head.at(-1) === command.program) return undefined;
  const name = quoted(action, head);
  if (!name) return undefined;
  const isLike = (other: Command): boolean => sameWords(wordsOf(other).slice(0, head.length), head);
  const failed = { program: command.program, matches: (other: Command) => isLike(other) && other.args.some(isIt) };
  const key = `no option ${head.join(' ')} ${option}`;
  const gist = [head.join(' '), option];

  if (option[0] !== '-') {
    const text = `${name} has no \`${option}\` subcommand.`;
    return { key, text, hasRemedy: false, needs: 2, gist: [...gist, 'not'], failed };
  }
  const remedy = remedyIn(later, (other) => isLike(other) && !other.args.some(isIt));
  const [added, more] = remedy?.command.args.filter((arg) => arg[0] === '-' && !command.args.includes(arg)) ?? [];
  const instead = !letter && added && !more && /^--[a-z-]{2,30}$/.test(added) && !wasSuggested(added) && added;
  const text = `${name} has no \`${option}\` option here${instead ? `; \`${instead}\` worked in its place` : ''}.`;
  return { key, text, hasRemedy: Boolean(instead), needs: 2, gist, failed };
};

/** A wrapper that does not know the program that it was to run. */
const refusingWrapper: Finder = ({ action, later }) => {
  const name = NO_OPTION.exec(action.call.output ?? '')?.[2];
  const wrapper = action.commands.find(({ program, via }) => program === name && via)?.via?.at(-1);
  if (!name || !wrapper || !quoted(action, [wrapper, name])) return undefined;
  const bare = remedyIn(later, ({ program, via }) => program === name && !via?.includes(wrapper));
  return {
    key: `no option ${wrapper} ${name}`,
    text: `\`${wrapper}\` cannot run \`${name}\`${bare ? `; \`${name}\` works by itself` : ''}.`,
    hasRemedy: Boolean(bare),
    needs: 2,
    gist: [`${wrapper} ${name}`, 'not'],
    failed: { program: name, matches: ({ via }) => via?.at(-1) === wrapper },
  };
};

const NO_SCRIPT =
  /(?:Missing script:|Script not found|no task|No rule to make target|Couldn't find a script named) ['"`]?([\w:.-]{1,40})|Command "([\w:.-]{1,40})" not found/;

const missingScript: Finder = ({ action, later, wasSuggested, folderOf }) => {
  const name = nameIn(action, NO_SCRIPT, ['script', 'not found', 'no task', 'No rule']);
  const command = name ? action.commands.find(({ args }) => args.includes(name)) : undefined;
  if (!name || !command) return undefined;
  const words = wordsOf({ ...command, args: command.args.slice(0, command.args.indexOf(name) + 1) });
  const tried = quoted(action, words);
  const folder = folderOf(command.cwd);
  if (!tried || folder === undefined) return undefined;
  const purpose = purposeOf(command);
  const parts = name.split(/[:_-]/);
  const remedy = remedyIn(later, (other) => {
    if (other.cwd !== command.cwd || other.args.includes(name)) return false;
    if (purpose) return purposeOf(other) === purpose;
    return (
      other.program === command.program &&
      other.args.some((arg) => arg.split(/[:_-]/).some((part) => parts.includes(part)))
    );
  });
  const head = remedy ? headOf(remedy.command) : [];
  const isOwnIdea = head.every((word) => words.includes(word) || !wasSuggested(head.join(' ')));
  const instead = remedy && isOwnIdea && quoted(remedy.action, head);
  return {
    key: `no script ${name} ${folder}`,
    text: `There is no ${tried}${folder === '.' ? '' : ` in \`${folder}\``}${instead ? `; ${instead} works` : ''}.`,
    hasRemedy: Boolean(instead),
    needs: instead && head.length <= 4 ? 1 : 2,
    gist: instead ? [head.join(' ')] : [name, 'not'],
    failed: { program: command.program, matches: ({ args, cwd }) => args.includes(name) && folderOf(cwd) === folder },
  };
};

const MERGE_METHODS = ['--squash', '--rebase', '--merge'];

const refusedMerge: Finder = ({ action, later }) => {
  if (!action.call.output?.includes('s are not allowed on this repository')) return undefined;
  const methodOf = ({ program, args }: Command): string | undefined =>
    program === 'gh' && args[1] === 'merge' ? args.find((arg) => MERGE_METHODS.includes(arg)) : undefined;
  const method = action.commands.map(methodOf).find(Boolean);
  if (!method) return undefined;
  const remedy = remedyIn(later, (command) => (methodOf(command) ?? method) !== method);
  return {
    key: `refused merge ${method}`,
    text: `The repository refuses \`gh pr merge ${method}\`${remedy ? `; \`${methodOf(remedy.command)}\` works` : ''}.`,
    hasRemedy: Boolean(remedy),
    needs: 1,
    gist: ['merge', method.slice(2)],
    failed: { program: 'gh', matches: (command) => methodOf(command) === method },
  };
};

const PROTECTED = /Protected branch update failed for refs\/heads\/(main|master|dev\w{0,8}|trunk|release)\b/;

const protectedBranch: Finder = ({ action }) => {
  const branch = nameIn(action, PROTECTED, ['Protected']);
  const pushes = ({ program, args }: Command): boolean => program === 'git' && args[0] === 'push';
  if (!branch || !action.commands.some(pushes)) return undefined;
  return {
    key: `protected ${branch}`,
    text: `\`${branch}\` is protected: the remote refused a push to it.`,
    hasRemedy: false,
    needs: 1,
    gist: [branch, 'push'],
    failed: { program: 'git', matches: (command) => pushes(command) && command.args.includes(branch) },
  };
};

export const COMPLAINT_FINDERS: Finder[] = [
  missingProgram,
  missingScript,
  unknownOption,
  refusingWrapper,
  refusedMerge,
  protectedBranch,
];
