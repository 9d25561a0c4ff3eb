import { ClaudeSession } from '../test/support/claude-session.ts';

const NOUNS =
  'order invoice coupon cart customer shipment refund price stock report session search review address tax'.split(' ');
const VERBS = 'add rename validate cache export sort paginate archive merge split'.split(' ');

function picker(seed: number): <Item>(items: Item[]) => Item {
  let state = seed * 2654435761 + 1;
  return <Item>(items: Item[]) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return items[(state >>> 8) % items.length] as Item;
  };
}

const TURN_BYTES = 185_000;

/**
 * A session of about `bytes`, in the proportions of 676 MB of public Claude Code sessions. A megabyte of those has about 5 prompts,
 * 70 calls (25 of the shell), 30 replies, 120 progress records and 390 records in all. A third of the bytes are second copies
 * of results, and over half are in lines that are not ASCII, which Node takes twice as long to decode.
 */
export function inventSession(seed: number, cwd: string, bytes: number): ClaudeSession {
  const pick = picker(seed);
  const start = new Date(Date.UTC(2026, 0, 5) + seed * 7_200_000).toISOString();
  const session = new ClaudeSession({ name: `bench-${seed}`, cwd, start });
  const repeat = (count: number, make: (index: number) => string): string[] =>
    Array.from({ length: count }, (_, index) => make(index));
  const code = (lines: number): string =>
    repeat(lines, (index) =>
      index % 2
        ? `  if (!${pick(NOUNS)}) return "${pick(VERBS)}";`
        : `  const ${pick(NOUNS)} = await ${pick(VERBS)}Items(store.${pick(NOUNS)}s, ${pick([10, 25, 50])});`,
    ).join('\n');
  const prose = (sentences: number): string =>
    repeat(
      sentences,
      () => `The ${pick(NOUNS)} page can now ${pick(VERBS)} each ${pick(NOUNS)} before the ${pick(NOUNS)} is saved.`,
    ).join(' ');
  const copyResult = (toolUseResult: object): void =>
    void Object.assign(session.records.at(-1) ?? {}, { toolUseResult });

  function think(): void {
    const content = [{ type: 'thinking', thinking: prose(12), signature: btoa(prose(24)) }];
    session.reply(`${prose(5)} Next — the tests.`);
    const { message } = session.records.at(-1) as { message: object };
    session.add('assistant', { message: { ...message, content } });
  }

  function bash(command: string, output: string, exitCode = 0): void {
    for (let tick = 0; tick < 4; tick++)
      session.add('progress', { data: { type: 'bash_progress', output: output.slice(-300), fullOutput: output } }, 1);
    session.bash(command, output, exitCode);
    copyResult({ stdout: output, stderr: '' });
  }

  function readAndEdit(file: string): void {
    const source = `// The ${pick(NOUNS)} list — ${pick(VERBS)}\n${code(110)}`;
    session.read(file, source.replace(/^/gm, '   12→'));
    copyResult({ type: 'text', file: { filePath: file, content: source } });
    const [oldString, newString] = [code(8), code(14)];
    session.edit(file, oldString, newString);
    copyResult({ filePath: file, oldString, newString, originalFile: source + code(240) });
  }

  for (let turn = 0; turn < bytes / TURN_BYTES; turn++) {
    const [noun, verb] = [pick(NOUNS), pick(VERBS)];
    const task = `Please ${verb} the ${noun} list on screen ${seed}-${turn}. ${prose(pick([0, 1, 2, 4, 60]))}`;
    const pushback = pick([
      `No, that's wrong: the ${noun} list ${seed}-${turn} is still empty.`,
      `Why did you change the ${noun} schema? Never edit ${noun} migrations by hand.`,
    ]);
    session.prompt(turn % 5 === 3 ? pushback : task);
    session.call('Grep', { pattern: `${verb}Items`, path: `${cwd}/src` }, code(30));
    for (let step = 0; step < 3; step++) {
      const file = `src/${noun}/${pick(VERBS)}-${pick(NOUNS)}.ts`;
      think();
      readAndEdit(file);
      const hasFailed = step === 0 && turn % 2 === 1;
      if (step > 0) think();
      if (step < 2)
        bash(`cd ${cwd} && pnpm vitest run ${file} 2>&1 | tail -20`, `${code(24)}\n ✓ Tests  4 passed`, +hasFailed);
      else
        bash(
          `for f in src/${noun}/*.ts; do echo "$f: $(grep -c "${verb}Items" "$f")"; done | head -${turn + 20}`,
          code(28),
        );
    }
    bash(`rg -n "${verb}Items" src/${noun} | head -${turn + 20} && git diff --stat -- src/${noun}`, code(28));
    bash(`git add -A && git commit -m "$(cat <<'EOF'\n${prose(pick([1, 12, 24]))}\nEOF\n)"`, code(24));
    session.call('TaskUpdate', { taskId: `${turn}`, status: 'completed' }, 'Updated');
    if (turn % 11 === 2)
      session.declined('Bash', { command: `npm install ${noun}-kit` }, 'we use pnpm here').bash(`pnpm add ${noun}-kit`);
    session.reply(prose(8));
  }
  return session;
}
