import { typedText } from '../wording.ts';

// Plugins write into the person's messages and do not mark their parts as synthetic. These are the most used ones.
const PLUGINS_MARK = '<!-- OMO_INTERNAL_INITIATOR -->';
const FROM_PLUGIN = /^(?:\[SYSTEM (?:DIRECTIVE: OH-MY-OPEN|REMINDER - )|\[BACKGROUND TASK COMPLETED\]|▣ DCP )/;
const MODE = /^(?:\[[a-z]+-mode\]\n|<([a-z]+-mode)>)/;
const AFTER_MODE = '\n\n---\n\n';

/** `opencode run` puts quotes around an argument that has a space, and escapes those inside it. */
export function unquoted(text: string): string {
  const inner = text.slice(1, -1);
  const isQuoted = text.startsWith('"') && text.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : text;
}

/** A keyword in a prompt makes a plugin put a mode's instructions ahead of it. */
function withoutMode(text: string): string {
  const mode = MODE.exec(text);
  const end = mode ? text.indexOf(AFTER_MODE, mode[1] ? text.indexOf(`</${mode[1]}>`) : 0) : -1;
  return end < 0 ? text : text.slice(end + AFTER_MODE.length);
}

/** A plugin's command as it was typed, from the page of instructions that it became. */
function commandIn(text: string): string | undefined {
  const name = /^<auto-slash-command>\s{1,4}# (\/\S+)/.exec(text)?.[1];
  return name && `${name} ${/^\*\*User Arguments\*\*: (.*)/m.exec(text)?.[1] ?? ''}`;
}

/** What a person typed of a message's text; empty when a plugin wrote all of it. */
export function typedInOpenCode(text: string): string {
  if (text.includes(PLUGINS_MARK)) return '';
  if (!'[<▣'.includes(text.charAt(0))) return unquoted(text);
  const rest = withoutMode(text);
  return FROM_PLUGIN.test(rest) ? '' : unquoted(commandIn(rest) ?? typedText(rest));
}
