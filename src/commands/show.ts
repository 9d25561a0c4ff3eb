import type { Command } from 'commander';
import { json } from '../render/escape.ts';
import { paletteOf, wantsColour } from '../render/palette.ts';
import { renderTimeline } from '../render/timeline.ts';
import { buildReport } from '../report/index.ts';
import { findSubject } from '../report/subject.ts';
import { timelineOf } from '../report/timeline.ts';
import { rulesWith } from '../rules/risk/index.ts';
import { isTerminal, print } from '../sinks/terminal.ts';
import { addRuleOptions, type RuleOptions, riskOptionsOf, withStrict } from './audit-rules.ts';
import { openContext } from './context.ts';
import { addInputOptions, type InputOptions } from './input-options.ts';
import { addJudgeOptions, type JudgeOptions } from './judge-options.ts';
import { loadSessions, nothingToTrace } from './load.ts';
import { analyse } from './pipeline.ts';

interface Options extends InputOptions, JudgeOptions, RuleOptions {
  json?: boolean;
}

async function show(id: string, options: Options): Promise<void> {
  const context = openContext(options);
  const { gate, machine } = context;
  const riskOptions = await riskOptionsOf(context, options);
  const loaded = await loadSessions(context, options);
  if (loaded.sessions.length === 0) throw nothingToTrace(context, loaded);
  const analysis = await analyse(context, loaded, riskOptions);
  const report = buildReport(analysis);
  if (options.strict)
    report.risks = { ...report.risks, findings: await withStrict(report.risks.findings, analysis, riskOptions) };
  const adviceFor = (ruleId: string): string | undefined =>
    rulesWith(riskOptions.config).find((rule) => rule.id === ruleId)?.advice;
  const timeline = gate.redact(timelineOf(findSubject(report, id.trim(), adviceFor), analysis));
  const palette = paletteOf(wantsColour(machine.env, isTerminal('stdout')));
  print(gate.clear('The timeline', options.json ? json(timeline) : renderTimeline(timeline, palette)));
}

export function define(command: Command): void {
  addRuleOptions(addJudgeOptions(addInputOptions(command)))
    .argument('<id>', 'a session, node, finding, failure, chain, lesson or eval; the start of it is enough')
    .option('--json', 'print JSON')
    .action(show);
}
