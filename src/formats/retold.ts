import { isGlobalId, shortHash } from '../common/ids.ts';
import { fieldsOf, listOf, parseJson } from '../common/json.ts';
import type { Call, Event, Outcome } from '../model/event.ts';
import { isCancelledSibling, outcomeOf } from './claude/outcome.ts';
import { NO_RESPONSE } from './claude/work.ts';
import { readOutput } from './codex/outcome.ts';
import { recordForeignResult } from './foreign.ts';
import type { Recorder } from './recorder.ts';
import { recordResult, recordUserText } from './wording.ts';
import { writtenAnswers } from './written-answers.ts';

// SpecStory, Harbor and LoongSuite retell Claude Code's and Codex's sessions. They drop the marks on a record, and keep its words.

/** The model of the messages that Claude Code writes itself. */
export const CLIENTS_MODEL = '<synthetic>';

/** The client's note on trying again and its error on giving up are one refusal. */
export function recordRefusal(recorder: Recorder, text: string): void {
  const last = recorder.events.slice(-8).findLast(({ kind }) => kind === 'prompt' || kind === 'refusal');
  if (last?.kind !== 'refusal') recorder.refusal(text);
}

/** A message of the client's own in an answer's place. `next` is the start of the message after it. */
export function recordClientsMessage(recorder: Recorder, text: string, next: string): void {
  if (text === '' || text === NO_RESPONSE) return;
  if (/^API Error: .{0,200}(?:safeguards flagged|violate our Usage Policy)/.test(text)) recordRefusal(recorder, text);
  // Older clients keep an answer that was cut short as their own.
  else if (next.startsWith('[Request interrupted') && !text.startsWith('API Error')) recorder.reply(text);
  else recorder.apiError(text);
}

const launchesWithText = new WeakSet<Event>();

/** The text of a skill or command that the model called follows the call, once, in the user's role. */
function followsLaunch({ events }: Recorder): boolean {
  for (let index = events.length - 1; index >= Math.max(0, events.length - 8); index--) {
    const event = events[index] as Event;
    if (event.kind !== 'call' || event.tool !== 'Skill' || event.outcome !== 'ok') break;
    if (launchesWithText.has(event)) continue;
    launchesWithText.add(event);
    return true;
  }
  return false;
}

export function recordRetoldText(recorder: Recorder, text: string): void {
  if (text.startsWith('Your response above was stopped by a safety classifier')) recordRefusal(recorder, '');
  else if (text.startsWith('[Request interrupted') || !followsLaunch(recorder)) recordUserText(recorder, text);
}

/** How a call of Claude Code's ended, given that it did not succeed. */
export function claudeFailure(text: string): Outcome {
  return isCancelledSibling(text) ? 'error' : outcomeOf({ is_error: true }, text, {});
}

/** The result of a question lists `"question"="answer"` in a sentence. */
function answersIn(text: string): string[] {
  const end = text.lastIndexOf('". ');
  const [, ...answers] = (end < 0 ? '' : text.slice(0, end)).split('"="');
  return answers.map((answer) => answer.split('", "', 1)[0] as string);
}

function recordClaudeResult(recorder: Recorder, call: Call, stated: Outcome, text: string): void {
  const outcome = stated === 'error' ? claudeFailure(text) : stated;
  const exitCode = outcome === 'ok' ? undefined : Number(/^Exit code (\d+)/.exec(text)?.[1] ?? 0);
  recordResult(recorder, call, outcome, text, exitCode);
  if (outcome !== 'ok' || call.verb !== 'ask') return;
  const questions = listOf(fieldsOf(parseJson(call.input ?? '')).questions);
  if (questions.length > 0) recorder.prompt(writtenAnswers(questions, answersIn(text)), 'answer');
}

/** Ends a call as the reader of its own agent would. */
export function recordRetoldResult(
  recorder: Recorder,
  agent: unknown,
  call: Call | undefined,
  { stated, text, exitCode }: { stated: Outcome; text: string; exitCode: unknown },
): void {
  const output = agent === 'codex' && stated === 'ok' ? readOutput(text) : undefined;
  if (output && output.outcome !== 'ok') recorder.result(call, output.outcome, output.text, output.exitCode);
  else if (call && agent === 'claude-code' && (stated === 'error' || call.verb === 'ask'))
    recordClaudeResult(recorder, call, stated, text);
  else recordForeignResult(recorder, call, stated, text, exitCode);
}

const wordsOf = (event: Event | undefined): string =>
  `${event?.ts}${(event && 'text' in event ? event.text : event?.kind === 'call' && event.command) || ''}`.slice(
    0,
    200,
  );

/**
 * A fork repeats its original's turns with their times, under another session's id. So that they count once, each turn
 * is named by its prompt and by the first thing that followed it, with the times of both.
 */
export function nameTurns(events: Event[]): void {
  const renamed = new Map<string | null | undefined, string>();
  let turn = '';
  let start = 0;
  for (const [index, event] of events.entries()) {
    if (event.kind === 'prompt') {
      const answer = events.slice(index + 1, index + 4).find(({ kind }) => kind !== 'usage');
      const isKnown = event.ts !== undefined && answer?.ts !== undefined;
      turn = isKnown ? shortHash(wordsOf(event)) + shortHash(wordsOf(answer) + turn) : '';
      start = index;
    }
    if (event.kind === 'interrupt') event.callId = renamed.get(event.callId) ?? event.callId;
    if (event.kind === 'rewind') event.to = renamed.get(event.to) ?? event.to;
    else if (turn !== '' && !isGlobalId(event.id)) {
      const id = `${turn}#${index - start}`;
      if (event.kind === 'call' || event.kind === 'prompt') renamed.set(event.id, id);
      event.id = id;
    }
  }
}
