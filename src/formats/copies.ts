import { groupBy, sumBy } from '../common/collections.ts';
import { remembered } from '../common/remembered.ts';
import type { Event } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';
import { withoutInherited } from './inherited.ts';
import { gistOf, startOf } from './records.ts';
import { withRemainders } from './remainder.ts';

const WITHOUT_ID = 3;
/** So many equal prompts are no accident. With fewer, an answer must be equal too. */
const CONVINCING_PROMPTS = 4;

const distanceOf = ({ origin }: Transcript): number => origin.distance ?? 0;

/** Only then do the two write a prompt or a call in the same words. */
const isAlike = ({ origin: a }: Transcript, { origin: b }: Transcript): boolean =>
  a.sourceType === b.sourceType && a.distance === b.distance;

function startsOf({ events }: Transcript, kind: 'prompt' | 'reply'): string[] {
  const starts: string[] = [];
  for (const event of events) if (event.kind === kind) starts.push(startOf(event.text));
  return starts;
}

const countOf = ({ events }: Transcript, kind: Event['kind']): number =>
  sumBy(events, (event) => Number(event.kind === kind));

/** The nearest that has a prompt. An agent's full record that is gone yields to its thinner one that has gone on since. */
function bestOf(sorted: Transcript[]): Transcript | undefined {
  const [best, ...others] = sorted.filter(({ events }) => events.some(({ kind }) => kind === 'prompt'));
  const present = others.filter(({ isGone }) => !isGone);
  if (!best?.isGone || present.some((other) => isAlike(other, best))) return best;
  const lead = (other: Transcript, kind: Event['kind']): number => countOf(other, kind) - countOf(best, kind);
  return present.find((other) => distanceOf(other) === 1 && (lead(other, 'prompt') || lead(other, 'call')) > 0) ?? best;
}

const lastTimeOf = ({ events, origin }: Transcript): number =>
  origin.notRecorded.includes('times') ? 0 : (events.findLast(({ ts }) => ts !== undefined)?.ts ?? 0);

/** The nearest first, and of those the latest and fullest. */
const byWorth = (a: Transcript, b: Transcript): number =>
  distanceOf(a) - distanceOf(b) ||
  Number(a.isRest ?? false) - Number(b.isRest ?? false) ||
  lastTimeOf(b) - lastTimeOf(a) ||
  b.events.length - a.events.length;

/** Of the tellings of one session id, those of the best one's kind: the latest of each part, with what others add. */
function nearestOf(tellings: Transcript[]): Transcript[] {
  if (tellings.length === 1) return tellings;
  const sorted = tellings.toSorted(byWorth);
  const best = bestOf(sorted);
  const joinedByRecord: Transcript[] = [];
  const parts = new Map<string, [Transcript, ...Transcript[]]>();
  for (const telling of sorted) {
    // Cursor's subagents may be in its transcripts alone, whichever source gave their parent.
    const addsWork = telling.subagent && distanceOf(telling) < 2;
    const isRetold = best !== undefined && telling.origin.sourceType !== best.origin.sourceType;
    const part = telling.subagent ? telling.part.replace(/^[^/]*/, '') : telling.part;
    const known = parts.get(part);
    if (telling.origin.distance === undefined) joinedByRecord.push(telling);
    else if ((isRetold || distanceOf(telling) > distanceOf(best ?? telling)) && !addsWork) continue;
    else if (!known) parts.set(part, [telling]);
    else if (isAlike(telling, known[0])) known.push(telling);
  }
  return [...joinedByRecord, ...[...parts.values()].flatMap(withRemainders)];
}

const callsOf = ({ events }: Transcript): Set<string | undefined> =>
  new Set(events.filter(({ kind }) => kind === 'call').map(gistOf));

/** A copy that has no id is known by its words. */
function withoutUnnamedCopies(transcripts: Transcript[]): Transcript[] {
  const told = transcripts
    .map((transcript) => ({ transcript, prompts: new Set(startsOf(transcript, 'prompt')) }))
    .sort(
      (a, b) =>
        distanceOf(a.transcript) - distanceOf(b.transcript) ||
        b.prompts.size - a.prompts.size ||
        b.transcript.events.length - a.transcript.events.length,
    );
  const calls = remembered(callsOf);
  const holders = new Map<string, typeof told>();
  const copies = new Set<Transcript>();
  for (const telling of told) {
    const prompts = [...telling.prompts];
    const answer = telling.transcript.events.find((event) => event.kind === 'reply');
    const hasAnswer = (other: Transcript, start: string): boolean =>
      startsOf(other, 'reply').some((reply) => reply !== '' && start.startsWith(reply));
    // The same task can be given twice, and answered with the same first words.
    function hasItsCalls(other: Transcript): boolean {
      if (!isAlike(telling.transcript, other)) return true;
      for (const call of calls(telling.transcript)) if (!calls(other).has(call)) return false;
      return true;
    }
    const holdsIt = (other: typeof telling): boolean =>
      prompts.every((prompt) => other.prompts.has(prompt)) &&
      (prompts.length >= CONVINCING_PROMPTS ||
        (hasItsCalls(other.transcript) && hasAnswer(other.transcript, startOf(answer?.text ?? ''))));
    const mayBeCopy = answer !== undefined && distanceOf(telling.transcript) === WITHOUT_ID;
    if (mayBeCopy && holders.get(prompts[0] ?? '')?.some(holdsIt)) copies.add(telling.transcript);
    else for (const prompt of prompts) holders.get(prompt)?.push(telling) ?? holders.set(prompt, [telling]);
  }
  return transcripts.filter((transcript) => !copies.has(transcript));
}

/** The same conversation from two sources counts once, from the source that knows most. */
export function withoutCopies(transcripts: Transcript[]): Transcript[] {
  // In a folder, a subagent's trajectory is read through its parent, and once more as if it were a person's.
  const subagents = new Set(transcripts.flatMap(({ subagent, part }) => (subagent ? [part] : [])));
  const outgrown = new Set(transcripts.flatMap(({ earlierParts = [] }) => earlierParts));
  const placed = transcripts.filter(({ subagent, part }) => (subagent || !subagents.has(part)) && !outgrown.has(part));
  const named = withoutInherited([...groupBy(placed, ({ id }) => id).values()].flatMap(nearestOf));
  return named.length > 1 && named.some((transcript) => distanceOf(transcript) === WITHOUT_ID)
    ? withoutUnnamedCopies(named)
    : named;
}
