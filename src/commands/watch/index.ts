import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { EXIT, SteerlogError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { openContext } from '../context.ts';
import { DIR_OPTION } from '../dir-option.ts';
import { CONTENT, ENDPOINT, type FleetOptions } from '../fleet/options.ts';
import { parseTime } from '../input-options.ts';
import { analyse } from '../pipeline.ts';
import { endProgress } from '../progress.ts';
import { Alerts } from './alerts.ts';
import { Follower } from './follower.ts';

interface Options extends FleetOptions {
  dir?: string;
  since?: number;
  json?: boolean;
  once?: boolean;
  quiet?: boolean;
}

const ROUND_MS = 500;
const SEARCH_MS = 2000;
/** A search waits this many times as long as the last one took, so its share of a core is the same for any number of files. */
const SEARCH_REST = 300;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function watch(options: Options): Promise<void> {
  const { endpoint, content = false, once, since = 0 } = options;
  if (content && !endpoint) throw new SteerlogError('--content is for what --endpoint sends. Give both.', EXIT.usage);
  const stopper = new AbortController();
  const stop = stopper.signal;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopper.abort());
  const first = openContext(options);
  const alerts = new Alerts(first.store, options);
  const forwarder = endpoint ? new (await import('./forwarder.ts')).Forwarder(first, endpoint, content) : undefined;
  const follower = new Follower();
  /** Sessions that have changed, and whose findings are not out yet. */
  const pending = new Set<string>();
  let nextSearch = 0;

  async function round(isFirst: boolean): Promise<void> {
    const isSearch = performance.now() >= nextSearch;
    const started = cpuMs();
    const changed = isSearch ? await follower.search(openContext(options)) : follower.glance();
    // The first search also loads code, and says nothing of what the next will cost.
    if (isSearch) nextSearch = performance.now() + Math.max(SEARCH_MS, isFirst ? 0 : (cpuMs() - started) * SEARCH_REST);
    for (const id of forwarder?.due() ?? []) pending.add(id);
    if (changed.length === 0 && pending.size === 0 && !isFirst) return;

    // A context remembers the worktree and the settings, which change as the agent works.
    const context = openContext(options);
    for (const id of await follower.read(context, changed)) pending.add(id);
    const sessions = follower.sessions(context, pending).filter(({ lastTs = since }) => lastTs >= since);
    const analysis = await analyse(context, { sessions, warnings: [] }).finally(endProgress);
    if (!(await alerts.report(context, analysis))) stopper.abort();
    forwarder?.take(context, analysis);
    pending.clear();
  }

  await round(true);
  if (!once)
    first.note(`Watching ${first.project.root} (${plural(follower.count, 'transcript')} so far). Ctrl-C ends it.`);
  for (let rest = ROUND_MS; !once && !stop.aborted; ) {
    void forwarder?.send(first, stop, true);
    await setTimeout(rest);
    const started = cpuMs();
    try {
      await round(false);
      // A very long session takes a while each time that it grows, and must not have the core to itself.
      rest = Math.min(SEARCH_MS * 2, Math.max(ROUND_MS, (cpuMs() - started) * 3));
    } catch (error) {
      // Such as a steerlog.json in mid-edit. What is pending is reported once that is mended.
      if (!(error instanceof SteerlogError)) throw error;
      follower.sayOnce(first, error.message);
      rest = SEARCH_MS;
    }
  }
  await forwarder?.send(first, stop, false);
  if (forwarder?.hasFailed) process.exitCode = EXIT.error;
}

export function define(command: Command): void {
  command
    .option(...DIR_OPTION)
    .option('--since <time>', 'leave out what is older, as YYYY-MM-DD [HH:MM]', parseTime)
    .option('--once', 'catch up and exit, as from cron')
    .option('--json', 'print each finding as a line of JSON')
    .addOption(ENDPOINT)
    .addOption(CONTENT)
    .option('--quiet', 'no notes on stderr')
    .action(watch);
}
