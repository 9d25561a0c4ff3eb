import type { Fields } from '../../common/json.ts';
import type { Outcome } from '../../model/event.ts';
import { outcomeOf as outcomeInLog } from '../claude/outcome.ts';
import type { Recorder } from '../recorder.ts';
import { verbOf } from '../tools.ts';
import { outcomeOfText } from '../wording.ts';
import type { Lines } from './lines.ts';

// The calls on Claude Code's screen.

const CALL = /^([A-Za-z][\w-]*(?: [A-Z][a-z]+)?|[\w:. -]{1,80} \(MCP\))\((.*)\)(?:…| \w+: .{1,40})?$/s;
/** Tools that the screen shows under another name. */
const SHOWN_AS = new Map([
  ['Update', 'Edit'],
  ['Create', 'Write'],
  ['Search', 'Grep'],
  ['Fetch', 'WebFetch'],
  ['Web Search', 'WebSearch'],
  ['Explore', 'Task'],
  ['Plan', 'Task'],
  ['Reading Plan', 'Read'],
]);
const NO_ANSWER = 'User declined to answer questions';
/** Calls that it shows as a sentence. */
const TOLD_AS = new Map([
  ['Update Todos', 'TodoWrite'],
  ['Updated plan', 'Write'],
  ['Entered plan mode', 'EnterPlanMode'],
  ["User approved Claude's plan", 'ExitPlanMode'],
  ["User answered Claude's questions", 'AskUserQuestion'],
  [NO_ANSWER, 'AskUserQuestion'],
]);
const AGENTS = /^(?:Running )?\d+ (?:[\w:-]+ )?agents(?: finished| launched|…)/;
const SAID_INSTEAD = 'Tool use rejected with user message:';
const DIFF_LINE = /^\d+ ([+-]) {0,2}(.*)/gm;
/** The columns left of a command's further lines, and as many as some versions leave free on the right. */
const COMMAND_MARGINS = 12;

/** The numbered lines of a diff on the screen that have this sign. */
function diffSide(result: string, sign: '+' | '-'): string {
  const lines: string[] = [];
  for (let match = DIFF_LINE.exec(result); match; match = DIFF_LINE.exec(result))
    if (match[1] === sign) lines.push(match[2] as string);
  return lines.join('\n');
}

/** Whether the first word of a line had no room at the end of the line above, so that the screen broke it there. */
export function isWrapped(above: string, line: string, room: number): boolean {
  const words = line.trimStart();
  return above !== '' && words !== '' && above.length + (words.indexOf(' ') + 1 || words.length + 1) > room;
}

/** Some versions mark a wrap with an ellipsis at the screen's edge. */
function withoutWrapMarks(shown: string): string {
  if (!shown.includes('…')) return shown;
  const parts = shown.split(' …\n');
  return parts.map((part) => part.trimEnd()).join(' ');
}

/** On a screen of unknown width every break is taken for a wrap. */
function commandOf(shown: string, width: number): string {
  if (!shown.includes('\n') || shown.includes('<<')) return shown;
  const room = width === Infinity ? 0 : width - COMMAND_MARGINS;
  return shown.split('\n').reduce((command, line, index, lines) => {
    const above = lines[index - 1] as string;
    return `${command}${!above.endsWith('\\') && isWrapped(above, line, room) ? ' ' : '\n'}${line}`;
  });
}

function argumentsOf(tool: string, shown: string, result: string, width: number): Fields {
  const verb = verbOf(tool);
  if (verb === 'shell') return { command: commandOf(withoutWrapMarks(shown), width) };
  const joined = shown.replaceAll('\n', '');
  if (verb === 'edit' && result.startsWith('Wrote '))
    return { path: joined, content: result.replace(/^.*\n?/, '').replace(/^\d+ ?|^… \+\d.*/gm, '') };
  if (verb === 'edit') return { path: joined, new_string: diffSide(result, '+'), old_string: diffSide(result, '-') };
  if (verb === 'read') return { path: joined.split(' · ', 1)[0] };
  if (verb === 'fetch') return { url: /https?:\/\/[^\s"]+/.exec(joined)?.[0] };
  if (verb !== 'search') return { input: shown };
  if (tool === 'List') return { path: joined };
  return {
    pattern: /^pattern: ?"(.*?)"(?:,|$)/.exec(joined)?.[1] ?? joined,
    path: /, ?path: ?"([^"]*)"/.exec(joined)?.[1],
  };
}

/** What a hook says ahead of a call's result. */
const HOOKS_NOTE = /^PreToolUse:\S+ (?:says: |hook )/;
/** How the screen words the failures of file tools. A command may print the same. */
const FILE_ERROR = /^(?:File must be read first|File not found|Invalid tool parameters)/;
/** A first line that is shorter ended by itself. */
const SHORTEST_WRAPPED = 40;

/** The texts under a call as one, starting with the one that tells how it ended. */
export function resultOf(results: string[]): string | undefined {
  if (results.length < 2) return results[0];
  return results.slice(results.findIndex((result) => !HOOKS_NOTE.test(result))).join('\n');
}

function outcomeOf(result: string, isFileTool = false): Outcome {
  if (/^(?:No \(tell Claude|Tool use rejected|Not run · rejected)/.test(result)) return 'declined';
  if (result.startsWith('Denied by auto mode')) return 'denied';
  if (!/^Error\b/.test(result)) return outcomeOfText(result, isFileTool && FILE_ERROR.test(result) ? 'error' : 'ok');
  const text = result.slice('Error: '.length);
  const unwrapped = text.indexOf('\n') < SHORTEST_WRAPPED ? text : text.replaceAll('\n', ' ');
  const inLog = outcomeInLog({ is_error: true }, unwrapped, {});
  return inLog === 'denied' || inLog === 'timeout' ? inLog : outcomeOfText(result, 'error');
}

/** A subagent's steps may stand under the person's words, so only a line that was wrapped goes on. */
function feedbackIn(result: string, width: number): string {
  const lines = result.split('\n');
  const end = lines.findIndex((line, at) => !isWrapped(line, lines[at + 1] ?? '', width - COMMAND_MARGINS));
  return lines
    .slice(0, end + 1)
    .join(' ')
    .slice(SAID_INSTEAD.length);
}

/** False where the message is no call. */
export function addCall(recorder: Recorder, said: string, result: string | undefined, width: number): boolean {
  const told = said[0] === 'U' || said[0] === 'E' ? TOLD_AS.get(/^.*?(?=:?$)/m.exec(said)?.[0] as string) : undefined;
  const { 1: name, 2: shown } = (!told && said.includes('(') && CALL.exec(said)) || [];
  const tool = told ?? (name && (SHOWN_AS.get(name) ?? name));
  if (!tool) return false;
  const isMcp = tool.endsWith('(MCP)');
  // An answer may well start with a function's name.
  if (!told && !isMcp && result === undefined && (verbOf(tool) === 'other' || !/^[A-Z]/.test(tool))) return false;
  const call = recorder.call(undefined, tool, shown === undefined ? {} : argumentsOf(tool, shown, result ?? '', width));
  if (isMcp) call.verb = 'mcp';
  if (said.startsWith(NO_ANSWER)) recorder.result(call, 'declined', result ?? '');
  else if (result !== undefined)
    recorder.result(
      call,
      outcomeOf(result, call.verb === 'edit' || call.verb === 'read'),
      result,
      Number(/^(?:Error: )?Exit code (\d+)/.exec(result)?.[1] ?? 0),
    );
  if (result?.startsWith(SAID_INSTEAD)) recorder.prompt(feedbackIn(result, width), 'decline');
  return true;
}

/** Subagents that run side by side are drawn as the branches of one message. False where the message is another. */
export function addAgents(recorder: Recorder, first: string, body: Lines): boolean {
  if (!(first < ':' || first[0] === 'R') || !AGENTS.test(first)) return false;
  const branches = body.text.split(/^ *[├└]─? /m).slice(1);
  for (const branch of branches) {
    const call = recorder.call(undefined, 'Task', { description: branch.split(/ · |\n/, 1)[0] });
    const result = /⎿ +(.*)/.exec(branch)?.[1] ?? '';
    if (first.includes(' finished')) recorder.result(call, outcomeOf(result), result);
  }
  return branches.length > 0;
}

/** The tool of a result that is drawn with no line for its call, under whatever came before. */
export function toolOfBareResult(result: string): string | undefined {
  if (result[0] === '☐' || result[0] === '☒') return 'TodoWrite';
  return result.startsWith("User rejected Claude's plan") ? 'ExitPlanMode' : undefined;
}

export function addBareResult(recorder: Recorder, result: string): void {
  const tool = toolOfBareResult(result);
  if (tool) recorder.result(recorder.call(undefined, tool, {}), outcomeOf(result), result);
}

/** Of the calls that are folded away, the screen still shows a command that runs or was stopped. */
export function addFolded(recorder: Recorder, summary: string, results: string[]): void {
  const [shown = '', ending = ''] = results;
  if (!shown.startsWith('$ ')) return;
  const call = recorder.call(undefined, 'Bash', { command: commandOf(shown.slice(2), Infinity) });
  const outcome = ending === '' ? 'unknown' : outcomeOf(ending);
  // Esc at the question, and Esc while the command runs, have the same words.
  recorder.result(call, outcome === 'interrupted' && /did not run/i.test(summary) ? 'declined' : outcome, ending);
}
