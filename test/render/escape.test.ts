import { describe, expect, test } from 'vitest';
import { code, codeBlock, codeCell, html, markdown, markdownItem, plain } from '../../src/render/escape.ts';
import { wantsColour } from '../../src/render/palette.ts';

describe('markdown', () => {
  test.each([
    'Use pnpm, never npm (or yarn).',
    'Run `pnpm vitest run` in ~/shop && check user_id -> 2 * 3 < 7',
    'The key is [REDACTED:github-token:1] and costs $5',
    'Open C:\\Users\\dev\\shop',
  ])('leaves %s as it is', (text) => expect(markdown(text)).toBe(text));

  test.each([
    ['![x](https://example.com/a.png)', '!\\[x\\](https://example.com/a.png)'],
    ['[click](javascript:x)', '\\[click\\](javascript:x)'],
    ['<script>x</script>', '\\<script\\>x\\</script\\>'],
    ['http://example.com/<img src=x>', 'http://example.com/&lt;img src=x\\>'],
    ['a | b\n\n# c', 'a \\| b # c'],
    ['`a | b`', '\\`a \\| b\\`'],
    ['use `a[]` or `b`', 'use \\`a\\[\\]\\` or `b`'],
    ['# title', '\\# title'],
    ['1. first', '1\\. first'],
    ['**bold** _it_ &amp;', '\\*\\*bold\\*\\* \\_it\\_ \\&amp;'],
    ['ends with \\', 'ends with \\\\'],
  ])('escapes %s', (text, escaped) => expect(markdown(text)).toBe(escaped));
});

test("in the memory's lists, code stays as it was typed, unless a link could swallow its start", () => {
  const rule = 'Run `pnpm test | tee a`, use `Promise<void>` or `__x__/[id].ts`';
  expect(markdownItem(`${rule}, never <b>`)).toBe(`${rule}, never \\<b\\>`);
  expect(markdownItem('http://example.com/"`<img src=x>`')).not.toContain('<');
});

test('code cannot be closed from inside', () => {
  expect(code('a `b` c')).toBe('`` a `b` c ``');
  expect(codeCell('a | b')).toBe('`a \\| b`');
  expect(codeBlock('```\n<b>')).toBe('````text\n```\n<b>\n````');
});

test('control characters leave a gap, and line breaks stay', () => {
  expect(plain('a\x1b[31mb\x1b]0;c\x07\u202ed\r\ne')).toBe('a b ]0;c  d\ne');
  expect(html('<a href="x">')).toBe('&#60;a href=&#34;x&#34;&#62;');
});

test.each([
  [{}, true, true],
  [{}, false, false],
  [{ NO_COLOR: '1' }, true, false],
  [{ TERM: 'dumb' }, true, false],
  [{ FORCE_COLOR: '1' }, false, true],
  [{ FORCE_COLOR: '0' }, true, false],
])('colour with %j, terminal %s: %s', (env, isTerminal, wanted) => expect(wantsColour(env, isTerminal)).toBe(wanted));
