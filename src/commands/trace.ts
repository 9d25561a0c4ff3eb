import type { Cleared, Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import type { RenderOptions } from '../render/artifact.ts';
import type { ArtifactName } from '../render/index.ts';
import { type Pieces, piecesOf } from '../render/pieces.ts';
import { isTerminal, print } from '../sinks/terminal.ts';
import { type Bundle, filesOf, outputPath, renderBundle } from './bundle.ts';
import { type Context, openContext } from './context.ts';
import { loadSessions, nothingToTrace } from './load.ts';
import { checkNamedFolder, writeOutputs } from './outputs.ts';
import { reportOn } from './pipeline.ts';
import { endProgress } from './progress.ts';
import { placesOfSecrets, type SecretPlace } from './secret-places.ts';
import { printSummary } from './summary.ts';
import type { TraceOptions } from './trace-options.ts';

type Printed = [name: string, text: Cleared | Pieces<Cleared>];

/** The flag that prints each artifact. */
const PRINTED: [keyof TraceOptions, ArtifactName][] = [
  ['report', 'report.md'],
  ['json', 'tree.json'],
  ['failures', 'failures.json'],
  ['rejections', 'rejections.json'],
  ['analysis', 'hallucinations.json'],
  ['lessons', 'lessons.md'],
  ['evals', 'evals.jsonl'],
  ['memory', 'agent-memory.md'],
  ['graph', 'graph.md'],
];

const canAsk = ({ redactAuto }: TraceOptions): boolean => !redactAuto && isTerminal('stdin') && isTerminal('stderr');

/** The sessions end with this call, so that their memory is free for the gate's copy. */
async function unredactedReport(
  context: Context,
  options: TraceOptions,
): Promise<{ unredacted: Report; sources: string[]; places: Map<string, SecretPlace> }> {
  const loaded = await loadSessions(context, options);
  const places = placesOfSecrets(loaded.reads.filter(({ secrets }) => secrets.length > 0 && canAsk(options)));
  const unredacted = await reportOn(context, loaded, options);
  if (unredacted.stats.prompts === 0) throw nothingToTrace(context, loaded);
  const sources = loaded.sessions.flatMap(({ files }) => files);
  return { unredacted, sources, places };
}

async function redactedReport(
  context: Context,
  options: TraceOptions,
): Promise<{ context: Context; report: Redacted<Report>; sources: string[] }> {
  const { unredacted, sources, places } = await unredactedReport(context, options);
  const report = context.gate.redact(unredacted);
  const undecided = Object.entries(context.gate.listing()).filter(([id]) => !context.masker.decisions[id]);
  if (
    undecided.length === 0 ||
    !canAsk(options) ||
    !(await (await import('./review.ts')).review(context, places, undecided))
  )
    return { context, report, sources };
  return redactedReport(openContext(options, context.machine), options);
}

async function printedTexts(
  { gate }: Context,
  report: Redacted<Report>,
  bundle: Bundle,
  options: TraceOptions,
): Promise<Printed[]> {
  const texts = PRINTED.filter(([flag]) => options[flag]).map(([, name]): Printed => [name, bundle[name]]);
  if (options.handoff)
    texts.push([
      'handoff',
      gate.clear('The handoff', (await import('../render/handoff.ts')).renderHandoff(report, {})),
    ]);
  if (options.security) {
    const { securityOf } = await import('../report/security.ts');
    const { renderSecurity } = await import('../render/security.ts');
    texts.push(['security', gate.clear('The security report', renderSecurity(gate.redact(securityOf(report))))]);
  }
  return texts;
}

/** The main job: writes every artifact, and prints the summary or what the flags ask for. */
export async function trace(options: TraceOptions, opened: Context = openContext(options)): Promise<void> {
  const folder = outputPath(opened, options.outDir);
  const rendering: RenderOptions = {
    titlesOnly: options.titlesOnly,
    graph: options.full ? 'full' : options.summary ? 'summary' : undefined,
  };
  if (options.each) {
    if (options.handoff || options.security || PRINTED.some(([flag]) => flag !== 'json' && options[flag]))
      opened.warn('With --each only the index is printed. Use --session to print the artifacts of one session.');
    const { writeEach } = await import('./each.ts');
    const index = await writeEach(opened, await loadSessions(opened, options), folder, {
      deterministic: options.deterministic,
      ...rendering,
    });
    return print(options.json ? index.json : index.markdown);
  }

  const { context, report, sources } = await redactedReport(opened, options);
  context.progress('Writing the reports');
  const bundle = renderBundle(context, report, rendering);
  const texts = await printedTexts(context, report, bundle, options);
  const moved = {
    [options.graph ? 'graph.md' : 'prompt-tree.md']: options.out && outputPath(context, options.out),
    'report.md': options.reportFile && outputPath(context, options.reportFile),
  };
  const files = filesOf(bundle, folder, moved);
  if (folder !== outputPath(context))
    checkNamedFolder(files.filter(({ path }) => !Object.values(moved).includes(path)));
  if (options.sign) {
    const { signRecord } = await import('./signing/sign.ts');
    files.push(await signRecord(context, options.sign, { files, folder, sources, project: report.project }));
  }
  writeOutputs(context, files, folder);

  endProgress();
  if (options.graphOut)
    await (await import('./views.ts')).writeGraphImage(
      context,
      report,
      rendering,
      outputPath(context, options.graphOut),
    );

  if (texts.length === 0) printSummary(context, report, options, folder);
  for (const [index, [name, text]] of texts.entries()) {
    if (texts.length > 1) print(context.gate.pass(`${index > 0 ? '\n' : ''}# ${name}\n\n`));
    for (const piece of piecesOf(text)) print(piece);
  }
  if (options.open) await (await import('./views.ts')).openReport(context, folder);
}
