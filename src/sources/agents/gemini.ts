import { join, resolve } from 'node:path';
import { fieldsOf, parseJson } from '../../common/json.ts';
import type { Finder } from '../discover.ts';
import { entriesOf, filesUnder, readText } from '../folders.ts';
import { owns } from '../project.ts';

/** Older clients name a project's folder by the SHA-256 of its path. */
const HASHED = /^[0-9a-f]{64}$/;

export const findGemini: Finder = async (base, project, { cwd }, warn) => {
  const names = entriesOf(base, warn).map(({ name }) => name);
  const { projects } = fieldsOf(parseJson(readText(join(base, '..', 'projects.json')) ?? ''));
  const folderOf = new Map(Object.entries(fieldsOf(projects)).map(([folder, name]) => [name, folder]));
  if (names.some((name) => HASHED.test(name))) {
    const { createHash } = await import('node:crypto');
    for (const folder of [...project.roots.map((root) => resolve(root)), cwd, ...folderOf.values()])
      folderOf.set(createHash('sha256').update(folder).digest('hex'), folder);
  }
  return names.flatMap((name) => {
    const folder = readText(join(base, name, '.project_root'))?.trim() || folderOf.get(name);
    return folder && owns(project, folder) ? filesUnder(join(base, name, 'chats'), /\.jsonl?$/, undefined, warn) : [];
  });
};
