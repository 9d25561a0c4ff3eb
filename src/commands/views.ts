import { extname, join } from 'node:path';
import { SteerlogError } from '../common/errors.ts';
import type { Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import type { RenderOptions } from '../render/artifact.ts';
import { renderDiagrams } from '../render/graph.ts';
import { openInBrowser } from '../sinks/browser.ts';
import { writeFiles } from '../sinks/files.ts';
import { drawDiagrams } from '../sinks/graph-image.ts';
import type { Context } from './context.ts';
import { endProgress } from './progress.ts';

// What `--graph-out` and `--open` add to a run. Both need other programs, so neither can fail the run.

/** A graph in several parts gives `graph.svg`, `graph-2.svg` and so on. */
export async function writeGraphImage(
  context: Context,
  report: Redacted<Report>,
  options: RenderOptions,
  path: string,
): Promise<void> {
  const diagrams = renderDiagrams(report, options).map((text) => context.gate.clear('The graph', text));
  const extension = extname(path);
  let images: Uint8Array[];
  try {
    context.progress('Drawing the graph', true);
    images = await drawDiagrams(
      diagrams,
      extension.toLowerCase() === '.png' ? 'png' : 'svg',
      context.machine,
      context.project,
    );
  } catch (error) {
    const { message } = error as Error;
    const cause = error instanceof SteerlogError ? message : `Chromium failed: ${message.trim().split('\n')[0]}`;
    return context.warn(`${path} was not written. ${cause}`);
  } finally {
    endProgress();
  }
  const files = images.map((image, index) => ({
    path: index === 0 ? path : `${path.slice(0, -extension.length)}-${index + 1}${extension}`,
    text: image,
  }));
  writeFiles(files, context.project.root);
  context.note(`Wrote ${files.map((file) => file.path).join(', ')}`);
}

export async function openReport(context: Context, folder: string): Promise<void> {
  const path = join(folder, 'report.html');
  if (!(await openInBrowser(path, context.machine, context.project)))
    context.warn(`No browser could be started. Open ${path} yourself, or set BROWSER.`);
}
