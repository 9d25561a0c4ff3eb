import { type Command, Option } from 'commander';
import { DIR_OPTION } from '../dir-option.ts';
import { addInputOptions } from '../input-options.ts';
import { addJudgeOptions } from '../judge-options.ts';
import type { ApplyOptions } from './apply.ts';
import { forget, listForgotten, trust } from './choices.ts';

export function define(command: Command): void {
  const apply = command.command('apply').description('keep the lessons in a marked block of CLAUDE.md or AGENTS.md');
  addJudgeOptions(addInputOptions(apply))
    .option('--to <file>', 'the file to keep the block in')
    .option('-y, --yes', 'show the diff, and write without asking')
    .addOption(new Option('--dry-run', 'show the diff, and write nothing').conflicts('yes'))
    .action(async (options: ApplyOptions) => (await import('./apply.ts')).apply(options));

  addInputOptions(command.command('forget').description('drop lessons for good').argument('<id...>', 'from lessons.md'))
    .option('--undo', 'bring them back')
    .action(forget);

  command
    .command('forgotten')
    .description('list the lessons that were dropped')
    .option(...DIR_OPTION)
    .action(listForgotten);

  command
    .command('trust')
    .description('take lessons from transcripts that git tracks, too')
    .option(...DIR_OPTION)
    .option('--undo', 'stop doing so')
    .action(trust);
}
