import { groupBy, sumBy, unique } from '../common/collections.ts';
import { dayRange, dollars, duration, listed, percent, price, roughCount } from '../common/format.ts';
import { formatCount, plural, times } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { Hold } from '../model/report/holds.ts';
import type { Lesson } from '../model/report/lessons.ts';
import type { Report } from '../model/report/report.ts';
import type { Fact } from '../model/session.ts';
import { HEADINGS, untrustedNotice } from './memory.ts';

// The sentences that the summary, report.md and report.html share, so that all three say the same. None is escaped.

/** As in "3 sessions with Claude Code and Codex". */
export const scopeOf = ({ stats, sessions }: Report): string =>
  `${plural(stats.sessions, 'session')} with ${listed(unique(sessions.map(({ agent }) => agent)))}`;

export const datesOf = ({ firstTs, lastTs }: Pick<Report['stats'], 'firstTs' | 'lastTs'>): string | undefined =>
  firstTs ? dayRange(firstTs, lastTs ?? firstTs) : undefined;

export function headlineOf({ stats: { corrections, prompts } }: Report): string {
  if (corrections === 0) return `No correction found in ${plural(prompts, 'prompt')}.`;
  // A classifier counts them, so a large count is no exact one.
  return `You corrected the agent ${corrections >= 20 ? 'about ' : ''}${times(corrections)} in ${plural(prompts, 'prompt')}.`;
}

export interface ReworkShare {
  share: number;
  percent: string;
  /** As in "$1.20 of $4.00". */
  amount: string;
}

/** By cost where that is known, or else by time, or else by turns. */
export function reworkShareOf({ cost }: Report): ReworkShare | undefined {
  const { rework } = cost;
  if (rework.turns === 0) return undefined;
  const of = (part: number, whole: number, amount: string): ReworkShare => ({
    share: part / whole,
    percent: percent(part, whole),
    amount,
  });
  if (rework.costUsd && cost.costUsd)
    return of(rework.costUsd, cost.costUsd, `${dollars(rework.costUsd)} of ${price(cost)}`);
  if (rework.durationMs && cost.durationMs)
    return of(rework.durationMs, cost.durationMs, `${duration(rework.durationMs)} of ${duration(cost.durationMs)}`);
  return of(rework.turns, cost.turns, `${formatCount(rework.turns)} of ${plural(cost.turns, 'turn')}`);
}

/** What the rework cost, or what the work did when there was none. */
export function spendingOf(report: Report): string {
  const { cost } = report;
  const rework = reworkShareOf(report);
  if (rework) {
    const were = cost.rework.turns === 1 ? 'was' : 'were';
    const verb = /turns?$/.test(rework.amount) ? were : 'went into turns that were';
    return `${rework.amount} (${rework.percent}) ${verb} corrected or abandoned.`;
  }
  if (cost.costUsd !== null) return `The work cost ${price(cost)} at list prices.`;
  return cost.unpriced ? 'Its cost is unpriced.' : 'Its cost is unknown.';
}

/** "Broken in 2 of 5 later sessions", or nothing where no later session put the rule to the test. */
export function verdictOf(hold: Hold | undefined): string | undefined {
  const tested = hold ? hold.kept.length + hold.broken.length : 0;
  if (!hold || tested === 0) return undefined;
  const later = plural(tested, 'later session');
  if (hold.broken.length === 0) return `held in ${later}`;
  return hold.kept.length === 0 ? `broken in ${later}` : `broken in ${hold.broken.length} of ${later}`;
}

export interface ShownLesson extends Lesson {
  hold?: Hold;
}

/** The lessons of the memory, best first, and any other rule that was broken again. */
export function lessonsOf({ lessons, holds }: Report): ShownLesson[] {
  const holdOf = new Map(holds.map((hold) => [hold.lessonId, hold]));
  const inForce = lessons.filter(({ id, leftOut }) => leftOut === undefined || holdOf.get(id)?.broken.length);
  return inForce.map((lesson) => ({
    ...lesson,
    text: lesson.kind === 'pitfall' ? `${HEADINGS.pitfall}: ${lesson.text}` : lesson.text,
    hold: holdOf.get(lesson.id),
  }));
}

/** A count is unknown when no session records it, and a lower bound when only some do. */
export function recorded(sessions: Report['sessions'], fact: Fact, shown: string): string {
  const lacking = sumBy(sessions, ({ notRecorded }) => Number(notRecorded.includes(fact)));
  return lacking === 0 ? shown : lacking === sessions.length ? 'unknown' : `${shown}+`;
}

const FACT_NAMES: Record<Fact, string> = {
  inputTokens: 'input tokens',
  outputTokens: 'output tokens',
  cacheReadTokens: 'cached tokens',
  cacheWriteTokens: 'cache writes',
  toolUses: 'tool calls',
  toolResults: 'tool results',
  models: 'models',
  times: 'times',
  branches: 'abandoned branches',
  declines: 'declined calls',
  interrupts: 'interrupts',
};

function unrecordedBy(agent: string, facts: string[]): string[] {
  const lacksAllTokens = facts.includes('inputTokens') && facts.includes('outputTokens');
  const names = facts.map((fact) => (lacksAllTokens && fact.endsWith('Tokens') ? 'tokens' : FACT_NAMES[fact as Fact]));
  return names.length > 0 ? [`Not recorded by ${agent}: ${listed(unique(names))}.`] : [];
}

/** What could not be checked, priced or known, so that silence does not look like a clean result. */
export function gapsOf(report: Redacted<Report>): string[] {
  const { risks, hallucinations, cost, sessions } = report;
  const untrusted = untrustedNotice(report);
  const unpriced = cost.models.filter((model) => model.unpriced).map(({ model }) => model ?? 'an unnamed model');
  return unique([
    ...risks.notChecked,
    ...hallucinations.notChecked,
    ...(untrusted ? [`${untrusted}.`] : []),
    ...(unpriced.length > 0 ? [`No price is known for ${listed(unpriced)}, so the cost leaves that work out.`] : []),
    ...[...groupBy(sessions, ({ agent }) => agent)].flatMap(([agent, own]) =>
      unrecordedBy(agent, unique(own.flatMap(({ notRecorded }) => notRecorded))),
    ),
  ]);
}

const TOKENS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const;

/** The table of cost by model. A subagent's model answers no turn, so it has no time of its own. */
export function modelRowsOf({ cost, stats }: Report): { head: string[]; rows: string[][] } {
  const rows = cost.models.map((model) => {
    const tokens = TOKENS.map((fact) =>
      model[fact] === 0 && stats.notRecorded.includes(fact) ? 'unknown' : roughCount(model[fact]),
    );
    return [model.model ?? 'unnamed', price(model), model.turns > 0 ? duration(model.durationMs) : '–', ...tokens];
  });
  return { head: ['Model', 'Cost', 'Time', 'Input', 'Output', 'Cache read', 'Cache write'], rows };
}

export const pricesNote = ({ cost }: Report): string =>
  `Dollars are API list prices (${cost.prices}), not your bill. Time is the agent's, without waits for you.`;
