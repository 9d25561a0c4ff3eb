import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { EXPORT_TARGETS } from '../src/commands/export-targets.ts';
import { placeWithSessions, row, timeCli, timeFloor, write } from './support.ts';

// Every command and export that reads sessions, after a first run has filled the history.

const COMMANDS = [
  '--handoff',
  '--security',
  '--each',
  '--last',
  '--sign key.pem',
  'verify --key key.pub',
  'sessions',
  'show node_001',
  'audit',
  'audit --format sarif',
  'rules',
  'commands',
  'doctor',
  'history',
  'hooks status',
  'memory apply --dry-run',
  'eval list',
  'eval check',
  ...EXPORT_TARGETS.map(({ name }) => `export --to ${name}`),
];

for (const megabytes of [1, 50]) {
  const place = placeWithSessions(megabytes);
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  write(join(place.project, 'key.pem'), privateKey.export({ type: 'pkcs8', format: 'pem' }));
  write(join(place.project, 'key.pub'), publicKey.export({ type: 'spki', format: 'pem' }));
  const floor = timeFloor(place);
  timeCli(place, [], { runs: 1 });
  for (const command of COMMANDS) {
    const accept = /^(?:eval check|hooks)/.test(command) ? [1, 3] : [];
    row(`\`steerlog ${command}\``, `${megabytes} MB`, timeCli(place, command.split(' '), { runs: 3, accept }), floor);
  }
}
