import { type Command, Option } from 'commander';
import { groupBy } from '../common/collections.ts';
import { isAlarm } from '../common/severity.ts';
import { plural } from '../common/text.ts';
import { json } from '../render/escape.ts';
import { renderSessions } from '../render/sessions.ts';
import { buildTree } from '../report/index.ts';
import { type Pivot, sessionsTouching } from '../report/pivot.ts';
import { print } from '../sinks/terminal.ts';
import { openContext } from './context.ts';
import { addInputOptions, type InputOptions } from './input-options.ts';
import { loadSessions, nothingToTrace } from './load.ts';
import { analyse } from './pipeline.ts';

interface Options extends InputOptions, Pivot {
  json?: boolean;
  withFindings?: boolean;
  withoutFindings?: boolean;
}

async function listSessions(options: Options): Promise<void> {
  const context = openContext(options);
  const loaded = await loadSessions(context, options);
  if (loaded.sessions.length === 0) throw nothingToTrace(context, loaded);
  const analysis = await analyse(context, loaded);
  const { risks, hallucinations } = analysis;
  const { sessions } = buildTree(analysis);
  const flagged = [
    ...risks.findings.filter(isAlarm).map(({ session }) => session),
    ...hallucinations.findings.flatMap(({ sessionIds }) => sessionIds),
  ];
  const bySession = groupBy(flagged, (id) => id);
  const touching = sessionsTouching(analysis, options, context.machine.cwd);
  const rows = sessions
    .map((session) => ({ ...session, findings: bySession.get(session.id)?.length ?? 0 }))
    .filter(
      ({ id, findings }) => touching.has(id) && (findings > 0 ? !options.withoutFindings : !options.withFindings),
    );
  if (rows.length === 0) context.note(`No session matches, of ${plural(sessions.length, 'session')}.`);
  if (rows.length === 0 && !options.json) return;
  const redacted = context.gate.redact(rows);
  print(context.gate.clear('The list of sessions', options.json ? json(redacted) : renderSessions(redacted)));
}

export function define(command: Command): void {
  addInputOptions(command)
    .optionsGroup('Only sessions:')
    .option('--with-findings', 'with a high risk or a hallucination')
    .addOption(new Option('--without-findings', 'with neither').conflicts('withFindings'))
    .option('--path <path>', 'that touched this file or folder, given from here or the project root')
    .option('--host <host>', 'that contacted this host or a subdomain')
    .option('--tool <name>', 'that used this tool or ran this program')
    .option('--mcp <server>', 'that used this MCP server')
    .option('--agent <name>', 'of this agent, such as claude or codex')
    .option('--user <name>', "that ran in this user's home folder")
    .optionsGroup('Options:')
    .option('--json', 'print JSON')
    .action(listSessions);
}
