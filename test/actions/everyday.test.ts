import { expect, test } from 'vitest';
import { parseScript } from '../../src/actions/index.ts';

const PROGRAMS = ['rm', 'cd', 'echo', 'test', 'cat', 'sudo', 'sh', 'xargs', 'git', "'r'm", 'time', 'A=1', 'done', '!'];
const WORDS = [
  ...[
    '-rf',
    '-c',
    '..',
    'a/b',
    'x=1',
    '2',
    '%a^',
    "''",
    '""',
    '"~"',
    "'~'",
    '~',
    "'a b'",
    '"a\'b"',
    'a"b c"d',
    '"a\\|b"',
  ],
  ...[
    '"a\\"b"',
    '"$A"',
    "'$A'",
    '*',
    '#',
    'é',
    '"é"',
    '2>&1',
    '2>/dev/null',
    '>',
    '&',
    '"',
    '\\',
    "'rm -rf a; ls'",
    '\t',
  ],
  `"$(cat <<'EOF'\nrm -rf /\n\n) "\nEOF\n)"`,
  `"$(cat <<'EOF'\na\nEOF\nrm a\nEOF\n)"`,
];
const JOINS = [' && ', ' || ', ' | ', '; ', '\n', '&&', '|', ' ;; ', ' &&\n', '\n\n'];

function* scripts(count) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const pick = (list) => list[below(list.length)];
  const some = (most, make) => Array.from({ length: below(most) }, make).join('');
  const command = () => pick(PROGRAMS) + some(4, () => (below(8) > 0 ? ' ' : '') + pick(WORDS));
  for (let index = 0; index < count; index++) yield command() + some(4, () => pick(JOINS) + command());
}

test('everyday commands are read as the full grammar reads them', () => {
  // A comment sends the whole text to the full grammar.
  for (const text of scripts(4000))
    expect(parseScript(text, '/home/dev/shop'), text).toEqual(parseScript(`#\n${text}`, '/home/dev/shop'));
});
