import { type Fields, fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import type { Call, Outcome } from '../../model/event.ts';
import type { Recorder } from '../recorder.ts';
import { outcomeOfStatus } from '../role-messages.ts';
import { outcomeOfText, recordResult, typedText } from '../wording.ts';
import { writtenAnswers } from '../written-answers.ts';

// What the parts of a message say. Sessions and saved chats both hold them as the model's API does.

const ATTACHED_FILES = '--- Content from referenced files ---';
const FROM_CLIENT =
  /^(?:\[?System: |### \[System Note: |Please continue\.$|User has manually exited Plan Mode\.|<state_snapshot>|This is the Gemini CLI\. We are setting up|I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context)/;
const HOUSEKEEPING =
  /^(?:\?$|\/(?:about|auth|chat|commands|compress|directory|docs|editor|extensions|policies|privacy|restore|settings|shortcuts|tools)(?: .{0,40})?$)/;
/** What the client makes the model say after its opening context, a summary or a stop. */
const FILLER =
  /^(?:Got it\. Thanks for the (?:additional )?context!|\[The previous response was interrupted.{0,40}\])$/;
const STEERING = 'User steering update:\n<user_input>';
const OPENING = /^(?:<untrusted_context>\n)?(?:Output: )?/;
const CLOSING = '\n</untrusted_context>';
const SAID_NO = /^(?:Plan rejected\.|User (?:cancelled the plan approval|dismissed ask_user) dialog)/;
/** How older clients word a decline. */
const NOT_ALLOWED = '[Operation Cancelled] Reason: User did not allow';
const TOLD_FOLDER = /(?:working in the directory: |(?:Workspace Directories:\*\*|following directories:)\n +- )(.+)/;

/** Content is a string, one part, or a list of parts. */
export const partsOf = (content: unknown): Fields[] =>
  (Array.isArray(content) ? content : [content]).map((part) =>
    typeof part === 'string' ? { text: part } : fieldsOf(part),
  );

export const wordsIn = (content: unknown): string =>
  stringOf(content) ??
  partsOf(content)
    .map(({ text, thought }) => (thought ? '' : (stringOf(text) ?? '')))
    .join('');

/** The words of a message in the model's role. */
export function addReply(recorder: Recorder, content: unknown): void {
  const words = wordsIn(content).trim();
  if (words.length > 80 || !FILLER.test(words)) recorder.reply(words);
}

/** A message in the user's role. Words typed while the agent works come wrapped, also beside a tool's result. */
export function addUserParts(recorder: Recorder, content: unknown): void {
  const parts = partsOf(content);
  const words = wordsIn(parts.filter(({ text }) => !stringOf(text)?.trimStart().startsWith('<hook_context>')));
  if (words.startsWith(STEERING)) {
    recorder.prompt(words.slice(STEERING.length, words.lastIndexOf('</user_input>')), 'queued');
    return;
  }
  if (parts.some(({ functionResponse }) => functionResponse)) return;
  const [typed = ''] = words.split(ATTACHED_FILES, 1);
  if (!FROM_CLIENT.test(typed.trimStart()) && !HOUSEKEEPING.test(typed)) recorder.prompt(typedText(typed));
}

interface Ending {
  args: unknown;
  response: Fields;
  status?: unknown;
  ts?: number;
}

export function addResult(recorder: Recorder, call: Call, { args, response, status, ts }: Ending): void {
  const wrapped = stringOf(response.error ?? response.output) ?? '';
  const text = wrapped.slice(
    OPENING.exec(wrapped)?.[0].length,
    wrapped.endsWith(CLOSING) ? -CLOSING.length : undefined,
  );
  const stated = outcomeOfStatus(status) ?? (response.error ? 'error' : response.output ? 'ok' : undefined);
  if (stated === undefined) return;
  let outcome: Outcome = stated === 'ok' ? stated : outcomeOfText(text, stated);
  if (outcome === 'interrupted' && text.startsWith(NOT_ALLOWED)) outcome = 'declined';
  let exitCode: number | undefined;
  if (call.verb === 'shell' && outcome === 'ok') {
    exitCode = Number(/^Exit Code: (\d+)$/m.exec(text.slice(-400))?.[1] ?? 0);
    const stop = /^Command was (automatically cancelled because it exceeded|cancelled by user)/m.exec(
      text.slice(0, 200),
    );
    if (stop) outcome = stop[1] === 'cancelled by user' ? 'interrupted' : 'timeout';
  }
  // To the client, a question or a plan has succeeded whatever the person made of it.
  const saidNo = (call.verb === 'plan' || call.verb === 'ask') && SAID_NO.test(text);
  recordResult(recorder, call, saidNo ? 'declined' : outcome, text, exitCode, ts);
  if (call.verb === 'ask')
    recorder.prompt(writtenAnswers(fieldsOf(args).questions, fieldsOf(parseJson(text)).answers), 'answer');
}

/** The folder that the client names to the model in a conversation's first message. */
export function folderToldIn(content: unknown): string | undefined {
  const words = wordsIn(content).slice(0, 2000);
  return words.includes('We are setting up the context') ? TOLD_FOLDER.exec(words)?.[1]?.trim() : undefined;
}

/** On Windows its shell is PowerShell. */
export function markDialect({ events }: Recorder, cwd: string | undefined): void {
  if (cwd?.[1] !== ':') return;
  for (const event of events) if (event.kind === 'call' && event.verb === 'shell') event.dialect = 'powershell';
}
