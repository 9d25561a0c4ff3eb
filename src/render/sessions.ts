import { idShortener } from '../common/format.ts';
import { excerpt } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { SessionSummary } from '../model/report/tree.ts';
import { textTable } from './text-table.ts';

export interface SessionRow extends SessionSummary {
  /** High and critical risks, and hallucinations. */
  findings: number;
}

export function renderSessions(sessions: Redacted<SessionRow[]>): string {
  const shorten = idShortener(sessions);
  return textTable<SessionRow>(sessions, [
    ['SESSION', ({ id }) => shorten(id)],
    ['STARTED (UTC)', ({ firstTs }) => firstTs?.slice(0, 16).replace('T', ' ') ?? 'unknown'],
    ['AGENT', ({ agent }) => agent],
    ['PROMPTS', ({ promptCount }) => promptCount],
    ['CORRECTIONS', ({ corrections }) => corrections],
    ['FINDINGS', ({ findings }) => findings],
    ['TITLE', ({ title }) => excerpt(title ?? '', 60)],
  ]);
}
