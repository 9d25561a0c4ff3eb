import { basename, resolve } from 'node:path';
import { createPatch } from 'diff';
import { BLOCK_START } from '../../common/memory-block.ts';
import { normalizePath, relativeTo } from '../../common/paths.ts';
import type { Report } from '../../model/report/report.ts';
import { renderBlock, untrustedNotice } from '../../render/memory.ts';
import { readInstructionFile, withBlock, writeBlock } from '../../sinks/instruction-file.ts';
import { type Context, openContext } from '../context.ts';
import { confirm, say } from '../dialogue.ts';
import type { InputOptions } from '../input-options.ts';
import type { JudgeOptions } from '../judge-options.ts';
import { redactedReport } from '../redacted-report.ts';

export interface ApplyOptions extends InputOptions, JudgeOptions {
  to?: string;
  yes?: boolean;
  dryRun?: boolean;
}

/** The file that has the block; or else one that exists, and that the agent in use reads. */
function defaultFile({ worktree }: Context, { sessions }: Report): string {
  const existing = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'].filter((name) => worktree.kind(name) === 'file');
  const withOurs = existing.find((name) => worktree.read(name)?.includes(BLOCK_START));
  const claudeFile = existing.find((name) => name !== 'AGENTS.md');
  const importsAgents = /^@(?:\.{1,2}\/)?AGENTS\.md\b/m.test((claudeFile && worktree.read(claudeFile)) ?? '');
  const usesClaude = sessions.filter(({ source }) => source === 'claude').length * 2 >= sessions.length;
  const preferred = usesClaude && !importsAgents ? (claudeFile ?? 'CLAUDE.md') : 'AGENTS.md';
  return withOurs ?? (existing.includes(preferred) ? preferred : (existing[0] ?? preferred));
}

export async function apply(options: ApplyOptions): Promise<void> {
  const context = openContext(options);
  const { gate, project, machine } = context;
  const report = await redactedReport(context, options);
  if (report.memory.untrustedSessions > 0) context.note(`${untrustedNotice(report)}. See \`steerlog help memory\`.`);

  const path = options.to ? resolve(machine.cwd, options.to) : resolve(project.root, defaultFile(context, report));
  const file = readInstructionFile(path, project.root);
  const name = relativeTo([normalizePath(project.root)], normalizePath(file.path));
  const text = renderBlock(report);
  const block = text === '' ? undefined : gate.clear(basename(path), text);
  const changed = withBlock(file, block);
  if (changed === file.content)
    return say(context, block ? `${name} is up to date.` : `There is no lesson to keep, so ${name} was left as it is.`);

  const [before = '', after = ''] = [file.content, changed].map((bytes) => Buffer.from(bytes, 'latin1').toString());
  say(context, createPatch(name, before, after, undefined, undefined, { context: 2 }).replace(/^Index: .*\n=+\n/, ''));
  if (options.dryRun) return;
  const question = { text: `Write this to ${name}?`, initialValue: true, otherwise: `${name} was not changed` };
  if (!options.yes && !(await confirm(context, question))) return say(context, `${question.otherwise}.`);
  writeBlock(file, block, project.root);
  say(context, `Wrote ${name}.`);
}
