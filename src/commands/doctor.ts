import type { Command } from 'commander';
import { groupBy, sumBy, unique } from '../common/collections.ts';
import { withoutCopies } from '../formats/copies.ts';
import { joinSessions } from '../history/join.ts';
import { type Diagnosis, type Finding, renderDoctor } from '../render/doctor.ts';
import { json } from '../render/escape.ts';
import { describeWarnings } from '../report/warnings.ts';
import { print } from '../sinks/terminal.ts';
import { discover } from '../sources/discover.ts';
import { type ContextOptions, openContext } from './context.ts';
import { DIR_OPTION } from './dir-option.ts';
import { type Gathered, namedSources, readSources, sourcesOf } from './gather.ts';
import { endProgress } from './progress.ts';
import { Wish } from './wish.ts';

interface Options extends ContextOptions {
  file?: string[];
  json?: boolean;
}

function findingOf(agent: string, looked: Finding['looked'], { reads, warnings }: Gathered): Finding {
  const sessions = joinSessions(withoutCopies(reads.flatMap(({ transcripts }) => transcripts)));
  const count = (wanted: string): number =>
    sumBy(sessions, ({ events }) => sumBy(events, (event) => Number(event.kind === wanted && !('implied' in event))));
  const byType = groupBy(
    reads.flatMap(({ unknownTypes }) => unknownTypes),
    ([type]) => type,
  );
  return {
    agent,
    looked,
    formats: unique(sessions.map(({ origin }) => origin.sourceType)),
    sessions: sessions.length,
    prompts: count('prompt'),
    toolCalls: count('call'),
    notRecorded: unique(sessions.flatMap(({ origin }) => origin.notRecorded)),
    unknownTypes: [...byType]
      .map(([type, counts]) => ({ type, count: sumBy(counts, ([, times]) => times) }))
      .sort((a, b) => b.count - a.count),
    problems: describeWarnings([...warnings, ...reads.flatMap((read) => read.warnings)]),
  };
}

/** Reads every source afresh, so that it tells what is on disk now and not what the history holds. */
async function doctor(options: Options): Promise<void> {
  const context = openContext(options);
  const agents: Finding[] = [];
  for (const name of options.file ?? [])
    agents.push(findingOf(name, [], await readSources(context, namedSources(context, [name]), new Wish({}).wants)));
  for (const discovery of options.file ? [] : await discover(context.project, context.machine)) {
    const { reads, warnings } = await readSources(context, sourcesOf([discovery]));
    const looked = discovery.looked.map((path) => ({ path, exists: discovery.present.includes(path) }));
    agents.push(findingOf(discovery.agent, looked, { reads, warnings: [...discovery.warnings, ...warnings] }));
  }
  endProgress();
  const diagnosis = context.gate.redact<Diagnosis>({ project: context.project.root, history: context.store, agents });
  print(context.gate.clear('The diagnosis', options.json ? json(diagnosis) : renderDoctor(diagnosis)));
}

export function define(command: Command): void {
  command
    .option(...DIR_OPTION)
    .option('--file <path...>', 'examine these files or folders instead')
    .option('--json', 'print JSON')
    .action(doctor);
}
