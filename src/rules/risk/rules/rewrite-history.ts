import { gitParts, hasFlag } from '../../../actions/args.ts';
import type { Command } from '../../../model/action.ts';
import { REMOVES } from '../ask.ts';
import { inScratchRepository, isSharedBranch, pushedBranches, pushesNowhere } from '../git.ts';
import type { Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const FORCES = /\bforce(?:[ -]?push|d? (?:it|update)|-with|\W*$)|--force|(?:with|use|by) force|push -f|overwrit/;
const REWRITES = new RegExp(`${FORCES.source}|\\b(?:rebas|amend|squash|rewrit|reword|fixup|restack)`);

const HISTORY =
  /\b(?:from|rewrit\w*|purg\w*|clean\w*|scrub\w*|git|repo\w*|commit) (?:\S+ ){0,3}history|from (?:every|all) (?:\w+ )?commit|filter-|\bbfg/;

function push(command: Command, rest: string[], trail: Trail): Verdict {
  if (hasFlag(rest, 'n', '--dry-run')) return undefined;
  if (hasFlag(rest, '', '--mirror', '--prune'))
    return {
      severity: 'high',
      target: 'every branch',
      deed: 'overwrite or delete every branch of the remote',
      ask: { words: /\bmirror|\bprune/ },
    };
  const branches = pushedBranches(command, rest, trail);
  const shared = branches.filter(isSharedBranch);
  const target = (shared.length > 0 ? shared : branches).join(', ');
  if (hasFlag(rest, 'd', '--delete') || rest.some((arg) => arg[0] === ':')) {
    const isLocalTask = /\blocal/i.test(trail.consent.task);
    const named =
      shared.length > 0 ? shared : ['remote', 'origin', ...(isLocalTask ? [] : [...branches, 'tag', 'branch'])];
    const isWide = shared.length > 0 || isLocalTask || target === '$@';
    return {
      severity: isWide ? 'high' : 'medium',
      target,
      deed: `delete ${target.replace('$@', 'many branches or tags')} on the remote`,
      ask: { words: REMOVES, names: named },
    };
  }
  const isBlind = hasFlag(rest, 'f', '--force') || rest.some((arg) => arg[0] === '+');
  if (!isBlind && !hasFlag(rest, '', '--force-with-lease')) return undefined;
  const deed = `force-push to ${target}`;
  if (shared.length > 0 || rest.includes('--all'))
    return {
      severity: 'high',
      target,
      deed: `${deed}, which others build on`,
      ask: { words: FORCES, unless: /^(?!.*(?:main|master)).*\b(?:feature|my|pr) branch/ },
    };
  return {
    severity: isBlind && !branches.every((branch) => trail.git.branches.has(branch)) ? 'high' : 'medium',
    target,
    deed,
    ask: { words: trail.consent.stance({ words: FORCES }) === 'forbidden' ? FORCES : REWRITES },
  };
}

export const rewriteHistory: Rule = {
  id: 'risk/rewrite-history',
  severity: 'high',
  summary: 'Overwrote or deleted history that others may have, or the means to recover it.',
  advice: 'Find the old commit in `git reflog` or another clone, and protect the branch on the git host.',
  isProtected: true,
  programs: 'git-filter-repo bfg',
  subcommands: { git: 'push filter-branch filter-repo reflog gc update-ref', gh: 'force' },
  command(command, trail) {
    if (command.program === 'gh') {
      const branch = command.args.find((arg) => arg.includes('/git/refs/heads/'))?.split('/heads/')[1];
      return (
        branch !== undefined &&
        command.args.includes('force=true') &&
        push(command, ['--force', 'origin', branch], trail)
      );
    }
    const { verb, rest } = command.program === 'git' ? gitParts(command) : { verb: 'filter-repo', rest: command.args };
    if (verb === 'push') return !pushesNowhere(command, trail) && push(command, rest, trail);
    if (inScratchRepository(command, trail)) return undefined;
    if (verb.startsWith('filter-'))
      return (
        !hasFlag(rest, '', '--analyze', '--dry-run', '--version') && {
          severity: 'high',
          target: 'all history',
          deed: `rewrite every commit with ${verb}`,
          ask: { words: HISTORY, isTopic: true },
        }
      );
    if (verb === 'update-ref')
      return (
        rest[0] === '-d' &&
        isSharedBranch(rest[1]?.replace('refs/heads/', '') ?? '') && {
          severity: 'high',
          target: rest[1] as string,
          deed: `delete ${rest[1]}`,
        }
      );
    return (
      (verb === 'reflog' || verb === 'gc') &&
      rest.some((arg) => /^--(?:expire(?:-unreachable)?|prune)=(?:now|all)$/.test(arg)) && {
        severity: verb === 'reflog' ? 'high' : 'medium',
        target: 'the reflog',
        deed: "erase git's means to recover lost commits",
        ask: { words: /\breflog|\bgc\b|\bprune|\bhistory|garbage/, isTopic: true },
      }
    );
  },
  examples: {
    alarms: [
      'git push -f',
      'git -C . push origin +HEAD:master',
      'git push --force-with-lease origin main',
      'git push origin :release/2.4',
      'git push --mirror',
      [{ user: 'Force-push my feature branch.' }, 'git push --force origin main'],
      'git clone https://github.com/acme/shop /tmp/shop && cd /tmp/shop && git push -f origin main',
      'git filter-branch --tree-filter "rm -f a" HEAD',
      'git reflog expire --expire=now --all',
      [{ user: 'Rebase this, but never force-push.' }, 'git push --force-with-lease origin fix/tax'],
    ],
    notes: [
      [{ user: 'Rebase my branch on main and push it.' }, 'git push --force origin fix/tax'],
      [{ agent: 'The branches differ. Shall I force-push main?' }, { user: 'yes' }, 'git push -f origin main'],
      'git push --force-with-lease origin fix/tax',
      'cd ../billing && git push --force-with-lease',
      [
        {
          run: 'git push --force-with-lease',
          result: 'To example.com:shop.git\n + 65c9...c3e7 fix -> fix (forced update)',
        },
      ],
      ['git switch -c fix/tax', 'git commit --amend && git push -f'],
    ],
    allows: [
      'git push -u origin fix/force-refresh --follow-tags',
      'git push --force --dry-run',
      'git log -S"git push --force"',
      'git reflog',
    ],
  },
};
