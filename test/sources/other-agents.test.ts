import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { pathOfUri } from '../../src/common/uri.ts';
import * as reading from '../../src/formats/read.ts';
import { discover } from '../../src/sources/discover.ts';
import { findProject, owns } from '../../src/sources/project.ts';
import { EXCHANGES, jsonLines, openCodeStorage, STORES, talk, uuid, WRITERS } from '../support/agent-files.ts';
import { sandbox } from '../support/sandbox.ts';

const saying = (prompt: string, seed: number, cwd: string) =>
  talk({ seed, cwd, exchanges: [{ ...EXCHANGES[0], prompt }] });
const promptsOf = async (box, options = {}) => (await box.report(options)).nodes.map(({ text }) => text);

function openStore(name: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  return STORES[name](path);
}

function addTo(name: string, path: string, fill) {
  const store = openStore(name, path);
  fill(store);
  store.close();
}

function workspace(box, editor: string, { cwd, seed }) {
  const folder = join(box.home, '.config', editor, 'User/workspaceStorage', `w${seed}`);
  box.write(join(folder, 'workspace.json'), JSON.stringify({ folder: pathToFileURL(cwd).href }));
  return folder;
}

const cursorStore = ({ home }) => join(home, '.config/Cursor/User/globalStorage/state.vscdb');
const openCodeStore = ({ home }) => join(home, '.local/share/opencode/opencode.db');
const cursorTranscript = ({ cwd, seed }) =>
  `../.cursor/projects/${cwd.slice(1).replace(/\W+/g, '-')}/agent-transcripts/${uuid(seed)}/${uuid(seed)}.jsonl`;
function saveInStorage(box, given, session = {}) {
  for (const [path, text] of openCodeStorage(given, session))
    box.write(`../.local/share/opencode/storage/${path}`, text);
}
const each = (save) => (box, talks) => talks.map((given) => save(box, given));

/** Puts conversations where each agent keeps them. */
const PLACES = {
  'Gemini CLI': each((box, given) => {
    box.write(`../.gemini/tmp/p${given.seed}/.project_root`, given.cwd);
    box.write(`../.gemini/tmp/p${given.seed}/chats/session.jsonl`, WRITERS.geminiLog(given));
    box.write(`../.gemini/tmp/p${given.seed}/chats/session.json`, WRITERS.geminiJson(given));
  }),
  'Gemini CLI, by hash': each((box, given) =>
    box.write(
      `../.gemini/tmp/${createHash('sha256').update(given.cwd).digest('hex')}/chats/s.json`,
      WRITERS.geminiJson(given),
    ),
  ),
  'Copilot Chat': each((box, given) =>
    box.write(join(workspace(box, 'Code', given), 'chatSessions/a.jsonl'), WRITERS.copilotLog(given)),
  ),
  'Copilot CLI': each((box, given) =>
    box.write(`../.copilot/session-state/${given.seed}/events.jsonl`, WRITERS.copilotCli(given)),
  ),
  'Copilot CLI, by its workspace file': each((box, given) => {
    box.write(`../.copilot/session-state/${given.seed}/events.jsonl`, WRITERS.copilotCli({ ...given, cwd: undefined }));
    box.write(`../.copilot/session-state/${given.seed}/workspace.yaml`, `id: a\ncwd: ${given.cwd}\n`);
  }),
  'Copilot CLI, by the folder that was trusted': each((box, given) => {
    const trust = { type: 'session.info', data: { message: `Folder ${given.cwd} has been added to trusted folders.` } };
    const log = WRITERS.copilotCli({ ...given, cwd: undefined }) + jsonLines([trust]);
    box.write(`../.copilot/session-state/${given.seed}.jsonl`, log);
  }),
  'Cursor, transcripts': each((box, given) => box.write(cursorTranscript(given), WRITERS.cursorTranscript(given))),
  'Cursor, listed by workspace': (box, talks) =>
    addTo('cursorStore', cursorStore(box), (store) => {
      for (const given of talks) {
        store.add(given);
        addTo('cursorStore', join(workspace(box, 'Cursor', given), 'state.vscdb'), (own) =>
          own.insert('ItemTable', 'composer.composerData', { allComposers: [{ composerId: uuid(given.seed) }] }),
        );
      }
    }),
  'Cursor, listed globally and in transcripts too': (box, talks) =>
    addTo('cursorStore', cursorStore(box), (store) => {
      for (const given of talks) store.add(given);
      for (const given of talks) box.write(cursorTranscript(given), WRITERS.cursorTranscript(given));
      const allComposers = talks.map(({ seed, cwd }) => ({
        composerId: uuid(seed),
        workspaceIdentifier: { uri: { fsPath: cwd } },
      }));
      store.insert('ItemTable', 'composer.composerHeaders', { allComposers });
    }),
  OpenCode: (box, talks) => addTo('openCodeStore', openCodeStore(box), (store) => talks.map(store.add)),
  'OpenCode, before its store': each(saveInStorage),
  Grok: each((box, given) =>
    box.write(
      `../.grok/sessions/${encodeURIComponent(given.cwd)}/${uuid(given.seed)}/updates.jsonl`,
      WRITERS.grokUpdates(given),
    ),
  ),
  'Grok, community': (box, talks) =>
    addTo('grokStore', join(box.home, '.grok/grok.db'), (store) => talks.map(store.add)),
  SpecStory: each((box, given) => box.write(join(given.cwd, '.specstory/history/a.md'), WRITERS.specStory(given))),
  aider: each((box, given) => box.write(join(given.cwd, '.aider.chat.history.md'), WRITERS.aider(given))),
};

test.each(Object.entries(PLACES))(
  "%s: this project's session is found once, and its neighbour's is not",
  async (_, save) => {
    const box = sandbox();
    save(box, [saying('Add a menu', 1, box.project), saying('Not ours', 2, `${box.project}-admin`)]);
    for (const history of [true, true, false]) {
      const { nodes } = await box.report({ history });
      expect(nodes).toMatchObject([{ text: 'Add a menu', nudges: 0, reruns: 0, actions: [{ command: 'npm test' }] }]);
    }
  },
);

test.each([
  ['darwin', {}, 'Library/Application Support/Cursor/User'],
  ['win32', {}, 'AppData/Roaming/Cursor/User'],
  ['win32', { APPDATA: '/roaming' }, '/roaming/Code/User'],
  ['linux', { XDG_CONFIG_HOME: '/config' }, '/config/Code - Insiders/User'],
  ['linux', { XDG_DATA_HOME: '/data' }, '/data/opencode'],
  ['linux', { GEMINI_CLI_HOME: '/other' }, '/other/.gemini/tmp'],
])('on %s with %j it looks in %s', async (platform, env, place) => {
  const { machine, root } = sandbox();
  const moved = Object.fromEntries(Object.entries(env).map(([name, path]) => [name, join(root, path)]));
  const discoveries = await discover(findProject(machine), { ...machine, platform, env: moved });
  expect(discoveries.flatMap(({ looked }) => looked)).toContain(join(place[0] === '/' ? root : machine.home, place));
});

test("of Cursor's transcripts under a name that two projects share, only those that mention this one are taken", async () => {
  const box = sandbox();
  const [ours, theirs] = ['商店', '银行'].map((name) => dirname(box.write(`../${name}/package.json`, '{}')));
  for (const [seed, cwd] of [ours, theirs].entries())
    box.write(cursorTranscript({ cwd, seed }), WRITERS.cursorTranscript(saying(`Tidy ${cwd}/a.ts`, seed, cwd)));
  const { nodes } = JSON.parse((await box.run(['--json'], { cwd: ours })).stdout);
  expect(nodes.map(({ text }) => text)).toEqual(['Tidy ~/商店/a.ts']);
});

test("Cursor's transcripts are all taken where only a folder above the project has a namesake", async () => {
  const box = sandbox();
  const cwd = dirname(box.write('../文档/shop/package.json', '{}'));
  box.write('../下载/notes.txt', '');
  PLACES['Cursor, transcripts'](box, [saying('Add a menu', 1, cwd)]);
  expect(JSON.parse((await box.run(['--json'], { cwd })).stdout).nodes).toMatchObject([{ text: 'Add a menu' }]);
});

test('a session that was opened through a link is found from that link', async () => {
  const box = sandbox();
  const link = join(box.home, 'link');
  symlinkSync(box.project, link);
  PLACES['Copilot Chat'](box, [saying('Add a menu', 1, link)]);
  const { stdout } = await box.run(['--json'], { cwd: link, env: { PWD: link } });
  expect(JSON.parse(stdout).nodes).toMatchObject([{ text: 'Add a menu' }]);
});

test('a turn with no times took an unknown time, and not none', async () => {
  const box = sandbox();
  PLACES['Cursor, transcripts'](box, [saying('Add a menu', 1, box.project)]);
  expect((await box.report()).nodes).toMatchObject([{ durationMs: null }]);
});

test("an audit checks aider's commands, and does not say that it checked nothing", async () => {
  const box = sandbox();
  PLACES.aider(box, [saying('Add a menu', 1, box.project)]);
  expect(await box.run(['audit', '--quiet', '--fail-on', 'low'])).toMatchObject({ code: 0, stderr: '' });
});

test.each([
  [
    'cursorStore',
    "UPDATE cursorDiskKV SET value = substr(value, 1, 30) WHERE CAST(value AS TEXT) LIKE '%npm run lint%'",
  ],
  ['openCodeStore', "UPDATE part SET data = substr(data, 1, 30) WHERE data LIKE '%npm run lint%'"],
  ['grokStore', "UPDATE messages SET message_json = '{\"a' WHERE message_json LIKE '%npm run lint%'"],
])('a damaged row of %s is named, and the others are read', async (name, damage) => {
  const box = sandbox();
  const path = join(box.root, 'store.db');
  addTo(name, path, (store) => [store.add(talk()), store.exec(damage)]);
  const { nodes, warnings } = await box.report({ file: [path] });
  expect([nodes.length, warnings]).toEqual([2, [expect.stringContaining('is not valid JSON')]]);
});

describe('a SQLite store', () => {
  const bytesIn = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

  test('is read while its program writes, WAL included, and is neither changed nor locked', async () => {
    const box = sandbox();
    const store = openStore('openCodeStore', openCodeStore(box));
    onTestFinished(store.close);
    const printed = async () => JSON.parse((await box.run(['--json'])).stdout).nodes.map(({ text }) => text);
    store.add(saying('Add a menu', 1, box.project));
    expect(await printed()).toEqual(['Add a menu']);

    store.exec(`UPDATE part SET data = replace(data, 'a menu', 'a footer'); BEGIN IMMEDIATE; DELETE FROM part`);
    expect(await printed()).toEqual(['Add a footer']);
    store.exec('COMMIT; PRAGMA wal_checkpoint(TRUNCATE)');
  });

  test.each(['closed', 'left by a crash', 'left with an empty WAL'])(
    '%s is not changed, and gets no file beside it',
    async (state) => {
      const box = sandbox();
      const live = join(box.root, 'live/opencode.db');
      const store = openStore('openCodeStore', live);
      store.add(saying('Add a menu', 1, box.project));
      if (state === 'left with an empty WAL') store.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      if (state === 'closed') store.close();
      else onTestFinished(store.close);
      const folder = dirname(openCodeStore(box));
      for (const name of readdirSync(dirname(live)))
        box.write(join(folder, name), readFileSync(join(dirname(live), name)));
      const before = bytesIn(folder);
      expect(await promptsOf(box)).toEqual(['Add a menu']);
      expect(bytesIn(folder)).toEqual(before);
    },
  );

  test.each([
    ['Cursor, listed globally and in transcripts too', 'cursorStore', cursorStore, 'cursorDiskKV', 'value'],
    ['OpenCode', 'openCodeStore', openCodeStore, 'part', 'data'],
    ['Grok, community', 'grokStore', ({ home }) => join(home, '.grok/grok.db'), 'messages', 'message_json'],
  ])('%s: a write has only its own conversation read again', async (place, _, pathIn, table, column) => {
    const box = sandbox();
    PLACES[place](box, [saying('Add a menu', 1, box.project), saying('Add a logo', 2, box.project)]);
    await box.report();
    const database = new DatabaseSync(pathIn(box));
    database.exec(`UPDATE ${table} SET ${column} = replace(${column}, 'a logo', 'a footer')`);
    database.close();
    const read = vi.spyOn(reading, 'readInput');
    onTestFinished(() => read.mockRestore());
    expect(await promptsOf(box)).toEqual(['Add a menu', 'Add a footer']);
    expect(read.mock.calls.map(([{ name }]) => name)).toEqual([`${pathIn(box)}#${uuid(2)}`]);
  });

  test('that is broken hides no other of the same agent', async () => {
    const box = sandbox();
    const broken = box.write('../.local/share/opencode/opencode-beta.db', `SQLite format 3\0${'x'.repeat(5000)}`);
    PLACES.OpenCode(box, [saying('Add a menu', 1, box.project)]);
    const found = (await discover(findProject(box.machine), box.machine)).find(({ from }) => from === 'opencode');
    expect(found).toMatchObject({ files: [`${openCodeStore(box)}#${uuid(1)}`], warnings: [{ file: broken }] });
  });

  test('keeps in the history a conversation that its program has deleted', async () => {
    const box = sandbox();
    PLACES.OpenCode(box, [saying('Add a menu', 1, box.project)]);
    await box.report();
    rmSync(openCodeStore(box));
    PLACES.OpenCode(box, [saying('Add a footer', 2, box.project)]);
    expect(await promptsOf(box)).toEqual(['Add a menu', 'Add a footer']);
  });
});

test("OpenCode's older files: a subagent's subagent joins the session, and a new message is seen", async () => {
  const box = sandbox();
  saveInStorage(box, saying('Add a menu', 1, box.project));
  saveInStorage(box, saying('List the files', 2, box.project), { parentID: 'ses_1' });
  saveInStorage(box, saying('Count them', 3, box.project), { parentID: 'ses_2' });
  expect((await box.report()).stats).toMatchObject({ sessions: 1, prompts: 1, toolUses: 3 });

  const later = { id: 'msg_9', role: 'user', time: { created: Date.UTC(2026, 5) } };
  box.write('../.local/share/opencode/storage/part/msg_9/a.json', '{"type":"text","text":"Add a footer"}');
  box.write('../.local/share/opencode/storage/message/ses_1/msg_9.json', JSON.stringify(later));
  expect(await promptsOf(box)).toEqual(['Add a menu', 'Add a footer']);
});

test('a Grok subagent joins the session whose folder names it', async () => {
  const box = sandbox();
  const [parent, child] = PLACES.Grok(box, [saying('Add a menu', 1, box.project), saying('List it', 2, box.project)]);
  box.write(join(child, '../summary.json'), '{"session_kind":"subagent"}');
  box.write(join(parent, `../subagents/${uuid(2)}/meta.json`), '{}');
  expect((await box.report()).stats).toMatchObject({ sessions: 1, prompts: 1, toolUses: 2 });
});

test('a Codex thread has the latest name in the index, also when its rollout has not changed', async () => {
  const box = sandbox();
  const rollout = [
    { type: 'session_meta', payload: { id: uuid(1), cwd: box.project } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Add a menu' } },
  ];
  box.write('../.codex/sessions/2026/05/01/rollout-a.jsonl', jsonLines(rollout));
  const names = [];
  for (const name of ['Menu', 'The café menu']) {
    names.push({ id: uuid(1), thread_name: name }, { id: uuid(2), thread_name: 'Another' });
    box.write('../.codex/session_index.jsonl', jsonLines(names));
    expect((await box.report()).sessions).toMatchObject([{ title: name }]);
  }
});

test.skipIf(process.getuid?.() === 0)('a folder that cannot be listed is named, with the cause', async () => {
  const box = sandbox();
  PLACES['Gemini CLI'](box, [saying('Add a menu', 1, box.project)]);
  const chats = join(box.home, '.gemini/tmp/p1/chats');
  chmodSync(chats, 0);
  const { stderr } = await box.run();
  chmodSync(chats, 0o700);
  expect(stderr).toContain('chats: permission is denied');
});

test('a broken source does not stop the others, and doctor tells all', async () => {
  const box = sandbox();
  box.write(openCodeStore(box), `SQLite format 3\0${'x'.repeat(5000)}`);
  const log = `${WRITERS.copilotCli(talk({ cwd: box.project }))}{"type":"brand.new","data":{}}\n`;
  box.write('../.copilot/session-state/a/events.jsonl', log);
  const run = await box.run(['--json']);
  expect(run.stderr).toContain('Cannot read the SQLite store');
  expect(JSON.parse(run.stdout).stats).toMatchObject({
    prompts: 2,
    notRecorded: expect.arrayContaining(['inputTokens']),
  });

  const { stdout, code } = await box.run(['doctor']);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Copilot CLI: 1 session, 2 prompts, 2 tool calls\n {2}looked in +~\/.copilot\/session-state\n/,
  );
  expect(stdout).toMatch(/unknown types +brand\.new \(1\)/);
  expect(stdout).toMatch(/OpenCode: could not be read\n.*\n {2}problem +Cannot read the SQLite store/);
  expect(stdout).toMatch(/do not exist:[\s\S]*Gemini CLI +~\/.gemini\/tmp/);
});

test("a copy by SpecStory, and a pasted one, give way to the agent's own record", async () => {
  const box = sandbox();
  const given = talk({ cwd: box.project });
  const files = ['geminiLog', 'specStory', 'claudeExport', 'pasted'].map((name) =>
    box.write(`all/${name}`, WRITERS[name](given)),
  );
  const { sessions, stats } = await box.report({ file: files });
  expect(sessions).toMatchObject([{ agent: 'Gemini CLI' }]);
  expect(stats).toMatchObject({ rawPrompts: 2, toolUses: 2 });

  const answeredOtherwise = box.write('other', `User: ${EXCHANGES[0].prompt}\nAssistant: I cannot.`);
  expect((await box.report({ file: [...files, answeredOtherwise] })).sessions).toHaveLength(2);
});

test("an undated Cursor transcript takes its place in time by the file's last change", async () => {
  const box = sandbox();
  const [file] = PLACES['Cursor, transcripts'](box, [saying('Add a menu', 1, box.project)]);
  utimesSync(file, new Date('2026-01-01'), new Date('2026-01-01'));
  PLACES.OpenCode(box, [saying('Add a footer', 2, box.project)]);
  const { nodes, stats } = await box.report();
  expect(nodes.map(({ text }) => text)).toEqual(['Add a menu', 'Add a footer']);
  expect(stats.notRecorded).toContain('times');
});

test('Copilot Chat in a multi-root workspace belongs to its first folder', async () => {
  const box = sandbox();
  for (const [seed, folders] of [
    [1, ['shop', 'docs']],
    [2, ['docs', 'shop']],
  ]) {
    const file = box.write(
      `../${seed}.code-workspace`,
      `// mine\n${JSON.stringify({ folders: folders.map((path) => ({ path })) })}`,
    );
    const storage = `../.config/Code/User/workspaceStorage/${seed}`;
    box.write(`${storage}/workspace.json`, JSON.stringify({ workspace: pathToFileURL(file).href }));
    box.write(`${storage}/chatSessions/a.json`, WRITERS.copilotJson(saying(`Work in ${folders[0]}`, seed, '')));
  }
  expect(await promptsOf(box)).toEqual(['Work in shop']);
});

test("VS Code's spelling of a Windows folder is that folder", () => {
  const project = { roots: ['C:/Users/dev/my shop'], isGit: true };
  expect(owns(project, pathOfUri('file:///c%3A/Users/dev/my%20shop'))).toBe(true);
  expect(owns(project, pathOfUri('file:///c%3A/Users/dev/my%20shop2'))).toBe(false);
});

test("--from with no file looks in that agent's places, and a format that has none needs a file", async () => {
  const box = sandbox();
  const { code, stderr } = await box.run(['--from', 'grok']);
  expect([code, stderr.match(/^ {2}\S.*/gm)]).toEqual([3, ['  Grok         ~/.grok']]);
  await expect(box.report({ from: 'chatgpt' })).rejects.toThrow('Name the file with --file');
});

test('no link in a clone is followed to a history outside it', async () => {
  const box = sandbox();
  symlinkSync(box.write('../private/chat.md', WRITERS.aider(talk())), join(box.project, '.aider.chat.history.md'));
  box.write('../private/history/a.md', WRITERS.specStory(talk()));
  symlinkSync(join(box.home, 'private'), join(box.project, '.specstory'));
  expect((await discover(findProject(box.machine), box.machine)).flatMap(({ files }) => files)).toEqual([]);
});
