import { type Fields, fieldsOf, stringOf } from '../common/json.ts';
import { remembered } from '../common/remembered.ts';
import type { Call, Outcome } from '../model/event.ts';
import { readOutput } from './codex/outcome.ts';
import { describeScript } from './codex/script.ts';
import { argumentsOf, type Recorder, shared } from './recorder.ts';
import { verbOf } from './tools.ts';
import { outcomeOfText, recordResult } from './wording.ts';

// ATIF and LoongSuite hold the calls of any agent, with that agent's names for its tools and its words for their ends.

const likenessOf = remembered((tool: string): 'bash' | 'edit' | 'read' | undefined => {
  const verb = verbOf(tool);
  if (verb === 'shell' || (verb === 'other' && /shell|bash|exec|run|terminal|command/i.test(tool))) return 'bash';
  if (verb !== 'other') return undefined;
  if (/edit|write|replace|patch|create.?file/i.test(tool)) return 'edit';
  return /^(?:read|view).{0,12}file$/i.test(tool) ? 'read' : undefined;
});

/** Antigravity's and Windsurf's file tools have their own names for every argument. */
function inUsualNames(input: Fields): Fields | undefined {
  const path = stringOf(input.TargetFile ?? input.AbsolutePath);
  if (path === undefined) return undefined;
  const chunks = Array.isArray(input.ReplacementChunks) ? input.ReplacementChunks.map(fieldsOf) : [input];
  const edits = chunks.map((chunk) => ({ old_string: chunk.TargetContent, new_string: chunk.ReplacementContent }));
  return { path, content: input.CodeContent, edits };
}

/** A tool that is not known by name is a command, an edit or a read when both its name and its arguments say so. */
function inKnownTerms(tool: string, input: Fields): [tool: string, input: Fields] | undefined {
  const likeness = likenessOf(tool);
  if (likeness === 'bash') {
    const command = stringOf(
      input.CommandLine ?? (verbOf(tool) === 'other' ? (input.command ?? input.cmd) : undefined),
    );
    return command === undefined ? undefined : [likeness, { cwd: input.Cwd, ...input, command }];
  }
  const verb = likeness ?? verbOf(tool);
  const renamed = verb === 'edit' || verb === 'read' ? inUsualNames(input) : undefined;
  if (renamed) return [verb, renamed];
  if (!likeness || !stringOf(input.path ?? input.file_path ?? input.filePath)) return undefined;
  return [likeness, { new_string: input.new_text, old_string: input.old_text, ...input }];
}

export function recordForeignCall(
  recorder: Recorder,
  id: unknown,
  tool: unknown,
  given: unknown,
  model?: string,
): Call {
  const name = stringOf(tool) ?? '';
  const input = argumentsOf(given);
  const known = inKnownTerms(name, input);
  const call = recorder.call(id, known?.[0] ?? name, known?.[1] ?? input, model);
  if (known) call.tool = shared(name);
  else if (name === 'exec' && typeof input.input === 'string') describeScript(call, input.input);
  return call;
}

const CODEX_HEADER = /^(?:Chunk ID: |Exit code: |Wall time: |Script (?:completed|failed|running))/;
/** Grok's and mini-swe-agent's. */
const LEADING_EXIT = /^(?:exit: |<returncode>|\{\s*"returncode": ?)(-?\d+)/;
/** Gemini CLI's and OpenHands's. */
const TRAILING_EXIT = /\n(?:Exit Code: |\[Command finished with exit code )(-?\d+)/;

/** Ends a call as its record states, and where that says no more than "done" or "failed", as the text does. */
export function recordForeignResult(
  recorder: Recorder,
  call: Call | undefined,
  stated: Outcome,
  text: string,
  exitCode: unknown,
): void {
  const isShell = call?.verb === 'shell';
  if (isShell && CODEX_HEADER.test(text)) {
    const output = readOutput(text);
    recorder.result(call, output.outcome === 'ok' ? stated : output.outcome, output.text, output.exitCode ?? exitCode);
    return;
  }
  const written = isShell && (LEADING_EXIT.exec(text) ?? TRAILING_EXIT.exec(text.slice(-200)));
  const outcome = outcomeOfText(text, stated);
  recordResult(recorder, call, outcome, text, exitCode ?? (written ? Number(written[1]) : undefined));
}
