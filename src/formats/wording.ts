import type { Call, Outcome } from '../model/event.ts';
import { humanText } from './claude/human.ts';
import { declineReason as claudesReason } from './claude/outcome.ts';
import type { Recorder } from './recorder.ts';

// Formats that retell another agent's session keep that agent's wording, and have no field for what it means.

const DECLINED =
  /^(?:Error: )?(?:The user (?:doesn't want to (?:proceed|take this action)|rejected|chose to skip|dismissed)|User rejected|Tool execution was rejected by the user|\[Operation Cancelled\] Reason: User denied|(?:exec command|patch) rejected by user)/;
const INTERRUPTED =
  /^(?:(?:Exit code \d+\n)?\[Request interrupted by user|\[Operation Cancelled\]|User cancelled the execution|Tool execution aborted|Interrupted(?: by user| ·)|aborted by user)/;
const DENIED =
  /^(?:The user has specified a rule|Tool execution denied by policy|Permission to .{1,400} has been denied)/;
const FAILED =
  /^(?:<tool_use_error>|Error: |Exit code [1-9]|File does not exist|File content \(.{1,30}\) exceeds|File has (?:not been read|been (?:unexpectedly )?modified)|String to replace not found)/;

/** How a call ended, where the text of its result says so. */
export function outcomeOfText(text: string, otherwise: Outcome = 'ok'): Outcome {
  const start = text.slice(0, 600).trimStart();
  if (DECLINED.test(start)) return 'declined';
  if (INTERRUPTED.test(start)) return 'interrupted';
  if (DENIED.test(start)) return 'denied';
  return FAILED.test(start) ? 'error' : otherwise;
}

/** What the person typed when declining. */
function declineReason(text: string): string {
  const marker = /(?:[Tt]he user said|for the rejection|with the following feedback|User feedback):\s/.exec(text);
  const said = marker ? text.slice(marker.index + marker[0].length) : '';
  // Gemini CLI and Claude Code put a note of their own behind it.
  return said && claudesReason('', { userFeedback: said.split('\nThe plan is stored at: ', 1)[0] });
}

/** Claude Code gives one reason to each of the calls that it asked about together. */
function isReasonAgain({ events }: Recorder, reason: string): boolean {
  const last = events.slice(-8).findLast(({ kind }) => kind === 'prompt' || kind === 'reply');
  return last?.kind === 'prompt' && last.via === 'decline' && last.text === reason.trim();
}

/** Ends a call. Where it was declined, the reason in its result is the person's next prompt. */
export function recordResult(
  recorder: Recorder,
  call: Call | undefined,
  outcome: Outcome,
  text: string,
  exitCode?: unknown,
  ts?: number,
): void {
  recorder.result(call, outcome, text, exitCode, ts);
  const reason = outcome === 'declined' ? declineReason(text) : '';
  if (reason !== '' && !(text.includes('the user said:') && isReasonAgain(recorder, reason)))
    recorder.prompt(reason, 'decline');
}

const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|user_info|session_context|hook_context|skill-context|turn_aborted|system_notification|recommended_plugins|skill|subagent_notification|user_shell_command|user_action|codex_delegation|heartbeat)(?: |>(?! \w))|# AGENTS\.md instructions for |Here are the answers the other agent provided\.|_Message from Copilot session )/;
/** What Cursor and Copilot Chat say in the person's place, as when a task in the background ends, and their buttons. */
const IN_THEIR_NAME =
  /^\s*(?:Briefly inform the user about the task result|Perform any necessary follow-up actions|The (?:beginning of the )?above subagent result is already visible|You are the forked subagent|If the available MCP tools do not fully support|Execute the selected diff-tab|(?:Your previous response was interrupted\. Continue from where you left off|Start multitasking|Issue reproduced, please proceed|The issue has been fixed\. Please clean up the instrumentation)\.?\s*$|\[Terminal \S+ notification: |<!-- vscode-(?:request-)?hidden-from-transcript -->|@agent (?:Try Again\s*$|(?:Continue|Pause|Cancel|Enable|Accepted|Dismissed): "))/;
const CODEX_REQUEST = '## My request for Codex:';

/** The Build button of a plan in Cursor sends this, under the plan's name. */
const isPlanButton = (text: string): boolean =>
  text.trimEnd().endsWith('completed all the to-dos.') &&
  /^(?:.*\n+)?Implement the plan as specified, it is attached for your reference\./.test(text.trimStart());

export const isSaidForThem = (text: string): boolean => IN_THEIR_NAME.test(text) || isPlanButton(text);

/** What a person said in a message of any agent's; empty when a program wrote all of it. */
export function typedText(raw: string): string {
  const start = raw.indexOf('<user_query>');
  const end = start < 0 ? -1 : raw.lastIndexOf('</user_query>');
  const query = end > start ? raw.slice(start + '<user_query>'.length, end) : undefined;
  if (isSaidForThem(query ?? raw)) return '';
  if (query !== undefined) return query;
  if (raw.startsWith('# ') && raw.includes(CODEX_REQUEST))
    return raw.slice(raw.lastIndexOf(CODEX_REQUEST) + CODEX_REQUEST.length);
  return INJECTED.test(raw) ? '' : humanText(raw);
}

/** A message in the user's role, which may be a prompt, the mark of an interrupt, or a program's. */
export function recordUserText(recorder: Recorder, raw: string): void {
  if (/^\s*(?:\[Request interrupted by user|<turn_aborted>)/.test(raw)) recorder.interrupt();
  else if (raw.trimStart().startsWith('This session is being continued from')) recorder.compaction();
  else recorder.prompt(typedText(raw), raw.includes('<command-name>') ? 'slash' : 'typed');
}
