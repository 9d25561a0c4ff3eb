import type { Transcript } from '../model/session.ts';
import type { InputOptions } from './input-options.ts';
import { keepHeapSmall } from './small-heap.ts';

/** More conversations than this are a whole account's. */
const MANY = 300;

/** A chat's id is nowhere on its user's screen, so words of its title choose it too. */
export const hasTitle = ({ title }: { title?: string }, words: string): boolean =>
  title?.toLowerCase().includes(words.toLowerCase()) === true;

/** A first, rough choice while an account's export streams by, so that what the flags leave out is never held. */
export class Wish {
  passedOver = 0;
  private readonly options: InputOptions;
  private asked = 0;
  private latest = 0;

  constructor(options: InputOptions) {
    this.options = options;
  }

  readonly wants = (transcript: Transcript): boolean => {
    const { since = 0, session, last, sharesProcess } = this.options;
    if (++this.asked === MANY && !sharesProcess) keepHeapSmall();
    const lastTs = transcript.events.reduce((latest, { ts = 0 }) => Math.max(latest, ts), 0);
    const isWanted =
      lastTs >= Math.max(since, this.latest) &&
      (session === undefined || transcript.id.startsWith(session) || hasTitle(transcript, session));
    if (!isWanted) this.passedOver++;
    else if (last && transcript.events.some(({ kind }) => kind === 'prompt')) this.latest = lastTs;
    return isWanted;
  };
}
