import type { Event, Usage } from '../model/event.ts';
import type { Node, Tokens } from '../model/report/tree.ts';
import type { Turn } from '../model/turn.ts';
import { priceOf } from './prices.ts';

const toMillionth = (amount: number): number => Math.round(amount * 1e6) / 1e6;

/** Null when no part is known: unknown is not zero. */
export function totalOf(parts: (number | null | undefined)[]): number | null {
  let total: number | null = null;
  for (const part of parts) if (typeof part === 'number') total = (total ?? 0) + part;
  return total === null ? null : toMillionth(total);
}

export const timeOf = (nodes: Node[]): number | null => totalOf(nodes.map(({ durationMs }) => durationMs));

/** The tokens of some responses, and what they cost. */
export class Bill {
  readonly tokens: Tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  /** Some response has no known price. */
  unpriced: true | undefined;
  private dollars = Number.NaN;

  add(usage: Usage, price: number | undefined): void {
    const { tokens } = this;
    tokens.inputTokens += usage.input;
    tokens.outputTokens += usage.output;
    tokens.cacheReadTokens += usage.cacheRead;
    tokens.cacheWriteTokens += usage.cacheWrite;
    if (price === undefined) this.unpriced = true;
    else this.dollars = (this.dollars || 0) + price;
  }

  /** Null when no response has a price: unknown is not zero. */
  get costUsd(): number | null {
    return Number.isNaN(this.dollars) ? null : toMillionth(this.dollars);
  }
}

/** What each turn, session and model used. Events are many, so one pass over them counts it all. */
export class Meter {
  /** Of the models that used tokens. */
  readonly byModel = new Map<string | null, Bill>();
  readonly models = new Set<string>();
  thinkingBlocks = 0;
  /** Of the turns that were counted since the last `closeSession`. */
  private session = { bill: new Bill(), toolUses: 0 };

  /** Counts a turn's events, or those of a session that has no turn. */
  count(events: readonly Event[]): Bill {
    const bill = new Bill();
    for (const event of events) {
      const { kind } = event;
      if (kind !== 'call' && kind !== 'usage' && kind !== 'reply') continue;
      const { model } = event;
      if (model) this.models.add(model);
      if (kind === 'usage') this.charge(event, bill);
      else if (kind === 'call' && !event.implied) this.session.toolUses++;
    }
    return bill;
  }

  closeSession(): { bill: Bill; toolUses: number } {
    const { session } = this;
    this.session = { bill: new Bill(), toolUses: 0 };
    return session;
  }

  private charge(usage: Usage, turn: Bill): void {
    this.thinkingBlocks += usage.thinking ?? 0;
    // Formats without tokens give empty responses, which only carry the model's name.
    if (usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
    const price = priceOf(usage);
    const name = usage.model ?? null;
    if (!this.byModel.has(name)) this.byModel.set(name, new Bill());
    this.byModel.get(name)?.add(usage, price);
    turn.add(usage, price);
    this.session.bill.add(usage, price);
  }
}

/** The model that answered, not one that a subagent ran on. */
export function modelOf({ events }: Turn): string | null {
  for (const event of events) {
    if ('model' in event && event.model && !event.subagent) return event.model;
  }
  return null;
}

/** A longer silence is a person who is away, with a question or an approval waiting. */
const LONGEST_STEP_MS = 15 * 60_000;

/** The time that the agent worked. Waiting for a person is left out. */
export function durationOf({ prompt, events, session }: Turn): number | null {
  if (session.origin.notRecorded.includes('times')) return null;
  let clock = prompt?.ts;
  let duration: number | null = null;
  for (const event of events) {
    const { kind, ts } = event;
    const until = kind === 'call' ? (event.endTs ?? ts) : ts;
    if (until === undefined) continue;
    const waitsForPerson =
      kind === 'call' && (event.verb === 'ask' || event.verb === 'plan' || event.outcome === 'declined');
    const step = (waitsForPerson ? (ts ?? until) : until) - (clock ?? until);
    duration ??= 0;
    if (kind !== 'prompt' && step > 0 && step <= LONGEST_STEP_MS) duration += step;
    if (clock === undefined || until > clock) clock = until;
  }
  return duration === null ? null : Math.round(duration);
}
