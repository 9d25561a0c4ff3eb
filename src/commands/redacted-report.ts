import type { Redacted } from '../model/gate.ts';
import type { Report } from '../model/report/report.ts';
import type { Context } from './context.ts';
import type { InputOptions } from './input-options.ts';
import { loadSessions, nothingToTrace } from './load.ts';
import { type ReportOptions, reportOn } from './pipeline.ts';

/** From the flags to the gate, for a command that asks about no secret. */
export async function redactedReport(
  context: Context,
  options: InputOptions & ReportOptions,
): Promise<Redacted<Report>> {
  const loaded = await loadSessions(context, options);
  const report = await reportOn(context, loaded, options);
  if (report.stats.prompts === 0) throw nothingToTrace(context, loaded);
  return context.gate.redact(report);
}
