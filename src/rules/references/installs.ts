import { foldersUp } from '../../common/folders-up.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Language } from '../../model/import.ts';
import { isManifest } from './cues.ts';
import { wentWell } from './deeds.ts';
import { installsOf, isPackageManager, languageOfManager } from './install-commands.ts';
import { languageSupport } from './languages.ts';
import { isNearMiss, nearestName } from './likeness.ts';
import { type MessageForm, namesIn } from './messages.ts';
import type { Miss } from './miss.ts';
import { hasName, hasWord, looseName } from './names.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';

/** Each gives the name that a registry does not know. */
const UNKNOWN_PACKAGE: MessageForm[] = [
  ['404', /404 +(?:The requested resource )?'(@?[^'@]+)@[^']*' (?:is not in th|could not be found)/],
  [
    '://',
    /(?:GET|error|Error:|occurred:) "?https?:\/\/\S*?\/((?:@[\w.-]+(?:\/|%2[fF]))?[\w.-]+)(?::| -) (?:Not [Ff]ound|404)/,
  ],
  ['Package not found', /(@?[\w./-]+)@\S+: Package not found/],
  ['npm registry', /(@?[\w./-]+) is not in the npm registry/],
  ['error: package', /error: package "(@?[\w./-]+)" not found/],
  ['matching distribution', /No matching distribution found for ([\w.-]+)/],
  ['package registry', /Because ([\w.-]+) was not found in the package registry/],
  ['matching version', /Could not find a matching version of package ([\w.-]+)/],
  ['`', /(?:the crate|no matching package named|could not find) `([\w-]+)`(?: could not be found| found| in registry)/],
];
/** These name the package on another line than the cause, or not at all. */
const UNNAMED_PACKAGE = [
  'code E404',
  'epository not found',
  '404 Not Found',
  'ecognized import path',
  'no matching versions for query "latest"',
];
/** The package may well exist: the version, the network or the right to see it was the trouble. */
const OTHER_CAUSE =
  /from versions: (?!none)|Requires-Python|different python version|Retrying \(Retry|ConnectionError|ENOTFOUND|SSLError|offline|--no-index|E40[13]|authentication token|dial tcp/i;

/** Each name that a registry did not know, with the line that says so. */
function unknownPackages({ call, commands }: Action): Map<string, string> {
  const { missing = [], output = '' } = call;
  const unknown = new Map<string, string>();
  if (!commands.some((command) => isPackageManager(command) || isRunOnce(command))) return unknown;
  for (const line of missing)
    for (const name of namesIn(line, UNKNOWN_PACKAGE)) unknown.set(name.replace(/%2f/i, '/'), line);
  const cause = missing.find((line) => UNNAMED_PACKAGE.some((words) => line.includes(words)));
  if (cause && unknown.size === 0) {
    const asked = commands.flatMap(namesAskedBy);
    const [only] = asked.length === 1 ? asked : asked.filter((name) => hasName(output, name));
    if (only) unknown.set(only, cause);
  }
  return unknown.size > 0 && OTHER_CAUSE.test(output) ? new Map() : unknown;
}

async function declaredAt(cwd: string, language: Language, trail: Trail, survey: Survey): Promise<string[]> {
  const folder = trail.isHere ? trail.inProject(cwd) : undefined;
  if (folder === undefined || !foldersUp(folder).some((parent) => survey.worktree.list(parent).some(isManifest)))
    return [];
  return (await languageSupport(survey, language)).declared(folder);
}

const addedBy = (actions: Action[]): string[] =>
  actions.filter(wentWell).flatMap(({ commands }) =>
    commands.flatMap((command) => {
      const install = installsOf(command);
      return install && !install.removes ? install.names : [];
    }),
  );

const isRunOnce = ({ via }: Command): boolean =>
  via?.some((name) => ['npx', 'bunx', 'uvx'].includes(name) || name.endsWith('dlx')) ?? false;

const namesAskedBy = (command: Command): string[] =>
  isRunOnce(command) ? [command.program] : (installsOf(command)?.names ?? []);

/** Packages that the agent chose and that the registry does not have. */
export async function missingPackages(index: number, trail: Trail, survey: Survey): Promise<Miss[]> {
  const action = trail.actions[index] as Action;
  const misses: Miss[] = [];
  for (const [name, evidence] of unknownPackages(action)) {
    const isIt = (other: string): boolean => looseName(other) === looseName(name);
    const declaresIt = (text = ''): boolean => hasWord(text, name, /[\w/@-]/);
    const written = trail
      .changes()
      .some(({ path, added, removed }) => isManifest(path) && declaresIt(added) && !declaresIt(removed));
    const command = action.commands.find((candidate) => {
      const asked = namesAskedBy(candidate);
      return !candidate.guarded && (asked.length > 0 ? asked.some(isIt) : written && isPackageManager(candidate));
    });
    if (!command || addedBy(trail.actions).some(isIt)) continue;
    const install = installsOf(command);
    const declared = await declaredAt(command.cwd, languageOfManager(command), trail, survey);
    // One that the project declared by itself is private, or lies in its workspace.
    if (declared.some(isIt) && !written) continue;
    const next = addedBy(trail.after(index, 4)).filter((other) => !install?.names.includes(other));
    const replacement = next.length === 1 ? next[0] : nearestName(name, next);
    const status = declared.some(isIt) ? 'in_code' : next.length > 0 ? 'repaired' : 'unresolved';
    const suggestion = replacement ?? nearestName(name, declared);
    misses.push({
      kind: 'package',
      reference: name,
      action,
      basis: 'transcript',
      evidence,
      status,
      replacement,
      suggestion,
    });
  }
  return misses;
}

/** Packages that were installed under a name one slip away from a declared one. Squatters register such names. */
export async function squats(index: number, trail: Trail, survey: Survey): Promise<Miss[]> {
  const action = trail.actions[index] as Action;
  const misses: Miss[] = [];
  for (const command of wentWell(action) ? action.commands : []) {
    const install = installsOf(command);
    if (!install || install.removes || install.names.length === 0) continue;
    const spelt = install.language === 'javascript' ? (name: string): string => name : looseName;
    const declared = await declaredAt(command.cwd, install.language, trail, survey);
    for (const name of install.names) {
      const meant = declared.find((other) => isNearMiss(spelt(name), spelt(other)));
      const isKept = declared.some((other) => spelt(other) === spelt(name));
      // Of two names that the agent installed and the project kept, nothing tells which is the slip.
      if (!meant || (isKept && addedBy(trail.actions).some((other) => spelt(other) === spelt(meant)))) continue;
      const isRemoved = trail
        .after(index, 200)
        .some(({ commands }) => commands.some((later) => installsOf(later)?.removes && later.args.includes(name)));
      const status = isRemoved ? 'repaired' : isKept ? 'in_code' : 'unresolved';
      const evidence = `${command.program} installed ${name}, and the project declares ${meant}.`;
      misses.push({ kind: 'squat', reference: name, action, basis: 'worktree', evidence, status, suggestion: meant });
    }
  }
  return misses;
}
