import { type Fields, fieldsOf, parseJson } from '../common/json.ts';
import type { Redacted } from '../model/gate.ts';
import { readText } from '../sources/folders.ts';
import { judgeCachePath } from './derived.ts';
import { refuseNewer, writeStored } from './store.ts';

const VERSION = 1;
const ANSWERS_KEPT = 20_000;

/** By a hash of the endpoint, model and question. They can be asked for again, so a damaged file counts as empty. */
export function loadAnswers(store: string): Map<string, Fields> {
  const { version, answers } = fieldsOf(parseJson(readText(judgeCachePath(store)) ?? ''));
  refuseNewer(judgeCachePath(store), version, VERSION);
  return new Map(Object.entries(fieldsOf(answers)).map(([key, answer]) => [key, fieldsOf(answer)]));
}

export function saveAnswers(store: string, fresh: Map<string, Redacted<Fields>>): void {
  const answers = Object.fromEntries([...loadAnswers(store), ...fresh].slice(-ANSWERS_KEPT));
  writeStored(judgeCachePath(store), VERSION, { answers });
}
