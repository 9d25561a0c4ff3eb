import { join } from 'node:path';
import type { Finder } from '../discover.ts';
import { entriesOf, filesUnder } from '../folders.ts';
import { owns } from '../project.ts';
import { firstCwd } from './first-cwd.ts';

/** Claude Code cuts a longer name and adds a hash. */
const LONGEST_NAME = 200;

const folderName = (path: string): string =>
  path
    .replace(/[^a-zA-Z0-9]/g, '-')
    .slice(0, LONGEST_NAME)
    .toLowerCase();

export const findClaude: Finder = async (base, project, { env }, warn) => {
  const names = project.roots.map(folderName);
  const files: string[] = [];
  const ids = new Set<string>();
  const sessionFolders: [id: string, path: string][] = [];
  for (const { name } of entriesOf(base, warn)) {
    const key = folderName(name);
    const mayBeOurs = project.everywhere || names.some((ours) => key === ours || key.startsWith(`${ours}-`));
    // With CLAUDE_CONFIG_DIR set, a session may have been given a folder of any name.
    if (
      !mayBeOurs &&
      (!env.CLAUDE_CONFIG_DIR || /^(?:[a-z]-)?-/.test(key)) &&
      name !== env.CLAUDE_CODE_PROJECT_DIR_NAME
    )
      continue;
    const folder = join(base, name);
    for (const entry of entriesOf(folder, warn)) {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) sessionFolders.push([entry.name, file]);
      if (!entry.name.endsWith('.jsonl') || entry.isDirectory()) continue;
      // The folder's name is lossy: `shop/admin` and `shop-admin` share one.
      const cwd = await firstCwd(file);
      if (cwd === undefined ? !names.includes(key) : !owns(project, cwd)) continue;
      files.push(file);
      ids.add(entry.name.slice(0, -'.jsonl'.length));
    }
  }
  // A worktree's transcript moves on exit, so its subagents may lie in another folder.
  for (const [id, path] of sessionFolders)
    if (ids.has(id)) files.push(...filesUnder(join(path, 'subagents'), /^agent-.*\.jsonl$/));
  return files;
};
