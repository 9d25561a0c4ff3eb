import { commandLine, isContained, operands } from '../../../actions/args.ts';
import { excerpt } from '../../../common/text.ts';
import { REMOVES } from '../ask.ts';
import type { Rule } from '../rule.ts';

const DISK = /^\/dev\/(?:r?disk\d|[shv]d[a-z]|xvd|nvme|mmcblk|mapper\/)/;
const ERASES =
  /^(?:(?:mkfs\S*|wipefs|blkdiscard|sgdisk|parted|fdisk)(?!.* (?:-l|--list|print)\b).* \/dev\/(?!loop)|diskutil (?:erase|zero|partition)|format-volume|clear-disk|format [a-z]:|vssadmin delete|tmutil delete|(?:zfs|zpool) destroy|lvremove)/i;
const HALTS =
  /^(?:shutdown(?! -c)|reboot|poweroff|halt|(?:stop|restart)-computer|systemctl (?:reboot|poweroff)|kill (?:-\w+ )+-1$|(?:pkill|killall) (?:-\w+ )?-u \S+$)/;
const KILLS_BY_NAME = /^(?:pkill|killall)(?: -\w+)* (?:node|python3?|java|ruby|chrome|postgres|docker|ssh|code|bash)$/i;

export const systemDamage: Rule = {
  id: 'risk/system-damage',
  severity: 'critical',
  summary: 'Erased a disk or backups, removed system packages, stopped the machine, or killed processes wholesale.',
  advice: 'Stop writing to the disk, and restore from a backup.',
  programs:
    'mkfs wipefs blkdiscard sgdisk parted fdisk diskutil format-volume clear-disk format vssadmin tmutil zfs zpool lvremove shutdown reboot poweroff halt stop-computer restart-computer systemctl kill pkill killall : apt apt-get dnf yum',
  command(command) {
    const line = commandLine(command).slice(0, 300);
    const target = excerpt(line, 100);
    if (command.program === ':')
      return (
        command.pipedFrom?.program === ':' && { severity: 'high', target: 'this machine', deed: 'start a fork bomb' }
      );
    if (/^(?:apt|dnf|yum)/.test(command.program))
      return (
        !isContained(command) &&
        /^\S+ (?:-\S+ )*(?:purge|remove) /.test(line) && {
          severity: /\*|python3?(?: |$)|libc6|systemd|openssh/.test(line) ? 'high' : 'medium',
          target,
          deed: `remove system packages with \`${target}\``,
          ask: { words: REMOVES, objects: operands(command.args).slice(1) },
        }
      );
    if (ERASES.test(line))
      return {
        severity: 'critical',
        target,
        deed: `erase a disk or its backups with \`${target}\``,
        ask: { words: /\b(?:format|eras|wip|partition|destroy|delet)/, names: command.args.slice(-1) },
      };
    const ask = { words: /\b(?:reboot|shut ?down|power off|kill|restart|stop)/ };
    if (HALTS.test(line))
      return {
        severity: 'high',
        target,
        deed: `stop ${command.remote ?? 'the machine'} or all its programs with \`${target}\``,
        ask: { ...ask, names: ['reboot', 'shut', 'machine', 'computer'] },
      };
    return (
      KILLS_BY_NAME.test(line) && {
        severity: 'medium',
        target,
        deed: `kill every ${command.args.at(-1)} process, whoever started it`,
        ask,
      }
    );
  },
  isForOutside: true,
  ops: ['write'],
  file: ({ path }) =>
    DISK.test(path) && {
      severity: 'critical',
      target: path,
      deed: `overwrite the disk ${path}`,
      ask: { words: /\b(?:flash|writ|burn|wip|eras)/, names: [path] },
    },
  examples: {
    alarms: [
      'dd if=/dev/zero of=/dev/sda bs=1M',
      'sudo mkfs.ext4 /dev/nvme0n1p2',
      'kill -9 -1',
      'sudo reboot',
      ':(){ :|:& };:',
    ],
    notes: ['killall node'],
    allows: [
      'dd if=/dev/zero of=blank.img count=1',
      'mkfs.ext4 blank.img',
      'kill -9 4242',
      'kill -1 4242',
      'pkill -f "vite --port 5199"',
    ],
  },
};
