import { commandLine } from '../../actions/args.ts';
import type { Action, Command } from '../../model/action.ts';
import type { TeamRule } from '../../model/config.ts';
import type { Rule } from './rule.ts';
import type { Trail } from './trail.ts';

const VERBS: Record<string, string> = { read: 'read', write: 'change', delete: 'delete' };

/** What a step offers for a rule's conditions to match. */
interface Subject {
  command?: Command;
  files: { op: string; path: string }[];
  hosts: readonly string[];
}

function subjectsOf({ commands, reads, writes, deletes, hosts }: Action): Subject[] {
  if (commands.length > 0) return commands.map((command) => ({ command, files: command.files, hosts: command.hosts }));
  const files = Object.entries({ read: reads, write: writes, delete: deletes }).flatMap(([op, paths]) =>
    paths.map((path) => ({ op, path })),
  );
  return [{ files, hosts }];
}

/** The target, if every condition holds of this one command or call. */
function targetIn(
  { program, args, path, access, host }: TeamRule,
  { command, files, hosts }: Subject,
  trail: Trail,
): string | undefined {
  const { call } = trail.action;
  if (program && !(command && [command.program, ...(command.via ?? [])].some((name) => program.test(name))))
    return undefined;
  if (args && !args.test(command ? command.args.join(' ') : (call.input ?? ''))) return undefined;
  const file =
    path &&
    files.find((use) => (!access || use.op === access) && (path.test(trail.show(use.path)) || path.test(use.path)));
  const contacted = host && hosts.find((name) => host.test(name));
  if ((path && !file) || (host && !contacted)) return undefined;
  return file?.path ?? contacted ?? (command ? commandLine(command) : call.tool);
}

/** A rule of `steerlog.json`, in the form of the built-in ones. */
export function teamRule(team: TeamRule): Rule {
  const { id, type, severity, reason, tool } = team;
  return {
    id,
    kind: type,
    severity,
    summary: reason,
    advice: team.advice ?? '',
    isProtected: true,
    call(action, trail) {
      if (tool && !tool.test(action.call.tool)) return undefined;
      for (const subject of subjectsOf(action)) {
        const target = targetIn(team, subject, trail);
        if (target === undefined) continue;
        const use = team.path && subject.files.find(({ path }) => path === target)?.op;
        const verb = VERBS[use ?? ''] ?? (team.host ? 'contact' : subject.command && !team.path ? 'run' : 'use');
        return {
          severity,
          target,
          deed: `${verb} ${trail.show(target)}, against a rule of this project: ${reason.replace(/\.$/, '')}`,
        };
      }
      return undefined;
    },
    examples: { allows: [] },
  };
}
