import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isAbsolutePath, normalizePath } from '../common/paths.ts';
import type { Story } from '../model/analysis.ts';
import type { Risk } from '../model/report/risks.ts';
import type { RiskOptions } from '../rules/risk/index.ts';
import { loadConfig } from '../sources/config.ts';
import { statOf } from '../sources/folders.ts';
import { existing } from './audit-input.ts';
import type { Context } from './context.ts';

/** What decides an audit's findings, apart from its input. `show` takes the same, so that it finds the same. */
export interface RuleOptions {
  repo?: string;
  config?: string;
  strict?: boolean;
}

export const CONFIG_OPTION = [
  '--config <file>',
  'an allowlist (default: .sessiontrail.json); steerlog.json is read too',
] as const;

export const addRuleOptions = (command: Command): Command =>
  command
    .option('--repo <path>', 'the folder that counts as inside; it need not exist here')
    .option(...CONFIG_OPTION)
    .option('--strict', "add SessionTrail's findings, which go by a command's name alone");

/** `C:/shop` names the folder of a Windows transcript on any system. */
const boundaryOf = ({ machine }: Context, repo: string): string =>
  normalizePath(isAbsolutePath(repo) ? repo : resolve(machine.cwd, repo));

export async function riskOptionsOf(context: Context, { repo, config }: RuleOptions): Promise<RiskOptions> {
  const boundary = repo === undefined ? undefined : boundaryOf(context, repo);
  const named = config === undefined ? undefined : existing(context, config, 'file');
  if (named) context.inputs.push(named);
  // A boundary that names another machine's folder has no settings here, and the project's own still hold.
  const root = boundary !== undefined && statOf(boundary) ? boundary : context.project.root;
  return { boundary, config: await loadConfig(root, named) };
}

export async function withStrict(findings: Risk[], story: Story, { boundary, config }: RiskOptions): Promise<Risk[]> {
  const { withFindingsByName } = await import('../rules/risk/by-name.ts');
  return withFindingsByName(findings, story, boundary ?? normalizePath(story.project.root), config);
}
