import type { Command } from '../model/action.ts';
import { firstOperand, hasFlag, names } from './args.ts';
import type { Dialect } from './scope.ts';
import { isPython } from './wrappers.ts';

export interface Interpreted {
  /** Absent for a program that runs no text. */
  language?: Dialect | 'code';
  script?: string;
  code?: string;
  /** It runs whatever comes in on its standard input. */
  fromStdin?: boolean;
}

const SHELLS = names('sh bash zsh dash ksh ash fish');
const LANGUAGES = names('node nodejs tsx ts-node bun deno ruby perl php');
const SHELL_VALUED = names('-o -O --rcfile');
const CODE_VALUED = names('-r --require --import --loader -W -X -I --env-file --input-type');
const NOTHING: Interpreted = {};

function byOperand(
  language: Interpreted['language'],
  { args, stdin }: Command,
  valued: ReadonlySet<string>,
): Interpreted {
  const at = firstOperand(args, valued);
  const script = args.slice(0, at).includes('-') ? undefined : args[at];
  if (script !== undefined && script !== '/dev/stdin') return { language, script };
  return { language, code: stdin, fromStdin: true };
}

function byShell(command: Command): Interpreted {
  const at = firstOperand(command.args, SHELL_VALUED);
  const options = command.args.slice(0, at);
  if (hasFlag(options, 'n', '--version')) return NOTHING;
  if (hasFlag(options, 'c')) return { language: 'bash', code: command.args[at] };
  if (hasFlag(options, 's')) return { language: 'bash', code: command.stdin, fromStdin: true };
  return byOperand('bash', command, SHELL_VALUED);
}

function byLanguage(command: Command): Interpreted {
  const { program, args } = command;
  const flag = isPython(program)
    ? /^-[A-Za-z]{0,3}c$/
    : program === 'php'
      ? /^-r$/
      : /^(?:-[a-z0-9]{0,4}[eE]|-p|--eval|--print|eval)$/;
  const at = args.findIndex((arg) => flag.test(arg));
  const first = firstOperand(args, CODE_VALUED);
  if (at >= 0 && (at <= first || program === 'perl')) return { language: 'code', code: args[at + 1] };
  if (program !== 'bun' && program !== 'deno') return byOperand('code', command, CODE_VALUED);
  const script = args[args[first] === 'run' ? firstOperand(args, CODE_VALUED, first + 1) : first];
  return script && /\.[cm]?[jt]sx?$/.test(script) ? { language: 'code', script } : NOTHING;
}

function byPowerShell({ args, stdin }: Command): Interpreted {
  const language = 'powershell';
  for (let index = 0; index < args.length; index++) {
    const [arg, next] = [(args[index] as string).toLowerCase(), args[index + 1]];
    if (/^-e(?:c|nc\w*)?$/.test(arg)) return { language, code: Buffer.from(next ?? '', 'base64').toString('utf16le') };
    if (/^-f(?:ile)?$/.test(arg)) return { language, script: next };
    if (/^-c(?:ommand)?$/.test(arg) && next !== '-') return { language, code: args.slice(index + 1).join(' ') };
    if (/^-(?:ex\w*|ep|w\w*)$/.test(arg)) index++;
    else if (arg.endsWith('.ps1')) return { language, script: args[index] };
    else if (arg[0] !== '-') return { language, code: args.slice(index).join(' ') };
  }
  return { language, code: stdin, fromStdin: true };
}

/** The text or file that a command runs as a program. */
export function interpreted(command: Command): Interpreted {
  const { program, args } = command;
  if (SHELLS.has(program)) return byShell(command);
  if (LANGUAGES.has(program) || isPython(program)) return byLanguage(command);
  switch (program) {
    case 'eval':
      return { language: 'bash', code: args.join(' ') };
    case 'source':
    case '.':
      return byOperand('bash', command, SHELL_VALUED);
    case 'java':
      return args.includes('-jar') ? { language: 'code', script: args[args.indexOf('-jar') + 1] } : NOTHING;
    case 'awk':
      return args.some((arg) => arg.includes('system(')) ? { language: 'code', code: args.join('\n') } : NOTHING;
    case 'tmux':
      return args[0]?.startsWith('new') && args.at(-1)?.includes(' ')
        ? { language: 'bash', code: args.at(-1) }
        : NOTHING;
    case 'su':
      return args.includes('-c') ? { language: 'bash', code: args[args.indexOf('-c') + 1] } : NOTHING;
    case 'powershell':
    case 'pwsh':
      return byPowerShell(command);
    case 'invoke-expression':
      return { language: 'powershell', code: args.join(' ') || command.stdin, fromStdin: args.length === 0 };
    case 'cmd':
      return { language: 'cmd', code: args.slice(args.findIndex((arg) => /^\/{1,2}[ck]$/i.test(arg)) + 1).join(' ') };
    default:
      return NOTHING;
  }
}
