import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.ts';
import { codeCell, markdown, oneLine } from '../../src/render/escape.ts';
import { addHostileTurns, HOSTILE_PROMPTS } from '../support/hostile.ts';
import { sandbox } from '../support/sandbox.ts';
import { installed } from './support/offline.ts';

const EXTENSIONS = ['table', 'autolink', 'strikethrough', 'tasklist', 'footnotes'].flatMap((name) => ['-e', name]);

/** By GitHub's parser, with raw HTML let through so that any shows. */
const toHtml = (text) => execFileSync('cmark-gfm', ['--unsafe', ...EXTENSIONS], { input: text, encoding: 'utf8' });
const tagsIn = (html) => new Set(Array.from(html.matchAll(/<([^\s>/]+)/g), ([, name]) => name));

async function draw(box, args, file) {
  const env = { NODE_PATH: installed('report', 'mermaid/node_modules') };
  const { code, stderr } = await box.run([...args, '--graph-out', file], { env });
  expect([code, stderr]).toEqual([0, expect.stringContaining('Wrote')]);
}

test('the Markdown of hostile prompts holds no markup but its own', async () => {
  const box = sandbox();
  box.save(addHostileTurns(box.session()));
  await box.run();
  const own = 'h1 h2 h3 p ul li strong code pre a table thead tbody tr th td'.split(' ');
  for (const name of ['report.md', 'prompt-tree.md', 'graph.md']) {
    const html = toHtml(box.read(`.steerlog/${name}`));
    expect([...tagsIn(html)].filter((tag) => !own.includes(tag))).toEqual([]);
    expect(html.match(/<h1>/g)).toHaveLength(1);
    // A bare address may become a link, which then shows where it leads.
    expect(html).not.toMatch(/<a href="[^"]*">(?!http|www)/);
  }
});

test('escaped text shows as written, in a list and in a table', () => {
  const signs = fc.constantFrom(...'ab1 \\*_~[]()!<>|&#;$-+=.:^"'.split(''), '&amp;', '<b>', '](');
  const texts = fc
    .sample(fc.string({ unit: signs, minLength: 1, maxLength: 10 }), { numRuns: 5000, seed: 1 })
    .map(oneLine)
    .filter(Boolean);
  const shown = (html, pattern) => Array.from(html.matchAll(pattern), ([, text]) => text);
  const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  const expected = texts.map((text) => text.replace(/[&<>"]/g, (sign) => entities[sign]));
  expect(shown(toHtml(texts.map((text) => `- ${markdown(text)}\n`).join('')), /<li>(.*)<\/li>/g)).toEqual(expected);
  for (const cell of [markdown, codeCell]) {
    const html = toHtml(`| a | b |\n| - | - |\n${texts.map((text) => `| ${cell(text)} | end |\n`).join('')}`);
    expect(shown(html.replace(/<\/?code>/g, ''), /<td>(.*)<\/td>\n<td>end</g)).toEqual(expected);
  }
});

test('mermaid-cli draws the example, in full and condensed', async () => {
  const box = sandbox();
  await draw(box, ['--demo'], 'graph.svg');
  expect(box.read('graph.svg')).toContain('Make it a PDF with one page for each order.');
  await draw(box, ['--demo', '--summary'], 'graph.png');
  expect(readFileSync(join(box.project, 'graph.png')).toString('latin1', 1, 4)).toBe('PNG');
});

test("drawing runs none of a clone's Puppeteer settings", async () => {
  const box = sandbox();
  box.write('.puppeteerrc.cjs', "require('node:fs').writeFileSync(__dirname + '/ran', '');");
  await draw(box, ['--demo'], 'graph.svg');
  expect(existsSync(join(box.project, 'ran'))).toBe(false);
});

test('mermaid-cli draws hostile prompts as their text', async () => {
  const box = sandbox();
  box.save(addHostileTurns(box.session()));
  await draw(box, [], 'graph.svg');
  const { nodes } = JSON.parse(box.read('.steerlog/tree.json'));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.setContent(box.read('graph.svg'));
    const labels = await page.locator('.node').allTextContents();
    expect(labels).toHaveLength(HOSTILE_PROMPTS.length * 2);
    for (const { id, title } of nodes.filter((node) => node.title.length <= 64))
      expect(labels.find((label) => label.includes(id)).replaceAll('\u2060', '')).toContain(oneLine(title));
    expect(await page.locator('img, a, script, i, b, em, strong, math').count()).toBe(0);
  } finally {
    await browser.close();
  }
});

test("mermaid-cli draws a large project within Mermaid's default limits", async () => {
  const box = sandbox();
  const session = box.session();
  for (let number = 0; number < 210; number++) session.prompt(`Add page ${number} <${'"#'.repeat(24)}>`).reply('Done.');
  box.save(session);
  await draw(box, ['--full'], 'graph.svg');
  expect(box.read('graph.svg')).toContain('Add page 0 ');
  expect(box.read('graph-2.svg')).toContain('Add page 209 ');
});
