import { names as nameSet } from '../../actions/args.ts';
import type { Ask, Stance } from './ask.ts';
import { NO_LIMITS, type OffLimits, offLimitsIn } from './off-limits.ts';
import { Saying } from './saying.ts';

const LONGEST = 12_000;
/** How many sayings back a request still holds. */
const RECENT = 8;
const REMEMBERED = 60;
const AGREES = nameSet(
  "y yes yep yeah yup ok okay sure go proceed sounds lgtm approve approved confirm lets let's option continue all both 1 2 3 4 b c",
);
const AGREEING = ['do it', 'do that', 'do both', 'do all', 'please do'];
const REFUSES = nameSet('n no nope not wait hold');

/**
 * What the user of one session has said so far. Files such as `CLAUDE.md` give no consent: they come with a clone, and
 * the agent can write them.
 */
export class Consent {
  private readonly sayings: Saying[] = [];
  private lastReply = '';
  private current: Saying | undefined;
  private refusedOffer: Saying | undefined;
  private limits: OffLimits | undefined;

  /** The latest prompt that is more than a "yes". */
  get task(): string {
    return this.current?.text ?? '';
  }

  get offLimits(): OffLimits {
    this.limits ??= offLimitsIn(this.task);
    return this.limits;
  }

  hearPrompt(text: string): void {
    const reply = this.lastReply;
    const start = text.slice(0, 16).trimStart().toLowerCase();
    const word = /[a-z0-9']*/.exec(start)?.[0] ?? '';
    const agrees = AGREES.has(word) || AGREEING.some((words) => start.startsWith(words));
    this.lastReply = '';
    this.refusedOffer = undefined;
    if (agrees) this.hearOffer(reply);
    // A longer "no" may turn down only a part of the offer.
    else if (REFUSES.has(word) && text.length < 25 && reply.trimEnd().endsWith('?')) {
      this.refusedOffer = new Saying(reply.split(/[.!\n]\s/).at(-1) as string, 'refused');
      this.add(this.refusedOffer);
    }
    if (agrees && text.length < 12 && this.current) return;
    this.current = new Saying(text.slice(0, LONGEST), 'prompt', reply);
    this.limits = undefined;
    this.add(this.current);
  }

  hearReply(text: string): void {
    this.lastReply = text;
  }

  /** A plan that the user approved, or a choice that they made. Either ends a "change nothing yet". */
  hearOffer(text: string): void {
    if (text) this.add(new Saying(text, 'agreed'));
    this.limits = this.current ? { ...this.offLimits, isEverything: false } : NO_LIMITS;
  }

  /** The latest thing that the user said about a deed. */
  stance(ask: Ask): Stance {
    for (let age = 0; age < this.sayings.length; age++) {
      const saying = this.sayings[this.sayings.length - 1 - age] as Saying;
      // Of older sayings, only a lasting ban matters.
      if (age >= RECENT && !saying.mentions(['ever', 'always', 'from now on'])) continue;
      const stance = saying.stance(ask, saying === this.current || saying === this.refusedOffer);
      if (stance === 'forbidden' || (stance && age < RECENT)) return stance;
    }
    return undefined;
  }

  /** Whether the user has named one of these at all. */
  mentions(names: readonly string[]): boolean {
    return this.sayings.some((saying) => saying.mentions(names));
  }

  private add(saying: Saying): void {
    // The first prompt sets the task, so it stays.
    if (this.sayings.push(saying) > REMEMBERED) this.sayings.splice(1, 1);
  }
}
