import { withoutCopies } from '../../src/formats/copies.ts';
import { readInput } from '../../src/formats/read.ts';
import { joinSessions } from '../../src/history/join.ts';
import { followBranches } from '../../src/lineage/branches.ts';
import { bytesInput } from '../../src/sources/input.ts';

export const readText = (text: string | Buffer, from?: string, name = 'input') =>
  readInput(bytesInput(name, Buffer.from(text)), from);

/** What a reader found, in a form that is short to write in a test. */
export function digest({ transcripts }) {
  const sessions = joinSessions(withoutCopies(transcripts));
  const { live } = followBranches(sessions);
  const of = (wanted: string) => sessions.flatMap(({ events }) => events).filter(({ kind }) => kind === wanted);
  const sum = (field: string) => of('usage').reduce((total, usage) => total + usage[field], 0);
  return {
    sessions: sessions.length,
    prompts: of('prompt').map(({ text }) => text),
    abandoned: of('prompt').flatMap((prompt) => (live.has(prompt) ? [] : [prompt.text])),
    replies: of('reply').map(({ text }) => text),
    calls: of('call').map(
      ({ verb, command, path, changes, outcome }) =>
        `${verb} ${command ?? path ?? changes?.[0]?.path ?? '-'}: ${outcome}`,
    ),
    interrupts: of('interrupt').length,
    refusals: of('refusal').length,
    apiErrors: of('api-error').map(({ text }) => text),
    compactions: of('compaction').length,
    tokens: [sum('input'), sum('output'), sum('cacheRead')],
  };
}

export const digestOf = async (text: string | Buffer, from?: string) => digest(await readText(text, from));
