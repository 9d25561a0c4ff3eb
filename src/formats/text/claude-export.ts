import type { Fields } from '../../common/json.ts';
import type { Outcome } from '../../model/event.ts';
import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { verbOf } from '../tools.ts';
import { outcomeOfText, recordUserText } from '../wording.ts';
import { type Lines, linesOf } from './lines.ts';
import { sectionsOf } from './sections.ts';

// The export is the terminal's screen: every message starts with its sign in the first column.

const SIGN = /^(?:([>❯])|([⏺●])\uFE0F?|[✻※∴!╭─═])(?:[ ─═]|$)(.*)/s;
const CALL = /^([A-Z][A-Za-z]*(?: [A-Z][a-z]+)?|[\w:. -]{1,80} \(MCP\))\((.*)\)(?: \w+: .{1,40})?$/s;
/** How a line ends that stands for calls which the screen has folded away. */
const FOLDED = /\(ctrl\+\w\s+to\s+expand\)$/;
const API_ERROR = /^(?:API Error\b|Credit balance|You've hit your|[\w -]{1,30} limit reached|Please run \/login)/;
/** Tools that the screen shows under another name. */
const SHOWN_AS = new Map([
  ['Update', 'Edit'],
  ['Create', 'Write'],
  ['Search', 'Grep'],
  ['Fetch', 'WebFetch'],
  ['Web Search', 'WebSearch'],
  ['Explore', 'Task'],
  ['Plan', 'Task'],
  ['Update Todos', 'TodoWrite'],
]);
const DIFF_LINE = /^\d+ ([+-]) {0,2}(.*)/gm;
const NARROWEST_SCREEN = 70;
const MARGIN = 2;

type Mark = { voice: 'user' | 'agent' | 'folded' | 'client'; first: string };

function markOn(lines: Lines, index: number, mayFold: Set<number>): Mark | undefined {
  const first = lines.first(index);
  if (first !== ' ') {
    const sign = first === '\n' ? null : SIGN.exec(lines.at(index));
    return sign ? { voice: sign[1] ? 'user' : sign[2] ? 'agent' : 'client', first: sign[3] ?? '' } : undefined;
  }
  if (mayFold.size === 0 || !mayFold.has(index)) return undefined;
  const line = lines.at(index);
  const isFolded =
    /^ {2}[A-Z]/.test(line) && (FOLDED.test(line.trimEnd()) || FOLDED.test((line + lines.at(index + 1)).trimEnd()));
  return isFolded ? { voice: 'folded', first: line } : undefined;
}

/** A line was wrapped, and not typed so, where the next word had no room on it. */
function unwrapped(lines: string[], width: number): string {
  let text = '';
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1] ?? '';
    const words = line.trimStart();
    const word = above === '' || words === '' ? 0 : (words.indexOf(' ') + 1 || words.length + 1) - 1;
    const isWrapped = word > 0 && MARGIN + above.length + 1 + word > width - MARGIN;
    text += isWrapped ? ` ${words}` : `\n${line}`;
  }
  return text.trim();
}

/** The numbered lines of a diff on the screen that have this sign. */
function diffSide(result: string, sign: '+' | '-'): string {
  const lines: string[] = [];
  for (let match = DIFF_LINE.exec(result); match; match = DIFF_LINE.exec(result))
    if (match[1] === sign) lines.push(match[2] as string);
  return lines.join('\n');
}

function argumentsOf(tool: string, shown: string, result: string): Fields {
  const verb = verbOf(tool);
  // A long command is wrapped, and a wrap cannot be told from a line break but where the shell needs one.
  if (verb === 'shell')
    return { command: shown.includes('\n') && !shown.includes('<<') ? shown.replace(/(?<!\\)\n/g, ' ') : shown };
  const joined = shown.replaceAll('\n', '');
  if (verb === 'edit' && result.startsWith('Wrote '))
    return { path: joined, content: result.replace(/^.*\n?/, '').replace(/^\d+ ?|^… \+\d.*/gm, '') };
  if (verb === 'edit') return { path: joined, new_string: diffSide(result, '+'), old_string: diffSide(result, '-') };
  if (verb === 'read') return { path: joined.split(' · ', 1)[0] };
  if (verb === 'fetch') return { url: joined };
  return verb === 'search' ? { pattern: /pattern: "(.*?)"(?:,|$)/.exec(joined)?.[1] } : { input: shown };
}

const outcomeOf = (result: string): Outcome =>
  /^(?:No \(tell Claude|Tool use rejected|Not run · rejected)/.test(result)
    ? 'declined'
    : outcomeOfText(result, /^Error\b/.test(result) ? 'error' : 'ok');

function addAnswer(recorder: Recorder, said: string, result: string | undefined): void {
  const match = CALL.exec(said);
  const name = said === 'Update Todos' ? said : match?.[1];
  const tool = name && (SHOWN_AS.get(name) ?? name);
  if (tool && (result !== undefined || verbOf(tool) !== 'other')) {
    const call = recorder.call(undefined, tool, argumentsOf(tool, match?.[2] ?? '', result ?? ''));
    if (tool.endsWith('(MCP)')) call.verb = 'mcp';
    if (result === undefined) return;
    recorder.result(call, outcomeOf(result), result, Number(/^(?:Error: )?Exit code (\d+)/.exec(result)?.[1] ?? 0));
  } else if (said.startsWith('API Error')) recorder.apiError(said);
  else if (!said.endsWith('expand)') || !FOLDED.test(said)) recorder.reply(said);
}

/** Of the calls that are folded away, the screen still shows a command that was stopped. */
function addFolded(recorder: Recorder, summary: string, results: string[]): void {
  const [shown = '', ending = ''] = results;
  if (!shown.startsWith('$ ')) return;
  const call = recorder.call(undefined, 'Bash', argumentsOf('Bash', shown.slice(2), ''));
  const outcome = ending === '' ? 'unknown' : outcomeOf(ending);
  // Esc at the question, and Esc while the command runs, have the same words.
  recorder.result(call, outcome === 'interrupted' && /did not run/i.test(summary) ? 'declined' : outcome, ending);
}

/** A message's own lines, and the text after each `⎿` under it. */
function partsOf(body: Lines): { own: string[]; results: string[] } {
  const own: string[] = [];
  const results: string[] = [];
  for (let index = 0; index < body.length; index++) {
    const line = body.at(index);
    const text = line.trim();
    if (text.startsWith('⎿')) results.push(text.slice(1).trimStart());
    else if (results.length === 0) own.push(line);
    else if (text !== '') results[results.length - 1] += `\n${text}`;
  }
  return { own, results };
}

function screenWidthOf(lines: Lines): number {
  let longest = 0;
  for (let index = 0; index < lines.length; index++)
    if (lines.widthOf(index) > longest) longest = Math.max(longest, lines.at(index).trimEnd().length);
  return longest < NARROWEST_SCREEN ? Infinity : longest;
}

export const readClaudeExport: Reader = (input) => {
  const lines = linesOf(input);
  const width = screenWidthOf(lines);
  const mayFold = new Set(lines.holding('(ctrl+'));
  const { before, sections } = sectionsOf(lines, (index) => markOn(lines, index, mayFold));
  const recorder = new Recorder();
  for (const { mark, body, line } of sections) {
    const { voice, first } = mark;
    const { own, results } = partsOf(body);
    const last = results.at(-1) ?? '';
    recorder.at(line);
    if (voice === 'user') {
      const typed = [first.trimEnd()].concat(own.map((text) => text.replace(/^ {1,2}/, '').trimEnd()));
      recordUserText(recorder, unwrapped(typed, width));
    } else if (voice === 'agent') {
      let said = first.trim();
      for (const text of own) said += `\n${text.trim()}`;
      addAnswer(recorder, said.trim(), results.length > 0 ? results.join('\n') : undefined);
    } else if (voice === 'folded') addFolded(recorder, first, results);
    else if (first.includes('Conversation compacted')) recorder.compaction();
    if (/^Interrupted(?: by user| ·)/.test(last)) recorder.interrupt();
    else if ((voice === 'user' || results.length > 1) && API_ERROR.test(last)) recorder.apiError(last);
  }
  const clientVersion = /Claude Code v([\d.]+)/.exec(`${before.text}\n${sections[0]?.mark.first}`)?.[1];
  return { transcripts: [recorder.finish(ORIGINS.claudeExport, { file: input.name, clientVersion })] };
};
