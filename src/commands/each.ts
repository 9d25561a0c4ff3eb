import { join } from 'node:path';
import { plural } from '../common/text.ts';
import type { Cleared } from '../model/gate.ts';
import type { RenderOptions } from '../render/artifact.ts';
import { labelOf, renderIndexJson, renderIndexMarkdown, rowOf } from '../render/each-index.ts';
import type { ClearedFile } from '../sinks/files.ts';
import { filesOf, outputPath, renderBundle } from './bundle.ts';
import type { Context } from './context.ts';
import { type Loaded, nothingToTrace } from './load.ts';
import { checkNamedFolder, writeOutputs } from './outputs.ts';
import { type ReportOptions, reportOn } from './pipeline.ts';

/** Writes a bundle for each session that has a prompt, and an index of them. Returns the two index files. */
export async function writeEach(
  context: Context,
  loaded: Loaded,
  folder: string,
  options: ReportOptions & RenderOptions,
): Promise<{ json: Cleared; markdown: Cleared }> {
  const { gate } = context;
  const labels = new Set<string>();
  const files: ClearedFile[] = [];
  const rows = [];
  let project: Parameters<typeof renderIndexJson>[0] | undefined;
  for (const session of loaded.sessions) {
    const warnings = loaded.warnings.filter(({ file }) => session.files.includes(file));
    const report = gate.redact(await reportOn(context, { sessions: [session], warnings }, options));
    if (report.stats.prompts === 0) continue;
    const label = labelOf(report, labels);
    files.push(...filesOf(renderBundle(context, report, { ...options, isOneOfMany: true }), join(folder, label)));
    rows.push(rowOf(label, report));
    project = report.project;
  }
  if (!project) throw nothingToTrace(context, loaded);
  const json = { path: join(folder, 'index.json'), text: gate.clear('index.json', renderIndexJson(project, rows)) };
  const markdown = { path: join(folder, 'INDEX.md'), text: gate.clear('INDEX.md', renderIndexMarkdown(project, rows)) };
  if (folder !== outputPath(context)) checkNamedFolder([json, markdown]);
  writeOutputs(context, [...files, json, markdown], folder);
  context.note(`Wrote ${plural(rows.length, 'bundle')}. Start at ${markdown.path}`);
  return { json: json.text, markdown: markdown.text };
}
