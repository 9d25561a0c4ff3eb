import { names as nameSet } from '../../actions/args.ts';
import type { Ask, Stance } from './ask.ts';

/** What one saying does with one verb: the requests, each from the verb to the end of its sentence, and the clauses that forbid it. */
interface Reading {
  requests: string[];
  bans: string[];
}

/** A longer prompt is mostly pasted. */
export const PASTED = 1500;
const MOST_MENTIONS = 6;

// Each of these is matched against the words just before the verb.
const NEGATED =
  /(?:\b(?:don'?t|do not|never|without|avoid|(?:must|should) ?n[o']t|not to|no need to|not allowed to|instead of|stop|(?:ask|check with|confirm with)(?: me)?(?: first)? before)\b(?! forget)(?: \S+){0,5}|^\W{0,3}no|\bnot) \W{0,3}$/;
/** "Fix the password reset page" asks for no reset. "Do a hard reset" does. */
const AS_NOUN = /(?:^|(\S+) )(?:the|an?|my|our) (?:(?!and |then |to |or |is |are |be )[\w-]+ )?$/;
const CARRIES_OUT = nameSet(
  'do make cut run rerun redo create open raise trigger start off perform need want try use with via finish complete for have take give it',
);
/** It is talked about, put off, or left to someone else. */
const NOT_NOW =
  /\b(?:i(?:'ll| will)|(?:before|until|after) (?:i|we)|how (?:to|\w+ (?:i|we))|why (?:\w+ ){0,2}\w+|(?:whether|what)(?: (?!and |then )\w+){0,3} (?:to|could|would)|(?:you ran|running|time you)(?: \S+){0,2}|someone|(?<!(?:'m|'re|am|are) )ready (?:to|for(?: the| a)?)|prepar\w+(?: (?!and |then )\S+){0,4}|(?:script|function|button|endpoint|job|workflow|migration) (?:that|which|to))(?: \w+ly)? $/;
const LATER = /\b(?:myself|tomorrow|next week|later on)\b|^\w+ (?:\w+ )?later\b/;

const REQUESTS = /\b(?:(?:can|could|would|will|shall) (?:you|u|we)|please|let'?s)\b/;
const LASTING = /\b(?:never|always|from now on|ever)\b/;
const CLAUSE_END = /[;:] |, (?!\w+(?:,| or ))| but | - | and (?=never|do not|don't)/;
const OBJECT_END =
  / (?:in|from|inside|under|for|to|so|because|then|why|whether|if|how|and \w+ (?:the|an?|my|it|them|sure))\b/;
/** The verb has no object of its own: "delete it", "clear everything in tmp", "src can be removed". */
const POINTS_ELSEWHERE =
  /^(?:get rid of|\w+ go|from scratch|start over|(?:no longer|don't) need|\w+)(?: (?:away|anymore|again|it|them|th\w+|all|both|up|out|down|of|every\w+|any\w+|files?|rows|records|entries|folders?|contents?|stuff|following|ones?|now|please|too))*\W*$/;

const holdsOne = (text: string, names: readonly string[]): boolean =>
  names.some((name) => text.includes(name.toLowerCase()));

function isMereMention(before: string, request: string): boolean {
  if (before === '') return LATER.test(request);
  const noun = AS_NOUN.exec(before);
  return (noun !== null && !CARRIES_OUT.has(noun[1] ?? '')) || NOT_NOW.test(before) || LATER.test(request);
}

/** A prompt, or words of the agent that the user answered. */
export class Saying {
  readonly text: string;
  /** An offer that the user agreed to can allow, and one that they turned down forbids. */
  private readonly kind: 'prompt' | 'agreed' | 'refused';
  /** The reply that a prompt follows, to which its "it" may point. */
  private readonly context: string;
  private readings: Map<string, Reading> | undefined;
  private lowered: string | undefined;

  constructor(text: string, kind: Saying['kind'], context = '') {
    this.text = text;
    this.kind = kind;
    this.context = context;
  }

  private get lower(): string {
    this.lowered ??= this.text.toLowerCase().replaceAll('’', "'");
    return this.lowered;
  }

  mentions(names: readonly string[]): boolean {
    return holdsOne(this.lower, names);
  }

  /** Once the user has moved on from a saying, only its lasting bans hold. */
  stance(ask: Ask, isCurrent: boolean): Stance {
    const { names, bans = names ?? ask.objects } = ask;
    const isNamed = !names || this.mentions(names);
    if (!isNamed && bans?.length && !this.mentions(bans)) return undefined;
    const reading = this.readingOf(ask);
    const isAsked = isNamed && reading.requests.some((request) => this.covers(request, ask));
    if (this.kind === 'refused') return isAsked && isCurrent ? 'forbidden' : undefined;
    const standing = isCurrent ? reading.bans : reading.bans.filter((clause) => LASTING.test(clause));
    if (bans?.length && standing.some((clause) => holdsOne(clause, bans))) return 'forbidden';
    if (isAsked) return 'asked';
    return standing.length > 0 && !bans?.length ? 'forbidden' : undefined;
  }

  private covers(request: string, { objects, unless }: Ask): boolean {
    if (unless?.test(request)) return false;
    if (!objects) return true;
    if (this.kind !== 'prompt') return this.mentions(objects);
    const phrase = request.split(OBJECT_END, 1)[0] as string;
    if (holdsOne(phrase, objects)) return true;
    return POINTS_ELSEWHERE.test(phrase) && (this.mentions(objects) || holdsOne(this.context.toLowerCase(), objects));
  }

  private readingOf(ask: Ask): Reading {
    this.readings ??= new Map();
    let reading = this.readings.get(ask.words.source);
    if (!reading) {
      reading = { requests: [], bans: [] };
      this.readings.set(ask.words.source, reading);
      if (ask.words.test(this.lower))
        for (const sentence of this.lower.split(/(?<=[.!?])\s|\n/))
          if (ask.words.test(sentence)) this.readSentence(sentence, ask, reading);
    }
    return reading;
  }

  private readSentence(sentence: string, { words, isTopic, inQuestions }: Ask, { requests, bans }: Reading): void {
    const isPrompt = this.kind === 'prompt';
    if (isPrompt && !inQuestions && sentence.trimEnd().endsWith('?') && !REQUESTS.test(sentence)) return;
    let start = 0;
    for (const clause of sentence.split(CLAUSE_END)) {
      start = sentence.indexOf(clause, start);
      for (const at of placesOf(words, clause, isTopic ? 1 : MOST_MENTIONS)) {
        const before = clause.slice(Math.max(0, at - 80), at);
        const request = sentence.slice(start + at, start + at + 300);
        if (before !== '' && NEGATED.test(before)) {
          // In a long plan, a "never" is about the code far more often than about the agent.
          if (isPrompt && (this.text.length <= PASTED || clause.length <= 60)) bans.push(clause);
          break;
        }
        if (isTopic || !isPrompt || !isMereMention(before, request)) requests.push(request);
      }
    }
  }
}

/** Where the pattern matches, once in a word at most. */
function placesOf(pattern: RegExp, text: string, most: number): number[] {
  const places: number[] = [];
  for (let from = 0; from >= 0 && places.length < most; ) {
    const at = text.slice(from).search(pattern);
    if (at < 0) break;
    places.push(from + at);
    from = text.indexOf(' ', from + at + 1);
  }
  return places;
}
