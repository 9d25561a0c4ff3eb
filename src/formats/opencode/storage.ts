import { type Fields, stringOf } from '../../common/json.ts';
import type { Input, Reader } from '../../model/format.ts';
import { fieldsBeside, readDocument } from '../json-document.ts';
import { wordOf } from '../loose.ts';
import { ORIGINS } from '../origins.ts';
import { transcriptOf } from './session.ts';

// Before SQLite each record was a file under `storage/`. The input is `session/<project>/<session>.json`.

const DEEPEST_SUBAGENT = 20;

/** An id comes from a file, and becomes part of a path. */
const nameOf = (id: unknown): string => (/^[\w-]+$/.test(wordOf(id)) ? wordOf(id) : '-');

/** Ids, and so the files' names, ascend with time. */
function recordsOf(input: Input, kind: 'message' | 'part', owner: unknown): Fields[] {
  const folder = `../../${kind}/${nameOf(owner)}`;
  const names = input.namesBeside?.(folder).filter((name) => name.endsWith('.json')) ?? [];
  return names.map((name) => fieldsBeside(input, `${folder}/${name}`));
}

function rootOf(input: Input, session: Fields): string | undefined {
  let root: string | undefined;
  for (let parent = stringOf(session.parentID), depth = 0; parent && depth < DEEPEST_SUBAGENT; depth++) {
    root = parent;
    parent = stringOf(fieldsBeside(input, `${nameOf(root)}.json`).parentID);
  }
  return root;
}

export const readOpenCodeStorage: Reader = (input, context) => {
  const transcripts = readDocument(input).roots.map((session) => {
    const messages = recordsOf(input, 'message', session.id).flatMap((info, index) => {
      if (info.id) return [{ info, parts: recordsOf(input, 'part', info.id), line: index + 1 }];
      context.skip(index + 1, "that message's file is not valid JSON");
      return [];
    });
    const place = { origin: ORIGINS.openCodeStorage, file: input.name, rootId: rootOf(input, session) };
    return transcriptOf(session, messages, place, context);
  });
  return { transcripts };
};
