import { isIncidental, signatureOf } from '../../../checks/run.ts';
import { type Deed, isRoutine, matters, nameOf, newLines } from '../deed.ts';
import { planIn } from '../step.ts';
import { wordsOf } from '../words.ts';
import type { Mistake } from './mistakes.ts';
import { topicsIn, topicsOf } from './topics.ts';

/** The place in a turn's work that a person's words are about. */
export interface Fault {
  deed: Deed;
  /** The edit in which it may have begun. An input only names the edits so far, so a case starts ahead of that one. */
  start: Deed;
  /** The line of it that they fit best. */
  line(): string | undefined;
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
const FEW_EDITS = 3;
/** Of a command, which a transcript keeps whole. */
const MAX_LINES = 300;
/** Shorter lines, such as a closing brace, are everywhere. */
const TELLING = 12;

/** What a deed brought in or took out, line by line. */
function linesOf(deed: Deed): string[] {
  const { changes, command, input = '' } = deed.action.call;
  if (!changes) return (command ?? planIn(deed) ?? input).split('\n', MAX_LINES);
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

export const isProse = ({ edits }: Deed): boolean =>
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
    const line = () => best(lines, (one) => topicsIn(one, found).length + (undone.includes(one) ? 1.5 : 0));
    return [
      {
        deed,
        start: deed,
        line,
        shared,
        isNamed,
        isOnTopic: isNamed || shared.length > 0,
        isUndone: undone.length > 0,
      },
    ];
  });
  const hasCode = faults.some(({ deed }) => !isProse(deed) && deed.edits.length > 0);
  const scoreOf = ({ deed, shared, isNamed, isUndone }: Fault): number => {
    // Notes repeat in plain words what the code does, and so have more of the topics than the code has.
    const weight = deed === culprit ? 5.5 : deed.edits.length === 0 ? 0 : hasCode && isProse(deed) ? -1.5 : 1.5;
    return Math.min(shared.length, 3) + (isNamed ? 5 : 0) + (isUndone ? 2.5 : 0) + weight;
  };
  const fault = best(faults, scoreOf);
  if (!fault || fault.deed.edits.length === 0) return fault;
  const earlier = faults
    .slice(0, faults.indexOf(fault))
    .filter(({ deed }) => deed.edits.length > 0)
    .slice(-FEW_EDITS);
  const begun = earlier.find(({ deed, shared }) => shared.length > 1 || redoes(deed, fault.deed));
  return { ...fault, start: (begun ?? fault).deed };
}

/** It edits the same file, runs the same command, or calls the same tool. */
function redoes({ edits, runs, action }: Deed, faulted: Deed): boolean {
  if (faulted.edits.length > 0) return edits.some((path) => faulted.edits.includes(path));
  if (runs.length === 0) return action.call.tool === faulted.action.call.tool;
  const signatures = new Set(faulted.runs.filter((run) => !isIncidental(run)).map(signatureOf));
  return runs.some((run) => signatures.has(signatureOf(run)));
}

/** The accepted deed that does the faulted one anew, and has most of the words' topics. */
export function findRepair({ accepted, words = '' }: Mistake, faulted: Deed | undefined): Deed[] {
  const topics = topicsOf(words);
  const work = accepted.filter(matters).slice(0, MAX_DEEDS);
  const alike = faulted ? work.filter((deed) => redoes(deed, faulted)) : [];
  // An edit that only adds an import is short, and shows nothing.
  const repair = best(alike, (deed) => {
    const text = linesOf(deed).join('\n');
    return topicsIn(text, topics).length + Math.min(text.length, 200) / 100;
  });
  return repair ? [repair] : work.slice(0, 2);
}
