import { type Fields, fieldsOf, listOf, parseJson, stringOf, timeOf } from '../../common/json.ts';
import { wordOf } from '../loose.ts';
import { textOf } from '../tools.ts';

// What the programs that write trajectories put around a person's words, and into the model's.

const isTerminus = (agent: Fields): boolean => wordOf(agent.name).startsWith('terminus');

/** Antigravity's, which it follows with the time and the editor's state. */
const REQUEST_TAGS = ['<USER_REQUEST>\n', '\n</USER_REQUEST>'] as const;

/** What stands ahead of the task and behind it. mini-swe-agent's is in its settings. */
function templateOf(agent: Fields): [ahead: string, behind: string] | undefined {
  if (isTerminus(agent)) return ['\nTask Description:\n', '\nCurrent terminal state:'];
  const template = stringOf(fieldsOf(fieldsOf(agent.extra).agent_config).instance_template) ?? '';
  const [ahead, behind] = template.split(/\{\{ ?task ?\}\}/);
  if (ahead === undefined || behind === undefined) return undefined;
  const fixed = (text: string): string[] => text.split(/\{[{%][^{}]*\}\}?/);
  return [fixed(ahead).at(-1) ?? '', (fixed(behind)[0] ?? '').slice(0, 60).trimEnd()];
}

/** Early Harbor versions write each block of Claude Code's messages as JSON. */
const unpacked = (message: string): string =>
  message.startsWith('{"type": "text"') ? textOf(message.split('\n\n').map(parseJson)) || message : message;

/** A step in the user's role without the harness's own instructions, which are no person's. */
export function taskIn(step: Fields, before: Fields | undefined, agent: Fields): string {
  const message = unpacked(textOf(step.message));
  if (isTerminus(agent) && (isHandoff(before) || message.startsWith('You are picking up work from'))) return '';
  // Claude Code follows a project's command with its text.
  if (before?.source === 'user' && textOf(before.message).startsWith('<command-message>')) return '';
  if (message === '') return listOf(step.message).some((part) => fieldsOf(part).type === 'image') ? '[image]' : '';
  const [ahead, behind] = templateOf(agent) ?? (message.startsWith(REQUEST_TAGS[0]) ? REQUEST_TAGS : ['', '']);
  const [start, end] = [message.indexOf(ahead), message.lastIndexOf(behind)];
  return start >= 0 && end > start ? message.slice(start + ahead.length, end) : message;
}

/** Terminus has summed up its context, and tells the model the summary in the user's role. */
export const isHandoff = (step: Fields | undefined): boolean =>
  step?.source === 'system' && wordOf(step.message).startsWith('Performed context summarization');

/** An answer without tool calls, taken apart where the harness runs what the model wrote in it. */
export function wordsAndScript(message: string, agent: Fields): [words: string, script: string] {
  if (agent.name === 'mini-swe-agent') {
    const [words = '', script = '', ...more] = message.split(/```(?:mswea_bash_command|bash)\n/);
    // With several blocks it runs none.
    return more.length === 0 && script.includes('\n```')
      ? [words, script.slice(0, script.indexOf('\n```'))]
      : [message, ''];
  }
  const start = isTerminus(agent) || message[0] === '{' ? message.indexOf('{') : -1;
  const json = start < 0 ? undefined : parseJson(message.slice(start, message.lastIndexOf('}') + 1));
  const { analysis, plan, commands } = fieldsOf(json);
  if (!Array.isArray(commands)) return [message, ''];
  const keys = commands.map((command) => stringOf(fieldsOf(command).keystrokes) ?? '');
  return [textOf([{ text: analysis }, { text: plan }]), keys.join('').trim()];
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** The texts of a list of blocks, as Python prints it. */
function textsInPython(printed: string): string {
  return printed
    .split(/(?:^\[|\}, )\{'type': '\w{1,20}', /)
    .filter((block) => block.startsWith("'text': "))
    .map((block) => block.replace(/\}\]$/, '').slice("'text': '".length, -1))
    .join('\n')
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/g, (_, sign: string) =>
      sign.length > 1 ? String.fromCharCode(Number.parseInt(sign.slice(1), 16)) : (ESCAPES[sign] ?? sign),
    );
}

/** A tool's result as the agent gave it. Harbor adds to Claude Code's, and prints Codex's lists as Python does. */
export function resultIn(result: Fields, agent: Fields): string {
  const text = textOf(result.content);
  if (text.startsWith("[{'type': '")) return textsInPython(text);
  if (agent.name !== 'claude-code') return text;
  return text.split(/\n\n\[(?:(?:stdout|stderr)\]\n|metadata\] \{|error\] tool reported failure$)/, 1)[0] as string;
}

/** Harbor puts the steps of Claude Code's subagents ahead of all others, and marks only some of them. */
export function inOrderOfTime<Item extends { step: Fields }>(items: Item[]): Item[] {
  const isSide = ({ step }: Item): boolean => fieldsOf(step.extra).is_sidechain === true;
  if (!items[0] || !isSide(items[0]) || items.some(({ step }) => timeOf(step.timestamp) === undefined)) return items;
  const firstMain = items.findIndex(({ step }) => fieldsOf(step.extra).is_sidechain === false);
  const leading = items.slice(0, firstMain < 0 ? undefined : firstMain);
  for (const { step } of leading.slice(0, leading.findLastIndex(isSide)))
    step.extra = { ...fieldsOf(step.extra), is_sidechain: true };
  return items.sort((a, b) => (timeOf(a.step.timestamp) ?? 0) - (timeOf(b.step.timestamp) ?? 0));
}
