import { Argument, type Command } from 'commander';
import { HOOKED_AGENTS } from '../../sources/hooked-agents.ts';

const agents = (): Argument =>
  new Argument('[agent...]', 'these agents, in place of all that you have').choices(HOOKED_AGENTS.map(({ id }) => id));

export function define(command: Command): void {
  command
    .command('install')
    .description('log each shell command, and refresh the artifacts when a session ends')
    .addArgument(agents())
    .option('--memory', "also give each new session its project's memory")
    .option('--no-memory', 'stop giving it')
    .option('--dry-run', 'show the change and make none')
    .action(async (ids, options) => (await import('./install.ts')).install(ids, options));
  command
    .command('uninstall')
    .description("take steerlog's hooks out, and leave all else")
    .addArgument(agents())
    .option('--dry-run', 'show the change and make none')
    .action(async (ids, options) => (await import('./install.ts')).uninstall(ids, options));
  command
    .command('status')
    .description('try each installed hook; exits with 1 if one is dead')
    .addArgument(agents())
    .option('--json', 'print JSON')
    .action(async (ids, options) => (await import('./status.ts')).status(ids, options));
  command
    .command('refresh', { hidden: true })
    .option('--dir <path>')
    .option('--memory-only')
    .action(async (options) => (await import('./refresh.ts')).refresh(options));
}
