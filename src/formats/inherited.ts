import { isGlobalId, shortHash } from '../common/ids.ts';
import type { Event, Prompt, Reply } from '../model/event.ts';
import type { Transcript } from '../model/session.ts';
import { startOf, withOwnIds } from './records.ts';

// A fork repeats its original's turns. Where its records have no ids that say so, their words must.

interface Turn {
  prompt: Prompt;
  index: number;
  answer?: Reply;
  work: string[];
}

function turnsOf(events: Event[]): Turn[] {
  const turns: Turn[] = [];
  for (const [index, event] of events.entries()) {
    const turn = turns.at(-1);
    if (event.kind === 'prompt') turns.push({ prompt: event, index, work: [] });
    else if (event.kind === 'reply' && turn) turn.answer ??= event;
    else if (event.kind === 'call' && turn) turn.work.push(event.command ?? event.path ?? '');
  }
  return turns;
}

/** The same "yes" may get the same "Done", and only the work tells the two apart. */
const wordsOf = ({ prompt, answer, work }: Turn, asCopied = (text: string) => text): string =>
  [prompt.text, answer?.text ?? '', ...work.filter(Boolean)].map((text) => startOf(asCopied(text))).join('\0');

/** A fork that goes to another folder may have that folder written into the paths that it copied. */
function isCopyOf(turn: Turn, theirs: Turn, from: string | undefined, to: string | undefined): boolean {
  const words = wordsOf(turn);
  if (words === wordsOf(theirs)) return true;
  if (!from || !to || from === to) return false;
  return words === wordsOf(theirs, (text) => text.split(from).join(to));
}

/**
 * Each turn that it begins with becomes a copy of the original's prompt and first answer, known by their ids.
 * `settled` is the original with its final ids, and without the work that it inherited in its turn.
 */
function withOriginalIds(fork: Transcript, original: Transcript, settled: Transcript): Transcript {
  const named = turnsOf(settled.events);
  const own = turnsOf(fork.events);
  const copied: Event[] = [];
  let next = 0;
  const lastRewind = original.events.findLastIndex(({ kind }) => kind === 'rewind');
  for (const [at, theirs] of turnsOf(original.events).entries()) {
    const turn = own[next];
    if (!turn) break;
    if (!isCopyOf(turn, theirs, original.cwd, fork.cwd)) {
      // The original also holds turns that were summarised, undone or never answered. At any other, the two have parted.
      if (next > 0 && theirs.answer && theirs.index > lastRewind) break;
      continue;
    }
    const { prompt, answer } = named[at] as Turn;
    copied.push({ ...turn.prompt, id: prompt.id });
    if (turn.answer && answer) copied.push({ ...turn.answer, id: answer.id });
    next++;
  }
  return next === 0 ? fork : { ...fork, events: copied.concat(fork.events.slice(own[next]?.index ?? Infinity)) };
}

const isUnnamedFork = ({ forkedFrom, subagent, origin, events }: Transcript): boolean =>
  forkedFrom !== undefined &&
  !subagent &&
  origin.distance !== undefined &&
  events.some(({ kind, id }) => kind === 'prompt' && !isGlobalId(id));

export function withoutInherited(transcripts: Transcript[]): Transcript[] {
  const forks = new Set(transcripts.filter(isUnnamedFork));
  if (forks.size === 0) return transcripts;
  const byId = new Map(transcripts.flatMap((transcript) => (transcript.subagent ? [] : [[transcript.id, transcript]])));
  const originals = new Set([...forks].map(({ forkedFrom }) => forkedFrom));
  const done = new Map<Transcript, Transcript>();
  function settled(transcript: Transcript): Transcript {
    if (done.has(transcript)) return done.get(transcript) as Transcript;
    const { id, part, events, forkedFrom = '' } = transcript;
    const named = originals.has(id)
      ? { ...transcript, events: withOwnIds(events, shortHash(id) + shortHash(part)) }
      : transcript;
    // Set ahead, since damaged summaries can make a ring of forks.
    done.set(transcript, named);
    const original = forks.has(transcript) && forkedFrom !== id && byId.get(forkedFrom);
    if (original) done.set(transcript, withOriginalIds(named, original, settled(original)));
    return settled(transcript);
  }
  return transcripts.map(settled);
}
