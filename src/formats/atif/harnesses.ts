import { type Fields, fieldsOf, listOf, parseJson, stringOf } from '../../common/json.ts';
import { wordOf } from '../loose.ts';
import { textOf } from '../tools.ts';

// What the programs that write trajectories put around a person's words, and into the model's.

const isTerminus = (agent: Fields): boolean => wordOf(agent.name).startsWith('terminus');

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
  if (message === '') return listOf(step.message).some((part) => fieldsOf(part).type === 'image') ? '[image]' : '';
  const [ahead, behind] = templateOf(agent) ?? ['', ''];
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
