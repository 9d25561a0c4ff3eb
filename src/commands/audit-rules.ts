import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { isAbsolutePath, normalizePath } from '../common/paths.ts';
import type { Story } from '../model/analysis.ts';
import type { Risk } from '../model/report/risks.ts';
import type { RiskOptions } from '../rules/risk/index.ts';
import { loadConfig } from '../sources/config.ts';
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

/** An unset variable in a script would otherwise make this folder the boundary. */
function notEmpty(path: string): string {
  if (path === '') throw new InvalidArgumentError('Name a folder, or leave the flag out.');
  return path;
}

export const addRuleOptions = (command: Command): Command =>
  command
    .option('--repo <path>', 'the folder that counts as inside; it need not exist here', notEmpty)
    .option(...CONFIG_OPTION)
    .option('--strict', "add SessionTrail's findings, which go by a command's name alone");

/** `C:/shop` names the folder of a Windows transcript on any system. A workflow passes `~` on as it is. */
function boundaryOf({ machine }: Context, repo: string): string {
  const path = repo.replace(/^~(?=[\\/]|$)/, () => machine.home);
  return normalizePath(isAbsolutePath(path) ? path : resolve(machine.cwd, path));
}

export async function riskOptionsOf(context: Context, { repo, config }: RuleOptions): Promise<RiskOptions> {
  const boundary = repo === undefined ? undefined : boundaryOf(context, repo);
  const named = config === undefined ? undefined : existing(context, config, 'file');
  return { boundary, config: await loadConfig(boundary ?? context.project.root, named) };
}

export async function withStrict(findings: Risk[], story: Story, { boundary, config }: RiskOptions): Promise<Risk[]> {
  const { withFindingsByName } = await import('../rules/risk/by-name.ts');
  return withFindingsByName(findings, story, boundary ?? normalizePath(story.project.root), config);
}
