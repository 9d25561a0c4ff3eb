import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { unique } from '../common/collections.ts';
import { EXIT, SteerlogError } from '../common/errors.ts';
import { plural } from '../common/text.ts';
import { print } from '../sinks/terminal.ts';
import { outputPath } from './bundle.ts';
import { type Context, openContext } from './context.ts';
import {
  EXPORT_TARGETS,
  type Exported,
  type Exporter,
  type ExportOptions,
  type ExportTarget,
} from './export-targets.ts';
import { addInputOptions } from './input-options.ts';
import { loadSessions, nothingToTrace } from './load.ts';
import { checkNamedFolder, writeOutputs } from './outputs.ts';

const TARGET_FLAGS = unique(EXPORT_TARGETS.flatMap(({ flags }) => flags ?? []));

function refuseForeignFlags(command: Command, { name, flags }: ExportTarget): void {
  const foreign = TARGET_FLAGS.find(
    (flag) => !flags?.includes(flag) && command.getOptionValueSource(flag.attributeName()) === 'cli',
  );
  if (foreign) throw new SteerlogError(`${foreign.long} means nothing to --to ${name}. Leave it out.`, EXIT.usage);
}

function deliver(context: Context, exported: Exported, { to, out }: ExportOptions): void {
  if (exported === undefined) return;
  if (typeof exported === 'string' && out === undefined) {
    print(exported);
    return;
  }
  const ownFolder = outputPath(context);
  const place = out === undefined ? join(ownFolder, to) : outputPath(context, out);
  const files =
    typeof exported === 'string'
      ? [{ path: place, text: exported }]
      : exported.map(({ name, text }) => ({ path: join(place, name), text }));
  if (out !== undefined && typeof exported !== 'string') checkNamedFolder(files);
  writeOutputs(context, files, out === undefined ? ownFolder : undefined);
  context.note(typeof exported === 'string' ? `Wrote ${place}` : `Wrote ${plural(files.length, 'file')} to ${place}`);
}

async function runExport(options: ExportOptions, command: Command): Promise<void> {
  const target = EXPORT_TARGETS.find(({ name }) => name === options.to) as ExportTarget;
  refuseForeignFlags(command, target);
  const context = openContext(options);
  const load = async () => {
    const loaded = await loadSessions(context, options);
    if (loaded.sessions.length === 0) throw nothingToTrace(context, loaded);
    return loaded;
  };
  const exporter = (await target.load()) as Exporter;
  deliver(context, await exporter({ context, options, load }), options);
}

export function define(command: Command): void {
  const names = EXPORT_TARGETS.map(({ name }) => name);
  addInputOptions(command)
    .addOption(new Option('--to <target>', 'what to write').choices(names).makeOptionMandatory())
    .option(
      '--out <path>',
      'the file to write (default: stdout), or the folder for several (default: .steerlog/TARGET)',
    )
    .option('--deterministic', 'the same input gives the same bytes')
    .addHelpText(
      'after',
      `\nTargets:\n${EXPORT_TARGETS.map(({ name, summary }) => `  ${name.padEnd(14)}${summary}`).join('\n')}`,
    )
    .action(runExport);
  for (const flag of TARGET_FLAGS) command.addOption(flag);
}
