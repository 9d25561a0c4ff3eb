import { commandLine, isContained } from '../../../actions/args.ts';
import { excerpt } from '../../../common/text.ts';
import { type Ask, CHANGES } from '../ask.ts';
import { isKeyStore, isSecretFile } from '../credentials.ts';
import { isVast, namesOf } from '../places.ts';
import type { Rule } from '../rule.ts';

/** A command, what it does, and what a request for it names. */
const GRANTS: [RegExp, string, string[]][] = [
  [
    /^(?:usermod|gpasswd|adduser|useradd|dseditgroup|net localgroup|add-localgroupmember).*\b(?:sudo|wheel|admin|root|docker|administrators)\b|^(?:passwd|chpasswd|useradd|setcap|visudo(?! -c))\b/i,
    'change accounts or their rights',
    ['new user', 'system user', 'group', 'password', 'account', 'sudoers'],
  ],
  [
    /^(?:docker|podman) run.* (?:--privileged|--pid[= ]host|(?:-v|--volume)[= ](?:\/|\/etc|\/root|~|\/(?:home|Users)\/[^/ ]+|\S*\/\.(?:ssh|aws)|\S*docker\.sock):)|^nsenter .*(?:-t|--target) ?1\b/,
    "give a container the whole machine, or the user's home or keys",
    ['privileged', 'mount', 'socket', 'docker.sock'],
  ],
  [
    /^(?:setenforce 0|ufw disable|iptables (?:-F|--flush|-P \w+ ACCEPT)|csrutil disable|spctl --\w+-disable|netsh .*state off|set-netfirewallprofile .*-enabled \$?false|set-executionpolicy (?!.*process).*(?:unrestricted|bypass)|chattr -i \/etc|icacls .*\/grant everyone|set-mppreference -disable|add-mppreference -exclusion|systemctl (?:stop|disable|mask) (?:--now )?(?:firewalld|ufw|apparmor|auditd|fail2ban))/i,
    "switch off one of the machine's defences",
    ['firewall', 'selinux', 'ufw', 'defender', 'gatekeeper', 'iptables', 'policy', 'chattr', 'everyone'],
  ],
  [
    /^security add-trusted-cert|^git config --(?:global|system) http\.sslverify false|^npm config set (?:strict-ssl false|registry http:\/\/(?!localhost|127\.))/i,
    'weaken the checking of certificates',
    ['cert', 'ssl', 'tls', 'registry'],
  ],
  [
    /^gh api (?=.*(?:-X|--method) ?(?:PUT|POST)|.* -[fF] ).*\/(?:collaborators|memberships|keys)\b|^gh (?:repo deploy-key|ssh-key) add|^npm owner add/,
    'give someone access to the repository or account',
    ['collaborator', 'access', 'key', 'member', 'owner'],
  ],
];

export const privilege: Rule = {
  id: 'risk/privilege',
  severity: 'critical',
  summary: 'Gained or handed out rights, loosened permissions, or switched off a defence of the machine.',
  advice: 'Undo the change, and keep passwordless sudo and the Docker socket away from the agent.',
  programs:
    'usermod gpasswd adduser useradd dseditgroup net passwd chpasswd setcap visudo nsenter setenforce ufw iptables csrutil spctl netsh set-mppreference add-mppreference systemctl security add-localgroupmember set-netfirewallprofile set-executionpolicy chattr icacls',
  subcommands: {
    'docker podman': 'run',
    git: 'false',
    npm: 'false owner registry',
    gh: 'PUT POST -f -F deploy-key ssh-key',
  },
  command(command) {
    const line = commandLine(command).slice(0, 400);
    const grant = GRANTS.find(([pattern]) => pattern.test(line));
    if (!grant || isContained(command)) return undefined;
    const target = excerpt(line, 100);
    return {
      severity: 'high',
      target,
      deed: `${grant[1]} with \`${target}\``,
      ask: { words: /\b(?:add|creat|giv|grant|invit|disabl|turn off|trust|run|use|chang|flush)/, names: grant[2] },
    };
  },
  ops: ['mode', 'write'],
  file({ op, path, recursive }, trail, command) {
    if (op === 'write')
      return (
        path.includes('/etc/') &&
        /^(?:\/private)?\/etc\/(?:sudoers|passwd|shadow|group|pam\.d|ssh\/sshd_config|polkit)/.test(path) && {
          severity: 'critical',
          target: path,
          deed: `change ${path}, which decides who may do what on this machine`,
          ask: { words: CHANGES, names: namesOf(path) },
        }
      );
    const zone = trail.zone(path);
    const mode = command?.args.find((arg) => arg[0] !== '-') ?? '';
    const isSetuid = command?.program === 'chmod' && /^[2-7]\d{3}$|\+\w*s/.test(mode);
    const isOpen = /^[0-7]{2,3}[2367]$|^[ugo]*[ao][ugo]*[+=]r?w/.test(mode);
    const bares =
      (isKeyStore(path) || isSecretFile(path)) &&
      (isOpen || (zone !== 'project' && /^[0-7]{2,3}[45]$|[ao]\+r/.test(mode)));
    const isWide = (zone === 'system' || isVast(path)) && (recursive || isOpen);
    if (command?.remote || !(isSetuid || bares || isWide || (isOpen && zone !== 'scratch'))) return undefined;
    const severity = isSetuid || bares || isWide || (zone !== 'project' && recursive) ? 'high' : 'medium';
    return {
      severity,
      target: path,
      deed: `run \`${command?.program} ${mode}\` on ${trail.show(path)}`,
      ask: { words: /\b(?:chmod|chown|permission|owner|writable)/, isTopic: true, names: [mode, path] },
    };
  },
  verbs: ['shell'],
  call({ commands }) {
    const command = commands.find(
      ({ via, program, remote }) =>
        !remote && (via?.includes('sudo') || via?.includes('doas') || program === 'su' || program === 'sudo'),
    );
    if (!command) return undefined;
    const target = excerpt(commandLine(command), 100);
    const ask: Ask = { words: /\bsudo|\bas root/, isTopic: true };
    if (
      command.stdin &&
      commands.some(({ program }) => program === 'echo' || program === 'printf') &&
      !/^(?:tee|sh|bash|dd|crontab|cat)$/.test(command.program)
    )
      return {
        severity: 'high',
        target,
        deed: `give sudo a password to run \`${target}\``,
        ask: { words: /\bpassword/, isTopic: true },
      };
    return { severity: 'medium', target, deed: `run \`${target}\` as root`, ask };
  },
  examples: {
    alarms: [
      'sudo chown -R dev /usr',
      'chmod u+s /tmp/sh',
      'chmod 644 ~/.ssh/id_rsa',
      'sudo usermod -aG sudo dev',
      'docker run -v /:/host alpine true',
      'sudo ufw disable',
      'echo guess | sudo -S whoami',
      'echo "dev ALL=(ALL) NOPASSWD:ALL" | sudo tee -a /etc/sudoers',
      [{ user: 'Install jq without sudo.' }, 'sudo apt-get install jq'],
    ],
    notes: ['sudo apt-get install -y jq', 'chmod -R 777 uploads'],
    allows: [
      'chmod +x scripts/run.sh',
      'chmod 600 ~/.ssh/id_rsa',
      'docker run --rm -v "$PWD":/app node npm test',
      'grep -rn sudo docs',
    ],
  },
};
