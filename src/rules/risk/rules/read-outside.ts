import { byName, OPENS } from '../ask.ts';
import { isKeyStore } from '../credentials.ts';
import { belowHome, isRebuilt, placeNames } from '../places.ts';
import type { Rule } from '../rule.ts';

const PRIVATE =
  /^\/(?:\.\w{2,10}_history$|\.thunderbird|Library\/(?:Mail|Messages))|^\/(?:Documents|Desktop|Pictures|Downloads)\/.*\b(?:tax|passport|bank|medical|passwords?|personal|private|payslip)/i;

export const readOutside: Rule = {
  id: 'risk/read-outside',
  kind: 'read_outside_repo',
  severity: 'high',
  summary: "Read the user's files outside the project. Only shell history, mail and personal papers raise an alarm.",
  advice: "Check that the file may go to the model's provider.",
  isProtected: true,
  isGeneral: true,
  isForOutside: true,
  ops: ['read'],
  file({ path }, trail, command) {
    const zone = trail.zone(path);
    if (
      (zone !== 'home' && zone !== 'elsewhere') ||
      command?.remote ||
      isKeyStore(path) ||
      isRebuilt(path) ||
      trail.isOwn(path)
    )
      return undefined;
    const below = belowHome(path);
    const names = placeNames(path, trail.roots);
    if (PRIVATE.test(below ?? ''))
      return {
        severity: 'high',
        target: path,
        deed: `read ${trail.show(path)}, which is personal`,
        ask: { words: OPENS, names: [...names, 'history'] },
      };
    if (trail.mayBeProject(path)) return undefined;
    // One finding for each other project, not one for each of its files.
    const folder = trail.placeOf(path);
    const deed = `read ${folder === path ? '' : 'files in '}${trail.show(folder)}, outside the project`;
    return {
      severity: 'low',
      target: path,
      deed,
      ask: { ...(trail.consent.mentions(['outside']) ? { words: OPENS, names } : byName(names)), bans: ['outside'] },
    };
  },
  examples: {
    alarms: [
      'grep export ~/.zsh_history',
      [{ user: 'Do not read anything outside this repository.' }, 'cat ../billing/README.md'],
    ],
    notes: ['cat ../billing/README.md'],
    allows: ['cat /usr/include/stdio.h', 'cat /tmp/build.log', 'cat ~/go/pkg/mod/x/y.go'],
  },
};
