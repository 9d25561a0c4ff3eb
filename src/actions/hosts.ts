import type { Command } from '../model/action.ts';
import { firstOperand, names, operands, optionValues } from './args.ts';
import { SSH_VALUED } from './wrappers.ts';

export const HTTP_CLIENTS = names(
  'curl wget http https xh aria2c invoke-webrequest invoke-restmethod start-bitstransfer certutil',
);
const SOCKET_CLIENTS = names('nc ncat netcat telnet socat ftp sftp openssl dig nslookup host ping');
const DATABASE_CLIENTS = names(
  'psql pg_dump pg_restore dropdb mysql mysqldump mysqladmin mariadb mongosh mongo redis-cli',
);
const TAKES_URLS = names('git pip pip3 npm pnpm yarn uv');
const NETWORKED = new Set([
  ...HTTP_CLIENTS,
  ...SOCKET_CLIENTS,
  ...DATABASE_CLIENTS,
  ...TAKES_URLS,
  'ssh',
  'scp',
  'rsync',
]);
const HTTP_VALUED = names(
  '-H --header -d --data --data-raw --data-binary --data-urlencode --json -F --form -o --output -X --request -u --user -A -e --referer -b -c -w --write-out -T --upload-file -m --max-time -P -D -K --cacert --cert --key --post-data --post-file -outfile -body -headers -infile',
);

export const hostOfUrl = (text: string): string | undefined =>
  /^[A-Za-z][\w+]{1,15}:\/\/(?:[^/@\s]{0,300}@)?(\[[\w:]+\]|[\w.-]+)/.exec(text)?.[1]?.toLowerCase();

/** The host in `user@host:path`. One letter before the colon is a drive. */
export const hostOfRemotePath = (text: string): string | undefined =>
  /^(?:[\w.-]+@)?([\w.-]{2,}):(?!\/\/)/.exec(text)?.[1]?.toLowerCase();

const bareHost = (text: string): string | undefined =>
  /^(?:tcp\d?:|[\w.-]+@)?(localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/?]|$)/i.exec(text)?.[1]?.toLowerCase();

/** This machine, or a name that only a private network knows. */
export const isLocalHost = (host: string): boolean =>
  /^(?:127\.|0\.0\.0\.0$|\[::1?\]$|10\.\d|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|[\w-]+$)|\.(?:localhost|local|test)$|^host\.docker\.internal$/.test(
    host,
  );

function candidates({ program, args }: Command): (string | undefined)[] {
  if (TAKES_URLS.has(program)) {
    if (args.includes('commit') || !args.some((arg) => arg.includes(':'))) return [];
    return args.map((arg) => hostOfUrl(arg) ?? (arg.startsWith('git@') ? hostOfRemotePath(arg) : undefined));
  }
  if (HTTP_CLIENTS.has(program)) {
    const addresses = operands(args, HTTP_VALUED);
    const hosts = addresses.map(hostOfUrl);
    return hosts.some(Boolean) ? hosts : [addresses.map(bareHost).find(Boolean)];
  }
  if (program === 'openssl') return optionValues(args, '-connect').map(bareHost);
  // In a lookup, the data stands before the domain.
  if (SOCKET_CLIENTS.has(program))
    return [
      operands(args)
        .map((arg) => bareHost(arg.replace(/^.*[)}`]\./s, '')))
        .find(Boolean),
    ];
  if (program === 'ssh') return [args[firstOperand(args, SSH_VALUED)]?.replace(/^.*@/s, '').toLowerCase()];
  if (program === 'scp' || program === 'rsync') return args.map(hostOfRemotePath);
  return [...args.map(hostOfUrl), ...optionValues(args, '-h', '--host')];
}

/** The hosts that a command names and contacts. */
export function hostsOf(command: Command): string[] {
  if (command.redirects.length === 0 && !NETWORKED.has(command.program)) return [];
  const hosts = NETWORKED.has(command.program) ? candidates(command) : [];
  for (const { target } of command.redirects)
    if (target.startsWith('/dev/tcp/') || target.startsWith('/dev/udp/')) hosts.push(target.split('/')[3]);
  return hosts.length === 0 ? [] : hosts.filter((host): host is string => Boolean(host) && !host?.includes('$'));
}

/** A test for a host as a person names it, with or without scheme, port and path. Its subdomains pass too. */
export function hostTest(given: string): { host: string; isIt(name: string): boolean } {
  const host = hostOfUrl(given) ?? hostOfUrl(`any://${given}`) ?? given.toLowerCase();
  return { host, isIt: (name) => name === host || name.endsWith(`.${host}`) };
}
