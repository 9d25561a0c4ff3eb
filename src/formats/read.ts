import type { Input, Reading } from '../model/format.ts';
import type { Warning } from '../model/session.ts';
import { clip } from '../secrets/clip.ts';
import { formatOf, refuseOtherFormat } from './detect.ts';
import { checkEncoding } from './encoding.ts';
import { wordOf } from './loose.ts';

/** All that came of reading one input. */
export interface Read extends Reading {
  warnings: Warning[];
  /** Record types that the reader did not know, with how often each was met. */
  unknownTypes: [type: string, count: number][];
}

const MAX_NAMED_LINES = 1000;

/** Reads an input, or only what was added to it since `earlier`. The result is not masked yet. */
export async function readInput(input: Input, from?: string, earlier?: Read): Promise<Read> {
  const bookmark = earlier?.bookmark && input.continues(earlier.bookmark.cursor) ? earlier.bookmark : undefined;
  const resumed = bookmark && earlier;
  const warnings = [...(resumed?.warnings ?? [])];
  const unknownTypes = new Map(resumed?.unknownTypes);
  const read = await formatOf(input, from)?.load();
  const reading = await read?.(input, {
    earlier: bookmark && resumed && { transcripts: resumed.transcripts, bookmark },
    named: from !== undefined,
    skip: (line, cause) => {
      if (warnings.length < MAX_NAMED_LINES)
        warnings.push({ file: input.name, line, message: `line skipped: ${cause}` });
    },
    unknown: (given) => {
      const type = clip(wordOf(given), 60) || '(no type)';
      unknownTypes.set(type, (unknownTypes.get(type) ?? 0) + 1);
    },
  });
  if (from && unknownTypes.size > 0 && reading?.transcripts.every(({ events }) => events.length === 0))
    refuseOtherFormat(input, from);
  const readBefore = bookmark?.cursor.line ?? 0;
  for (const warning of await checkEncoding(input, reading?.transcripts ?? []))
    if ((warning.line as number) > readBefore && warnings.length < MAX_NAMED_LINES) warnings.push(warning);
  return { transcripts: [], ...reading, warnings, unknownTypes: [...unknownTypes] };
}
