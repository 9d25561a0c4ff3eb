import type { Transcript } from '../model/session.ts';
import type { InputOptions } from './input-options.ts';

/** More conversations than this are a whole account's. */
const MANY = 300;

/** V8 lets its heap grow to several times what is live, which over a long stream doubles the peak. */
function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const flag of ['--heap-growing-percent=5', '--optimize-for-size', '--semi-space-growth-factor=1'])
    setFlagsFromString(flag);
}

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
    if (++this.asked === MANY) keepHeapSmall();
    const { since = 0, session, last } = this.options;
    const lastTs = transcript.events.reduce((latest, { ts = 0 }) => Math.max(latest, ts), 0);
    const isWanted =
      lastTs >= Math.max(since, this.latest) &&
      (session === undefined || transcript.id.startsWith(session) || hasTitle(transcript, session));
    if (!isWanted) this.passedOver++;
    else if (last && transcript.events.some(({ kind }) => kind === 'prompt')) this.latest = lastTs;
    return isWanted;
  };
}
