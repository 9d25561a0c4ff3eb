import { existsSync, lutimesSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

/** Two projects, and a link that leads to one and then the other. An editor records the link's name. */
function twoProjects() {
  const box = sandbox();
  const [link, blog] = ['current', 'blog'].map((name) => join(box.home, name));
  mkdirSync(blog);
  const day = (number) => new Date(Date.UTC(2026, 0, number));
  const run = (args, cwd) => box.run(args, { cwd, env: { PWD: cwd } });
  return {
    box,
    link,
    blog,
    run,
    point(target, on) {
      rmSync(link, { force: true });
      symlinkSync(target, link);
      lutimesSync(link, day(on), day(on));
    },
    work: (prompt, on) => box.save(box.session({ name: prompt, cwd: link, start: day(on).toJSON() }).prompt(prompt)),
    prompts: async (cwd) => JSON.parse((await run(['--json'], cwd)).stdout).nodes.map(({ text }) => text),
  };
}

describe('a link that was repointed', () => {
  async function repointed() {
    const projects = twoProjects();
    const { box, link, blog, point, work, prompts } = projects;
    point(box.project, 1);
    work('Add a cart', 2);
    await prompts(link);
    point(blog, 5);
    work('Write a post', 6);
    return projects;
  }

  test("brings neither project the other's sessions, also once it is gone", async () => {
    const { box, link, blog, prompts } = await repointed();
    for (const places of [
      [link, box.project],
      [blog, box.project],
    ]) {
      for (let run = 0; run < 2; run++)
        expect(await Promise.all(places.map(prompts))).toEqual([['Write a post'], ['Add a cart']]);
      rmSync(link, { force: true });
    }
  });

  test('brings none that ended before it led here, though no run had read it', async () => {
    const { link, work, prompts } = await repointed();
    work('Add a coupon', 3);
    for (let run = 0; run < 2; run++) expect(await prompts(link)).toEqual(['Write a post']);
  });

  test('gives a project its own again when it is pointed back', async () => {
    const { box, link, point, work, prompts } = await repointed();
    await prompts(link);
    point(box.project, 8);
    work('Add a footer', 9);
    expect(await prompts(link)).toEqual(['Add a cart', 'Add a footer']);
  });

  test("lets no erasure reach the other's history or artifacts", async () => {
    const { box, link, blog, run, prompts } = await repointed();
    await run([], link);
    const { id } = box.session({ name: 'Add a cart' });
    expect((await run(['history', 'erase', '--yes', '--all-projects', '--session', id], box.home)).code).toBe(0);
    expect(existsSync(join(blog, '.steerlog/tree.json'))).toBe(true);
    await run(['history', 'erase', '--yes', '--project'], link);
    box.save(box.session().prompt('Add a footer'));
    expect(await prompts(box.project)).toEqual(['Add a footer']);
  });
});

test('a link that is left where a project was still gives its sessions', async () => {
  const { box, link, point, work, prompts } = twoProjects();
  mkdirSync(link);
  work('Add a cart', 2);
  await prompts(link);
  const moved = join(box.home, 'market');
  renameSync(link, moved);
  point(moved, 5);
  expect(await prompts(link)).toEqual(['Add a cart']);
});

test("a worktree's folder that another repository uses next brings it none of the first's sessions", async () => {
  const { box, link: worktree, blog, work, prompts } = twoProjects();
  for (const [index, repository] of [box.project, blog].entries()) {
    box.write(join(worktree, '.git'), `gitdir: ${repository}/.git/worktrees/current\n`);
    box.write(join(repository, '.git/worktrees/current/gitdir'), `${worktree}/.git\n`);
    work(`Task ${index}`, index + 1);
    await prompts(repository);
    for (const folder of [worktree, join(repository, '.git/worktrees')]) rmSync(folder, { recursive: true });
  }
  expect([await prompts(box.project), await prompts(blog)]).toEqual([['Task 0'], ['Task 1']]);

  // One that no run saw while the folder stood is not lost to whichever project reads it first.
  work('Write a post', 3);
  await prompts(box.project);
  expect(await prompts(blog)).toEqual(['Task 1', 'Write a post']);
});

test('a link that goes from a repository to one within it takes no session from that', async () => {
  const { box, link, point, prompts } = twoProjects();
  for (const folder of ['.', 'api']) box.write(`${folder}/.git/HEAD`, '');
  const api = join(box.project, 'api');
  const file = box.save(box.session({ cwd: api, start: '2026-01-02' }).prompt('Add a route'));
  utimesSync(file, 1e9, 1e9);
  point(box.project, 1);
  await prompts(link);
  point(api, 5);
  expect(await prompts(link)).toEqual(['Add a route']);
});

test("another project's newer history does not stop a run", async () => {
  const { box, link, point, work, prompts } = twoProjects();
  box.write('../.local/state/steerlog/projects/blog-1/project.json', '{"version":2}');
  point(box.project, 1);
  work('Add a cart', 2);
  expect(await prompts(link)).toEqual(['Add a cart']);
});

test("a copy of a repository does not take a worktree's sessions away from it", async () => {
  const { box, link: worktree, blog: copy, prompts } = twoProjects();
  box.write(join(worktree, '.git'), `gitdir: ${box.project}/.git/worktrees/current\n`);
  for (const repository of [box.project, copy])
    box.write(join(repository, '.git/worktrees/current/gitdir'), `${worktree}/.git\n`);
  box.save(box.session({ cwd: worktree, start: new Date().toJSON() }).prompt('Add a cart'));
  expect((await box.run(['--dir', copy])).stderr).toMatch(/no sessions/i);
  rmSync(worktree, { recursive: true });
  expect(await prompts(box.project)).toEqual(['Add a cart']);
});
