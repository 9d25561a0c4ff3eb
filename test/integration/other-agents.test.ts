import { expect, test } from 'vitest';
import { readInput } from '../../src/formats/read.ts';
import { discover } from '../../src/sources/discover.ts';
import { openFile } from '../../src/sources/open.ts';
import { findProject } from '../../src/sources/project.ts';
import { digest, digestOf } from '../support/read.ts';
import { GEMINI_STORY, openCodeStory } from '../support/recorded-agents.ts';
import { CLI, sandbox } from '../support/sandbox.ts';
import { recordCopilot, recordGemini, recordGrok, recordOpenCode, recordOpenCode2 } from './support/record-agents.ts';

async function found({ machine }) {
  const sources = (await discover(findProject(machine), machine)).flatMap(({ files }) => files);
  const reads = await Promise.all(sources.map(async (source) => readInput(await openFile(source))));
  expect(reads.flatMap(({ unknownTypes, warnings }) => [...unknownTypes, ...warnings])).toEqual([]);
  return digest({ transcripts: reads.flatMap(({ transcripts }) => transcripts) });
}

test('finds and reads what the real Gemini CLI writes', async () => {
  const box = sandbox();
  await recordGemini(box);
  expect(await found(box)).toMatchObject(GEMINI_STORY);
});

test('finds and reads what the real Copilot CLI writes', async () => {
  const box = sandbox();
  await recordCopilot(box);
  expect(await found(box)).toMatchObject({
    prompts: [
      'add a config file',
      'install the parser',
      'we use pnpm here',
      'install the linter',
      'check the folder',
      'spend it all',
    ],
    calls: [
      `edit ${box.project}/config.yaml: ok`,
      'shell touch installed-with-npm: declined',
      'shell touch linter: declined',
      'shell ls no-such-folder: error',
    ],
    interrupts: 0,
    apiErrors: ['400 Credit balance is too low'],
    // Seven answers, each of 10 tokens in and 5 out.
    tokens: [70, 35, 0],
  });
});

test("finds and reads what xAI's real Grok CLI writes", async () => {
  const box = sandbox();
  await recordGrok(box);
  expect(await found(box)).toMatchObject({
    sessions: 1,
    prompts: [
      'add a config file',
      'install the parser',
      'we use pnpm here',
      'run the slow check',
      'explain everything',
      'count the files',
      'switch to xml',
      'switch to toml',
    ],
    abandoned: ['explain everything', 'switch to xml'],
    calls: [
      'edit config.yaml: ok',
      'shell cp config.yaml with-npm: declined',
      'shell ls no-such-folder: error',
      'shell cp config.yaml slow; sleep 60: interrupted',
      'subagent -: ok',
    ],
    interrupts: 2,
    // Eleven answers, one of them the subagent's, each of 100 tokens in, 40 of them cached, and 7 out.
    tokens: [660, 77, 440],
  });
});

test('finds and reads the files of a real OpenCode from before its store', async () => {
  const box = sandbox();
  await recordOpenCode(box, ['true'], 'opencode-storage');
  expect(await found(box)).toMatchObject(openCodeStory(box.project));
});

test('finds and reads the store of the real OpenCode, also while it runs', async () => {
  const box = sandbox();
  const { output, exported } = await recordOpenCode(box, [process.execPath, CLI, 'doctor']);
  const story = openCodeStory(box.project);
  expect(output).toContain('OpenCode: 2 sessions, 7 prompts, 6 tool calls');
  expect(await found(box)).toMatchObject(story);
  expect(await digestOf(exported)).toMatchObject({ prompts: story.prompts.slice(0, -1), abandoned: story.abandoned });
});

test('finds and reads the store of the real OpenCode 2, and reads its export', async () => {
  const box = sandbox();
  const exported = await recordOpenCode2(box);
  const prompts = [
    'add a config file',
    'install the parser',
    'we use pnpm here',
    'install the linter',
    'run the slow check',
    'count the files with a subagent',
    'pick a port',
    'take it from the environment',
    'switch to xml',
  ];
  const calls = [
    `edit ${box.project}/config.yaml: ok`,
    'shell touch forbidden: denied',
    'shell sleep 5: timeout',
    'shell touch installed-with-npm: declined',
    'shell ls no-such-folder: error',
    'shell touch installed-linter: declined',
    'shell touch started; sleep 60: interrupted',
    'subagent -: ok',
    'ask -: ok',
  ];
  const story = { prompts, calls, abandoned: ['switch to xml'], interrupts: 1 };
  expect(await digestOf(exported)).toMatchObject(story);
  expect(await found(box)).toMatchObject({
    ...story,
    prompts: [...prompts, 'try json in a fork'],
    calls: calls.toSpliced(-1, 0, 'shell ls: ok'),
  });
});
