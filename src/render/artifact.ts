import type { Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import type { Pieces } from './pieces.ts';

export interface RenderOptions {
  titlesOnly?: boolean;
  /** The report is of one session, and its nodes have other ids in a run on all. */
  isOneOfMany?: boolean;
  graph?: 'full' | 'summary';
}

export type Renderer = (report: Redacted<Report>, options: RenderOptions) => string;

/** For an artifact that grows with the history. */
export type LongRenderer = (report: Redacted<Report>, options: RenderOptions) => string | Pieces;

export const headerOf = ({ project: { name, generatedAt } }: Redacted<Report>) =>
  ({ schemaVersion: '0.3', project: { name, generatedAt } }) as const;

/** Several views need the same list, and a report does not change once it has passed the gate. */
export function oncePerReport<Value>(make: (report: Report) => Value): (report: Report) => Value {
  const made = new WeakMap<Report, Value>();
  return (report) => made.get(report) ?? (made.set(report, make(report)).get(report) as Value);
}
