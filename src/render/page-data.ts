import { unique } from '../common/collections.ts';
import { duration, idShortener, percent, price } from '../common/format.ts';
import { formatCount, plural } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { PageAction, PageData, PageSession, PageTurn } from '../model/page.ts';
import type { Report } from '../model/report/report.ts';
import type { Node, SessionSummary } from '../model/report/tree.ts';
import { storiesOf, withoutEmphasis } from './chain-stories.ts';
import { concernsOf } from './concerns.ts';
import { dotted } from './markdown-parts.ts';
import { memorySections, renderMemory } from './memory.ts';
import { type Lazy, Mapped } from './pieces.ts';
import {
  gapsOf,
  headlineOf,
  lessonsOf,
  modelRowsOf,
  pricesNote,
  recorded,
  reworkShareOf,
  scopeOf,
  spendingOf,
  verdictOf,
} from './sentences.ts';

const SURE = 0.5;
const LONGEST_PROMPT = 8000;
/** Past this many, a turn keeps only the actions that did not succeed or that a finding points at. */
const MOST_ACTIONS = 150;

const seconds = (time: string | null): number | undefined => (time ? Math.floor(Date.parse(time) / 1000) : undefined);

function figuresOf(report: Report): PageData['figures'] {
  const { stats, cost, sessions } = report;
  const calls = recorded(sessions, 'toolUses', formatCount(stats.toolUses));
  const { turns, durationMs } = cost.rework;
  return [
    {
      name: 'Corrections',
      value: formatCount(stats.corrections),
      note: `${percent(stats.corrections, stats.prompts)} of your prompts`,
    },
    {
      name: 'Rework',
      value: reworkShareOf(report)?.percent ?? 'none',
      note: turns > 0 ? dotted([plural(turns, 'turn'), !!durationMs && duration(durationMs)]) : '',
    },
    { name: 'Cost', value: price(cost), note: cost.costUsd === null ? '' : 'at API list prices' },
    { name: 'Agent time', value: duration(cost.durationMs), note: calls === 'unknown' ? '' : `${calls} tool calls` },
  ];
}

const sessionOf = (session: SessionSummary, id: string): PageSession => ({
  id,
  title: session.title ?? '',
  agent: session.agent,
  time: seconds(session.firstTs),
  prompts: session.promptCount,
  corrections: session.corrections,
  costUsd: session.costUsd,
  unpriced: session.unpriced,
  ms: session.durationMs,
  isFork: session.isContinuation || undefined,
  lacksActions: session.notRecorded.includes('toolUses') || undefined,
});

export function pageDataOf(report: Redacted<Report>): Lazy<PageData> {
  const { nodes, sessions } = report;
  const turnAt = new Map<string | null | undefined, number>();
  for (const { id } of nodes) turnAt.set(id, turnAt.size);
  const sessionAt = new Map(sessions.map(({ id }, index) => [id, index]));
  const turnsAt = (ids: string[]): number[] => ids.flatMap((id) => turnAt.get(id) ?? []);
  const shorten = idShortener(sessions);
  const concerns = concernsOf(report);
  const flaggedLines = new Set(concerns.map(({ line }) => line));
  const words = new Map<string, number>();
  const word = (text: string): number => words.get(text) ?? words.set(text, words.size).size - 1;

  function turnOf(node: Node): PageTurn {
    const { text, inputTokens, outputTokens } = node;
    const cached = node.cacheReadTokens + node.cacheWriteTokens;
    const actions: PageAction[] = [];
    for (const { tool, command, pattern, url, file, line, outcome } of node.actions) {
      if (actions.length >= MOST_ACTIONS && outcome === 'ok' && !flaggedLines.has(line)) continue;
      const subject = pattern && file ? `${pattern} in ${file}` : (command ?? pattern ?? url ?? file ?? '');
      const action: PageAction = [word(tool ?? ''), subject, line];
      if (outcome !== 'ok') action.push(outcome);
      actions.push(action);
    }
    return {
      id: node.id,
      session: sessionAt.get(node.session) ?? 0,
      parent: turnAt.get(node.parentId),
      kind: node.kind,
      isDoubtful: (node.kind === 'correction' && node.confidence < SURE) || undefined,
      rework: node.rework,
      text: text.slice(0, LONGEST_PROMPT) || node.title,
      cut: text.length > LONGEST_PROMPT ? text.length - LONGEST_PROMPT : undefined,
      reply: node.reply ? withoutEmphasis(node.reply) : undefined,
      apiErrors: node.apiErrors && unique(node.apiErrors),
      time: seconds(node.timestamp),
      ms: node.durationMs ?? undefined,
      costUsd: node.costUsd ?? undefined,
      unpriced: node.unpriced,
      modelWord: node.model === null ? undefined : word(node.model),
      tokens: inputTokens + outputTokens + cached > 0 ? [inputTokens, outputTokens, cached] : undefined,
      nudges: node.nudges || undefined,
      reverts: node.reverts.length > 0 ? turnsAt(node.reverts) : undefined,
      fileWord: word(node.location.file),
      line: node.location.line,
      actions: actions.length > 0 ? actions : undefined,
      moreActions: node.actions.length - actions.length || undefined,
    };
  }

  const first = seconds(report.stats.firstTs);
  return {
    project: report.project.name,
    scope: scopeOf(report),
    span: first === undefined ? undefined : [first, seconds(report.stats.lastTs) ?? first],
    headline: headlineOf(report),
    spending: spendingOf(report),
    figures: figuresOf(report),
    memory: memorySections(report).length > 0 ? renderMemory(report, {}) : undefined,
    sessions: new Mapped(sessions, (session) => sessionOf(session, shorten(session.id))),
    turns: new Mapped(nodes, turnOf),
    // Known only once the turns above are written.
    words: { toJSON: () => [...words.keys()] },
    concerns: concerns.map(({ nodeId, ...concern }) => ({ ...concern, turn: turnAt.get(nodeId) })),
    lessons: lessonsOf(report).map(({ id, kind, text, note, nodeIds, hold }) => ({
      id,
      kind,
      text,
      note,
      turns: turnsAt(nodeIds),
      verdict: verdictOf(hold),
      breaches: hold?.broken.map(({ nodeId, location, evidence }) => ({
        turn: turnAt.get(nodeId),
        line: location.line,
        evidence,
      })),
    })),
    chains: new Mapped(storiesOf(report), ({ id, label, wrong, mistake, corrections, resolved, fix, toll }) => ({
      id,
      label,
      wrong: turnAt.get(wrong.id) ?? 0,
      mistake,
      corrections: turnsAt(corrections.map((node) => node.id)),
      resolved: turnAt.get(resolved?.id),
      fix,
      toll,
    })),
    models: modelRowsOf(report),
    pricesNote: pricesNote(report),
    gaps: gapsOf(report),
    warnings: report.warnings,
  };
}
