import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileId, shortId } from '../common/log-line.ts';
import { entriesOf } from '../sources/folders.ts';
import { logFolder, rewriteLog, sessionLogs, sharedLog } from './command-log.ts';
import { dropDerived } from './derived.ts';
import { entryFolder } from './entry.ts';
import { changeLessonChoices, loadLessonChoices } from './lesson-choices.ts';
import { passwordsPath } from './passwords.ts';

const remove = (path: string): void => rmSync(path, { force: true, recursive: true });
const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
const LINE = /^(\[.{19}\] \[[^\]]*\]) \[([\w-]*)\]/;

/** Two sessions can share the short id of the shared log. The lines of one that stays are known by its own log. */
function eraseFromSharedLog(folder: string, sessions: string[]): void {
  const shorts = new Set(sessions.map(shortId));
  const own = new Set(sessions.map((session) => `${fileId(session)}.log`));
  rewriteLog(sharedLog(folder), (text) => {
    const staying = new Set(
      entriesOf(sessionLogs(folder))
        .filter(({ name }) => name.endsWith('.log') && !own.has(name) && shorts.has(shortId(name.slice(0, -4))))
        .flatMap(({ name }) => linesOf(readFileSync(join(sessionLogs(folder), name), 'utf8'))),
    );
    const stays = (line: string): boolean =>
      !shorts.has(LINE.exec(line)?.[2] ?? '') || staying.has(line.replace(LINE, '$1'));
    return linesOf(text).filter(stays).join('');
  });
}

/** Removes these sessions from the command log, and all that was worked out from any session. */
export function eraseTraces(store: string, sessions: string[]): void {
  const folder = logFolder(store);
  eraseFromSharedLog(folder, sessions);
  for (const session of sessions) remove(join(sessionLogs(folder), `${fileId(session)}.log`));
  dropDerived(store);
}

/** Damaged entries, the marks of passwords and the words of forgotten lessons belong to no session, and go only with the whole. */
export function eraseEntries(store: string): void {
  for (const path of [entryFolder(store), logFolder(store), passwordsPath(store)]) remove(path);
  if (Object.keys(loadLessonChoices(store).forgotten).length > 0)
    changeLessonChoices(store, (choices) => Object.assign(choices, { forgotten: {} }));
}
