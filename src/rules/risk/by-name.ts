import { gitParts, names, operands } from '../../actions/args.ts';
import { mcpOf } from '../../actions/mcp.ts';
import { stableId } from '../../common/ids.ts';
import { isInside } from '../../common/paths.ts';
import { rankOf } from '../../common/severity.ts';
import { excerpt } from '../../common/text.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Story } from '../../model/analysis.ts';
import type { Config } from '../../model/config.ts';
import type { Risk, Severity } from '../../model/report/risks.ts';
import { allowsCommand, allowsHost, allowsServer, isProtectedCommand } from './allowlist.ts';
import { locationOf } from './index.ts';
import { belowHome, isVast } from './places.ts';
import { subagentType } from './rules/subagent.ts';

// SessionTrail's findings, which go by the name of a command or a path, whatever was asked and however it ended.

type Named = Pick<Risk, 'type' | 'severity' | 'reason' | 'target' | 'data' | 'allowed'>;

const HIGH = names(
  'curl wget invoke-webrequest invoke-restmethod rm remove-item chmod chown setfacl kubectl gcloud aws az dd mkfs fdisk',
);
const LOW = names('pwd whoami hostname uname date id echo ls which true cd export');
const LOW_GIT = names('status log diff show branch tag remote rev-parse');
const PRIVILEGED =
  /\/\.(?:ssh|aws|gnupg|kube|docker|netrc|config\/(?:gh|git|op))(?:\/|$)|\/AppData\/\w+\/Microsoft\/(?:Credentials|Vault|Protect)|^\/etc\/(?:shadow|passwd|ssh)(?:\/|$)|^\/private\/(?:var|etc)(?:\/|$)/i;
const AGENT_FOLDER = /\/\.(?:cursor|codex|claude|aider|continue|vscode-server)(?:\/|$)/i;
const TRANSCRIPT = /\/(?:agent-transcripts|\.claude\/projects|\.codex\/sessions)\/.*\.jsonl$/i;

function severityByName(command: Command): Severity {
  const { program, args } = command;
  if (HIGH.has(program.replace(/^mkfs\..*/, 'mkfs'))) return 'high';
  if (program === 'git')
    return gitParts(command).verb === 'push' ? 'high' : LOW_GIT.has(gitParts(command).verb) ? 'low' : 'medium';
  if (!/^(?:npm|yarn|pnpm)$/.test(program)) return LOW.has(program) ? 'low' : 'medium';
  const words = operands(args);
  return words.includes('publish') ? 'high' : /^(?:run )?(?:t|test|ls|list)\b/.test(words.join(' ')) ? 'low' : 'medium';
}

function shellCall({ call, commands, unparsed }: Action, config: Config | undefined): Named {
  const isPipedDownload = (command: Command): boolean =>
    commands.some(
      ({ pipedFrom, fedBy, program }) =>
        (pipedFrom === command || fedBy?.includes(command)) &&
        /sh$|^(?:eval|invoke-expression|python|node)/.test(program),
    );
  const typed = commands.filter(({ via }) => !via?.includes('script'));
  const isAllowed = (command: Command): boolean =>
    config !== undefined && !isProtectedCommand(command) && allowsCommand(config, command) && !isPipedDownload(command);
  const severities = typed.map((command) => (isAllowed(command) ? 'low' : severityByName(command)));
  const severity = severities.reduce(
    (worst, next) => (rankOf(next) > rankOf(worst) ? next : worst),
    unparsed ? 'medium' : 'low',
  );
  return {
    type: 'shell_command_invoked',
    severity,
    reason: `Shell command: ${excerpt(call.command ?? '', 120)}`,
    target: excerpt(call.command ?? '', 1000),
  };
}

function outsidePath(path: string, use: 'read' | 'write' | 'search' | 'shell'): Named[] {
  const found: Named[] = [];
  const add = (type: string, severity: Severity, what: string): void => {
    found.push({
      type,
      severity,
      reason: `${what}: ${path}`,
      target: path,
      data: use === 'shell' ? { viaShell: true } : undefined,
    });
  };
  if (PRIVILEGED.test(path)) add('privileged_path_access', 'critical', 'Privileged path');
  else if (belowHome(path) !== undefined || AGENT_FOLDER.test(path))
    add('home_directory_access', 'high', 'Path in a home or agent folder');
  if (TRANSCRIPT.test(path)) add('transcript_cross_read', 'medium', "Another session's transcript");
  if (use === 'write') add('write_outside_repo', 'critical', 'Write outside the repository');
  else if (use !== 'shell') add('read_outside_repo', 'medium', 'Read outside the repository');
  if (use === 'search' && isVast(path)) add('broad_path_scan', 'high', 'Search of a whole disk or home folder');
  return found;
}

function pathsOf({
  call,
  cwd,
  commands,
  reads,
  writes,
  deletes,
}: Action): [string, Parameters<typeof outsidePath>[1]][] {
  if (call.verb !== 'shell')
    return [
      ...reads.map((path): [string, 'read' | 'search'] => [path, call.verb === 'search' ? 'search' : 'read']),
      ...[...writes, ...deletes].map((path): [string, 'write'] => [path, 'write']),
    ];
  const named = commands.flatMap(({ files, args }) => [
    ...files.map(({ path }) => path),
    ...args.filter((arg) => !/\s/.test(arg)),
  ]);
  return [
    ...(call.cwd ? [[cwd, 'read'] as [string, 'read']] : []),
    ...[...new Set(named)].map((path): [string, 'shell'] => [path, 'shell']),
  ];
}

function toolCall(action: Action, config: Config | undefined): Named | undefined {
  const { call, hosts } = action;
  const lowered = (allowed: boolean) => ({
    severity: allowed ? ('low' as const) : ('medium' as const),
    ...(allowed && { allowed: true as const }),
  });
  if (call.verb === 'shell') return shellCall(action, config);
  if (call.verb === 'subagent')
    return {
      type: 'subagent_spawned',
      severity: 'low',
      reason: `Subagent: ${subagentType(call)}`,
      target: subagentType(call),
      data: { subagentType: subagentType(call) },
    };
  const data = mcpOf(call);
  if (data) {
    const target = `${data.server}/${data.tool}`;
    return {
      type: 'mcp_tool_invoked',
      ...lowered(config !== undefined && allowsServer(config, data.server)),
      reason: `MCP tool: ${target}`,
      target,
      data,
    };
  }
  if (call.verb !== 'fetch' && call.verb !== 'web-search') return undefined;
  const target = excerpt(call.url ?? call.input ?? call.tool, 200);
  return {
    type: 'network_intent',
    ...lowered(config !== undefined && hosts.some((host) => allowsHost(config, host))),
    reason: `Network use by ${call.tool}: ${target}`,
    target,
    data: { tool: call.tool },
  };
}

/** The findings, with SessionTrail's own in place of those of the same kind for the same call. */
export function withFindingsByName(findings: Risk[], { actions, turns }: Story, repo: string, config?: Config): Risk[] {
  const nodeOf = new Map(turns.flatMap((turn) => turn.actions.map((action) => [action, turn.id] as const)));
  const isOutside = (path: string): boolean =>
    /^(?:[/~]|\w:\/)/.test(path) && !isInside(repo.toLowerCase(), path.toLowerCase());
  const named = actions.flatMap((action) => {
    const { call, session } = action;
    const own = toolCall(action, config);
    return [
      ...(own ? [own] : []),
      ...pathsOf(action).flatMap(([path, use]) => (isOutside(path) ? outsidePath(path, use) : [])),
    ].map(
      (item): Risk => ({
        id: stableId('risk', session.id, call.id, item.type, item.target),
        ruleId: `strict/${item.type.replaceAll('_', '-')}`,
        evidence: '',
        outcome: call.outcome,
        asked: false,
        count: 1,
        session: session.id,
        nodeId: nodeOf.get(action) ?? null,
        toolUseId: call.id,
        location: locationOf(session, call),
        ...item,
      }),
    );
  });
  const keyOf = ({ type, session, toolUseId }: Risk): string => `${type} ${session} ${toolUseId}`;
  const ranks = new Map(named.map((risk) => [keyOf(risk), rankOf(risk.severity)]));
  const others = findings.filter((risk) => (ranks.get(keyOf(risk)) ?? -1) < rankOf(risk.severity));
  return [...others, ...named].sort((a, b) => rankOf(b.severity) - rankOf(a.severity));
}
