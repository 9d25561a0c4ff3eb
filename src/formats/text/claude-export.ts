import type { Reader } from '../../model/format.ts';
import { CLAUDE_BANNER, CLAUDE_FOLDED } from '../index.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { recordUserText } from '../wording.ts';
import { addAgents, addBareResult, addCall, addFolded, isWrapped, resultOf, toolOfBareResult } from './claude-calls.ts';
import { isProse, type Mark, withoutRedrawn } from './claude-drawings.ts';
import { Lines, linesOf } from './lines.ts';
import { codeLines, type Section, sectionsOf } from './sections.ts';

// The export is the terminal's screen: every message starts with its sign in the first column.

const SIGN = /^(?:([>❯])|([⏺●])\uFE0F?|[✻✢✳✶✽※∴!╭─═]|·(?= \S+…))(?:[ ─═]|$)(.*)/s;
/** A running call's sign blinks, and a copy of the screen may catch it while it is off. */
const UNSIGNED_CALL = / {0,2}(?:Bash|Read|Update|Write|Search|Task|Fetch)\(/y;
/** How a line ends that stands for calls which the screen has folded away. */
const FOLDED = /\(ctrl\+\w\s+to\s+expand\)$/;
const COUNTS_ALONE = new RegExp(CLAUDE_FOLDED, 'y');
/** A paragraph of a message. The client's summaries start with a capital, and are no sentences. */
const MORE_WORDS = / {2}(?:\p{Ll}|\p{L}.*[.?!](?: |$))/muy;
const API_ERROR = /^(?:API Error\b|Credit balance|You've hit your|[\w -]{1,30} limit reached|Please run \/login)/;
/** What the client shows as if the agent said it: an error, a summary, or a notice. */
const FROM_CLIENT =
  /^(?:(API Error|Claude [\w. ]{1,20} is not available with the Claude|Your organization has disabled Claude)|(Compact summary \()|(How is Claude doing this|(?:Agent|Background command) ".{1,300}" (?:finished|completed|failed)))/s;
/** What some versions write after a command's name. */
const PROGRESS = /^(\/\S+) is (?:running|[a-z]+ing [a-z ]{1,40})…/;
const BANNER = new RegExp(`^${CLAUDE_BANNER}`);
const BLANK = / *$/my;
/** A result's lines stand further in. */
const INDENTED_PROMPT = / {1,4}[>❯] (?=\S)(?!\d\.)/y;
const NARROWEST_SCREEN = 70;
const MARGINS = 4;
/** A result under a prompt starts within these columns. One further in is part of what the person pasted. */
const RESULT_MARGIN = 3;

function isUnsignedCall(lines: Lines, index: number): boolean {
  if ((index > 0 && lines.widthOf(index - 1) > 0) || !lines.opensWith(index, UNSIGNED_CALL)) return false;
  const next = lines.part(index + 1, index + 12);
  return next.at(next.find((at) => !/^(?: {6}|$)/.test(next.at(at)))).startsWith('  ⎿');
}

/** A person may write such counts too. Their message then goes on below. */
function isFoldedLine(lines: Lines, index: number): boolean {
  if (lines.widthOf(index - 1) > 0 || !lines.opensWith(index, COUNTS_ALONE)) return false;
  const goesOn = lines.widthOf(index + 1) === 0 && lines.opensWith(index + 2, MORE_WORDS);
  return !goesOn || isUnsignedCall(lines, index + 2);
}

/** `mayStart` has the few indented lines that can start a message: the logo, and those that stand for folded calls. */
function markOn(lines: Lines, index: number, mayStart: Set<number>): Mark | undefined {
  const first = lines.first(index);
  if (first < 'a' && isUnsignedCall(lines, index)) return { voice: 'agent', first: lines.at(index) };
  if (first < 'a' && isFoldedLine(lines, index)) return { voice: 'folded', first: lines.at(index) };
  if (first !== ' ') {
    const line = lines.at(index);
    if ((first === '●' || first === '⏺') && line[1] === ' ') return { voice: 'agent', first: line.slice(2) };
    const sign = SIGN.exec(line);
    // What stands in the input box has not been sent.
    const isPrompt = sign?.[1] && !(lines.first(index - 1) === '─' && lines.first(index + 1) === '─');
    return sign ? { voice: isPrompt ? 'user' : sign[2] ? 'agent' : 'client', first: sign[3] ?? '' } : undefined;
  }
  if (mayStart.size === 0 || !mayStart.has(index)) return undefined;
  const line = lines.at(index);
  if (line.startsWith(' ▐')) return { voice: 'client', first: line };
  const isFolded =
    /^ {2}[A-Z]/.test(line) && (FOLDED.test(line.trimEnd()) || FOLDED.test((line + lines.at(index + 1)).trimEnd()));
  return isFolded ? { voice: 'folded', first: line } : undefined;
}

function promptOf(first: string, own: string[], width: number): string {
  let above = first.trimEnd();
  let text = above[0] === '/' ? above.replace(PROGRESS, '$1').replace(/ ⎿.*/, '') : above;
  for (const padded of own) {
    const line = padded.slice(padded[0] !== ' ' ? 0 : padded[1] === ' ' ? 2 : 1).trimEnd();
    text += isWrapped(above, line, width - MARGINS) ? ` ${line.trimStart()}` : `\n${line}`;
    above = line;
  }
  return text.trim();
}

function saidIn(first: string, own: string[]): string {
  while (own.at(-1) === '') own.pop();
  return own.length === 0 ? first.trim() : `${first.trim()}\n${own.join('\n')}`.trimStart();
}

function addAnswer(recorder: Recorder, said: string, results: string[], width: number): void {
  // A Markdown formatter may have joined a result to the line of its call.
  const joined = results.length === 0 ? said.indexOf(') ⎿ ') : -1;
  if (joined > 0 && addCall(recorder, said.slice(0, joined + 1), said.slice(joined + 3).trimStart(), width)) return;
  const hasBare = results.some(toolOfBareResult) && said !== 'Update Todos';
  const own = hasBare ? results.filter((result) => !toolOfBareResult(result)) : results;
  const { 1: error, 2: summary, 3: notice } = FROM_CLIENT.exec(said) ?? [];
  if (error) recorder.apiError(said);
  else if (summary) recorder.compaction();
  else if (!notice && !addCall(recorder, said, resultOf(own), width)) {
    if (!(said.endsWith('expand)') && FOLDED.test(said))) recorder.reply(said);
    addFolded(recorder, said, own);
  }
  if (hasBare) for (const result of results) addBareResult(recorder, result);
}

/** A message's own lines, and the text after each `⎿` under it. */
function partsOf(body: Lines, isPrompt: boolean): { own: string[]; results: string[] } {
  const own: string[] = [];
  const results: string[] = [];
  let result: string | undefined;
  for (let index = 0; index < body.length; index++) {
    if (result !== undefined && body.widthOf(index) === 0) continue;
    const line = body.at(index);
    const text = line.trim();
    if (text[0] === '⎿' && !(isPrompt && line.indexOf('⎿') > RESULT_MARGIN)) {
      if (result !== undefined) results.push(result);
      result = text.slice(1).trimStart();
    } else if (result === undefined) own.push(isPrompt ? line : text);
    else if (text !== '') result += `\n${text}`;
  }
  if (result !== undefined) results.push(result);
  return { own, results };
}

/** Newer versions pad prompts to the screen's width, and leave their own notes unwrapped. */
function screenWidthOf(lines: Lines, sections: Section<Mark>[]): number {
  let width = 0;
  for (const { mark, line } of sections)
    if (mark.voice === 'user' && mark.first.endsWith('   ')) width = Math.max(width, lines.widthOf(line - 1));
  if (width < NARROWEST_SCREEN)
    for (let index = 0; index < lines.length; index++)
      if (lines.widthOf(index) > width && lines.first(index) !== '※')
        width = Math.max(width, lines.at(index).trimEnd().length);
  return width < NARROWEST_SCREEN ? Infinity : width;
}

/** Where the last paragraph of a message starts, if it has a prompt's sign and nothing introduces it as a quotation. */
function promptEnding({ mark, body }: Section<Mark>): number | undefined {
  if (body.length < 2) return undefined;
  let start = body.length;
  while (start > 0 && body.opensWith(start - 1, BLANK)) start--;
  while (start > 0 && !body.opensWith(start - 1, BLANK)) start--;
  if (start === 0 || !body.opensWith(start, INDENTED_PROMPT)) return undefined;
  const isQuoted =
    (mark.first + body.part(0, start).text).trimEnd().endsWith(':') || body.opensWith(start + 1, INDENTED_PROMPT);
  return isQuoted ? undefined : start;
}

/** In a copy that was pieced together a prompt may be indented. It shows by a new answer with no call ahead of it. */
function withIndentedPrompts(sections: Section<Mark>[]): Section<Mark>[] {
  const all: Section<Mark>[] = [];
  for (const section of sections) {
    const last = all.at(-1);
    const start = last && last.mark.voice !== 'user' && isProse(section.mark) ? promptEnding(last) : undefined;
    if (last && start !== undefined) {
      const { body, line } = last;
      last.body = body.part(0, start);
      const mark: Mark = { voice: 'user', first: body.at(start).trimStart().slice(2) };
      all.push({ mark, line: line + start + 1, body: body.part(start + 1) });
    }
    all.push(section);
  }
  return all;
}

/** A copy of the screen may be indented as a whole, as when it was itself pasted into a prompt. */
function withoutMargin(lines: Lines): Lines {
  if (lines.some((index) => '>❯⏺●'.includes(lines.first(index)))) return lines;
  const margin = /^ {1,8}(?=[⏺●] )/m.exec(lines.text)?.[0];
  return margin ? Lines.of(lines.text.replace(new RegExp(`^${margin}`, 'gm'), '')) : lines;
}

/** Where an editor took the margin off, a pasted `> line` stands in the first column. Only its code fence tells it from a prompt. */
function pastedCodeIn(lines: Lines): Uint8Array | undefined {
  const { text } = lines;
  if (text[text.indexOf('⎿') - 1] !== '\n') return undefined;
  const inCode = codeLines(lines);
  // The screen itself may have been put in a fence.
  return lines.some((index) => inCode[index] === 1 && '⏺●'.includes(lines.first(index))) ? undefined : inCode;
}

export const readClaudeExport: Reader = (input) => {
  const lines = withoutMargin(linesOf(input));
  const banners = lines.holding('Claude Code').filter((index) => BANNER.test(lines.at(index)));
  const mayStart = new Set([...lines.holding('(ctrl+'), ...banners.filter((index) => index > 0)]);
  const inCode = pastedCodeIn(lines);
  let hasIndentedSign = false;
  const { before, sections } = sectionsOf(lines, (index) => {
    if (lines.widthOf(index) === 0) {
      hasIndentedSign ||= lines.first(index + 1) === ' ' && lines.opensWith(index + 1, INDENTED_PROMPT);
      return undefined;
    }
    return !inCode?.[index] && markOn(lines, index, mayStart);
  });
  const width = screenWidthOf(lines, sections);
  const recorder = new Recorder();
  for (const { mark, body, line } of withoutRedrawn(
    hasIndentedSign ? withIndentedPrompts(sections) : sections,
    banners,
  )) {
    const { voice, first } = mark;
    recorder.at(line);
    if (voice === 'agent' && addAgents(recorder, first, body)) continue;
    const { own, results } = partsOf(body, voice === 'user');
    if (voice === 'user') recordUserText(recorder, promptOf(first, own, width));
    else if (voice === 'agent') addAnswer(recorder, saidIn(first, own), results, width);
    else if (voice === 'folded') addFolded(recorder, first, results);
    else if (first.includes('Conversation compacted')) recorder.compaction();
    const last = results.at(-1);
    if (last === undefined) continue;
    if (last[0] === 'I' && /^Interrupted(?: by user| ·)/.test(last)) recorder.interrupt();
    else if ((voice === 'user' || voice === 'folded' || results.length > 1) && API_ERROR.test(last))
      recorder.apiError(last);
  }
  const clientVersion = /Claude Code v([\d.]+)/.exec(`${before.text}\n${sections[0]?.mark.first}`)?.[1];
  return { transcripts: [recorder.finish(ORIGINS.claudeExport, { file: input.name, clientVersion })] };
};
