import { timeOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { unquoted } from '../opencode/prompt.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder } from '../recorder.ts';
import { CLIENTS_MODEL, nameTurns, recordClientsMessage, recordRetoldText } from '../retold.ts';
import { type Lines, linesOf } from './lines.ts';
import { codeLines, type Section, sectionsOf, sectionsOutsideCode, withoutRule } from './sections.ts';
import { ToolElements } from './specstory-tools.ts';

/** Some versions leave an agent's name empty. */
const SPEAKER =
  /^_\*\*(User|Agent|Assistant|)(?:: [^()*]{1,60}?)?( - sidechain)?(?: - [a-z, ]{1,30})?(?: \((.{0,200})\))?\*\*_\s*$/;
const TIME = /\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?/;
/** The form of a file's name, which version 2.0.0 also gives the session's start. */
const TIME_IN_NAME = /(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)(?:-(\d\d))?(Z|[+-]\d{4}\b)?/;
/** The editor extensions name their agents by an id. */
const AGENT_NAMES = new Map([
  ['cursor', 'Cursor'],
  ['cursoride', 'Cursor'],
  ['vscode', 'Copilot Chat'],
  ['copilotide', 'Copilot Chat'],
  ['VS Code Copilot IDE', 'Copilot Chat'],
]);
const OPENS = /^<(tool-use|think)[ >]/;
const CLOSES_TOOL = /^(?:<tool-use .*|<\/details>)?<\/tool-use>$/;
/** How older editor extensions start a call. It ends at the next rule. */
const OLDER_TOOL =
  /^<details>\s*<summary>Searched |^(?:<details>\s*<summary>)?(?:Tool use: \*\*|\*\*Agent task list:|(?:Read|Edit|Delete) file: |Run command: |Listed (?:current )?directory|Searched (?:codebase|web) |Grep (?:search )?for )/;

const THINK_END = '</think>';

/** In the first versions, which have no `<details>`, the answer goes on in the same line. */
const closesThinking = (line: string, opening: string): boolean =>
  line.endsWith(THINK_END) || (line.includes(THINK_END) && !opening.startsWith('<think><details>'));

const timeAt = (lines: Lines, index: number): number | undefined =>
  timeOf(TIME.exec(SPEAKER.exec(lines.at(index))?.[3] ?? '')?.[0]);

/**
 * The next real speaker, where a call's output shows another history from the line `from` on. Older versions leave its
 * marks as they are, so only its times tell: they lie before that of the call's own speaker.
 */
function afterQuotation(lines: Lines, opening: number, from: number): number {
  const own = timeAt(lines, opening - 2);
  if (own === undefined || (timeAt(lines, from) ?? own) >= own) return from;
  return lines.find((index) => lines.first(index) === '_' && (timeAt(lines, index) ?? 0) >= own, from);
}

/** The first closing tag with no opening one after the last quoted speaker, or else the last. More calls may follow it. */
function endOfQuotingCall(lines: Lines, from: number, to: number): number {
  let last: number | undefined;
  let unopened: number | undefined;
  let isOpen = false;
  for (let index = from; index < to; index++) {
    const line = lines.at(index).trimEnd();
    if (SPEAKER.test(line)) [unopened, isOpen] = [undefined, false];
    else if (line.startsWith('<tool-use')) isOpen = true;
    if (!CLOSES_TOOL.test(line)) continue;
    if (!isOpen) unopened ??= index;
    [last, isOpen] = [index, false];
  }
  return unopened ?? last ?? to - 1;
}

/** The last line of each `<tool-use>` and `<think>` element, by its first. */
function elementsIn(lines: Lines): Map<number, number> {
  const elements = new Map<number, number>();
  let open: { index: number; tag: string; fence?: string } | undefined;
  for (let index = 0; index < lines.length; index++) {
    const first = lines.first(index);
    if (first === '_' && open?.fence === '```') {
      const next = afterQuotation(lines, open.index, index);
      if (next === index) continue;
      index = endOfQuotingCall(lines, index, next);
      elements.set(open.index, index);
      open = undefined;
      continue;
    }
    if (first !== '<' && first !== '`' && open?.tag !== 'think') continue;
    const line = lines.at(index).trimEnd();
    const tag = line[0] === '<' && !open?.fence ? OPENS.exec(line)?.[1] : undefined;
    if (tag) open = { index, tag };
    if (!open) continue;
    // Output that quotes such an element gets a longer fence. One of three may have been left open by the output.
    const isQuoted = (open.fence?.length ?? 0) > 3;
    if (open.tag === 'think' ? closesThinking(line, lines.at(open.index)) : !isQuoted && CLOSES_TOOL.test(line)) {
      // Version 2.0.0 puts some results right under their element.
      if (open.tag !== 'think' && lines.at(index + 1) === '```') {
        const end = lines.find((at) => lines.first(at) === '_' || lines.at(at) === '```', index + 2);
        if (lines.at(end) === '```') index = end;
      }
      elements.set(open.index, index);
      open = undefined;
    } else if (open.tag !== 'think' && line.startsWith('```')) {
      open.fence = line === open.fence ? undefined : (open.fence ?? /^`+/.exec(line)?.[0]);
    }
  }
  return elements;
}

/** Until mid-2025 an edit was only its diff, a command only its code block, and a call that was stopped only a word. */
function isNamelessCall(section: Lines, first: number): boolean {
  const opening = section.at(first).trimEnd();
  if (opening === 'Cancelled') return section.text.trim() === opening;
  if (opening !== '```diff' && opening !== '```bash') return false;
  const inCode = codeLines(section);
  return !section.some((index) => !inCode[index] && section.first(index) !== '`' && section.at(index).trim() !== '');
}

/** Adds the calls of a file that has no `<tool-use>` elements. */
function addOlderElements(elements: Map<number, number>, lines: Lines): void {
  let isAgent = false;
  const { sections } = sectionsOutsideCode(
    lines,
    (index) => SPEAKER.exec(lines.at(index)) ?? lines.at(index).trimEnd() === '---',
  );
  for (const { mark, line, body } of sections) {
    if (mark !== true) isAgent = mark[1] !== 'User';
    const first = body.find((index) => body.at(index).trim() !== '');
    const isNextStep = mark === true || mark[1] === '';
    if (
      isAgent &&
      (OLDER_TOOL.test(body.at(first) + body.at(first + 1)) || (isNextStep && isNamelessCall(body, first)))
    )
      elements.set(line + first, line + body.length - 1);
  }
}

/** A message can only quote older ones, so a speaker whose time is the latest yet ends any fence that was left open. */
function codeBetweenTurns(lines: Lines, inElement: Uint8Array, speakers: Section<RegExpExecArray>[]): Uint8Array {
  const inCode = new Uint8Array(lines.length);
  let from = 0;
  let latest: number | undefined;
  function endAt(to: number): void {
    inCode.set(codeLines(lines.part(from, to), inElement.subarray(from, to)), from);
    from = to;
  }
  for (const { mark, line } of speakers) {
    const time = timeOf(TIME.exec(mark[3] ?? '')?.[0]);
    if (time === undefined) continue;
    if (latest !== undefined && time > latest) endAt(line - 1);
    latest = Math.max(time, latest ?? time);
  }
  endAt(lines.length);
  return inCode;
}

function messagesIn(lines: Lines, elements: Map<number, number>): ReturnType<typeof sectionsOf<RegExpExecArray>> {
  const inElement = new Uint8Array(lines.length);
  for (const [first, last] of elements) inElement.fill(1, first, last + 1);
  const speakerAt = (index: number): RegExpExecArray | false | null =>
    lines.first(index) === '_' && !inElement[index] && SPEAKER.exec(lines.at(index));
  const all = sectionsOf(lines, speakerAt);
  const seemsCode = codeLines(lines, inElement);
  if (!all.sections.some(({ line }) => seemsCode[line - 1])) return all;
  const inCode = codeBetweenTurns(lines, inElement, all.sections);
  return sectionsOf(lines, (index) => !inCode[index] && speakerAt(index));
}

/** The time of a session's start, from the first of these texts that gives it. */
function startIn(texts: string[]): string | undefined {
  for (const text of texts) {
    const [, day, hour, minute, second = '00', zone = ''] = TIME_IN_NAME.exec(text) ?? [];
    const time = day ? `${day}T${hour}:${minute}:${second}${zone}` : TIME.exec(text)?.[0];
    if (time) return time;
  }
  return undefined;
}

function modelIn(details: string): string | undefined {
  const model = details
    .replace(TIME, '')
    .replace(/^model |(?:^|, )mode .*|(?:\) \()?sidechain$/g, '')
    .trim();
  return model === '' || model === 'default' || model === CLIENTS_MODEL ? undefined : model;
}

function addAnswer(
  recorder: Recorder,
  tools: ToolElements,
  elements: Map<number, number>,
  { mark, line, body }: Section<RegExpExecArray>,
  time: string | undefined,
  next: Lines | undefined,
): void {
  const model = modelIn(mark[3] ?? '');
  const isClients = mark[3]?.startsWith(CLIENTS_MODEL);
  const ts = timeOf(time);
  const usage = recorder.at(line, ts).usage(model);
  let start = 0;
  for (let at = 0; at <= body.length; at++) {
    const end = elements.get(line + at);
    if (end === undefined && at < body.length) continue;
    const words = withoutRule(body.part(start, at).text).replace(/^---\s+/, '');
    recorder.at(line + start + 1, ts);
    const element = end === undefined ? undefined : body.part(at, end - line + 1);
    const failure = element && start === 0 && tools.isFailure(words, element) ? words : undefined;
    // Claude Code puts an API's error, and notes of its own, in an answer's place.
    if (isClients || words.startsWith('API Error')) recordClientsMessage(recorder, words, next?.text.trimStart() ?? '');
    else if (!failure) recorder.reply(words);
    if (end === undefined || !element) break;
    start = end - line + 1;
    recorder.at(line + at + 1, ts);
    if (body.at(at).startsWith('<think')) {
      usage.thinking = (usage.thinking ?? 0) + 1;
      const last = body.at(start - 1);
      recorder.reply(last.slice(last.lastIndexOf(THINK_END) + THINK_END.length));
    } else tools.add(element, model, failure);
    at = start - 1;
  }
}

export const readSpecStory: Reader = (input) => {
  const lines = linesOf(input);
  const elements = elementsIn(lines);
  if (!lines.some((index) => lines.first(index) === '<' && lines.at(index).startsWith('<tool-use')))
    addOlderElements(elements, lines);
  const { before, sections } = messagesIn(lines, elements);
  const head = before.text;
  const [, source = '', id, opened = ''] = /<!-- ([\w ]{1,40}) Session (\S+) \(([^)]{0,40})\)/.exec(head) ?? [];
  const agent = AGENT_NAMES.get(source) ?? source;
  const heading = /^#{1,2} (?!SpecStory$)(.+)/m.exec(head)?.[1] ?? '';
  const recorder = new Recorder();
  const tools = new ToolElements(recorder, agent);
  /** A custom command's expanded text follows it as a message of the same time. */
  let commandAt: string | undefined | null = null;
  for (const [index, section] of sections.entries()) {
    const { 1: speaker, 2: sidechain, 3: details } = section.mark;
    // The first versions put the word in brackets.
    recorder.subagent = sidechain !== undefined || details?.endsWith('sidechain') || undefined;
    const text = speaker === 'User' ? withoutRule(section.body.text) : '';
    const time =
      TIME.exec(details ?? '')?.[0] ??
      (recorder.events.length === 0 ? startIn([opened, heading, input.name]) : undefined);
    if (speaker !== 'User') addAnswer(recorder, tools, elements, section, time, sections[index + 1]?.body);
    else if (commandAt !== details || text.startsWith('This session is being continued'))
      recordRetoldText(recorder.at(section.line, timeOf(time)), agent === 'OpenCode' ? unquoted(text) : text);
    // Without times, only the order of its tags tells it from a built-in command, which a prompt may follow.
    commandAt = text.startsWith('<command-message>') || (details && text.startsWith('<command-name>')) ? details : null;
  }
  if (agent === 'Claude Code') nameTurns(recorder.events);
  const title =
    heading
      .replace(TIME, '')
      .replace(/\((?:\d[\d/.,: APM-]{9,30})?\)/, '')
      .trim() || undefined;
  const cwd = /^(.+)[\\/]\.specstory[\\/]history[\\/]/.exec(input.name)?.[1];
  const origin = { ...ORIGINS.specStory, agent: agent ? `${agent} (SpecStory)` : ORIGINS.specStory.agent };
  return { transcripts: [recorder.finish(origin, { id, file: input.name, title, cwd })] };
};
