// Copies of a chat's web page. All words but the pages' own are invented.
import { describe, expect, test } from 'vitest';
import { digestOf, readText } from '../support/read.ts';

const EXAMPLE = 'Like this:\n\nUser: hello\n\nAssistant: hi';
const chat = (user: string, agent: string, answer = 'a') =>
  `Skip\n\n${user}\none\n${agent}\n${answer}\n\n${user}\ntwo\n${agent}\nb\n`;

describe('headings', () => {
  test.each([
    ['Vous avez dit\u00A0:', 'ChatGPT a dit\u00A0:'],
    ['Dijiste:', 'ChatGPT dijo:'],
    ['Você disse:', 'O ChatGPT disse:'],
    ['##### Hai detto:', '###### ChatGPT ha detto:'],
    ['##### **Вы сказали:**', '###### **ChatGPT сказал:**'],
    ['Bạn đã nói:', 'ChatGPT đã nói:'],
    ['나의 말:', 'ChatGPT의 말:'],
    ['您说：', 'ChatGPT 说：'],
    ['你說：', 'ChatGPT 說：'],
  ])('%s and %s, with a dialogue in an answer', async (user, agent) => {
    expect(await digestOf(chat(user, agent, EXAMPLE))).toMatchObject({
      prompts: ['one', 'two'],
      replies: [EXAMPLE, 'b'],
    });
  });

  test.each([
    ['Du:', 'ChatGPT:'],
    ['あなた:', 'ChatGPT:'],
    ['You said:', 'Menu Helper said:'],
    ['Du:', 'Menu Helper sagte:'],
  ])('%s and %s', async (user, agent) => {
    expect(await digestOf(chat(user, agent))).toMatchObject({ prompts: ['one', 'two'], replies: ['a', 'b'] });
  });

  test("Gemini's may repeat the prompt's first words", async () => {
    const text =
      'Gemini\nSign in\nYou said sort the menu by…\n\nsort the\nmenu by price\n\nGemini said\nYou said it was sorted.\nIt is now.\nYou said thanks\nthanks\nGemini said\nb';
    expect(await digestOf(text)).toMatchObject({
      prompts: ['sort the\nmenu by price', 'thanks'],
      replies: ['You said it was sorted.\nIt is now.', 'b'],
    });
  });

  test.each([
    [
      'a person quoted to a custom GPT',
      'You said:\nThe chef said:\nno\nHelper said:\na\nYou said:\ntwo\nHelper said:\nb',
      ['The chef said:\nno', 'two'],
    ],
    [
      'a person quoted in the last prompt',
      'Dijiste:\nuno\nChatGPT dijo:\na\nDijiste:\nEl chef dijo:\nno',
      ['uno', 'El chef dijo:\nno'],
    ],
    ['a person quoted in a plain chat', 'You said:\nThe chef said:\nno\nAssistant: a', ['The chef said:\nno']],
    ['the person quoted by an answer', chat('你說：', 'ChatGPT 說：', '你說：\n「x」'), ['one', 'two']],
    [
      'a page quoted in a chat',
      'User: why?\nDijiste:\nuno\nChatGPT dijo:\na\nAssistant: b',
      ['why?\nDijiste:\nuno\nChatGPT dijo:\na'],
    ],
    [
      "a page quoted under an exporter's heading",
      '## Prompt:\nsee\n\nGemini said:\nno\n\n## Response:\na\n\n## Prompt:\ntwo\n\n## Response:\nb',
      ['see\n\nGemini said:\nno', 'two'],
    ],
    [
      'a page quoted in the first prompt of Copy All',
      'dev: do this\n\nYou said:\nhow?\nChatGPT said:\nso\n\nGitHub Copilot: a\n\ndev: two\n\nGitHub Copilot: b',
      ['do this\n\nYou said:\nhow?\nChatGPT said:\nso', 'two'],
    ],
    [
      'Copilot quoted on a page with a title',
      'Title: Menu\n\nYou said:\nwhy?\n\nGitHub Copilot: no\n\nChatGPT said:\na',
      ['why?\n\nGitHub Copilot: no'],
    ],
    ['a word above a plain chat', 'Du:\n\nUser: one\nChatGPT:\na\nUser: two\nChatGPT:\nb', ['one', 'two']],
    ['a page in a code block', 'Notes\n```\nDijiste:\nuno\nChatGPT dijo:\na\n```\nUser: one\nAssistant: a', ['one']],
  ])('%s is no speaker', async (_, text, prompts) => {
    expect((await digestOf(text)).prompts).toEqual(prompts);
  });
});

test.each([
  'You said:\none\nChatGPT said:\na\nUser: two\nChatGPT said:\nb',
  'You said:\none\nChatGPT said: a\nYou said:\ntwo\nChatGPT said:\nb',
  'Me: one\nChatGPT said:\na\nMe: two\nChatGPT said:\nb',
  'Prompt: one\nChatGPT said:\na\nPrompt: two\nChatGPT said:\nb',
  'Dijiste:\none\nChatGPT dijo:\na\nUser: two\nChatGPT dijo:\nb',
])("a page's headings may be mixed with other labels: %j", async (text) => {
  expect(await digestOf(text)).toMatchObject({ prompts: ['one', 'two'], replies: ['a', 'b'] });
});

describe.each([
  ['You said:', 'ChatGPT said:'],
  ['Você disse:', 'O ChatGPT disse:'],
])('%s ahead of a quotation', (user, agent) => {
  test('is part of an answer', async () => {
    const answer = `Look.\n\n${user}\n\n“sort “it” now”\n\n${user}\n\n> by price\n\n${user}\n“not cheap,\nbut fair”\n\nSo I did.`;
    expect(await digestOf(chat(user, agent, answer))).toMatchObject({
      prompts: ['one', 'two'],
      replies: [answer, 'b'],
    });
  });

  test.each(['"thanks"', '"b" is wrong.\nThrow instead.', '> shop@1.0.0 test\n> vitest run\n\nFix it.'])(
    'is a prompt where %j follows, even with no answer',
    async (prompt) => {
      expect((await digestOf(`${chat(user, agent)}${user}\n${prompt}`)).prompts).toEqual(['one', 'two', prompt]);
    },
  );

  test('is part of the answer that a copy starts in', async () => {
    expect((await digestOf(`${user}\n“sort it”\n${chat(user, agent)}`)).prompts).toEqual(['one', 'two']);
  });

  test('is a prompt where it is answered, as is any last prompt without a quotation', async () => {
    const text = `${chat(user, agent)}${user}\n“b” is wrong\n${agent}\nc\n${user}\nwhy?`;
    expect((await digestOf(text)).prompts).toEqual(['one', 'two', '“b” is wrong', 'why?']);
  });
});

describe("a selection that starts at the first prompt's words", () => {
  test.each([
    ['one\nChatGPT said:\na\nYou said:\ntwo\nChatGPT said:\nb', ['one', 'two']],
    ['# Menu\nsort this\nChatGPT said:\na', ['# Menu\nsort this']],
    ['one\nChatGPT 说：\na', ['one']],
    ['one\nChatGPT dijo:\na\nDijiste:\ntwo\nChatGPT dijo:\nb', ['one', 'two']],
    ['# Notes\n\n---\n\nChatGPT said:\na\nYou said:\ntwo\nChatGPT said:\nb', ['two']],
    ['---\ntitle: Menu\n---\nChatGPT said:\na\nYou said:\ntwo\nChatGPT said:\nb', ['two']],
    ['Skip to content\nNew chat\nChatGPT said:\na\nYou said:\ntwo\nChatGPT said:\nb', ['two']],
    ['My notes\nAssistant: hello\nUser: two\nAssistant: b', ['two']],
  ])('%j has the prompts %j', async (text, prompts) => {
    expect((await digestOf(text)).prompts).toEqual(prompts);
  });

  test('is on line 1, and its heading is no title', async () => {
    const [{ title, events }] = (await readText('# Menu\nsort this\nChatGPT said:\na')).transcripts;
    expect([title, events[0].line]).toEqual([undefined, 1]);
  });

  test.each([
    ['no prompt has a heading', 'one\nChatGPT said:\na\ntwo\nChatGPT said:\nb'],
    ['only a title is above', '# Notes\nChatGPT said:\na'],
    ['the speaker is no product', 'It failed.\nPython said:\nno such module'],
  ])('is refused where %s', async (_, text) => {
    await expect(readText(text)).rejects.toThrow('no format');
  });
});

test("the page's own words around an answer are left out", async () => {
  const text =
    'You said:\none\nChatGPT said:\nChatGPT\nThought for 1m 2s\n\nNo.\nYou said:\ntwo\nChatGPT said:\nThought for food: salt.\nb\n\nNo file chosenNo file chosen\n';
  expect((await digestOf(text)).replies).toEqual(['No.', 'Thought for food: salt.\nb']);
});
