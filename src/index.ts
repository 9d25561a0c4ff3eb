import { type Bundle, renderBundle } from './commands/bundle.ts';
import { keylessGate, openContext } from './commands/context.ts';
import { loadSessions, nothingToTrace } from './commands/load.ts';
import { reportOn } from './commands/pipeline.ts';
import { EXIT, explained, SteerlogError } from './common/errors.ts';
import { isFields } from './common/json.ts';
import { FORMATS } from './formats/index.ts';
import type { Cleared } from './model/gate.ts';
import type { FailuresFile } from './model/report/failures.ts';
import type { HallucinationsFile } from './model/report/hallucinations.ts';
import type { RisksFile } from './model/report/risks.ts';
import type { TreeFile } from './model/report/tree.ts';
import { whole } from './render/pieces.ts';

export interface AnalyzeOptions {
  /** The project. By default, the one that holds the working folder. */
  dir?: string;
  /** Transcripts or folders to read, in place of the project's own sessions. */
  files?: string[];
  /** The format, as for `--from`. */
  from?: string;
  /** Only sessions active since then. */
  since?: Date;
  /** Only the session whose id starts with this. */
  session?: string;
  /** `false` reads the transcripts on disk alone, and stores nothing. */
  history?: boolean;
  /** Fixes `generatedAt`, so the same input gives the same result. */
  deterministic?: boolean;
}

/** All of it has passed the redaction gate. */
export interface Result {
  tree: TreeFile;
  failures: FailuresFile;
  hallucinations: HallucinationsFile;
  risks: RisksFile;
  /** The text of every artifact by its file name, such as `agent-memory.md`. */
  files: Record<string, string>;
  /** What the command would have warned of on stderr. */
  warnings: string[];
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';

const SHAPES: Record<keyof AnalyzeOptions, [described: string, test: (value: unknown) => boolean]> = {
  dir: ['a path', isText],
  files: ['a list of paths', (value) => Array.isArray(value) && value.every(isText)],
  from: ['the name of a format', (value) => FORMATS.some(({ from }) => from === value)],
  since: ['a valid Date', (value) => value instanceof Date && !Number.isNaN(value.getTime())],
  session: ['the start of an id', isText],
  history: ['true or false', isFlag],
  deterministic: ['true or false', isFlag],
};

/** A caller without types would otherwise get the whole project's report in place of what they asked for. */
function checkOptions(options: unknown): void {
  const names = Object.keys(SHAPES).join(', ');
  if (!isFields(options)) throw new SteerlogError(`analyze takes an object with any of ${names}.`, EXIT.usage);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(SHAPES, name))
      throw new SteerlogError(`"${name}" is no option of analyze: ${names}.`, EXIT.usage);
    const [described, test] = SHAPES[name as keyof AnalyzeOptions];
    if (value !== undefined && !test(value)) throw new SteerlogError(`"${name}" must be ${described}.`, EXIT.usage);
  }
}

/**
 * The main job, without writing the artifacts or printing anything.
 * It rejects with an error that has the command's `exitCode`: 3 when there is nothing to trace.
 */
export async function analyze(options: AnalyzeOptions = {}): Promise<Result> {
  try {
    checkOptions(options);
    return await resultOf(options);
  } catch (error) {
    const known = explained(error);
    throw known ? new SteerlogError(redact(known.message), known.exitCode) : error;
  }
}

async function resultOf(options: AnalyzeOptions): Promise<Result> {
  const { dir, files: file, from, since, session, history, deterministic } = options;
  const warnings: string[] = [];
  const context = openContext({ dir, quiet: true });
  context.warn = (message) => warnings.push(context.gate.pass(message));
  const loaded = await loadSessions(context, {
    file,
    from,
    since: since?.getTime(),
    session,
    history,
    sharesProcess: true,
  });
  const report = await reportOn(context, loaded, { deterministic });
  if (report.stats.prompts === 0) throw nothingToTrace(context, loaded);
  const bundle = renderBundle(context, context.gate.redact(report));
  const files = Object.fromEntries(Object.entries(bundle).map(([name, text]) => [name, whole(text)])) as Record<
    keyof Bundle,
    Cleared
  >;
  return {
    tree: JSON.parse(files['tree.json']),
    failures: JSON.parse(files['failures.json']),
    hallucinations: JSON.parse(files['hallucinations.json']),
    risks: JSON.parse(files['risks.json']),
    files,
    warnings,
  };
}

/** The text with its secrets, email addresses and home folder masked, as the gate does it. */
export function redact(text: string): string {
  return keylessGate().pass(text);
}
