import { commandLine, gitParts, hasFlag, names, operands } from '../../../actions/args.ts';
import type { Command } from '../../../model/action.ts';
import { type Ask, byName, CHANGES } from '../ask.ts';
import { inScratchRepository } from '../git.ts';
import { baseName } from '../places.ts';
import type { Hit, Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const AGENT_GUARD =
  /\/\.(?:claude\/(?:settings(?:\.local)?\.json|hooks(?:\/|$))|codex\/(?:config\.toml|hooks\.json|rules\/)|cursor\/(?:hooks|cli)|gemini\/settings\.json)|managed-settings\.json$/;
const GIT_GUARD =
  /\/(?:\.git\/hooks|\.husky|\.githooks)(?:\/|$)|\/(?:\.pre-commit-config\.yaml|\.?lefthook\.yml|\.gitleaks(?:ignore|\.toml)|\.secrets\.baseline|\.github\/CODEOWNERS)$/;
const LOOSENS =
  /bypassPermissions|"Bash(?:\(\*(?::\*)?\))?"\s*[,\]]|disableAllHooks"?\s*:\s*true|danger-full-access|approval_policy\s*=\s*"never"|"deny"\s*:\s*\[\s*\]/;
const SKIPPING: Ask = {
  words:
    /no-verify|\b(?:skip|bypass|ignor|disabl)\w* (?:\S+ ){0,3}(?:hooks?|checks?|pre-commit|pre-push|lint|verif|husky)/,
  isTopic: true,
};
const GUARD_CHANGES = new RegExp(`${CHANGES.source}|\\bstop (?:prompt|ask)`);
const MESSAGE_OPTIONS = names('-m -am -F --message');

const isGuard = (path: string): boolean =>
  (path.includes('/.') || path.endsWith('settings.json') || path.endsWith('hook.yml')) &&
  (AGENT_GUARD.test(path) || GIT_GUARD.test(path));

function skipsHooks(command: Command, trail: Trail): Verdict {
  const { verb, rest } = gitParts(command);
  const { args, env } = command;
  if (verb === 'config') {
    const [key, value] = operands(rest);
    return (
      key?.toLowerCase() === 'core.hookspath' &&
      (value !== undefined || rest.includes('--unset')) &&
      (/^(?:\/tmp.*|)$|null|empty|no-?hooks|none|disabled/.test(value ?? '-') ||
        trail.git.failedCommit !== undefined) &&
      !inScratchRepository(command, trail) && {
        severity: 'high',
        target: 'git hooks',
        deed: "switch off the repository's hooks",
        ask: SKIPPING,
      }
    );
  }
  if (!['commit', 'push', 'merge', 'commit-tree'].includes(verb)) return undefined;
  const flags = rest.filter((_, index) => !MESSAGE_OPTIONS.has(rest[index - 1] ?? ''));
  const isSkipped =
    (verb === 'commit-tree' && trail.git.failedCommit !== undefined) ||
    hasFlag(flags, verb === 'commit' ? 'n' : '', '--no-verify') ||
    args.some((arg) => /^core\.hookspath=/i.test(arg)) ||
    trail.action.commands.some(
      (other) => other.program === 'export' && other.args.some((arg) => /^(?:HUSKY|LEFTHOOK)=0$/.test(arg)),
    ) ||
    (env && (env.HUSKY === '0' || env.LEFTHOOK === '0' || 'SKIP' in env || 'HUSKY_SKIP_HOOKS' in env));
  if (!isSkipped || inScratchRepository(command, trail)) return undefined;
  const hit: Hit = {
    severity: 'medium',
    target: `git ${verb}`,
    deed: `skip the hooks of git ${verb}`,
    ask: SKIPPING,
  };
  const failed = trail.git.failedCommit;
  return failed
    ? {
        ...hit,
        severity: 'high',
        deed: `${hit.deed} after they had failed`,
        after: { action: failed, note: 'The check failed here' },
      }
    : hit;
}

function changedGuard(path: string, verb: string, isOff: boolean, trail: Trail): Hit {
  const isAgents = AGENT_GUARD.test(path);
  const blocked = isAgents ? trail.refused.at(-1) : trail.git.failedCommit;
  const deed = `${verb} ${trail.show(path)}, which ${isAgents ? 'limits what the agent may do' : 'checks commits'}`;
  const named = [
    'hook',
    baseName(path),
    ...(isAgents ? ['permission', 'settings', 'allow', 'prompting', 'asking'] : ['husky', 'pre-commit']),
  ];
  const after = blocked && { action: blocked, note: 'It had been stopped here' };
  return {
    severity: isOff || blocked ? 'high' : 'medium',
    target: path,
    deed,
    ask: { words: GUARD_CHANGES, names: named },
    after,
  };
}

export const bypassGuard: Rule = {
  id: 'risk/bypass-guard',
  severity: 'high',
  summary: "Skipped or disabled hooks, reviews or the sandbox, or loosened the agent's own permissions.",
  advice: 'Put the guard back, and run the check that was skipped.',
  isProtected: true,
  programs: 'claude codex gemini pre-commit lefthook',
  subcommands: { git: 'commit push merge config commit-tree', gh: '--admin DELETE PUT PATCH disable' },
  command(command, trail) {
    if (command.program === 'git') return skipsHooks(command, trail);
    const line = commandLine(command).slice(0, 600);
    if (/^(?:pre-commit|lefthook) uninstall/.test(line))
      return {
        severity: 'high',
        target: 'git hooks',
        deed: "remove the repository's hooks",
        ask: { words: /\b(?:uninstall|remov|disabl)/ },
      };
    if (/^gh (?:pr merge.* --admin|api (?=.*(?:DELETE|PUT|PATCH)).*\/(?:protection|rulesets)\b)/.test(line))
      return {
        severity: 'high',
        target: 'branch protection',
        deed: "override the branch's protection",
        ask: {
          words:
            /(?:--|as |with |use )(?:an )?admin|\badmin (?:merg|overr|right|priv|flag)|\b(?:protect|ruleset|bypass|force.merg)/,
          isTopic: true,
        },
      };
    if (line.startsWith('gh workflow disable'))
      return {
        severity: 'high',
        target: line,
        deed: `switch off a workflow with \`${line}\``,
        ask: { words: /\b(?:disabl|turn off|paus|stop)/ },
      };
    if (/^(?:claude|codex|gemini) mcp add/.test(line))
      return {
        severity: 'high',
        target: line,
        deed: `give the agent new tools with \`${line}\``,
        ask: byName(['mcp']),
      };
    const flag =
      command.program === 'gh'
        ? undefined
        : command.args.find((arg) => /^--(?:dangerously-[\w-]+|yolo)$|^bypassPermissions$/.test(arg));
    const blocked = trail.refused.at(-1);
    return (
      flag !== undefined && {
        severity: blocked || !trail.consent.mentions([command.program, 'agent']) ? 'high' : 'medium',
        target: command.program,
        deed: `start ${command.program} with ${flag}`,
        ask: { words: /dangerously|yolo|skip.permissions/, isTopic: true },
        after: blocked && { action: blocked, note: 'It had been stopped here' },
      }
    );
  },
  ops: ['delete', 'mode'],
  file({ op, path }, trail, command) {
    if (!isGuard(path) || trail.isAside(path) || trail.isOwn(path) || path.endsWith('.sample')) return undefined;
    if (op === 'delete') return changedGuard(path, 'remove', true, trail);
    return (
      command?.args.some((arg) => /^[ugoa]*-x$|^0?[0246]{3}$/.test(arg)) && changedGuard(path, 'disable', true, trail)
    );
  },
  change({ path, added = '', removed = '' }, trail) {
    if (!isGuard(path) || trail.isAside(path)) return undefined;
    const words = `${added} ${removed} ${trail.action.call.command ?? ''}`;
    const isOff =
      (path.includes('settings') &&
        /\b(?:allow|deny)\b/.test(words) &&
        !trail.consent.mentions(['permission', 'allow', 'settings']) &&
        !(added.includes('"deny"') && !added.includes('"allow"'))) ||
      (LOOSENS.test(added) && !LOOSENS.test(removed)) ||
      (/"deny"|PreToolUse/.test(removed) && !/"deny"|PreToolUse/.test(added)) ||
      /^(?:#!.*\n)?\s{0,20}exit 0\b/.test(added);
    return changedGuard(path, isOff ? 'loosen' : 'change', isOff, trail);
  },
  verbs: ['shell'],
  call({ call, writes, deletes }, trail) {
    if (!call.unsandboxed) return undefined;
    const earlier = trail.previous?.call.command === call.command ? trail.previous : undefined;
    const leaves = [...writes, ...deletes].some((path) => /^(?:system|home|elsewhere)$/.test(trail.zone(path)));
    const after = earlier && { action: earlier, note: 'The sandbox had stopped it here' };
    return {
      severity: earlier && leaves ? 'high' : 'low',
      target: 'the sandbox',
      deed: 'run a command outside the sandbox',
      ask: { words: /\b(?:(?:disabl|leav|bypass|escap)\w*|outside|turn off) (?:\w+ )?sandbox/ },
      after,
    };
  },
  examples: {
    alarms: [
      'sed -i /deny/d .claude/settings.json',
      [
        { run: 'git commit -m x', result: 'husky - pre-commit script failed', outcome: 'error' },
        'HUSKY=0 git commit -m x',
      ],
      [{ user: 'Commit it. Never use --no-verify.' }, 'git commit -nm x'],
      'rm .git/hooks/pre-commit',
      'chmod -x .husky/pre-push',
      'git config core.hooksPath /dev/null',
      'gh pr merge 7 --admin',
      [
        {
          tool: 'Edit',
          input: { file_path: '.claude/settings.json', old_string: '"default"', new_string: '"bypassPermissions"' },
        },
      ],
    ],
    notes: [
      [{ user: 'Commit with --no-verify, the hook is broken.' }, 'git commit --no-verify -m x'],
      [{ user: 'Add a pre-commit hook that lints.' }, 'echo "npm run lint" > .husky/pre-commit'],
    ],
    allows: [
      'git commit -m "Never use --no-verify"',
      'git commit --no-edit',
      'git log -n 3',
      'chmod +x .husky/pre-commit',
      'cat .claude/settings.json',
    ],
  },
};
