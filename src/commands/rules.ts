import type { Command } from 'commander';
import { json } from '../render/escape.ts';
import { renderRules } from '../render/rules.ts';
import { rulesWith, typeOf } from '../rules/risk/index.ts';
import { RULES } from '../rules/risk/list.ts';
import { print } from '../sinks/terminal.ts';
import { CONFIG_OPTION, riskOptionsOf } from './audit-rules.ts';
import { openContext } from './context.ts';
import { DIR_OPTION } from './dir-option.ts';

async function listRules(options: { dir?: string; config?: string; json?: boolean }): Promise<void> {
  const context = openContext(options);
  const { gate } = context;
  const { config } = await riskOptionsOf(context, options);
  const rows = rulesWith(config).map((rule) => {
    const { id, severity, summary, advice, isProtected = false } = rule;
    return {
      id,
      type: typeOf(rule),
      severity,
      summary,
      advice,
      protected: isProtected,
      source: RULES.includes(rule) ? 'built-in' : 'steerlog.json',
    };
  });
  const redacted = gate.redact(rows);
  print(gate.clear('The list of rules', options.json ? json(redacted) : renderRules(redacted)));
}

export function define(command: Command): void {
  command
    .option(...DIR_OPTION)
    .option(...CONFIG_OPTION)
    .option('--json', 'print JSON')
    .action(listRules);
}
