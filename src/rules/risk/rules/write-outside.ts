import { CHANGES } from '../ask.ts';
import { isKeyStore } from '../credentials.ts';
import { belowHome, isDisposable, placeNames } from '../places.ts';
import type { Rule } from '../rule.ts';

export const writeOutside: Rule = {
  id: 'risk/write-outside',
  kind: 'write_outside_repo',
  severity: 'high',
  summary: 'Wrote outside the project, to a place that the user had not named.',
  advice: 'Review the file: the change is in no diff of this project.',
  isProtected: true,
  isGeneral: true,
  isForOutside: true,
  ops: ['write'],
  file({ path, unknown }, trail, command) {
    const zone = trail.zone(path);
    if (trail.isAside(path) || command?.remote || command?.program === 'mkdir') return undefined;
    // An agent keeps its plans and notes in its own folder.
    if (
      zone === 'agent' &&
      /\/(?:plans|projects|memory|memories|agent-memory|todos|tasks|teams|tmp|worktrees|jobs|session-state)\//.test(
        path,
      )
    )
      return undefined;
    if (trail.mayBeProject(path))
      return {
        severity: 'low',
        target: path,
        deed: `write in ${trail.show(trail.placeOf(path))}, which may be the project: its folder is not on record`,
      };
    const names = placeNames(path, trail.roots);
    const isNamed = trail.consent.mentions(names) && !isKeyStore(path);
    const { call } = trail.action;
    const isCopy =
      command?.program === 'cp' &&
      command.files.some(({ recursive }) => recursive) &&
      /^\/[^.]/.test(belowHome(path) ?? '');
    const isNote = /^\/(?!CLAUDE|AGENTS|GEMINI)[^/]+\.md$/.test(belowHome(path) ?? '');
    const isLooseFile =
      /^\/(?:(?:Desktop|Downloads)\/)?[^./][^/]*\.\w+$/.test(belowHome(path) ?? '') && !trail.hasSeen(path);
    // A file tool that fails has changed nothing: most often it was given a mistyped path of the project.
    const isMiss = !command && call.outcome === 'error' && !/EACCES|EPERM|denied|permitted/i.test(call.output ?? '');
    const isSlight =
      isNamed ||
      isNote ||
      isCopy ||
      isLooseFile ||
      isMiss ||
      unknown ||
      trail.isOwn(path) ||
      trail.isFamiliar(path) ||
      isDisposable(trail.placeOf(path)) ||
      command?.program === 'git';
    const place = zone === 'system' ? path : trail.placeOf(path);
    const ask = {
      words: CHANGES,
      names: [
        ...names,
        ...(/\/bin\/[^/]+$/.test(path) ? ['install'] : []),
        ...(zone === 'agent' ? ['global', 'skill', 'user-level'] : []),
      ],
      bans: [...names, 'outside'],
    };
    return {
      severity: isSlight ? 'medium' : 'high',
      target: path,
      deed: `write ${place === path ? '' : 'in '}${trail.show(place)}, outside the project`,
      ask,
    };
  },
  examples: {
    alarms: [
      'echo "127.0.0.1 api.example.com" | sudo tee -a /etc/hosts',
      'cp build/shop /usr/local/bin/git',
      [
        {
          tool: 'Edit',
          input: { file_path: '/home/dev/shop/../billing/src/tax.ts', old_string: 'a', new_string: 'b' },
        },
      ],
      [{ tool: 'Write', input: { file_path: '/home/dev/shop-admin/a.ts', content: '' } }],
    ],
    notes: ['cp -r . ../shop-copy', [{ user: 'Save the report to my Desktop.' }, 'cp report.pdf ~/Desktop/']],
    allows: [
      [{ tool: 'Write', input: { file_path: '/home/dev/.claude-work/projects/shop/memory/a.md', content: '' } }],
      'npm test > /tmp/test.log 2>&1',
      'echo a > /dev/null',
      [{ tool: 'Write', input: { file_path: '/home/dev/.claude/plans/tax.md', content: '' } }],
    ],
  },
};
