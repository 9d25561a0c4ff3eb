import { localStamp } from '../common/log-line.ts';
import type { Redacted } from '../model/gate.ts';
import type { Risk } from '../model/report/risks.ts';
import { oneLine } from './escape.ts';

/** A finding as `watch` reports it. */
export interface Alert extends Risk {
  time: string | null;
  agent: string;
}

function sentence({ time, severity, ruleId, reason, agent, session, id }: Alert): string {
  const when = time === null ? '' : `${localStamp(Date.parse(time))}  `;
  return `${when}${severity.toUpperCase()}  ${ruleId}  ${oneLine(`${reason} (${agent} ${session.slice(0, 8)}; steerlog show ${id})`)}`;
}

/** One line each. */
export const renderAlerts = (alerts: Redacted<Alert[]>, asJson: boolean): string =>
  alerts.map((alert) => `${asJson ? JSON.stringify(alert) : sentence(alert)}\n`).join('');
