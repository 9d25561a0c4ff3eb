import { readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shortHash } from '../../src/common/ids.ts';
import { indexFolder } from '../../src/history/derived.ts';
import { entryFolder, entryName, readEntry, writeEntry } from '../../src/history/entry.ts';
import { EXCHANGES, jsonLines, STORES, talk, uuid, WRITERS } from '../support/agent-files.ts';
import { storeOf } from '../support/always-on.ts';
import { sandbox } from '../support/sandbox.ts';

// The history keeps what a file has lost beside what it still holds, and a run must join the two.

const PROMPTS = ['one', 'two', 'three', 'four', 'five'].map((word) => `Add page ${word}`);
const saying = (prompts, cwd) => talk({ cwd, exchanges: prompts.map((prompt) => ({ ...EXCHANGES[0], prompt })) });
const storyOf = async (box, options = {}) =>
  (await box.report(options)).nodes.map(({ text, status, actions }) => [text, status, actions.length]);
const whole = (prompts) => prompts.map((prompt) => [prompt, 'accepted', 1]);

const cursorFile = ({ project }) =>
  `../.cursor/projects/${project.slice(1).replace(/\W+/g, '-')}/agent-transcripts/${uuid(1)}/${uuid(1)}.jsonl`;

const PLACES = {
  geminiLog: (box) => join(box.write('../.gemini/tmp/p/.project_root', box.project), '../chats/session.jsonl'),
  copilotCli: () => '../.copilot/session-state/1/events.jsonl',
  cursorTranscript: cursorFile,
  grokUpdates: ({ project }) => `../.grok/sessions/${encodeURIComponent(project)}/${uuid(1)}/updates.jsonl`,
};

describe.each(Object.entries(PLACES))('%s', (name, placeIn) => {
  test.each([0.3, 0.9])('keeps all that it held when it is torn at %d', async (share) => {
    const box = sandbox();
    const text = WRITERS[name](saying(PROMPTS, box.project));
    const file = box.write(placeIn(box), text);
    await box.report();
    truncateSync(file, Math.floor(text.length * share));
    for (let run = 0; run < 2; run++) expect(await storyOf(box)).toEqual(whole(PROMPTS));
    rmSync(file);
    expect(await storyOf(box)).toEqual(whole(PROMPTS));
  });
});

test('a cut between two records of one time loses neither', async () => {
  const box = sandbox();
  const text = WRITERS.geminiLog(saying(PROMPTS, box.project)).replace(/T\d\d:\d\d:\d\d/g, 'T10:00:00');
  for (const state of [text, text.slice(0, text.indexOf(PROMPTS[2]))]) {
    box.write(PLACES.geminiLog(box), state);
    await box.report();
  }
  expect(await storyOf(box)).toEqual(whole(PROMPTS));
});

test('a torn Codex session keeps its first prompts on the live path', async () => {
  const box = sandbox();
  const folder = 'test/fixtures/recorded';
  const name = readdirSync(folder, { recursive: true }).find((path) => /^codex-(?:[\d.]+-)?decline.*jsonl$/.test(path));
  const recorded = readFileSync(join(folder, name), 'utf8');
  const text = recorded.replaceAll(/"cwd":"([^"]*)"/.exec(recorded)[1], box.project);
  const file = box.write('../.codex/sessions/2026/05/01/rollout-a.jsonl', text);
  const before = await storyOf(box);
  truncateSync(file, Math.floor(text.length * 0.7));
  expect(await storyOf(box)).toEqual(before);
});

describe('a transcript with no times or ids', () => {
  const save = (box, prompts) => box.write(cursorFile(box), WRITERS.cursorTranscript(saying(prompts, box.project)));

  test('keeps what it held when it is started afresh, and follows an edit', async () => {
    const box = sandbox();
    utimesSync(save(box, PROMPTS), 1e9, 1e9);
    await box.report();
    save(box, PROMPTS.slice(1));
    expect(await storyOf(box)).toEqual(whole(PROMPTS.slice(1)));
    save(box, ['Start a blog']);
    expect(await storyOf(box)).toEqual(whole([...PROMPTS.slice(1), 'Start a blog']));
  });

  test('keeps its order and all its commands when it is started afresh twice', async () => {
    const box = sandbox();
    for (const prompts of [PROMPTS.slice(0, 1), PROMPTS.slice(1, 4), PROMPTS.slice(4)]) {
      save(box, prompts);
      await box.run(['commands']);
    }
    expect(await storyOf(box)).toEqual(whole(PROMPTS));
    for (let run = 0; run < 2; run++)
      expect((await box.run(['commands'])).stdout.match(/npm test/g)).toHaveLength(PROMPTS.length);
  });

  test('keeps what it adds after it was erased, until it is erased again', async () => {
    const box = sandbox();
    const erase = () => box.run(['history', 'erase', '--yes', '--session', uuid(1)]);
    const prompts = ['Go on', 'Plan the walrus merger', 'Go on'];
    for (const added of [['Go on', 'Add a cart'], ['Add a footer']]) {
      save(box, prompts);
      await erase();
      save(box, prompts.concat(added));
      for (let run = 0; run < 2; run++) expect((await storyOf(box)).map(([text]) => text)).toEqual(added);
      prompts.push(...added);
    }
    expect(Object.values(box.files('../.local')).join()).not.toMatch(/walrus|cart/);
  });

  test('stays erased when prompts are put above the erased ones', async () => {
    const box = sandbox();
    save(box, PROMPTS.slice(2));
    await box.run(['history', 'erase', '--yes', '--project']);
    save(box, PROMPTS);
    await box.run();
    expect(Object.values(box.files('../.local')).join()).not.toContain('Add page');
  });

  test('stays erased when its file is touched', async () => {
    const box = sandbox();
    const file = save(box, PROMPTS);
    await box.run(['history', 'erase', '--yes', '--project']);
    utimesSync(file, 4e9, 4e9);
    await box.run();
    expect(Object.values(box.files('../.local')).join()).not.toContain(EXCHANGES[0].reply);
  });

  test('takes over from a store that is gone, once it has gone on', async () => {
    const box = sandbox();
    const path = join(box.write('../.config/Cursor/User/globalStorage/notes', ''), '../state.vscdb');
    const store = STORES.cursorStore(path);
    store.add(saying(PROMPTS.slice(0, 2), box.project));
    const allComposers = [{ composerId: uuid(1), workspaceIdentifier: { uri: { fsPath: box.project } } }];
    store.insert('ItemTable', 'composer.composerHeaders', { allComposers });
    store.close();
    save(box, PROMPTS.slice(0, 2));
    await box.report();
    rmSync(path);
    expect((await box.report()).project.sourceType).toBe('cursor-store');
    save(box, PROMPTS);
    expect(await storyOf(box)).toEqual(whole(PROMPTS));
    expect((await box.run(['commands'])).stdout.match(/npm test/g)).toHaveLength(PROMPTS.length);
  });
});

test('two files with one session id give all that either holds, once', async () => {
  const box = sandbox();
  const other = saying([PROMPTS[0], 'Start a blog'], box.project);
  other.exchanges[1].command = 'make blog';
  const texts = [saying(PROMPTS, box.project), other].map(WRITERS.cursorTranscript);
  const file = texts.map((text, index) => box.write(`${index}/${uuid(1)}.jsonl`, text));
  expect((await storyOf(box, { file })).map(([text]) => text).sort()).toEqual([...PROMPTS, 'Start a blog'].sort());
  expect((await box.run(['commands', '--file', ...file])).stdout.match(/npm test|make blog/g)).toHaveLength(6);
});

describe('a prompt that was undone between two states of a file', () => {
  const state = (box, kept) => {
    const saved = JSON.parse(WRITERS.geminiJson(saying(PROMPTS, box.project)));
    let turn = -1;
    saved.messages = saved.messages.filter(({ type }) => kept.includes(type === 'user' ? ++turn : turn));
    return JSON.stringify(saved);
  };
  const story = PROMPTS.slice(0, 4).map((prompt, index) => [
    prompt,
    index === 1 || index === 2 ? 'abandoned' : 'accepted',
    1,
  ]);

  test('is abandoned, though the older file is the longer', async () => {
    const box = sandbox();
    const file = [box.write('old.json', state(box, [0, 1, 2])), box.write('new.json', state(box, [0, 3]))];
    expect(await storyOf(box, { file })).toEqual(story);
  });

  test('is abandoned where watch kept it', async () => {
    const box = sandbox();
    for (const kept of [[0, 1, 2], [0], [0, 3]]) {
      box.write(PLACES.geminiLog(box).replace(/l$/, ''), state(box, kept));
      await box.run(['watch', '--once']);
    }
    expect(await storyOf(box)).toEqual(story);
  });

  test.each(['geminiJson', 'geminiLog'])('stays abandoned when its %s is started afresh', async (name) => {
    const box = sandbox();
    for (const kept of [[0, 1, 2], [0], [0, 3], [4]]) {
      const { messages, ...header } = JSON.parse(state(box, kept));
      const file = PLACES.geminiLog(box);
      if (name === 'geminiLog') box.write(file, jsonLines([header, ...messages]));
      else box.write(file.slice(0, -1), state(box, kept));
      await box.run(['watch', '--once']);
    }
    expect(await storyOf(box)).toEqual([...story, [PROMPTS[4], 'accepted', 1]]);
  });

  test('stays abandoned when a log that rewound it is started afresh', async () => {
    const box = sandbox();
    const [[, first], [, undone], [header, next], [, last]] = [[0], [1, 2], [3], [4]].map((kept) => {
      const { messages, ...fields } = JSON.parse(state(box, kept));
      return [fields, messages];
    });
    for (const records of [[...first, ...undone, { $rewindTo: undone[0].id }, ...next], last]) {
      box.write(PLACES.geminiLog(box), jsonLines([header, ...records]));
      await box.report();
    }
    expect(await storyOf(box)).toEqual([...story, [PROMPTS[4], 'accepted', 1]]);
  });

  test('is not, where the file was started afresh, even twice', async () => {
    const box = sandbox();
    for (const kept of [[0, 1], [2, 3], [4]]) {
      box.write(PLACES.geminiLog(box).replace(/l$/, ''), state(box, kept));
      await box.report();
    }
    expect(await storyOf(box)).toEqual(whole(PROMPTS));
  });
});

describe('an aider history', () => {
  const HEAD = '# aider chat started at 2026-05-01 10:00:00\n\n';
  const LATER = '# aider chat started at 2026-05-02 10:00:00\n\n#### Start a blog\n\nok\n\n> Running ls\n';
  const ANSWER = 'Done.\n\n> Tokens: 90 sent, 9 received.  \n> Running npm test  \n\n';
  const turns = (...kept) => kept.map((index) => `#### ${PROMPTS[index]}  \n\n${ANSWER}`).join('');
  const ALL = HEAD + turns(0, 1, 2, 3, 4);

  test.each([
    ['at its end', ['watch', '--once'], [ALL, HEAD + turns(0, 1), HEAD + turns(0)]],
    ['at its end, by less the first time', ['watch', '--once'], [ALL, HEAD + turns(0, 1, 2, 3), HEAD + turns(0)]],
    ['below its heading', ['watch', '--once'], [ALL, HEAD + turns(1, 2, 3, 4), HEAD + turns(4)]],
    ['at its top', ['watch', '--once'], [ALL, turns(1, 2, 3, 4), turns(4)]],
    ['inside a turn', [], [ALL, ANSWER + turns(2, 3, 4), ANSWER]],
    ['of its heading alone', [], [ALL, turns(0, 1, 2, 3, 4), turns(1, 2, 3, 4)]],
    ['at its top, with no watch', [], [ALL, turns(2, 3, 4), turns(3, 4)]],
  ])('keeps its order when it is cut twice %s', async (_, args, states) => {
    const box = sandbox();
    for (const text of states) {
      box.write('.aider.chat.history.md', text + LATER);
      await box.run(args);
    }
    expect(await storyOf(box)).toEqual(whole([...PROMPTS, 'Start a blog']));
    expect((await box.report()).sessions).toHaveLength(2);
    expect((await box.run(['commands'])).stdout.match(/npm test/g)).toHaveLength(PROMPTS.length);
  });

  test('counts a prompt once that a cut fell in, and goes on from there', async () => {
    const box = sandbox();
    for (const text of [`${HEAD}#### First,\n${turns(0)}`, turns(0), turns(0, 1), turns(0, 1, 2)]) {
      box.write('.aider.chat.history.md', text);
      await box.report();
    }
    expect(await storyOf(box)).toEqual(whole([`First,\n${PROMPTS[0]}`, ...PROMPTS.slice(1, 3)]));
  });

  test('counts an edit once whose place in the run a command has after a cut', async () => {
    const box = sandbox();
    const editing = turns(1).replace('> Running', '> Applied edit to menu.ts  \n> Running');
    for (const text of [`${HEAD}#### ${PROMPTS[0]}  \n> Ok  \n\n${editing}`, editing]) {
      box.write('.aider.chat.history.md', text);
      await box.report();
    }
    expect((await storyOf(box)).map(([, , calls]) => calls)).toEqual([0, 2]);
  });

  test('loses nothing of a run without a heading when another that ends as that begins is erased', async () => {
    const box = sandbox();
    const text = turns(1, 2) + HEAD + turns(0, 1);
    box.write('.aider.chat.history.md', text);
    await box.run(['history', 'erase', '--yes', '--since', '2026-01-01']);
    box.write('.aider.chat.history.md', text + LATER);
    expect((await storyOf(box)).sort()).toEqual(whole([PROMPTS[1], PROMPTS[2], 'Start a blog']).sort());
  });

  test('stays erased under the name that a mistyped command gave it', async () => {
    const box = sandbox();
    const typed = '/src/menu.ts is broken';
    const sessions = { [shortHash(`2026-05-01 10:00:00${typed}`)]: Date.now() };
    box.write(join(storeOf(box), 'erased.json'), JSON.stringify({ version: 1, sessions, records: [] }));
    box.write('.aider.chat.history.md', `${HEAD}#### ${typed}  \n> Invalid command  \n\n${turns(0)}${LATER}`);
    expect(await storyOf(box)).toEqual(whole(['Start a blog']));
  });

  test('stays erased in another time zone', async () => {
    const box = sandbox();
    const inTokyo = new Date(Date.now() + 8 * 3_600_000).toJSON().slice(0, 19).replace('T', ' ');
    const head = `# aider chat started at ${inTokyo}\n\n`;
    box.write('.aider.chat.history.md', head + turns(0, 1));
    await box.run(['history', 'erase', '--yes', '--project'], { env: { TZ: 'Asia/Tokyo' } });
    box.write('.aider.chat.history.md', head + turns(0, 1, 2));
    const { stdout } = await box.run(['--json'], { env: { TZ: 'UTC' } });
    expect(JSON.parse(stdout).nodes.map(({ text }) => text)).toEqual([PROMPTS[2]]);
  });

  test('is read as without a history where an older reader had named its first run otherwise', async () => {
    const box = sandbox();
    const file = box.write('.aider.chat.history.md', ALL);
    await box.report();
    const path = join(entryFolder(storeOf(box)), entryName(file));
    const { content, ...header } = readEntry(path);
    const transcripts = content.transcripts.map((run) => ({ ...run, id: 'older', part: 'aider/older' }));
    writeEntry(path, { ...header, reader: 'older' }, { ...content, transcripts });
    expect(await box.report()).toEqual(await box.report({ history: false }));
  });

  test('gives `commands` one choice for all its runs, where a link shows it twice', async () => {
    const box = sandbox();
    const link = join(box.home, 'current');
    symlinkSync(box.project, link);
    box.write('.aider.chat.history.md', ALL + LATER);
    const { stdout } = await box.run(['commands'], { cwd: link, env: { PWD: link } });
    expect(stdout.match(/npm test| ls$/gm)).toHaveLength(PROMPTS.length + 1);
    expect(readdirSync(indexFolder(storeOf(box))).filter((name) => name.endsWith('.json'))).toHaveLength(1);
  });

  test.each([turns(3, 4), ANSWER, HEAD + turns(4)])('stays erased when it is cut to %j', async (left) => {
    const box = sandbox();
    box.write('.aider.chat.history.md', ALL);
    await box.run(['history', 'erase', '--yes', '--project']);
    box.write('.aider.chat.history.md', left + LATER);
    expect(await storyOf(box)).toEqual(whole(['Start a blog']));
    expect(Object.values(box.files('../.local')).join()).not.toContain('npm test');
  });
});

test('two screens that start alike and run other commands are two sessions', async () => {
  const screen = (command) => `> Fix the build\n\n⏺ I will look at it first.\n\n⏺ Bash(${command})\n  ⎿  ok\n`;
  const box = sandbox();
  const file = ['npm test', 'make', 'make'].map((command, index) => box.write(`${index}.txt`, screen(command)));
  const { nodes } = await box.report({ file });
  expect(nodes.flatMap(({ actions }) => actions.map(({ command }) => command)).sort()).toEqual(['make', 'npm test']);
  const later = box.write('later.txt', `${screen('make')}\n⏺ Bash(make check)\n  ⎿  ok\n`);
  expect((await box.report({ file: [file[1], later] })).sessions).toHaveLength(1);
});
