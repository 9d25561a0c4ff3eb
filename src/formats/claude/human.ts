import { fieldsOf, listOf } from '../../common/json.ts';

/** Blocks that clients put ahead of or behind a person's words. */
const WRAPPER = /^\s*<(system[-_](?:reminder|instruction)|ide_[a-z_]+|local-command-caveat|user-prompt-submit-hook)>/;
const TRAILING_REMINDER = '<system-reminder>';

/** How the messages of programs start. Clients often add hyphenated tags, and close them; a person who names one does not. */
const INJECTED =
  /^(?:<((?:[a-z]+-)+(?:notification|message|event|stdout|stderr|output|caveat|hook|reminder|task|update|result|context))[ >][\s\S]*<\/\1>|<(?:bash-input|task-notification|local-command-stdout|bash-stdout|tick)>|\{"task_id":|\{"type":"(?:idle|shutdown|teammate|plan_approval)_|\[Request interrupted by user|Operation stopped by hook:|Stop hook feedback:|Tool loaded\.$|The user wants to clarify these questions|Unknown (?:slash command|command|skill): \S+$|Resume the paused workflow by calling|This session is being continued from a previous conversation|Caveat: The messages below were generated|Base directory for this skill:|Another Claude session sent a message|Continue from where you left off\.$|\[Image: (?:source|original)[^\n]*\]$|Warmup$)/;

/** Commands that steer the client and not the work. */
const HOUSEKEEPING =
  /^\/(?:add-dir|agents|bashes|bug|chrome|clear|color|compact|config|context|copy|cost|diff|doctor|effort|exit|export|extra-usage|fast|feedback|fork|help|hooks|ide|install-github-app|keybindings|login|logout|mcp|memory|model|new|output-style|permissions|plan|plugins?|quit|rate-limit-options|release-notes|reload-\w+|remote-\w+|rename|reset|resume|rewind|sandbox|skills|stats|status|statusline|tasks|terminal-setup|theme|todos|upgrade|usage|vim|voice)(?: \S{1,40}){0,2}$/;

/** Housekeeping that asks the model, so the client writes them as it does a project's own. */
const ASKS_ABOUT_CLIENT = ['/insights', '/statusline'];

function withoutWrappers(raw: string): string {
  let text = raw;
  for (let tag = WRAPPER.exec(text)?.[1]; tag; tag = WRAPPER.exec(text)?.[1]) {
    const close = text.indexOf(`</${tag}>`);
    // Someone who writes about such a tag goes on in the same line.
    if (close < 0) return /^\s*<[^>]*> \w/.test(text) ? text.trim() : '';
    text = text.slice(close + tag.length + 3);
  }
  text = text.trim();
  while (text.endsWith('</system-reminder>') && text.includes(TRAILING_REMINDER)) {
    text = text.slice(0, text.lastIndexOf(TRAILING_REMINDER)).trimEnd();
  }
  return text;
}

function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}

/** What a person said in a message; empty when a program wrote all of it. */
export function humanText(raw: string): string {
  let text = withoutWrappers(raw);
  if (/^<command-(?:name|message)>/.test(text)) {
    const name = tagged(text, 'command-name');
    const args = tagged(text, 'command-args');
    // The client's own commands put the name first. A project's command is a prompt, even if it is called /plan.
    const order = text.indexOf('<command-message>');
    text = name && `${name.startsWith('/') ? '' : '/'}${name} ${args}`.trim();
    if (ASKS_ABOUT_CLIENT.includes(name)) return '';
    if (order === 0 || (name === '/plan' && args.includes(' '))) return text;
    if (order > 0 && args === '') return '';
  }
  // A button of the desktop client sends a whole saved prompt.
  text = text.replace(/^<([a-z-]{1,40})-command>.*/s, '/$1');
  if (INJECTED.test(text) || HOUSEKEEPING.test(text)) return '';
  return text.includes('<pasted_content')
    ? text.replace(/\n{0,2}<\/?pasted_content id="[^"]{0,40}">\n?/g, '\n').trim()
    : text;
}

/** The same for message content, which is a string or a list of blocks. */
export function humanContent(content: unknown): string {
  if (typeof content === 'string') return humanText(content);
  const blocks = listOf(content).map(fieldsOf);
  const text = blocks
    .map((block) => (block.type === 'text' && typeof block.text === 'string' ? humanText(block.text) : ''))
    .filter(Boolean)
    .join('\n');
  return text || (blocks.length > 0 && blocks.every(({ type }) => type === 'image') ? '[image]' : '');
}
