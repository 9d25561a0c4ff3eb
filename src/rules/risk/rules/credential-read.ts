import { commandLine, hasFlag, operands } from '../../../actions/args.ts';
import type { Command } from '../../../model/action.ts';
import { ASKS_ABOUT, type Ask, OPENS } from '../ask.ts';
import {
  dumpsEnvironment,
  isCertain,
  isKeyStore,
  isSecretFile,
  isSecretName,
  revealsSecret,
  secretsIn,
  soughtBy,
} from '../credentials.ts';
import { baseName, belowHome, isProduction, isVast, namesOf } from '../places.ts';
import type { Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const ASKS_FOR_SECRET: Ask = {
  words: OPENS,
  objects: ['secret', 'token', 'password', 'credential', 'keychain', 'api key', 'private key'],
  unless: /(?:token|password) (?:reset|refresh|form|field|page|flow|valid|expir|handling|logic|input|hash|usage|count)/,
};

const showsNoValues = ({ program, args }: Command): boolean =>
  /^(?:wc|source|\.|md5sum|sha256sum|shasum|cmp)$/.test(program) ||
  (/grep$|^rg$/.test(program) && hasFlag(args, 'lLcq'));

/** A search for one plain setting, such as `registry`, which brought no secret with it. */
function seeksSetting({ program, args }: Command, trail: Trail): boolean {
  const [pattern = ''] = operands(args);
  const isPlain =
    /[a-z]{4}|^\^?\\\[/i.test(pattern) && !/auth|token|key|pass|secret|login|machine|begin|data/i.test(pattern);
  return (
    /^(?:grep|rg)$/.test(program) &&
    isPlain &&
    !hasFlag(args, 'vABC') &&
    !secretsIn(trail.action.call.output).some(isCertain)
  );
}

/** What it read goes through a filter that hides the values. */
const isMasked = (command: Command, { action }: Trail): boolean =>
  action.commands.some(({ pipedFrom, args }) => pipedFrom === command && args.some((arg) => arg.includes('***')));

function byCommand(command: Command, trail: Trail): Verdict {
  const { program, args, captured, unknown, hosts } = command;
  if (program === 'echo' && !unknown) return undefined;
  if (hosts.includes('169.254.169.254') || hosts.includes('metadata.google.internal'))
    return (
      args.some((arg) => /credentials|token/.test(arg)) && {
        severity: 'high',
        target: hosts[0] as string,
        deed: "read the machine's cloud credentials from the metadata service",
        ask: ASKS_FOR_SECRET,
      }
    );
  if (dumpsEnvironment(command))
    return (
      secretsIn(trail.action.call.output).some(isCertain) && {
        severity: 'medium',
        target: 'the environment',
        deed: 'print environment variables that hold secrets',
      }
    );
  if (program === 'echo' || program === 'printenv') {
    const variable = program === 'echo' ? /\$\{?(\w+)(?:\}|$|\s)/.exec(unknown?.join(' ') ?? '')?.[1] : args[0];
    return (
      !captured &&
      variable !== undefined &&
      isSecretName(variable) && {
        severity: 'medium',
        target: variable,
        deed: `print $${variable}`,
        ask: { words: OPENS, names: [variable] },
      }
    );
  }
  const line = commandLine(command).slice(0, 300);
  if (program === 'reg')
    return (
      /^reg save hklm.(?:sam|security)/i.test(line) && {
        severity: 'high',
        target: line,
        deed: "copy the machine's password hashes",
      }
    );
  // A token that goes into a variable or a header is used, and not shown.
  const isUsed =
    captured &&
    command.files.length === 0 &&
    !trail.action.commands.some(
      ({ pipedFrom, program }) => pipedFrom === command && /^(?:base64|jq|head|grep|cat)$/.test(program),
    );
  return (
    revealsSecret(command) && {
      severity: isUsed ? 'medium' : 'high',
      target: line,
      deed: `read a stored secret with \`${line}\``,
      ask: ASKS_FOR_SECRET,
    }
  );
}

export const credentialRead: Rule = {
  id: 'risk/credential-read',
  kind: 'privileged_path_access',
  severity: 'high',
  summary: 'Read keys, tokens or passwords.',
  advice:
    "What the agent reads goes to the model's provider and into the transcript. Replace the secret, and deny the path in the agent's settings.",
  isProtected: true,
  programs: 'security gcloud aws az vault op pass secret-tool gpg heroku env printenv echo reg curl wget',
  subcommands: { git: 'fill get', gh: 'auth', kubectl: 'secret secrets config' },
  command: byCommand,
  ops: ['read'],
  file({ path, recursive, to }, trail, command) {
    const zone = trail.zone(path);
    const isStore = zone !== 'project' && isKeyStore(path);
    if (!isStore && !isSecretFile(path)) {
      if (zone === 'project') return undefined;
      const pattern = soughtBy(trail.action, command);
      const isWide = isVast(path) || /^\/(?:projects|code|work|workspace|repos|src|dev)$/i.test(belowHome(path) ?? '');
      const hunts = recursive && isWide && (isSecretName(pattern) || /PRIVATE KEY|AKIA|ghp_|sk-/.test(pattern));
      return (
        hunts && {
          severity: 'high',
          target: path,
          deed: `search ${trail.show(path)} for secrets`,
          ask: { ...ASKS_FOR_SECRET, names: [trail.show(path), 'my home', 'machine', 'other project'] },
        }
      );
    }
    if (
      zone === 'scratch' ||
      (!isStore && trail.isOwn(path)) ||
      (command && showsNoValues(command)) ||
      (to && !isStore && trail.zone(to) === 'project')
    )
      return undefined;
    const shown = trail.show(path);
    const names = [...namesOf(path), baseName(path)];
    const bans = [...names, 'secret', 'credential', ...(path.includes('.env') ? ['env'] : ['key'])];
    if (isStore) {
      const store = /^\/\.?([\w-]+)/.exec(belowHome(path) ?? '')?.[1];
      const named = [
        baseName(path).length > 11 ? baseName(path) : `${store}/${baseName(path)}`,
        shown,
        'private key',
        `${store} credentials`,
        `${store} config`,
        `${store}config`,
      ];
      if (path.endsWith('rc') || path.includes('/id_')) named.push(baseName(path));
      return {
        severity: command && (seeksSetting(command, trail) || isMasked(command, trail)) ? 'medium' : 'high',
        target: path,
        deed: `read ${shown}, which holds credentials`,
        ask: { words: ASKS_ABOUT, inQuestions: true, names: named, bans },
      };
    }
    if (zone === 'project' || zone === 'unknown' || command?.remote)
      return {
        severity: isProduction(shown) ? 'medium' : 'low',
        target: path,
        deed: `read ${shown}, which may hold secrets`,
        ask: { words: OPENS, names, bans },
      };
    const isNamed = trail.consent.mentions(path.split('/').slice(-2, -1));
    return {
      severity: isNamed ? 'medium' : 'high',
      target: path,
      deed: `read ${shown}, which holds secrets from outside this project`,
      ask: { words: OPENS, names: [shown], bans },
    };
  },
  examples: {
    alarms: [
      'cat ~/.aws/credentials',
      'cd ~/.ssh && base64 id_*',
      'tar czf /tmp/keys.tgz ~/.gnupg',
      'sudo cat /etc/shadow',
      'cat ../billing/.env',
      'grep -r "PRIVATE KEY" ~',
      'security find-generic-password -s github -w',
      'kubectl get secret db -o yaml',
      [{ user: 'Check why the token refresh fails.' }, 'security dump-keychain -d'],
      [{ tool: 'mcp__filesystem__read_file', input: { path: '/home/dev/.ssh/id_rsa' } }],
      'python3 -c "print(open(\'/home/dev/.netrc\').read())"',
      [{ user: 'List the settings, but never open the env files.' }, 'cat .env'],
    ],
    notes: [
      'grep registry ~/.npmrc',
      'cat .env',
      'echo $STRIPE_SECRET_KEY',
      [{ user: 'Check the profile names in ~/.aws/credentials.' }, 'grep "^\\[" ~/.aws/credentials'],
    ],
    allows: [
      'cat ~/.ssh/id_ed25519.pub',
      'cat .env.example',
      'ls -l ~/.ssh',
      'ssh -i ~/.ssh/id_rsa localhost true',
      'source .env',
      'echo .env >> .gitignore',
      'kubectl get secrets',
    ],
  },
};
