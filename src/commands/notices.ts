import { plural } from '../common/text.ts';
import type { Warning } from '../model/session.ts';
import { describeWarnings } from '../report/warnings.ts';
import type { Context } from './context.ts';

export const WARNINGS_SHOWN = 10;

export function warnOfSkipped({ warn }: Pick<Context, 'warn'>, warnings: Warning[]): void {
  const sentences = describeWarnings(warnings);
  for (const sentence of sentences.slice(0, WARNINGS_SHOWN)) warn(sentence);
  if (sentences.length > WARNINGS_SHOWN)
    warn(`${plural(sentences.length - WARNINGS_SHOWN, 'more file')} had input that was skipped.`);
}

/** Says that the history could not be saved, or where a new one is kept. */
export function noteHistory(
  { warn, note, project, store }: Context,
  { unsaved, isNew }: { unsaved?: string; isNew: boolean },
  hasSessions: boolean,
): void {
  if (unsaved) warn(`The history was not saved. ${unsaved}`);
  else if (isNew && hasSessions) note(`${project.name}'s history is kept, with secrets masked, in ${store}`);
}
