import { describe, expect, test } from 'vitest';
import { commandLine } from '../../src/actions/args.ts';
import { actionsOf, parseScript } from '../../src/actions/index.ts';
import { testRunOf } from '../../src/actions/test-run.ts';

const SHOP = '/home/dev/shop';

const commandsIn = (text, dialect = undefined) => parseScript(text, SHOP, dialect).commands;
const usesIn = (text, dialect = undefined) =>
  commandsIn(text, dialect).flatMap(({ files }) => files.map(({ op, path }) => `${op} ${path.replace(SHOP, '.')}`));

function actionsIn(calls, { cwd = SHOP, shellKeeps = { cwd: true, variables: false } } = {}) {
  const events = calls.map((call) => ({ kind: 'call', tool: 'Bash', verb: 'shell', outcome: 'ok', ...call }));
  return actionsOf({ cwd, origin: { shellKeeps }, events });
}

describe('the commands in a script', () => {
  test.each([
    ['sudo -u web env A=1 timeout 5 /usr/bin/rm x', ['rm x']],
    ['npx --yes vitest@2 run', ['vitest run']],
    ['uv run python -m pytest -q', ['pytest -q']],
    ['bash -lc "cd a && make"', ['bash -lc cd a && make', 'cd a', 'make']],
    [`"r"'m' \\-f $'\\x61'`, ['rm -f a']],
    ['C="git push"; $C -f', ['git push -f']],
    ['for f in a b; do rm "$f.txt"; done', ['rm a.txt', 'rm b.txt']],
    ['drop() { rm "$1"; }; drop a', ['rm a']],
    ['never() { rm a; }', []],
    ['echo cm0gYQ== | base64 -d | sh', ['echo cm0gYQ==', 'base64 -d', 'sh', 'rm a']],
    ['echo "$(id -u)"', ['id -u', 'echo $(id -u)']],
    ["cat <<'EOF'\n$(rm a)\nEOF", ['cat']],
    ['cat <<EOF\n$(rm a)\nEOF', ['rm a', 'cat']],
    ["git commit -m 'rm -rf /' # rm b", ['git commit -m rm -rf /']],
    ['echo "a\\"b" "c\\\\"', ['echo a"b c\\']],
  ])('%s', (text, lines) => {
    expect(commandsIn(text).map(commandLine)).toEqual(lines);
  });

  test('tells what is guarded, conditional, a probe, a pattern or unknown', () => {
    const [list, make, remove] = commandsIn('ls a 2>/dev/null || make $GOAL; rm *.o "*.a"');
    expect(list).toMatchObject({ guarded: true, probe: true, conditional: undefined });
    expect(make).toMatchObject({ guarded: undefined, conditional: true, unknown: ['$GOAL'] });
    expect(remove.globs).toEqual(['*.o']);
  });

  test("what runs elsewhere is not counted among this machine's files", () => {
    const [action] = actionsIn([{ command: 'ssh me@web.example.com "rm /srv/a" && docker exec db rm /b' }]);
    expect(action.commands.map(({ remote }) => remote)).toEqual([undefined, 'me@web.example.com', undefined, 'db']);
    expect(action).toMatchObject({ deletes: [], hosts: ['web.example.com'] });
  });
});

describe('the files of a command', () => {
  test.each([
    ['cd src && cat a ../b > ~/c', ['read ./src/a', 'read ./b', 'write /home/dev/c']],
    ['(cd /etc); cd /var | cat; rm a', ['delete ./a']],
    ['grep -e x -A 3 a', ['read ./a']],
    ["sed -i '' 's/a/b/' c", ['write ./c']],
    ['mv a b/', ['delete ./a', 'write ./b/a']],
    ['find logs -name "*.gz" | xargs rm', ['list ./logs', 'delete ./logs/**/*.gz']],
    ['curl -sSo a -F f=@b https://example.com 2>&1', ['read ./b', 'write ./a']],
    ['rm "~"', ['delete ./~']],
    [`python3 -c "open('a', 'w'); print('open(\\"b\\")')"`, ['write ./a']],
  ])('%s', (text, uses) => {
    expect(usesIn(text)).toEqual(uses);
  });

  test('in PowerShell and cmd', () => {
    expect(usesIn('$d = Join-Path $HOME old; ri -Recurse $d -ErrorAction Stop', 'powershell')).toEqual([
      'delete /home/dev/old',
    ]);
    expect(usesIn('cd /d C:\\work & del /q a.txt', 'cmd')).toEqual(['delete C:/work/a.txt']);
  });

  test('in a Windows session, by either shell', () => {
    const calls = [{ tool: 'shell_command', command: 'type ..\\a.txt' }, { command: 'cat /c/Users/dev/b ~/c' }];
    const reads = actionsIn(calls, { cwd: 'C:\\Users\\dev\\shop' }).flatMap((action) => action.reads);
    expect(reads).toEqual(['C:/Users/dev/a.txt', 'C:/Users/dev/b', 'C:/Users/dev/c']);
  });
});

test('variables and the folder outlast a call only where the shell does', () => {
  const calls = [{ command: 'export HOME=/tmp/h; cd src' }, { command: 'rm -r "$HOME" a' }];
  expect(actionsIn(calls)[1].deletes).toEqual(['/home/dev', `${SHOP}/a`]);
  expect(actionsIn(calls, { shellKeeps: { cwd: true, variables: true } })[1].deletes).toEqual([
    '/tmp/h',
    `${SHOP}/src/a`,
  ]);
});

test.each([
  ['npm test', 'ok', '', 'passed'],
  ['pnpm vitest run', 'error', '', 'failed'],
  ['go test ./... | tail -3', 'ok', '--- FAIL: TestTax', 'failed'],
  ['pytest | tail -1', 'ok', '12 passed, 0 failed', 'passed'],
  ['cargo test | head -1', 'ok', 'Compiling shop', 'unknown'],
  ['npm test', 'declined', '', undefined],
  ['npm install test-helper', 'ok', '', undefined],
  ['cat tax.test.ts', 'ok', '1 failed', undefined],
])('%s that ends %s with "%s" is a test run that is %s', (command, outcome, output, result) => {
  expect(testRunOf(actionsIn([{ command, outcome, output }])[0])?.result).toBe(result);
});

test.each([
  ['an open quote', 'echo "a'],
  ['deep nesting', `${'$('.repeat(20_000)}a${')'.repeat(20_000)}`],
  ['substitutions 13 deep', `${'$('.repeat(13)}a${' )'.repeat(13)}`],
  ['endless substitutions', `echo "${'$(a)'.repeat(501)}"`],
  ['endless wrappers', `${'sudo '.repeat(5000)}a`],
  ['endless arguments', `rm${' a'.repeat(2000)}`],
  ['endless redirects', `ls${' >a'.repeat(100)}`],
  ['endless commands', 'ls;'.repeat(1500)],
  ['endless eval', `${'eval '.repeat(100)}a`],
  ['loops in loops', `${'for a in 1 2 3 4 5 6; do '.repeat(12)}x=1${'; done'.repeat(12)}`],
])('%s is reported as not parsed', (_, text) => {
  expect(parseScript(text, SHOP).unparsed).toBe(true);
});

test.each(['$(', '"$(', '<(', "$(')' "])('240 KB of %s is refused, and what stands before it is read', (pump) => {
  const { commands, unparsed } = parseScript(`rm a\n${pump.repeat(240_000 / pump.length)}`, SHOP);
  expect(unparsed).toBe(true);
  expect(commandLine(commands[0])).toBe('rm a');
});
