import { basename } from 'node:path';
import { unique } from '../common/collections.ts';
import { idShortener } from '../common/format.ts';
import { localStamp } from '../common/log-line.ts';
import type { Redacted } from '../model/gate.ts';
import type { CommandRow, CommandTally, SessionTally, Tally } from '../model/shell-history.ts';
import { type Column, textTable } from './text-table.ts';

const shownTime = (time: string | null): string => (time === null ? 'unknown' : localStamp(Date.parse(time)));

/** With as much of each id as tells it from the others. */
function whose<Row extends Pick<CommandRow, 'agent' | 'session' | 'project'>>(rows: Row[]): Column<Row>[] {
  const shorten = idShortener(unique(rows.map(({ session }) => session)).map((id) => ({ id })));
  return [
    ['SESSION', ({ session }) => shorten(session)],
    ['AGENT', ({ agent }) => agent],
  ];
}

const PROJECT: Column<{ project: string }> = ['PROJECT', ({ project }) => basename(project)];

const COUNTS: Column<Tally>[] = [
  ['RUNS', ({ count }) => count],
  ['FAILED', ({ failed }) => failed],
  ['REFUSED', ({ refused }) => refused],
  ['LAST', ({ last }) => shownTime(last)],
];

export const renderCommands = (rows: Redacted<CommandRow[]>, withProject: boolean): string =>
  textTable<CommandRow>(rows, [
    ['TIME', ({ time }) => shownTime(time)],
    ...whose(rows),
    ...(withProject ? [PROJECT] : []),
    ['OUTCOME', ({ outcome, exitCode }) => (outcome === 'error' && exitCode ? `exit ${exitCode}` : outcome)],
    ['COMMAND', ({ command }) => command],
  ]);

export const renderSessionTallies = (rows: Redacted<SessionTally[]>, withProject: boolean): string =>
  textTable<SessionTally>(rows, [...COUNTS, ...whose(rows), ...(withProject ? [PROJECT] : [])]);

export const renderCommandTallies = (rows: Redacted<CommandTally[]>): string =>
  textTable<CommandTally>(rows, [...COUNTS, ['COMMAND', ({ command }) => command]]);
