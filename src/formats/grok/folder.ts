import { fieldsOf, stringOf } from '../../common/json.ts';
import { percentDecoded } from '../../common/uri.ts';
import type { Input } from '../../model/format.ts';
import { fieldsBeside } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import type { Description } from '../recorder.ts';

/** A subagent's folder lies beside its parent's, and only the parent's says that they belong together. */
const spawnerOf = (input: Input, id: string | undefined): string | undefined =>
  input.namesBeside?.('..').find((session) => input.beside?.(`../${session}/subagents/${id}/meta.json`));

/** What the session's folder tells: `sessions/<working folder>/<id>/`. */
export function describe(input: Input): Description {
  const [, folder = '', named] = /[\\/]sessions[\\/]([^\\/]+)[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(input.name) ?? [];
  const summary = fieldsBeside(input, 'summary.json');
  const info = fieldsOf(summary.info);
  const id = stringOf(info.id) ?? named;
  const parent = stringOf(summary.parent_session_id);
  const kinship = wordOf(summary.session_kind).startsWith('subagent')
    ? { id: spawnerOf(input, id) ?? parent ?? id, part: id, subagent: true as const }
    : { id, forkedFrom: parent };
  return {
    ...kinship,
    file: input.name,
    cwd:
      input.beside?.('../.cwd')?.text().trim() ?? (folder.includes('%') ? percentDecoded(folder) : stringOf(info.cwd)),
    title: stringOf(summary.generated_title ?? summary.title ?? summary.session_summary),
  };
}
