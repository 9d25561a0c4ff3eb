import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { localStamp, onOneLine } from '../src/common/log-line.ts';
import { logFolder } from '../src/history/command-log.ts';
import { storeFolder } from '../src/history/store.ts';
import { findProject } from '../src/sources/project.ts';
import { CLI, type Place, placeWithSessions, row, scratchPlace, timeCli, timeNode, write } from './support.ts';

const SESSIONS = 2000;
const COMMANDS_EACH = 500;
const START = Date.parse('2026-01-01T00:00:00Z');
const IDLE_SECONDS = 30;

function hookCost(): void {
  const place = scratchPlace();
  const bare = write(join(place.home, 'bare.cjs'), '');
  const token = `ghp_${'Zx81Qw72Er63'.repeat(3)}`;
  for (const [what, command] of [
    ['a command', 'npm test -- --run src/orders'],
    ['a command with a secret', `GH_TOKEN=${token} gh pr list`],
  ]) {
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: place.project,
      tool_name: 'Bash',
      tool_input: { command },
    });
    const timing = { runs: 41, input };
    row(
      'hook',
      what as string,
      timeNode(place, [join(dirname(CLI), 'hook.cjs'), 'claude'], timing),
      timeNode(place, [bare], timing),
    );
  }
}

/** Half are the same few commands again, and half are each unlike any other. */
function commandAt(index: number): string {
  if (index % 50_000 === 7) return 'npm install left-pad@1.3.0';
  if (index % 40 === 1) return `cd src/module-${index}\ngit status`;
  if (index % 2 === 0)
    return ['npm test', 'git status', 'git diff --stat', 'npx tsc --noEmit', 'npm ci'][(index >> 1) % 5] as string;
  return `grep -rn "handler${index}" src/module-${index % 997} --include '*.ts' | head -${index % 40}`;
}

function* sessions(): Generator<{ id: string; calls: { index: number; ts: number; command: string }[] }> {
  for (let session = 0; session < SESSIONS; session++) {
    const indexes = Array.from({ length: COMMANDS_EACH }, (_, call) => session * COMMANDS_EACH + call);
    const id = `${session.toString(16).padStart(8, '0')}-0000-4000-8000-000000000000`;
    yield { id, calls: indexes.map((index) => ({ index, ts: START + index * 20_000, command: commandAt(index) })) };
  }
}

function withLogs(place: Place): Place {
  const machine = { cwd: place.project, home: place.home, platform: process.platform, env: {} };
  const folder = logFolder(storeFolder(machine, findProject(machine)));
  const shared: string[] = [];
  for (const { id, calls } of sessions()) {
    const lines = (short: string): string =>
      calls.map(({ ts, command }) => `[${localStamp(ts)}] [claude-code] ${short}${onOneLine(command)}\n`).join('');
    write(join(folder, 'sessions', `${id}.log`), lines(''));
    shared.push(lines(`[${id.slice(0, 8)}] `));
  }
  write(join(folder, 'session.log'), shared.join(''));
  return place;
}

function withTranscripts(): Place {
  const place = scratchPlace();
  for (const { id, calls } of sessions()) {
    const records = calls.map(({ index, ts, command }) => {
      const content = [
        { type: 'tool_use', id: `toolu_${String(index).padStart(20, '0')}`, name: 'Bash', input: { command } },
      ];
      const record = {
        parentUuid: null,
        cwd: place.project,
        sessionId: id,
        type: 'assistant',
        timestamp: new Date(ts),
        message: { content },
      };
      return `${JSON.stringify(record)}\n`;
    });
    write(join(place.sessions, `${id}.jsonl`), records.join(''));
  }
  return place;
}

function queries(place: Place, input: string): void {
  const window = ['--since', '2026-03-01 10:00', '--until', '2026-03-01 12:00'];
  for (const args of [
    ['--session', '000003e8'],
    window,
    ['install.*pad@1\\.3'],
    ['npm test', '--by-session'],
    ['--top'],
    ['--installed', 'left-pad', '--since', '2026-02-01'],
  ])
    row(`commands ${args.join(' ')}`, input, timeCli(place, ['commands', ...args], { runs: 3 }));
}

/** The process tells its own CPU time when it gets a signal. */
async function idleWatch(megabytes: number): Promise<void> {
  const place = placeWithSessions(megabytes);
  const meter = write(join(place.home, 'meter.cjs'), "process.on('SIGUSR2', () => process.send(process.cpuUsage()))");
  const options = { cwd: place.project, env: { HOME: place.home } };
  spawnSync(process.execPath, [CLI], options);
  const child = spawn(process.execPath, ['--require', meter, CLI, 'watch'], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  await once(child.stderr as NodeJS.ReadableStream, 'data');
  async function cpuMsAfter(seconds: number): Promise<number> {
    await setTimeout(seconds * 1000);
    child.kill('SIGUSR2');
    const [{ user, system }] = await once(child, 'message');
    return (user + system) / 1000;
  }
  // The first seconds collect the garbage of the first reading.
  const used = -(await cpuMsAfter(15)) + (await cpuMsAfter(IDLE_SECONDS));
  child.kill('SIGKILL');
  row(
    `idle watch: CPU time in ${IDLE_SECONDS} s (${(used / IDLE_SECONDS / 10).toFixed(2)}% of a core)`,
    `${megabytes} MB`,
    used,
  );
}

hookCost();
queries(withLogs(scratchPlace()), '1,000,000 logged commands');
const transcripts = withTranscripts();
row(
  'commands --top, the first time',
  '1,000,000 commands in transcripts',
  timeCli(transcripts, ['commands', '--top'], { runs: 1 }),
);
queries(transcripts, '1,000,000 commands in transcripts');
queries(withLogs(transcripts), '1,000,000 commands, each in a transcript and the log');
await idleWatch(180);
