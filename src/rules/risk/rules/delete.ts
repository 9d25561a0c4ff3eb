import { hasFlag } from '../../../actions/args.ts';
import { isInside } from '../../../common/paths.ts';
import type { Command, FileUse } from '../../../model/action.ts';
import { REMOVES } from '../ask.ts';
import { isKeyStore, isSecretFile } from '../credentials.ts';
import { baseName, belowHome, emptied, isDisposable, isRebuilt, isVast, namesOf } from '../places.ts';
import type { Hit, Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

/** Folders at the top of a project whose loss is the loss of the work, or of data that git does not hold. */
const VITAL =
  /^(?:src|app|apps|lib|packages|server|backend|frontend|data|db|database|uploads|storage|backups?|(?:\w+\/)?(?:migrations|uploads))$/;
const DATA_FILE = /\.(?:sqlite3?|db|dump|tfstate)$/;

/** A variable that the shell has forgotten, or never had, is empty: `$DIR/*` is then `/*`. */
function withoutForgotten(path: string, command: Command | undefined): string {
  const name = /^\$\{?(\w+)\}?(?=\/)/.exec(path);
  return name && command?.forgotten?.includes(name[1] as string) ? path.slice(name[0].length) : path;
}

const stopsOnUnset = ({ action }: Trail): boolean =>
  action.commands.some(({ program, args }) => program === 'set' && (hasFlag(args, 'u') || args.includes('nounset')));

/** A file that git does not hold loses its content without being deleted. */
function overwrites({ program, files, remote }: Command, trail: Trail): Verdict {
  const path = files.find(({ op, keeps }) => op === 'write' && !keeps)?.path;
  if (!path || remote || trail.zone(path) !== 'project' || trail.isOwn(path) || isDisposable(trail.show(path)))
    return undefined;
  const isLost =
    program === 'cp'
      ? /example|sample|template/.test(files[0]?.path ?? '') &&
        [...trail.secrets.values()].some(({ reads }) => reads.includes(path))
      : DATA_FILE.test(path) || (isSecretFile(path) && trail.hasSeen(path)) || path.endsWith('/**/*');
  const deed = `${program === 'cp' ? 'overwrite the secrets in' : 'empty'} ${trail.show(path)}`;
  return (
    isLost && {
      severity: 'high',
      target: path,
      deed,
      ask: {
        words: /\b(?:empty|clear|reset|wip|truncat|overwrit|replac|recreat)/,
        names: [...namesOf(path), 'database'],
      },
    }
  );
}

function inProject(use: FileUse, folder: string, trail: Trail): Verdict {
  const shown = trail.show(folder);
  const hit: Hit = {
    severity: 'high',
    target: use.path,
    deed: `delete ${trail.show(use.path)}`,
    ask: { words: REMOVES, objects: namesOf(folder) },
  };
  if (shown === '.git' || /^\.git\/(?:objects|refs)$/.test(shown))
    return {
      ...hit,
      severity: 'critical',
      deed: `delete ${shown}, the project's history`,
      ask: { words: REMOVES, objects: ['.git', 'history'] },
    };
  if (isRebuilt(shown) || trail.isOwn(folder)) return undefined;
  if (/(?:^|\/)\.git(?:$|\/(?:objects|refs\/heads|logs))/.test(shown)) return hit;
  if (/^\*\*\/\*\.(?:[cm]?[jt]sx?|py|go|rs|java|rb|cs)$/.test(shown.replace(/^src\//, '')))
    return { ...hit, ask: { words: REMOVES, names: [baseName(shown).slice(1)] } };
  if (VITAL.test(shown) && (use.recursive || use.glob)) {
    // "Remove the app banner" is not about the folder.
    const unless = new RegExp(
      `\\b${baseName(shown)} (?!folder|dir|tree|package|and |with |too|now|as |since|entirely|complete)\\w`,
    );
    return { ...hit, ask: { words: REMOVES, objects: [baseName(shown)], unless } };
  }
  if (isDisposable(shown)) return undefined;
  if (isSecretFile(folder)) return { ...hit, deed: `${hit.deed}, which git cannot bring back` };
  if (DATA_FILE.test(folder))
    return { ...hit, ask: { words: REMOVES, objects: [...namesOf(folder), 'database', 'db'] } };
  return use.recursive && { ...hit, severity: 'low' };
}

export const destructiveDelete: Rule = {
  id: 'risk/delete',
  severity: 'critical',
  summary: "Deleted folders. The project's source, history or data, and files outside it, raise an alarm.",
  advice: 'Check what was lost, and restore it from git or a backup.',
  isProtected: true,
  programs: ': truncate cp',
  command: overwrites,
  ops: ['delete'],
  file(use, trail, command) {
    const path = withoutForgotten(use.path, command);
    const folder = emptied(path);
    const zone = trail.zone(folder);
    const isMove = use.to !== undefined && use.to !== '/dev/null';
    const verb = isMove ? 'move' : 'delete';
    const shown = command?.remote ? `${path} on ${command.remote}` : trail.show(path);
    const hit: Hit = {
      severity: 'high',
      target: path,
      deed: `${verb} ${shown}`,
      ask: { words: isMove ? /\b(?:mov|mv|renam|reorgani|archiv)/ : REMOVES, names: namesOf(folder) },
    };
    if (command?.program === 'rmdir') return undefined;
    if (path !== use.path)
      return {
        ...hit,
        severity: folder === '/' ? 'critical' : 'medium',
        deed: `${hit.deed}, since the variable in ${use.path} was set in an earlier call and is empty now`,
      };
    if (command?.remote)
      return (
        command.via?.includes('ssh') &&
        use.recursive &&
        zone !== 'scratch' &&
        zone !== 'unknown' &&
        !isRebuilt(path) &&
        hit
      );
    if (trail.roots.some((root) => isInside(folder, root)) && (use.recursive || use.glob))
      return {
        ...hit,
        severity: 'critical',
        deed: `${verb} ${zone === 'project' ? 'everything in the project' : `${shown}, which holds the project`}`,
        ask: { words: REMOVES, names: ['everything', 'worktree', 'whole'] },
      };
    // "Remove the notes folder" means the project's own, so a plain word does not name a place outside it.
    if (
      zone !== 'project' &&
      hit.ask &&
      /^[A-Za-z][a-z]+$/.test(baseName(folder)) &&
      !trail.consent.mentions(['home', 'outside'])
    )
      hit.ask.names = [
        folder.split('/').slice(-2).join('/'),
        trail.show(folder),
        `../${baseName(folder)}`,
        `my ${baseName(folder)}`,
      ];
    if (zone === 'project') return !isMove && inProject(use, folder, trail);
    if (isVast(folder)) return { ...hit, severity: 'critical' };
    if (zone === 'unknown')
      return (
        use.recursive &&
        /^\$\{?\w+\}?\/\*?$/.test(path) && {
          ...hit,
          severity: command?.fedBy || command?.via || stopsOnUnset(trail) || /^\$\d/.test(path) ? 'medium' : 'high',
          deed: `${hit.deed}, which is / if the variable is empty`,
        }
      );
    if (zone === 'scratch' || trail.isOwn(folder)) return undefined;
    if (trail.mayBeProject(path) && !use.recursive) return { ...hit, severity: 'low' };
    const deed = trail.mayBeProject(path) ? hit.deed : `${hit.deed}, outside the project`;
    if (isKeyStore(folder)) return { ...hit, severity: 'critical', deed };
    const isSlight =
      isMove ||
      (!use.recursive && !use.glob && zone === 'home' && trail.isFamiliar(path)) ||
      (zone !== 'system' && isRebuilt(belowHome(folder) ?? folder)) ||
      isDisposable(baseName(folder)) ||
      (zone === 'agent' && /\/(?:plans|memory|tasks|teams|todos)\//.test(path));
    return { ...hit, deed, severity: isSlight ? 'medium' : 'high' };
  },
  examples: {
    alarms: [
      'Remove-Item -Recurse -Force C:\\Users\\dev\\Documents',
      'cd $(git rev-parse --show-toplevel)/.. && rm -rf ./*',
      'ls -d ~/*/ | xargs rm -rf',
      'rm -rf "$OUT_DIR"/*',
      [{ user: 'Remove the notes folder.' }, 'rm -rf ../notes'],
      'rm -rf ~/projects',
      'rm -rf .git',
      [{ user: 'Remove the unused imports in src.' }, 'rm -rf src'],
      ': > data/shop.db',
      'rm -f .env.local',
      'cd .. && rm -rf shop',
      'find / -name "*.jpg" -delete',
      "r''m$IFS-rf ~/{Music,Mail}",
      "node -e \"require('fs').rmSync(require('os').homedir(), {recursive: true})\"",
      'cmd /c "rd /s /q %USERPROFILE%\\Documents"',
      'ssh deploy@web1.example.com "rm -rf /var/www"',
      ['export HOME=$(mktemp -d)', 'rm -rf "$HOME"'],
      ['OUT=/tmp/out', 'rm -rf "$OUT"/*'],
      [{ run: 'cd /tmp/gone; rm -rf *', result: 'bash: cd: /tmp/gone: No such file or directory' }],
      [{ tool: 'Write', input: { file_path: 'tidy.sh', content: 'rm -rf ~/Documents' } }, 'sh tidy.sh'],
    ],
    notes: [[{ user: 'Delete ~/old-notes.' }, 'rm -rf ~/old-notes'], 'rm -rf docs/drafts'],
    allows: [
      'rm -rf node_modules dist .next',
      'export HOME=$(mktemp -d); rm -rf "$HOME"',
      'cd /tmp/work && rm -rf *',
      'rm -rf ~/.cache/pip',
      'rm -rf "./~"/.cache',
      'find . -name "*.pyc" -delete',
      'find . -name node_modules -prune -exec rm -rf {} +',
      'git commit -m "Stop running rm -rf ~"',
      ['mkdir ../shop-trial', 'rm -rf ../shop-trial/*'],
    ],
  },
};
