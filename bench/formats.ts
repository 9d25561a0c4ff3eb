// Each format against its own floor, a 1 GB ChatGPT export, a 2 GB Cursor store, and the cost of absent agents.
// Name `each`, `chatgpt`, `cursor` or `absent` to run one part: `each 20 geminiLog` is one size and format.
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { discover } from '../src/sources/discover.ts';
import { findProject } from '../src/sources/project.ts';
import { chatGptConversation, cursorBubbles, STORES, type Talk, uuid, WRITERS } from '../test/support/agent-files.ts';
import { inventTalk, paddingFor, SHAPES } from './invent-talk.ts';
import { CLI, forget, type Place, placeWithSessions, row, scratchPlace, timeCli, timeNode, write } from './support.ts';

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
const eachFile = (step: string): string =>
  `const fs = require('node:fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder)) { const text = fs.readFileSync(folder + '/' + name, 'utf8'); ${step} }`;
const FLOORS = {
  json: eachFile('JSON.parse(text)'),
  lines: eachFile(`for (const line of text.split('\\n')) if (line) JSON.parse(line)`),
  text: eachFile(`text.split('\\n')`),
};
const STORE_ROWS = {
  cursorStore: 'SELECT value AS json FROM cursorDiskKV',
  openCodeStore: 'SELECT data AS json FROM message UNION ALL SELECT data FROM part',
  grokStore: 'SELECT message_json AS json FROM messages',
};

const SIZES = [20, 200];
/** The mean of the measured sessions. */
const PROMPTS_PER_SESSION = 8;
const JOINED: Record<string, (texts: string[]) => string> = {
  chatGpt: (texts) => `[${texts.map((text) => text.slice(1, -1))}]`,
  grokAccount: (texts) => `{"conversations":[${texts.map((text) => text.slice('{"conversations":['.length, -2))}]}`,
  aider: (texts) => texts.join(''),
};
/** A store's rows hold what these files do. */
const ROWS_AS_TEXT = {
  cursorStore: (given: Talk) => JSON.stringify(cursorBubbles(given)),
  openCodeStore: WRITERS.openCodeExport,
  grokStore: WRITERS.grokExport,
};

/** Conversations of a format, without end. */
function* talksOf(name: string, cwdOf: (seed: number) => string): Generator<Talk> {
  const shape = SHAPES[name] ?? {};
  const padding = paddingFor(shape, WRITERS[name] ?? ROWS_AS_TEXT[name as keyof typeof STORES]);
  for (let seed = 1; ; seed++) yield inventTalk(seed, cwdOf(seed), PROMPTS_PER_SESSION, shape, padding);
}

interface Written {
  path: string;
  bytes: number;
  sessions: number;
  floor: string;
}

function writeFiles({ home, project }: Place, name: string, size: number): Written {
  const written = { path: join(home, name), bytes: 0, sessions: 0, floor: FLOORS.text };
  // An account's export is one file, and so is aider's history.
  const together = JOINED[name];
  const texts: string[] = [];
  for (const given of talksOf(name, () => project)) {
    const text = WRITERS[name]?.(given) as string;
    if (/^[[{]/.test(text)) written.floor = text.endsWith('\n') ? FLOORS.lines : FLOORS.json;
    if (together) texts.push(text);
    else write(join(written.path, `session-${given.seed}`), text);
    written.sessions++;
    written.bytes += Buffer.byteLength(text);
    if (written.bytes >= size) break;
  }
  if (together) write(join(written.path, 'all'), together(texts));
  return written;
}

function writeStore({ home, project }: Place, name: keyof typeof STORES, size: number): Written {
  const path = join(home, `${name}.db`);
  const store = STORES[name](path);
  let sessions = 0;
  for (const given of talksOf(name, () => project)) {
    store.add(given);
    store.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    sessions++;
    if (statSync(path).size >= size) break;
  }
  store.close();
  const driver = JSON.stringify(createRequire(import.meta.url).resolve('@photostructure/sqlite'));
  const floor = `for (const { json } of new (require(${driver}).DatabaseSync)(process.argv[1]).prepare('${STORE_ROWS[name]}').iterate()) JSON.parse(json)`;
  return { path, bytes: statSync(path).size, sessions, floor };
}

function eachFormat(): void {
  const [, , , onlySize, onlyName] = process.argv;
  const place = scratchPlace();
  for (const size of onlySize ? [Number(onlySize)] : SIZES) {
    for (const name of onlyName ? [onlyName] : [...Object.keys(WRITERS), ...Object.keys(STORES)]) {
      const { path, bytes, sessions, floor } =
        name in STORES
          ? writeStore(place, name as keyof typeof STORES, size * 1e6)
          : writeFiles(place, name, size * 1e6);
      const runs = size > 20 ? 1 : 5;
      const floorMs = timeNode(place, ['-e', floor, path], { runs: Math.max(runs, 3) });
      // `doctor` starts, reads, masks and joins, and analyses nothing.
      row(`Reading ${name}`, megabytes(bytes), timeCli(place, ['doctor', '--file', path], { runs }), floorMs);
      const time = timeCli(place, ['--quiet', '--file', path], { runs, before: () => forget(place) });
      row(`Main job on ${name}`, `${megabytes(bytes)}, ${sessions * PROMPTS_PER_SESSION} prompts`, time, floorMs);
      rmSync(path, { recursive: true });
    }
  }
}

function chatGptExport(): void {
  const place = scratchPlace();
  const path = write(join(place.home, 'conversations.json'), '[');
  let prompts = 0;
  for (const given of talksOf('chatGpt', () => '')) {
    appendFileSync(path, `${prompts > 0 ? ',' : ''}${JSON.stringify(chatGptConversation(given))}`);
    prompts += PROMPTS_PER_SESSION;
    if (statSync(path).size >= 1e9) break;
  }
  appendFileSync(path, ']');
  const peakFile = join(place.home, 'peak');
  const probe = write(
    join(place.home, 'probe.cjs'),
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)))`,
  );
  for (const [what, flags] of [
    ['main job on one conversation', ['--quiet', '--session', uuid(7)]],
    ['reading all', ['doctor']],
    ['main job on all', ['--quiet']],
  ] as const) {
    const time = timeNode(place, ['-r', probe, CLI, ...flags, '--file', path], { runs: 1 });
    const peak = Math.round(Number(readFileSync(peakFile, 'utf8')) / 1024);
    row(`ChatGPT export, ${what} (peak ${peak} MiB)`, `1 GB, ${prompts} prompts`, time);
  }
}

function cursorStore(): void {
  const place = placeWithSessions(1);
  const cold = { before: () => forget(place) };
  const without = timeCli(place, ['--quiet'], cold);
  const folder = join(place.home, '.config', 'Cursor', 'User', 'globalStorage');
  mkdirSync(folder, { recursive: true });
  const store = STORES.cursorStore(join(folder, 'state.vscdb'));
  const allComposers = [];
  for (const given of talksOf('cursorStore', (seed) =>
    seed % 60 === 0 ? place.project : `/work/other-${seed % 40}`,
  )) {
    const { seed, cwd } = given;
    store.add(given);
    allComposers.push({
      composerId: uuid(seed),
      workspaceIdentifier: { uri: { fsPath: cwd, external: pathToFileURL(cwd).href } },
    });
    if (statSync(join(folder, 'state.vscdb')).size >= 2e9) break;
  }
  store.insert('ItemTable', 'composer.composerHeaders', { allComposers });
  const size = megabytes(statSync(join(folder, 'state.vscdb')).size);
  const share = `${Math.floor(allComposers.length / 60)} of ${allComposers.length} chats`;
  row(`Time that a live Cursor store adds, ${share}`, size, timeCli(place, ['--quiet'], cold) - without);
  store.close();
}

async function absentAgents(): Promise<void> {
  const { home, project: cwd, sessions } = scratchPlace();
  rmSync(join(sessions, '..'), { recursive: true });
  const machine = { cwd, home, platform: process.platform, env: {} };
  const project = findProject(machine);
  const started = performance.now();
  const agents = (await discover(project, machine)).length;
  row('Looking for agents that are not installed', `${agents} agents`, performance.now() - started);
}

const PARTS = { absent: absentAgents, each: eachFormat, chatgpt: chatGptExport, cursor: cursorStore };
for (const [name, run] of Object.entries(PARTS)) if ((process.argv[2] ?? name) === name) await run();
