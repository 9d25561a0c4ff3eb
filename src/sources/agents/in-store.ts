import type { Fields } from '../../common/json.ts';
import type { Query } from '../../model/format.ts';
import type { Project } from '../../model/project.ts';
import { owns } from '../project.ts';
import { openStore } from '../sqlite.ts';

/** The project's conversations in a store, each as a source of its own. `list` gives their `id` and `directory`. */
export async function conversationsIn(
  path: string,
  project: Project,
  list: (query: Query) => Fields[],
): Promise<string[]> {
  return (await openStore(path))
    .read(list)
    .filter(({ directory }) => typeof directory === 'string' && owns(project, directory))
    .map(({ id }) => `${path}#${id}`);
}
