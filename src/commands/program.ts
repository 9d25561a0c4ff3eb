import { Command, CommanderError } from 'commander';
import { EXIT, explained } from '../common/errors.ts';
import { VERSION } from '../common/version.ts';
import { SUBCOMMANDS } from './index.ts';
import { addTraceOptions, type TraceOptions } from './trace-options.ts';
import { checkTypedValues } from './typed-values.ts';

const ENDING = `
Examples:
  steerlog                        read this project's sessions, and sum them up
  steerlog --open                 the same, then open the report in a browser
  steerlog --demo                 try it on a bundled example
  steerlog --handoff              brief the next agent on the latest session
  steerlog memory apply           keep the lessons in CLAUDE.md or AGENTS.md
  steerlog --file chat.jsonl      read one transcript
  steerlog audit --fail-on high   fail a CI job on a risky action

Run \`steerlog help COMMAND\` for a command's own flags.

Exit codes:
  0 done   1 error, or --fail-on met   2 usage   3 nothing to trace
  4 a secret would have been written, so nothing was`;

async function runMainJob(options: TraceOptions): Promise<void> {
  if (options.mcp) (await import('./mcp/serve.ts')).serve(options);
  else if (options.demo) await (await import('./demo.ts')).demo(options);
  else await (await import('./trace.ts')).trace(options);
}

/** What commander would have printed. It goes through the gate, since a usage error repeats what was typed. */
interface Said {
  asked: string;
  /** The help, when a command was named without its subcommand. */
  unasked: string;
  error: string;
}

/** Commander's error, with the next step. People put a path where other tools take one, and type a flag as a command. */
function usageError(text: string, args: string[]): string {
  const error = text.trim().replace(/^error:/, 'steerlog:');
  const flag = `--${args[0]}`;
  if (error.includes('unknown command') && addTraceOptions(new Command()).options.some(({ long }) => long === flag))
    return `steerlog: ${args[0]} is a flag, not a command. Run \`steerlog ${flag}\`.`;
  const namesPath = /unknown command|too many arguments/.test(error) && args.some((arg) => /^(?!-).*[./\\]/.test(arg));
  return `${error}\n${namesPath ? 'Name transcripts with --file, and a project with --dir.' : 'Add --help to see the flags.'}`;
}

async function programFor(args: string[], said: Said): Promise<Command> {
  const program = new Command('steerlog')
    .description("Turns your coding agent's transcripts into a memory, evals and a report. Local and offline.")
    .version(VERSION, '-v, --version')
    .enablePositionalOptions()
    .helpCommand(true)
    .addHelpText('after', ENDING)
    .hook('preAction', checkTypedValues)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => (said.asked += text),
      writeErr: (text) => (said.unasked += text),
      outputError: (text) => (said.error += usageError(text, args)),
    });
  const isMainJob = args.length === 0 || args[0]?.startsWith('-');
  const called = args[0] === 'help' ? args[1] : args[0];
  // Only the help and a mistyped word need the list of commands, and most runs have flags alone.
  const needsList = args.some((arg) => !arg.startsWith('--') || arg === '--help');
  /** In `--dir D audit` the flags are the command's. Only commander can tell its name from a flag's value. */
  function runWithCommandFirst(): Promise<void> {
    const at = args.length - program.args.length;
    const [flags, rest] = [args.slice(0, at).filter((arg) => arg !== '--'), args.slice(at)];
    return run(rest.toSpliced(rest.includes('--') ? rest.indexOf('--') : rest.length, 0, ...flags));
  }
  for (const { name, summary, load } of needsList ? SUBCOMMANDS : []) {
    const command = program.command(name).description(summary);
    if (name === called) (await load()).define(command);
    else command.allowUnknownOption().allowExcessArguments().helpOption(false).action(runWithCommandFirst);
  }
  // With no action of its own, commander answers an unknown word with the nearest command.
  if (isMainJob) addTraceOptions(program).action(runMainJob);
  else if (args[0] === 'help') addTraceOptions(program);
  return program;
}

async function fail(message: string, exitCode: number): Promise<void> {
  process.exitCode = exitCode;
  if (message) (await import('./context.ts')).printFailure(message);
}

async function run(args: string[]): Promise<void> {
  const said: Said = { asked: '', unasked: '', error: '' };
  try {
    await (await programFor(args, said)).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (said.asked) (await import('./context.ts')).printPlain(said.asked);
    await fail(said.error || said.unasked.trimEnd(), error.exitCode === 0 ? 0 : EXIT.usage);
  }
}

/** Runs one command line. A command reports its result by `process.exitCode`, or by throwing a `SteerlogError`. */
export async function main(args: string[]): Promise<void> {
  try {
    await run(args);
  } catch (error) {
    const known = explained(error);
    const { message, stack } = error as Error;
    const text = known?.message ?? `${message}\nThis was not expected. Set STEERLOG_DEBUG=1 to see where it happened.`;
    const isDebug = Boolean(process.env.STEERLOG_DEBUG || process.env.TREETRACE_DEBUG);
    await fail(`steerlog: ${isDebug ? stack : text}`, known?.exitCode ?? EXIT.error);
  }
}
