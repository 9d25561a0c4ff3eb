import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SUBCOMMANDS } from '../src/commands/index.ts';

const PAGES = [
  'README.md',
  'SCHEMA.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const prose = readFileSync(page, 'utf8').replace(/```.*?```|`[^`\n]*`/gs, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the manual names every command', () => {
  const page = readFileSync('docs/commands.md', 'utf8');
  expect(SUBCOMMANDS.filter(({ name }) => !page.includes(`\`${name}`))).toEqual([]);
});

// The rules' page shows invented projects.
test.each(PAGES.filter((page) => page !== 'docs/rules.md'))(
  'the source files and npm scripts that %s names exist',
  (page) => {
    const text = readFileSync(page, 'utf8');
    const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
    const stages = readdirSync('src').join('|');
    const own = new RegExp(
      `(?<=[\` ])(?:src/(?:${stages})|test|bench|scripts|\\.ci)/[\\w./-]+\\.(?:ts|sh|json)\\b`,
      'g',
    );
    expect(text.match(own)?.filter((path) => !/NAME/.test(path) && !existsSync(path)) ?? []).toEqual([]);
    const run = [...text.matchAll(/^npm run ([\w:-]+)/gm)].map(([, name]) => name);
    expect(run.filter((name) => !(name in scripts))).toEqual([]);
  },
);
