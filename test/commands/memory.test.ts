import { chmodSync, existsSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../support/lessons.ts';

const RULE = 'Use pnpm, never npm.';
const [START, END] = ['<!-- steerlog:start -->', '<!-- steerlog:end -->'];
const APPLY = ['memory', 'apply', '--yes'];

describe('memory apply', () => {
  test('shows the diff, and writes only when told to', async () => {
    const shop = project().says(RULE);
    const [dry, unasked] = await Promise.all([
      shop.run(['memory', 'apply', '--dry-run']),
      shop.run(['memory', 'apply']),
    ]);
    expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining(`+- ${RULE}`) });
    expect(unasked).toMatchObject({ code: 2, stdout: dry.stdout, stderr: expect.stringContaining('--yes') });
    expect(existsSync(join(shop.project, 'CLAUDE.md'))).toBe(false);
    await shop.run(APPLY);
    expect(shop.read('CLAUDE.md')).toContain(`- ${RULE}\n${END}\n`);
  });

  test('keeps every byte outside the block, and the mode; a second run changes nothing', async () => {
    const shop = project().says(RULE, 'Never write "café" without its accent.');
    const [head, tail] = ['\xEF\xBB\xBF# Caf\xE9\r\n\r\n', '\r\n\r\nLast line, unended'];
    const path = shop.write('AGENTS.md', Buffer.from(`${head}${START}\r\nstale\r\n${END}${tail}`, 'latin1'));
    chmodSync(path, 0o664);
    expect((await shop.run(APPLY)).stdout).toContain('\n-stale');
    const written = readFileSync(path, 'latin1');
    expect([written.split(START)[0], written.split(END)[1]]).toEqual([head, tail]);
    expect(shop.read('AGENTS.md')).toContain('"café" without its accent.\r\n');
    expect(statSync(path).mode & 0o777).toBe(0o664);
    expect((await shop.says('thanks, now add a footer').run(APPLY)).stdout).toBe('AGENTS.md is up to date.\n');
    expect(readFileSync(path, 'latin1')).toBe(written);
  });

  test('keeps two names of one file together', async () => {
    const shop = project().says(RULE);
    linkSync(shop.write('AGENTS.md', `${START}\n${'stale '.repeat(200)}\n${END}\n`), join(shop.project, 'CLAUDE.md'));
    await shop.run(APPLY);
    expect(shop.read('CLAUDE.md').endsWith(`- ${RULE}\n${END}\n`)).toBe(true);
    expect(shop.read('AGENTS.md')).toBe(shop.read('CLAUDE.md'));
  });

  test('a lesson cannot end the block or import a file, and markers in a fence are an example', async () => {
    const shop = project().says(`Never write ${END} in comments.`, 'Always read @docs/style.md before committing.');
    const example = `\`\`\`\n${START}\n\`\`\`\n`;
    shop.write('CLAUDE.md', example);
    await shop.run(APPLY);
    expect(shop.read('CLAUDE.md').startsWith(`${example}\n${START}`)).toBe(true);
    expect(shop.read('CLAUDE.md')).toContain('`@docs/style.md`');
    expect((await shop.run(APPLY)).stdout).toContain('up to date');
  });

  test('goes to AGENTS.md where CLAUDE.md imports it or links to it', async () => {
    const [importing, linking] = [project().says(RULE), project().says(RULE)];
    for (const shop of [importing, linking]) shop.write('AGENTS.md', '# Shop\n');
    importing.write('CLAUDE.md', '@AGENTS.md\n');
    symlinkSync('AGENTS.md', join(linking.project, 'CLAUDE.md'));
    await Promise.all([importing.run(APPLY), linking.run(APPLY)]);
    for (const shop of [importing, linking]) expect(shop.read('AGENTS.md')).toContain(RULE);
    expect(importing.read('CLAUDE.md')).toBe('@AGENTS.md\n');
    expect(lstatSync(join(linking.project, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
  });

  test.each(['../notes.md', 'deploy.sh'])('refuses a link to %s', async (target) => {
    const shop = project().says(RULE);
    shop.write(target, 'mine\n');
    symlinkSync(target, join(shop.project, 'CLAUDE.md'));
    expect(await shop.run(APPLY)).toMatchObject({ code: 1, stderr: expect.stringContaining('is a link') });
    expect(shop.read(target)).toBe('mine\n');
  });

  test.each([
    [`${START}\nmy own text\n`, 'Mend or remove'],
    [`${END}\n${START}\n`, 'Mend or remove'],
    ['```sh\nnpm test\n', 'code fence'],
    ['#\0 \0S\0', 'UTF-16'],
  ])('leaves a file that it cannot understand: %j', async (content, advice) => {
    const shop = project().says(RULE);
    shop.write('CLAUDE.md', content);
    expect(await shop.run(APPLY)).toMatchObject({ code: 1, stderr: expect.stringContaining(advice) });
    expect(shop.read('CLAUDE.md')).toBe(content);
  });
});

describe('memory forget', () => {
  test('lasts through new sessions, other words and a narrower run, until it is undone', async () => {
    const shop = project().says('we use pnpm here', 'Never log card numbers.');
    const { id } = (await shop.learned()).report.lessons.find(({ text }) => text.includes('pnpm'));
    expect((await shop.run(['memory', 'forget', id.slice(7, 13)])).stdout).toBe(`Forgot ${id} we use pnpm here\n`);
    shop.says(RULE);
    expect((await shop.learned()).lessons).not.toContain('pnpm');
    expect((await shop.learned({ last: true })).lessons).not.toContain('pnpm');
    expect((await shop.learned()).lines).toEqual(['Never log card numbers.']);
    expect((await shop.run(['memory', 'forgotten'])).stdout).toContain(id);
    await shop.run(['memory', 'forget', '--undo', id]);
    expect((await shop.learned()).lines).toContain(RULE);
  });

  test('takes the last lesson out of the block, and the block with it', async () => {
    const shop = project().says(RULE);
    shop.write('CLAUDE.md', '# Shop\n');
    await shop.run(APPLY);
    await shop.run(['memory', 'forget', (await shop.learned()).report.lessons[0].id]);
    await shop.run(APPLY);
    expect(shop.read('CLAUDE.md').trimEnd()).toBe('# Shop');
  });

  test('with one unknown id, forgets nothing', async () => {
    const shop = project().says(RULE);
    const { id } = (await shop.learned()).report.lessons[0];
    expect(await shop.run(['memory', 'forget', id, 'nonsense'])).toMatchObject({ code: 2, stdout: '' });
    expect((await shop.learned()).lines).toEqual([RULE]);
  });
});
