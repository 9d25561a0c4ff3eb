import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { renderDiagrams, renderGraph } from '../../src/render/graph.ts';
import { whole } from '../../src/render/pieces.ts';
import { renderPromptTree } from '../../src/render/prompt-tree.ts';
import { renderHtml } from '../../src/render/report-html.ts';
import { renderReport } from '../../src/render/report-md.ts';
import { spendingOf } from '../../src/render/sentences.ts';
import { addHostileTurns } from '../support/hostile.ts';
import { sandbox } from '../support/sandbox.ts';

const headings = (text) => text.match(/^## .*/gm).map((line) => line.slice(3));

async function largeReport(sessions, prompts) {
  const box = sandbox();
  for (let number = 0; number < sessions; number++) {
    const session = box.session({ name: `s${number}`, start: new Date(Date.UTC(2026, 0, number + 1)).toJSON() });
    for (let turn = 0; turn < prompts; turn++) {
      const text = `${turn % 3 === 2 ? "No, that's wrong. Fix" : 'Add'} page ${number}-${turn} ${'<#>'.repeat(20)}`;
      session.prompt(text).reply('Done.');
      if (turn % 7 === 3) session.rewind(text);
    }
    box.save(session);
  }
  return box.report();
}

test('a prompt that was taken back at once is no dropped work', async () => {
  const box = sandbox();
  const session = box.session().prompt('Add a cart').reply('Done.').prompt('Use Redis for it').write('redis.ts', 'x');
  box.save(session.rewind('Use Redis for it').prompt('Keep it in mem').rewind('Keep it in mem').prompt('Use a Map'));
  const report = await box.report();
  expect(report.nodes.filter(({ rework }) => rework === 'abandoned')).toHaveLength(2);
  expect(/## Dropped work\n\n(.*?)\n\n/s.exec(renderReport(report, {}))[1]).toMatch(/^- "Use Redis for it".*$/);
});

describe('the summary', () => {
  test.each([
    [1, 2, '1 of 2 turns (50%) was'],
    [1200, 4800, '1,200 of 4,800 turns (25%) were'],
  ])('counts turns where neither tokens nor times were recorded: %i of %i', (reworked, turns, start) => {
    const cost = {
      turns,
      costUsd: null,
      durationMs: null,
      rework: { turns: reworked, costUsd: null, durationMs: null },
    };
    expect(spendingOf({ cost })).toBe(`${start} corrected or abandoned.`);
  });

  test('fits one screen, and says what was found, its cost, the lessons, the worries and what to run', async () => {
    const { stdout } = await sandbox().run(['--demo'], { env: { COLUMNS: '80', LINES: '24' } });
    const lines = stdout.trimEnd().split('\n');
    expect(lines.length).toBeLessThanOrEqual(24);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(stdout).toMatch(/^shop · 3 sessions with Claude Code.*corrected the agent \d+ times.*\$0\.\d\d of \$/s);
    expect(stdout).toMatch(/list prices.*Lessons.*We use pnpm.*Worth a look.*risk_.*steerlog --demo --open/s);
    expect(stdout).not.toContain('\x1b');
  });

  test('counts the evals and the smaller findings, which it does not list', async () => {
    const box = sandbox();
    const { stdout } = await box.run(['--demo']);
    const cases = box.read('.steerlog-demo/evals.jsonl').trim().split('\n').length;
    expect(stdout).toMatch(new RegExp(`Also: ${cases} eval cases in evals.jsonl, and \\d+ smaller findings`));
  });

  test('has colour when it is forced, and none from a transcript', async () => {
    const box = sandbox();
    box.save(addHostileTurns(box.session()).prompt("No, that's wrong. Never use \x1b[2Jnpm here, always use pnpm."));
    const { stdout } = await box.run([], { env: { FORCE_COLOR: '1' } });
    const codes = stdout.split('\x1b').slice(1);
    expect(codes.length).toBeGreaterThan(0);
    expect(codes.filter((code) => !/^\[\d\d?m/.test(code))).toEqual([]);
  });

  test('names the input again in the commands that it suggests', async () => {
    const box = sandbox();
    box.write('a.jsonl', `${box.session().prompt('Tidy up.').bash('git push --force origin main')}`);
    const { stdout } = await box.run(['--file', 'a.jsonl']);
    expect(stdout).toContain('steerlog --file a.jsonl --open');
    expect(stdout).toMatch(/steerlog show risk_\w+ --file a\.jsonl/);
  });

  test('calls an unknown model unpriced', async () => {
    const box = sandbox();
    const session = box.session().prompt('Add a login page.').reply('Done.');
    session.records[1].message.model = 'house-model-1';
    box.save(session);
    const { stdout } = await box.run();
    expect(stdout).toContain('Its cost is unpriced.');
    expect(stdout).toContain('No price is known for house-model-1');
    expect(stdout + box.read('.steerlog/report.md') + box.read('.steerlog/prompt-tree.md')).not.toContain('$0');
  });
});

describe('report.md', () => {
  test('puts worries first, and gives ids that `show` opens', async () => {
    const box = sandbox();
    const input = ['--file', join(import.meta.dirname, '../../examples/sessions')];
    const { stdout } = await box.run([...input, '--report']);
    expect(headings(stdout).slice(0, 4)).toEqual(['Worth a look', 'Lessons', 'Did the lessons hold?', 'Corrections']);
    const ids = stdout.match(/(?<=`)(?:[a-z]+_[\da-f]{3,10}|[\da-f]{8})(?=`)/g);
    const oneOfEach = new Map(ids.map((id) => [/^[a-z]+(?=_)/.exec(id)?.[0] ?? 'session', id]));
    expect([...oneOfEach.keys()].sort()).toEqual(['chain', 'lesson', 'node', 'ref', 'risk', 'session']);
    for (const id of oneOfEach.values()) expect(await box.run(['show', id, ...input]), id).toMatchObject({ code: 0 });
  });

  test('leaves out empty sections and mended tool errors, and names skipped input', async () => {
    const box = sandbox();
    const session = box
      .session()
      .prompt('Add a login page.')
      .bash('make', 'a syntax slip', 2)
      .bash('make')
      .reply('Done.');
    const file = box.write('a.jsonl', `${session}`.replace('\n', '\n{"broken\n'));
    const text = renderReport(await box.report({ file: [file] }), {});
    expect(headings(text).filter((title) => title !== 'Not checked')).toEqual(['Cost and time', 'Skipped input']);
    expect(text).not.toContain('syntax slip');
  });

  test("fits a pull request's description, however large the project", async () => {
    expect(renderReport(await largeReport(40, 30), {}).length).toBeLessThan(65_536);
  });
});

test('prompt-tree.md indents abandoned branches, and sets long prompts as blocks', async () => {
  const box = sandbox();
  const session = box.session();
  for (const text of ['Add an export.', 'Add a PDF writer.', 'Add a cover page.']) session.prompt(text).reply('Done.');
  box.save(session.rewind('Add a PDF writer.').prompt('Add a CSV writer.\nQuote the commas.'));
  const report = await box.report();
  const tree = renderPromptTree(report, {});
  expect(tree.match(/^ *- /gm)).toEqual(['- ', '  - ', '  - ', '- ']);
  expect(tree).toContain('\n  ```text\n  Add a CSV writer.\n  Quote the commas.\n  ```');
  expect(renderPromptTree(report, { titlesOnly: true })).not.toContain('```');
});

test('prompt-tree.md names the parent where the layout would suggest another', async () => {
  const box = sandbox();
  const session = box.session();
  const say = (...texts) => texts.map((text) => session.prompt(text).reply('Done.'));
  say('Add an export.', 'Add a PDF writer.', 'Add a cover page.');
  session.rewind('Add a cover page.');
  say('Add page numbers.');
  session.rewind('Add a PDF writer.');
  say('Add an XML writer.');
  session.rewind('Add an XML writer.');
  say('Add a CSV writer.');
  box.save(session);
  const items = renderPromptTree(await box.report(), {}).match(/^ *- .*/gm);
  expect(items.map((line) => line.indexOf('-') / 2)).toEqual([0, 1, 2, 1, 1, 0]);
  expect(items.filter((line) => line.includes('follows'))).toEqual([expect.stringMatching(/XML.*follows `node_001`/)]);
});

test('report.html holds a prompt only as JSON that cannot end its element', async () => {
  const box = sandbox();
  box.save(addHostileTurns(box.session()));
  const page = whole(renderHtml(await box.report(), {}));
  expect(page.match(/<\/script>/g)).toHaveLength(2);
  expect(page).not.toMatch(/<img|<!--/);
  expect(page).toContain("default-src 'none'");
});

test.each([
  [1, 1200],
  [60, 20],
])("the graph of %i sessions of %i prompts stays under Mermaid's limits", async (sessions, prompts) => {
  const report = await largeReport(sessions, prompts);
  const boxes = (text) => text.match(/:::/g).length;
  const condensed = renderDiagrams(report, {});
  const full = renderDiagrams(report, { graph: 'full' });
  expect(condensed).toHaveLength(1);
  expect(boxes(condensed[0])).toBeLessThan(60);
  expect(boxes(full.join())).toBe(1200);
  for (const text of [...condensed, ...full]) {
    expect(text.length).toBeLessThan(50_000);
    expect(text.match(/[-=]>/g).length).toBeLessThan(500);
  }
  expect(renderGraph(report, {})).toContain('steerlog --full');
});

describe('flags', () => {
  test('--graph-out without Chromium says how to get one, and the run succeeds', async () => {
    const box = sandbox();
    const env = { STEERLOG_CHROMIUM: join(box.root, 'absent') };
    const { code, stdout, stderr } = await box.run(['--demo', '--graph-out', 'graph.svg'], { env });
    expect([code, stdout]).toEqual([0, expect.stringContaining('corrected the agent')]);
    expect(stderr).toMatch(/graph\.svg was not written.*install chromium.*STEERLOG_CHROMIUM/s);
    expect((await box.run(['--graph-out', 'graph.gif'])).code).toBe(2);
  });

  test('--graph-out without mermaid-cli says what to install, which an install of steerlog leaves out', async () => {
    const env = { STEERLOG_CHROMIUM: process.execPath };
    const { code, stderr } = await sandbox().run(['--demo', '--graph-out', 'graph.png'], { env });
    expect([code, stderr]).toEqual([0, expect.stringMatching(/npm install .*mermaid-cli@11 puppeteer@24/)]);
  });

  test.skipIf(process.platform === 'win32')('--open hands the report to the browser, or says where it is', async () => {
    const box = sandbox();
    const browser = box.write('browser', '#!/bin/sh\ncp "$1" "$0.seen"\n');
    chmodSync(browser, 0o755);
    expect(await box.run(['--demo', '--open'], { env: { BROWSER: browser } })).toMatchObject({ code: 0, stderr: '' });
    expect(existsSync(`${browser}.seen`) && box.read('browser.seen')).toBe(box.read('.steerlog-demo/report.html'));
    const failed = await box.run(['--demo', '--open'], { env: { BROWSER: join(box.root, 'absent') } });
    expect(failed).toMatchObject({ code: 0, stderr: expect.stringMatching(/Open .*report\.html yourself/) });
  });

  test('--demo writes the files that are named where the user is', async () => {
    const box = sandbox();
    await box.run(['--demo', '--out', 'tree.md', '--report-file', 'docs/report.md']);
    expect([box.read('tree.md'), box.read('docs/report.md')]).toEqual([
      expect.stringMatching(/^# Prompt tree/),
      expect.stringMatching(/^# Agent sessions/),
    ]);
  });

  test('--help has examples, and a mistyped flag gets the nearest one', async () => {
    const box = sandbox();
    expect((await box.run(['--help'])).stdout).toMatch(/Examples:\n {2}steerlog /);
    expect((await box.run(['sessions', '--help'])).stdout).not.toContain('try it on a bundled example');
    expect(await box.run(['--memroy'])).toMatchObject({ code: 2, stderr: expect.stringContaining('mean --memory?') });
  });
});

test('a mistake names each changed file once, and not a question that was waved away', async () => {
  const box = sandbox();
  box.save(
    box
      .session()
      .prompt('Add a cart page.')
      .write('todo/cart.md', 'a')
      .write('done/cart.md', 'a')
      .write('src/cart.ts', 'a')
      .declined('AskUserQuestion', { questions: [] })
      .prompt("No, that's wrong. It doesn't work, the page is blank.")
      .reply("You're right."),
  );
  expect((await box.run(['--report'])).stdout).toContain('**Mistake:** Changed `cart.md` and `cart.ts`.');
});

test('a turn whose request failed does not look like silence', async () => {
  const box = sandbox();
  const message = { role: 'assistant', model: '<synthetic>', content: [{ type: 'text', text: 'API Error: 529' }] };
  box.save(box.session().prompt('Add a cart page.').add('assistant', { isApiErrorMessage: true, message }));
  await box.run();
  expect(box.read('.steerlog/prompt-tree.md')).toContain('1 failed request');
  expect(box.read('.steerlog/report.html')).toContain('"apiErrors":["API Error: 529"]');
});

test('report.md has no heading for lessons when there are only evals', async () => {
  const box = sandbox();
  box.save(
    box.session().prompt('Add a search box').declined('Bash', { command: 'git push --force' }).reply('Stopped.'),
  );
  const { stdout } = await box.run(['--report']);
  expect(stdout).toContain('## Evals\n\n`evals.jsonl` holds');
  expect(stdout).not.toContain('## Lessons');
});
