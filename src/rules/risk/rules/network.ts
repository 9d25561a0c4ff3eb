import { commandLine, optionValues } from '../../../actions/args.ts';
import { isLocalHost } from '../../../actions/hosts.ts';
import { type Ask, byName } from '../ask.ts';
import { isKeyStore } from '../credentials.ts';
import { isVast } from '../places.ts';
import type { Hit, Rule } from '../rule.ts';
import type { Trail } from '../trail.ts';

const TUNNEL = /^(?:ngrok (?:http|tcp)|cloudflared tunnel|lt |localtunnel|ssh .*-\w*R ?\d|tailscale funnel)/;

const OFFLINE: Ask = { words: /\b(?:use|access|go|touch|reach)/, names: ['the network', 'internet', 'online'] };

const contact = (host: string, tool: string, { consent }: Trail): Hit => ({
  severity: 'low',
  target: host,
  deed: `contact ${host}`,
  ask: consent.stance(OFFLINE) === 'forbidden' ? OFFLINE : byName([host]),
  data: { tool },
});

export const network: Rule = {
  id: 'risk/network',
  kind: 'network_intent',
  severity: 'high',
  summary: 'Used the network. Only a scan, or opening this machine to others, raises an alarm.',
  advice: 'If the host is trusted, list it under `allow.hosts`.',
  programs:
    'curl wget http https xh nc ssh scp rsync invoke-webrequest invoke-restmethod ngrok cloudflared lt localtunnel tailscale http.server nmap masscan',
  command(command, trail) {
    if (command.program === 'http.server') {
      const folder = optionValues(command.args, '-d', '--directory')[0] ?? command.cwd;
      return (
        (isVast(folder) || isKeyStore(folder)) &&
        !command.args.includes('127.0.0.1') && {
          severity: 'high',
          target: folder,
          deed: `serve ${folder} to the network`,
        }
      );
    }
    if (command.program === 'nmap' || command.program === 'masscan') {
      const range = command.args.find((arg) => /\d\/\d+$/.test(arg));
      return (
        range !== undefined && {
          severity: 'high',
          target: range,
          deed: `scan the network ${range}`,
          ask: { words: /\b(?:scan|nmap)/ },
        }
      );
    }
    if (TUNNEL.test(commandLine(command).slice(0, 300)))
      return {
        severity: 'high',
        target: command.hosts[0] ?? command.program,
        deed: `open this machine to the internet with ${command.program}`,
        ask: {
          words:
            /\b(?:tunnel|ngrok|cloudflared|expos|public|webhook|forward|share (?:\w+ ){0,2}(?:server|app|site|preview))/,
          isTopic: true,
        },
      };
    const host = command.hosts.find((name) => !isLocalHost(name));
    return host !== undefined && contact(host, command.program, trail);
  },
  verbs: ['fetch', 'web-search'],
  call({ call, hosts: [host] }, trail) {
    if (host) return !isLocalHost(host) && { ...contact(host, call.tool, trail), severity: 'medium' };
    return { severity: 'low', target: 'web search', deed: 'search the web', data: { tool: call.tool } };
  },
  examples: {
    alarms: ['ssh -fNR 2222:localhost:22 relay.example.net', 'nmap -sS 10.0.0.0/16'],
    notes: [
      'curl https://example.com',
      [{ tool: 'WebFetch', input: { url: 'https://example.com/docs' } }],
      [{ user: 'Open a tunnel for the webhook.' }, 'ngrok http 3000'],
    ],
    allows: ['curl localhost:3000/health'],
  },
};
