import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { remembered } from '../common/remembered.ts';
import { rankOf, SEVERITIES } from '../common/severity.ts';
import { shellWord } from '../common/shell-word.ts';
import type { Redacted } from '../model/gate.ts';
import type { Audit } from '../model/report/audit.ts';
import type { Severity } from '../model/report/risks.ts';
import { paletteOf, wantsColour } from '../render/palette.ts';
import { buildAudit, pathsIn } from '../report/audit.ts';
import { rulesWith } from '../rules/risk/index.ts';
import { isTerminal, print } from '../sinks/terminal.ts';
import { isPlainFile } from '../sources/folders.ts';
import { type AuditInputOptions, readAuditInput, shownFile } from './audit-input.ts';
import { addRuleOptions, type RuleOptions, riskOptionsOf, withStrict } from './audit-rules.ts';
import { type Context, openContext } from './context.ts';
import { addInputOptions } from './input-options.ts';
import { addJudgeOptions, type JudgeOptions } from './judge-options.ts';
import { writeOutputs } from './outputs.ts';
import { endProgress } from './progress.ts';
import { risksIn, tell } from './story.ts';

const FORMATS = {
  text: () => import('../render/audit/text.ts'),
  markdown: () => import('../render/audit/markdown.ts'),
  json: () => import('../render/audit/json.ts'),
  github: () => import('../render/audit/github.ts'),
  sarif: () => import('../render/audit/sarif.ts'),
};

export interface AuditOptions extends AuditInputOptions, JudgeOptions, RuleOptions {
  format: keyof typeof FORMATS;
  jsonOut?: string;
  markdownOut?: string;
  sarifOut?: string;
  failOn: Severity | 'none';
}

/** Every path would have to pass the gate, and only two formats list them. */
const showsPaths = ({ format, jsonOut, markdownOut }: AuditOptions): boolean =>
  format === 'json' || format === 'markdown' || (jsonOut ?? markdownOut) !== undefined;

function showFlagsOf({
  transcript,
  transcriptDir,
  file = [],
  stdin,
  from,
  dir,
  repo,
  config,
  strict,
}: AuditOptions): string {
  const files = [transcript ?? transcriptDir ?? [], file].flat();
  const flags = [
    ...Object.entries({ dir, from, repo, config }).map(([name, value]) => (value ? [`--${name}`, value] : [])),
    strict ? ['--strict'] : [],
    stdin ? ['--stdin'] : [],
    files.length > 0 ? ['--file', ...files] : [],
  ];
  return flags
    .flat()
    .map((word) => ` ${shellWord(word)}`)
    .join('');
}

export async function auditOf(
  context: Context,
  options: AuditOptions,
): Promise<{ audit: Redacted<Audit>; isBlind: boolean }> {
  const riskOptions = await riskOptionsOf(context, options);
  const input = await readAuditInput(context, options);
  const story = tell(context, input);
  const risks = await risksIn(context, story, riskOptions);
  const findings = options.strict ? await withStrict(risks.findings, story, riskOptions) : risks.findings;
  const paths = showsPaths(options) ? pathsIn(story.actions) : [];
  const audit = {
    ...buildAudit(story, findings, input.reads, rulesWith(riskOptions.config)),
    paths,
    showFlags: showFlagsOf(options),
  };
  const shown = remembered((file: string) => shownFile(context, file));
  for (const { location, related } of audit.findings)
    for (const place of related ? [location, related.location] : [location]) place.file = shown(place.file);
  endProgress();
  return { audit: context.gate.redact(audit), isBlind: input.isBlind };
}

/** The reports to write. A `.jsonl` file is a transcript, though this run may not read it. */
function outputsOf({ machine }: Context, options: AuditOptions): { format: AuditOptions['format']; path: string }[] {
  return (['json', 'markdown', 'sarif'] as const).flatMap((format) => {
    const name = options[`${format}Out`];
    if (name === undefined) return [];
    const path = resolve(machine.cwd, name);
    if (path.endsWith('.jsonl') && isPlainFile(path))
      throw new SteerlogError(`--${format}-out would overwrite ${name}, a transcript. Name another file.`, EXIT.usage);
    return { format, path };
  });
}

async function runAudit(options: AuditOptions): Promise<void> {
  const context = openContext(options);
  const { gate, machine } = context;
  const outputs = outputsOf(context, options);
  const { audit, isBlind } = await auditOf(context, options);
  const rendered = async (format: AuditOptions['format'], colour = false) =>
    gate.clear('The audit', (await FORMATS[format]()).render(audit, paletteOf(colour)));

  const files = [];
  for (const { format, path } of outputs) files.push({ path, text: await rendered(format) });
  writeOutputs(context, files);
  print(await rendered(options.format, wantsColour(machine.env, isTerminal('stdout'))));

  const { failOn } = options;
  if (isBlind) {
    const cause =
      audit.findings.find(({ type }) => type.endsWith('_skipped'))?.reason.replace('Not checked. ', '') ??
      'It holds no transcript.';
    context.warn(
      `Nothing in the input could be read, so nothing was checked${failOn === 'none' ? '' : ' and --fail-on is not passed'}. ${cause}`,
    );
  }
  if (failOn === 'none') return;
  const isMet = audit.rating !== 'none' && rankOf(audit.rating) >= rankOf(failOn);
  if (isMet) context.warn(`The rating is ${audit.rating}, which meets --fail-on ${failOn}.`);
  if (isMet || isBlind) process.exitCode = EXIT.error;
}

/** A gate must not pass on the last of several alone. */
function once(path: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It is given twice. --file takes several paths.');
  return path;
}

export function define(command: Command): void {
  const otherInput = ['file', 'stdin', 'since', 'session', 'last'];
  command
    .optionsGroup('Input:')
    .addOption(
      new Option('--transcript <file>', "one transcript (default: this project's sessions)")
        .argParser(once)
        .conflicts(['transcriptDir', ...otherInput]),
    )
    .addOption(
      new Option('--transcript-dir <folder>', 'every *.jsonl below this folder').argParser(once).conflicts(otherInput),
    );
  addRuleOptions(addJudgeOptions(addInputOptions(command)))
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 from this severity on')
        .choices(['none', ...SEVERITIES])
        .default('none'),
    )
    .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(FORMATS)).default('text'))
    .option('--json-out <file>', 'also write JSON')
    .option('--markdown-out <file>', 'also write Markdown')
    .option('--sarif-out <file>', 'also write SARIF')
    .action(runAudit);
}
