import { type Fields, parseJson } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { type Lines, linesOf } from '../text/lines.ts';
import { ruledSections } from '../text/ruled-sections.ts';
import { type Section, sectionsOf, withoutRule } from '../text/sections.ts';
import { stateOfText } from './second-model.ts';
import { type Message, transcriptOf } from './session.ts';

// The Markdown that `/export` writes, put in the terms of the JSON export.

const SPEAKER = /^## (User|Assistant|Shell)(?: \((.{1,200})\))?\s*$/;
/** Older versions put a fence around the whole call. */
const TOOL = /\*\*Tool: (\S+)\*\* *$|```\nTool: (\S+) *$/my;
const INPUT = /^\*\*Input:\*\*\n```json\n(.*?)\n```(?:\n|$)/s;
const RESULT = /^\*\*(Output|Error):\*\*\n```\n/;
const THINKING = '_Thinking:_';

function toolAt(body: Lines, index: number): string | undefined {
  const first = body.first(index);
  if ((first !== '*' && first !== '`') || !body.opensWith(index, TOOL)) return undefined;
  return /Tool: ([^\s*]+)/.exec(body.at(first === '*' ? index : index + 1))?.[1];
}

/** A call, and any words after its result. */
function callParts({ mark: tool, body }: Section<string>): Fields[] {
  const isFenced = body.at(0).startsWith('Tool: ');
  const whole = withoutRule(body.part(Number(isFenced)).text);
  const given = INPUT.exec(whole);
  const input = parseJson(given?.[1] ?? '{}');
  const rest = whole.slice(given?.[0].length).trimStart();
  const [opening, kind] = RESULT.exec(rest) ?? [];
  if (opening === undefined) {
    const state = given && !isFenced && rest !== '' ? stateOfText(rest) : {};
    return [
      { type: 'tool', tool, state: { input, ...state } },
      { type: 'text', text: given || isFenced ? '' : rest },
    ];
  }
  const closing = isFenced ? '\n```\n```' : '\n```';
  const end = rest.includes(closing, opening.length) ? rest.lastIndexOf(closing) : rest.length;
  const text = rest.slice(opening.length, end);
  const state = kind === 'Error' ? { status: 'error', error: text } : { status: 'completed', output: text };
  return [
    { type: 'tool', tool, state: { input, ...state } },
    { type: 'text', text: rest.slice(end + closing.length) },
  ];
}

/** Nothing marks where reasoning ends, so only the last paragraph of a turn's last message is surely said to the person. */
function wordParts(text: string, endsTurn: boolean): Fields[] {
  const [said, ...thoughts] = text.split(THINKING);
  const paragraphs = thoughts.at(-1)?.trim().split('\n\n') ?? [];
  const ending = endsTurn && paragraphs.length > 1 ? paragraphs.at(-1) : '';
  return [{ type: 'text', text: said }, ...thoughts.map(() => ({ type: 'reasoning' })), { type: 'text', text: ending }];
}

function messagesIn({ mark, line, body }: Section<RegExpExecArray>): Message[] {
  if (mark[1] === 'Shell') return [];
  if (mark[1] === 'User')
    return [{ info: { role: 'user' }, parts: [{ type: 'text', text: withoutRule(body.text) }], line }];
  const [agent, modelID] = mark[2]?.split(' · ') ?? [];
  if (agent === 'Compaction') return [{ info: { role: 'user' }, parts: [{ type: 'compaction' }], line }];
  const { before, sections } = sectionsOf(body, (index) => toolAt(body, index));
  const parts = wordParts(withoutRule(before.text), sections.length === 0).concat(sections.flatMap(callParts));
  return [{ info: { role: 'assistant', modelID }, parts, line }];
}

export const readOpenCodeMarkdown: Reader = (input, context) => {
  const { before, sections } = ruledSections(linesOf(input), SPEAKER);
  const id = /^\*\*Session ID:\*\* (\S+)/m.exec(before.text)?.[1];
  const title = /^# (.+)/m.exec(before.text)?.[1];
  // A subagent's export does not name its parent.
  const rootId = title && /\(@[\w-]+ subagent\)$/.test(title) ? id : undefined;
  const place = { origin: ORIGINS.openCodeMarkdown, file: input.name, rootId };
  return { transcripts: [transcriptOf({ id, title }, sections.flatMap(messagesIn), place, context)] };
};
