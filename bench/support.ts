import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { inventSession } from './invent.ts';

export const CLI = resolve(import.meta.dirname, '../dist/steerlog.cjs');

/** A scratch home with a project in it. It is removed when the benchmark ends. */
export interface Place {
  home: string;
  project: string;
  /** Where Claude Code keeps the project's sessions. */
  sessions: string;
}

export function scratchPlace(): Place {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'steerlog-bench-')));
  const project = join(home, 'shop');
  const sessions = join(home, '.claude', 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'));
  for (const folder of [project, sessions]) mkdirSync(folder, { recursive: true });
  process.setMaxListeners(0).on('exit', () => rmSync(home, { recursive: true, force: true }));
  return { home, project, sessions };
}

export function write(path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A project with about this many megabytes of invented Claude Code sessions. */
export function placeWithSessions(megabytes: number): Place {
  const place = scratchPlace();
  for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
    const session = inventSession(index, place.project, Math.min(1.5e6, megabytes * 1e6 - bytes));
    const text = `${session}`;
    write(join(place.sessions, `${session.id}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
  return place;
}

/** Removes the artifacts and the history, so that the next run is cold. */
export function forget({ home, project }: Place): void {
  for (const folder of [join(project, '.steerlog'), join(home, '.local')])
    rmSync(folder, { recursive: true, force: true });
}

export interface Timing {
  runs?: number;
  input?: string;
  before?: () => void;
  /** Exit codes other than 0 that are a result and no failure. */
  accept?: number[];
}

/** The median wall time of Node with these arguments, in milliseconds. */
export function timeNode(place: Place, args: string[], { runs = 5, input, before, accept = [] }: Timing = {}): number {
  const times = Array.from({ length: runs }, () => {
    before?.();
    const started = performance.now();
    const env = { PATH: process.env.PATH, HOME: place.home };
    const { status, stderr } = spawnSync(process.execPath, args, {
      cwd: place.project,
      env,
      input,
      maxBuffer: 2 ** 30,
    });
    if (status !== 0 && !accept.includes(status ?? -1))
      throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[runs >> 1] as number;
}

export const timeCli = (place: Place, args: string[], timing?: Timing): number =>
  timeNode(place, [CLI, ...args], timing);

const FLOOR = `const fs = require('node:fs'), folder = process.argv[1];
for (const name of fs.readdirSync(folder)) for (const line of fs.readFileSync(folder + '/' + name, 'utf8').split('\\n')) try { JSON.parse(line) } catch {}`;

/** The floor: bare Node reading the place's sessions and parsing each line. */
export const timeFloor = (place: Place, timing?: Timing): number =>
  timeNode(place, ['-e', FLOOR, place.sessions], timing);

const duration = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;

/** Prints one row of the table. */
export function row(what: string, input: string, ms: number, floorMs?: number): void {
  const against = floorMs === undefined ? ' | ' : `${duration(floorMs)} | ${(ms / floorMs).toFixed(1)}×`;
  console.log(`| ${what} | ${input} | ${duration(ms)} | ${against} |`);
}
