import { isUtf8 } from 'node:buffer';
import { SteerlogError } from '../common/errors.ts';
import type { Input } from '../model/format.ts';
import type { Transcript, Warning } from '../model/session.ts';

/**
 * An editor that saves in a legacy encoding damages every accented letter of the user's words, so such a file is refused.
 * Of a log that is read record by record, only the lines are named: one bad byte must not cost the others.
 */
export async function checkEncoding(input: Input, transcripts: Transcript[]): Promise<Warning[]> {
  const doubtful = new Set<number>();
  for (const { events } of input.store ? [] : transcripts)
    for (const event of events) if (event.kind === 'prompt' && event.text.includes('\uFFFD')) doubtful.add(event.line);
  const warnings: Warning[] = [];
  if (doubtful.size === 0) return warnings;
  if (transcripts[0]?.origin.distance === undefined) {
    const message = 'letters were lost, since the line is not UTF-8. Save the file as UTF-8';
    input.lines((bytes, line) => {
      if (doubtful.has(line) && !isUtf8(bytes)) warnings.push({ file: input.name, line, message });
    });
    return warnings;
  }
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    await input.chunks((bytes) => decoder.decode(bytes, { stream: true }));
    return warnings;
  } catch {
    throw new SteerlogError(
      `${input.name} is not saved as UTF-8, so letters would be lost. Save it as UTF-8 and run again.`,
    );
  }
}
