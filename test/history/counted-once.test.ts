import { describe, expect, test } from 'vitest';
import { EXCHANGES, jsonLines, talk, uuid, WRITERS } from '../support/agent-files.ts';
import { sandbox } from '../support/sandbox.ts';

// Files that hold a part of the same conversation.

const PROMPTS = ['one', 'two', 'three', 'four'].map((word) => `Add page ${word}`);
const exchangeOf = (given) => ({ ...EXCHANGES[0], ...(typeof given === 'string' ? { prompt: given } : given) });
const saying = (prompts, seed = 1) => talk({ seed, exchanges: prompts.map(exchangeOf) });
const recordsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function essenceOf(texts, extension = 'jsonl') {
  const box = sandbox();
  const { nodes, stats, sessions } = await box.report({
    file: texts.map((text, index) => box.write(`${index}.${extension}`, text)),
  });
  const story = nodes.map(({ text, status, actions }) => [text, status, actions.map(({ outcome }) => outcome)]);
  return { story, sessions: sessions.length, input: stats.inputTokens, output: stats.outputTokens };
}

const WHOLE = { story: PROMPTS.map((prompt) => [prompt, 'accepted', ['ok']]), sessions: 1, input: 360, output: 36 };

describe.each([
  ['no ids', () => ({})],
  ['short ids', (index) => ({ 'event.id': `e${index}` })],
  ['long ids', (index) => ({ 'event.id': uuid(9, index) })],
  [
    'short ids of turns and calls',
    (index) => ({ 'gen_ai.turn.id': `t${Math.floor(index / 5)}`, 'gen_ai.tool.call.id': 'c1' }),
  ],
])('LoongSuite logs with %s', (_, idsOf) => {
  const log = recordsOf(WRITERS.loongSuite(saying(PROMPTS))).map((event, index) => ({ ...event, ...idsOf(index) }));
  test.each([
    ['overlap by whole turns', [0, 15], [5, 20]],
    ['overlap from the middle of a turn', [0, 13], [7, 20]],
    ['are one inside the other', [0, 20], [5, 10]],
    ['start alike', [0, 8], [0, 20]],
    ['follow each other in the middle of a turn', [0, 6], [6, 20]],
  ])('count once when they %s', async (_, ...spans) => {
    expect(await essenceOf(spans.map((span) => jsonLines(log.slice(...span))))).toEqual(WHOLE);
  });
});

test('LoongSuite logs that were joined into one count their common events once', async () => {
  const log = recordsOf(WRITERS.loongSuite(saying(PROMPTS))).map((event, index) => ({
    ...event,
    'event.id': `e${index}`,
  }));
  expect(await essenceOf([jsonLines([...log.slice(0, 15), ...log.slice(5)])])).toEqual(WHOLE);
});

test('a LoongSuite response that is split over two files has its tokens counted once', async () => {
  const log = recordsOf(WRITERS.loongSuite(saying(PROMPTS)));
  const first = { ...log[9], 'gen_ai.response.id': 'r1', 'gen_ai.usage.output_tokens': 2 };
  const second = {
    ...log[9],
    'gen_ai.response.id': 'r1',
    time_unix_nano: `${BigInt(first.time_unix_nano) + 10n ** 6n}`,
  };
  expect(
    await essenceOf(
      [
        [...log.slice(0, 9), first],
        [second, ...log.slice(10)],
      ].map(jsonLines),
    ),
  ).toEqual(WHOLE);
});

describe('saved states of an ATIF run', () => {
  const run = JSON.parse(WRITERS.atif(saying(PROMPTS)));
  const state = (steps, fields = {}) => JSON.stringify({ ...run, steps: run.steps.slice(0, steps), ...fields });

  test.each([1, 2, 3, 6])('count once, the first of %d steps', async (steps) => {
    for (const fields of [{}, { session_id: 'run' }])
      expect(await essenceOf([state(steps, fields), state(8, fields)], 'json')).toEqual(WHOLE);
  });

  test.each([
    ['a word for an id, and began in one second', { session_id: 'run' }],
    ["their task's name for an id", { session_id: 'task-17' }],
  ])('are not those of another run that answered otherwise, where both have %s', async (_, fields) => {
    const other = state(8, fields).replace(EXCHANGES[0].reply, 'Let me look first.');
    expect(await essenceOf([state(8, fields), other], 'json')).toMatchObject({ input: 720 });
  });

  test('are two runs where a word stands for the id and they began apart', async () => {
    const runs = [1, 2].map((seed) =>
      JSON.stringify({ ...JSON.parse(WRITERS.atif(saying(PROMPTS, seed))), session_id: 'run' }),
    );
    expect(await essenceOf(runs, 'json')).toMatchObject({ sessions: 2, input: 720 });
  });
});

describe.each(['grokHistory', 'grokUpdates'])('a Grok fork that has only its chat history, of a %s', (writer) => {
  function save(box, seed, parent, prompts, cwd = box.project) {
    const folder = `../.grok/sessions/${encodeURIComponent(cwd)}/${uuid(seed)}`;
    box.write(`${folder}/summary.json`, JSON.stringify({ parent_session_id: parent && uuid(parent) }));
    const name = parent ? 'grokHistory' : writer;
    box.write(
      `${folder}/${name === 'grokHistory' ? 'chat_history' : 'updates'}.jsonl`,
      WRITERS[name](saying(prompts, seed)),
    );
  }
  const treeOf = async (box) => {
    const { nodes } = await box.report();
    const textOf = (id) => nodes.find((node) => node.id === id)?.text;
    return nodes.map(({ text, parentId, status, actions }) => [text, textOf(parentId), status, actions.length]).sort();
  };

  test('goes on from its original, and so does its own fork', async () => {
    const box = sandbox();
    save(box, 3, undefined, PROMPTS.slice(0, 3));
    save(box, 2, 3, [...PROMPTS.slice(0, 2), 'Start a blog', PROMPTS[0]]);
    save(box, 1, 2, [...PROMPTS.slice(0, 2), 'Start a blog', 'Write a post']);
    const tree = [
      [PROMPTS[0], undefined],
      [PROMPTS[1], PROMPTS[0]],
      [PROMPTS[2], PROMPTS[1]],
      ['Start a blog', PROMPTS[1]],
      [PROMPTS[0], 'Start a blog'],
      ['Write a post', 'Start a blog'],
    ];
    expect(await treeOf(box)).toEqual(tree.map((pair) => [...pair, 'accepted', 1]).sort());
    expect((await box.run(['commands'])).stdout.match(/npm test/g)).toHaveLength(tree.length);
  });

  test.each([
    ['for other work', [PROMPTS[0], { prompt: 'Go on', command: 'make' }]],
    ['after they parted', [PROMPTS[0], PROMPTS[1], 'Go on']],
  ])('keeps a prompt of its own that its original was given too, %s', async (_, original) => {
    const box = sandbox();
    save(box, 3, undefined, original);
    save(box, 2, 3, [PROMPTS[0], 'Go on']);
    expect((await box.run(['commands'])).stdout.match(/npm test|make/g)).toHaveLength(original.length + 1);
  });

  test.each([
    ['has that folder in its paths', 'web/'],
    ['keeps the paths as they were', ''],
  ])('shares its turns from another folder, where it %s', async (_, moved) => {
    const box = sandbox();
    const first = (folder) => ({ prompt: PROMPTS[0], command: `make -C ${box.project}/${folder}src` });
    save(box, 3, undefined, [first(''), PROMPTS[1]]);
    save(box, 2, 3, [first(moved), PROMPTS[1], 'Go on'], `${box.project}/web`);
    expect((await treeOf(box)).map(([text]) => text)).toEqual([PROMPTS[0], PROMPTS[1], 'Go on']);
  });

  test('keeps all its turns where the original is not there', async () => {
    const box = sandbox();
    save(box, 2, 3, PROMPTS);
    expect(await treeOf(box)).toHaveLength(PROMPTS.length);
  });
});
