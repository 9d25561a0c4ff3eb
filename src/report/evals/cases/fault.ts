import { names } from '../../../actions/args.ts';
import { isIncidental } from '../../../checks/run.ts';
import { unique } from '../../../common/collections.ts';
import { remembered } from '../../../common/remembered.ts';
import { type Deed, isRoutine, matters, nameOf, newLines } from '../deed.ts';
import { speechOf } from '../phrases.ts';
import { planIn } from '../step.ts';
import { stemOf, wordsOf } from '../words.ts';
import { PASTED } from './cues.ts';
import type { Mistake } from './mistakes.ts';

/** The place in a turn's work that a person's words are about. */
export interface Fault {
  deed: Deed;
  /** The line of it that they fit best. */
  line?: string;
  /** Those of their topics that the deed has. */
  shared: string[];
  /** They name its file, or object to its command. */
  isNamed: boolean;
  /** They name it, or share a topic with it. */
  isOnTopic: boolean;
  /** The accepted step took a line of it out again. */
  isUndone: boolean;
}

const MAX_DEEDS = 60;
const MAX_TOPICS = 16;
/** Shorter lines, such as a closing brace, are everywhere. */
const TELLING = 12;

const fillers = remembered(() =>
  names(
    'that this these those they them their there then than thats with without from into onto about also just only very really should shouldnt would wouldnt could couldnt have havent been being were wasnt isnt arent doesnt didnt dont cant wont will what when where which while your youre youve lets please instead rather never always again still already because since like want wanted need needed make made using used think feel mean meant said told asked sure right wrong correct thing things something anything some more much many other same here does done doing even ever each every over under after before first okay yeah well maybe actually keep remove change changed changes code file files work works case cases good fine',
  ),
);

/** The stems of the words that tell what a text is about. */
export const topicsOf = (text: string): string[] =>
  unique(
    speechOf(text.slice(0, PASTED))
      .split(' ')
      .filter((word) => word.length > 3 && !fillers().has(word))
      .map(stemOf),
  ).slice(0, MAX_TOPICS);

export function topicsIn(text: string, topics: readonly string[]): string[] {
  const lower = text.toLowerCase();
  return topics.filter((topic) => lower.includes(topic));
}

/** What a deed brought in or took out, line by line. */
function linesOf(deed: Deed): string[] {
  const { changes, command, input = '' } = deed.action.call;
  if (!changes) return (command ?? planIn(deed) ?? input).split('\n');
  return changes.flatMap(({ added, removed }) => [...newLines(added, removed), ...newLines(removed, added)]);
}

/** What an edit has on both of its sides was there before it. */
const wasThere = ({ action: { call } }: Deed, topic: string): boolean =>
  call.changes?.every(
    ({ added = '', removed = '' }) => added.toLowerCase().includes(topic) === removed.toLowerCase().includes(topic),
  ) ?? false;

/** Gives, for a deed, those of its lines that the accepted step took out again. */
function undoneBy(accepted: Deed[]): (deed: Deed) => string[] {
  const keyOf = (path: string, line: string): string => `${path} ${line.trim()}`;
  const gone = new Set(
    accepted
      .slice(0, MAX_DEEDS)
      .flatMap(({ changes }) =>
        changes.flatMap(({ path, added, removed }) =>
          removed ? newLines(removed, added).map((line) => keyOf(path, line)) : [],
        ),
      ),
  );
  return ({ changes }) =>
    gone.size === 0
      ? []
      : changes.flatMap(({ path, added, removed }) =>
          newLines(added, removed).filter((line) => line.trim().length >= TELLING && gone.has(keyOf(path, line))),
        );
}

const isProse = ({ edits }: Deed): boolean =>
  edits.length > 0 && edits.every((path) => path.endsWith('.md') || path.endsWith('.mdx'));

/** Of equals, the first: there the mistake began. */
function best<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(Math.max(...scores))];
}

/** The deed that has most of the words' topics, that they name, that was stopped, or that was then taken back. */
export function findFault({ rejected, accepted, culprit, words = '' }: Mistake): Fault | undefined {
  const topics = topicsOf(words);
  const { namesFile, objectsTo } = wordsOf(words);
  const undoneIn = undoneBy(accepted);
  const work = rejected.filter((deed) => deed.action.call.verb === 'plan' || matters(deed)).slice(-MAX_DEEDS);
  const faults = work.flatMap((deed): Fault[] => {
    const { edits, runs } = deed;
    const isNamed =
      edits.some(namesFile) || runs.some((run) => !isIncidental(run) && objectsTo(run.verb ?? run.program));
    if (!isNamed && (isRoutine(deed) || (deed.action.call.verb === 'plan' && deed !== culprit))) return [];
    const undone = undoneIn(deed);
    const lines = linesOf(deed);
    const found = topicsIn([...edits.map(nameOf), ...lines].join('\n'), topics);
    const fresh = deed === culprit ? found : found.filter((topic) => !wasThere(deed, topic));
    // An edit that mostly carried them over only touched what the words are about.
    const shared = fresh.length * 2 >= found.length ? fresh : [];
    const line = best(lines, (one) => topicsIn(one, found).length + (undone.includes(one) ? 1.5 : 0));
    return [{ deed, line, shared, isNamed, isOnTopic: isNamed || shared.length > 0, isUndone: undone.length > 0 }];
  });
  const hasCode = faults.some(({ deed }) => !isProse(deed) && deed.edits.length > 0);
  const scoreOf = ({ deed, shared, isNamed, isUndone }: Fault): number => {
    // Notes repeat in plain words what the code does, and so have more of the topics than the code has.
    const weight = deed === culprit ? 5.5 : deed.edits.length === 0 ? 0 : hasCode && isProse(deed) ? -1.5 : 1.5;
    return Math.min(shared.length, 3) + (isNamed ? 5 : 0) + (isUndone ? 2.5 : 0) + weight;
  };
  return best(faults, scoreOf);
}

/** The accepted deed that does the faulted one anew, and has most of the words' topics. */
export function findRepair({ accepted, words = '' }: Mistake, faulted: Deed | undefined): Deed[] {
  const topics = topicsOf(words);
  const work = accepted.filter(matters).slice(0, MAX_DEEDS);
  const alike = work.filter(({ edits, runs, action: { call } }) =>
    faulted?.edits.length
      ? edits.some((path) => faulted.edits.includes(path))
      : call.tool === faulted?.action.call.tool &&
        (runs.length === 0 ||
          runs.some(
            (run) =>
              !isIncidental(run) &&
              faulted.runs.some(({ program, verb }) => program === run.program && verb === run.verb),
          )),
  );
  // An edit that only adds an import is short, and shows nothing.
  const repair = best(alike, (deed) => {
    const text = linesOf(deed).join('\n');
    return topicsIn(text, topics).length + Math.min(text.length, 200) / 100;
  });
  return repair ? [repair] : work.slice(0, 2);
}
