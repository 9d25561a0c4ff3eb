import { GLANCE_BYTES, type Input } from '../../model/format.ts';

// Copilot CLI moves a long log to `events.N.jsonl`, and names that in the first line of the new `events.jsonl`.

const PREVIOUS_FILE = /"previousFile": ?"(events\.\d{1,20}\.jsonl)"/;

/** The files of an input's session, oldest first. Any of them stands for all, so that a folder's are not counted twice. */
export function journalsOf(input: Input): Input[] {
  const isMoved = /events\.\d+\.jsonl$/.test(input.name);
  let journal: Input | undefined = (isMoved && input.beside?.('events.jsonl')) || input;
  const journals = new Map<string, Input>();
  while (journal && !journals.has(journal.name)) {
    journals.set(journal.name, journal);
    const head: string = journal.head(GLANCE_BYTES);
    const previous = head.includes('"session.journal_link"') && PREVIOUS_FILE.exec(head)?.[1];
    journal = previous ? input.beside?.(previous) : undefined;
  }
  return isMoved && journals.size === 1 ? [input] : [...journals.values()].reverse();
}
