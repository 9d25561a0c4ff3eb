import { dirname, join, resolve } from 'node:path';
import { refuseLinks } from '../sinks/files.ts';
import { packageRoot } from '../sources/package-root.ts';
import { findProject } from '../sources/project.ts';
import { openWorktree } from '../sources/worktree/index.ts';
import { DEFAULT_OUT_DIR } from './bundle.ts';
import { openContext } from './context.ts';
import { trace } from './trace.ts';
import type { TraceOptions } from './trace-options.ts';

/** The folder that the example's sessions name. `examples/shop` stands in for it. */
const RECORDED_IN = '/home/dev/shop';

/** The main job on the bundled example. Its files go into a folder of their own, beside no real run's. */
export function demo(options: TraceOptions): Promise<void> {
  const examples = join(packageRoot, 'examples');
  const context = openContext({ ...options, dir: join(examples, 'shop') });
  // Output goes where the user is, and not into the example's project.
  const { root } = findProject(context.machine);
  const outDir = resolve(options.outDir ?? `${DEFAULT_OUT_DIR}-demo`);
  const [out, reportFile, graphOut] = [options.out, options.reportFile, options.graphOut].map(
    (path) => path && resolve(path),
  );
  for (const folder of [outDir, ...[out, reportFile, graphOut].flatMap((path) => (path ? dirname(path) : []))])
    refuseLinks(folder, root);

  context.project.roots.push(RECORDED_IN);
  context.worktree = openWorktree(context.project, context.machine);
  // The example then reads the same wherever it is installed.
  context.gate.learnHome(examples);
  const file = [join(examples, 'sessions')];
  return trace({ ...options, file, outDir, out, reportFile, graphOut, redactAuto: true }, context);
}
