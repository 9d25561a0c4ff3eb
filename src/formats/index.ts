import type { Format, Outline } from '../model/format.ts';

const typeIn = (record: Outline, types: RegExp): boolean => types.test(record.get('type') ?? '');
const hasKey = (record: Outline, key: RegExp): boolean => [...record.keys()].some((path) => key.test(path));

const USER_LABEL = String.raw`[ *#>[]{0,6}(?:[Uu]ser|USER|Human|[Yy]ou|Prompt)\b`;
export const CLAUDE_BANNER = '[ ╭│▐▛█▜▌▗▖▝▘▟▙─✻]{2,80}(?:Welcome to )?Claude Code(?: v[0-9]|!| research)';
/** Its line for calls that it has folded away. In full-screen mode nothing follows the counts. */
const CLAUDE_COUNT = String.raw`(?:[Ss]earched for|[Rr]ead|[Ll]isted|[Rr]an|[Ww]rote|[Rr]ecalled|[Cc]alled [\w-]{1,60}) \d{1,4} (?:patterns?|files?|director(?:y|ies)|shell commands?|memor(?:y|ies)|times?)`;
export const CLAUDE_FOLDED = String.raw`(?: {2})?(?=[A-Z])${CLAUDE_COUNT}(?:, ${CLAUDE_COUNT}){0,8}(?: \(ctrl\+\w to expand\))? *(?:\n|$)`;
const FENCE = '```';
const CODE_BLOCK = String.raw`${FENCE}.*\n(?:(?!${FENCE}).*\n){0,100}${FENCE}.*\n`;

/** The last resort for text that has no mark of its own. */
export const PASTED: Format = { from: 'transcript', load: async () => (await import('./text/pasted.ts')).readPasted };

/** In the order tried. A reader is loaded only when its format is met. */
export const FORMATS: Format[] = [
  {
    from: 'claude',
    json: (record) =>
      record.has('parentUuid') ||
      record.has('leafUuid') ||
      typeIn(record, /^(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|(?:ai|custom)-title)$/) ||
      (typeIn(record, /^(?:user|assistant)$/) && (record.has('message.content') || record.has('message.role'))),
    load: async () => (await import('./claude/read.ts')).readClaude,
  },
  {
    from: 'codex',
    json: (record) =>
      record.has('payload') && typeIn(record, /^(?:session_meta|response_item|event_msg|turn_context)$/),
    load: async () => (await import('./codex/read.ts')).readCodex,
  },
  {
    from: 'gemini',
    json: (record) =>
      (record.has('sessionId') && record.has('projectHash')) ||
      record.has('$rewindTo') ||
      record.has('$set') ||
      record.get('type') === 'gemini' ||
      (record.has('messages.type') && record.has('messages.content') && record.has('sessionId')),
    load: async () => (await import('./gemini/read.ts')).readGemini,
  },
  {
    from: 'gemini',
    json: (record) =>
      (record.has('history.role') && record.has('history.parts')) ||
      (record.has('role') && record.has('parts.text') && !record.has('parts.type')),
    load: async () => (await import('./gemini/saved.ts')).readGeminiSaved,
  },
  {
    from: 'copilot',
    json: (record) =>
      (record.has('requests') && (record.has('responderUsername') || record.has('requests.message.text'))) ||
      (record.has('kind') && (record.has('v.requests') || record.has('v.requestId') || record.has('v.sessionId'))),
    load: async () => (await import('./copilot/chat.ts')).readCopilotChat,
  },
  {
    from: 'copilot',
    json: (record) =>
      record.has('data') && typeIn(record, /^(?:session\.(?:start|resume)|(?:user|assistant)\.message)$/),
    load: async () => (await import('./copilot/cli.ts')).readCopilotCli,
  },
  {
    from: 'cursor',
    json: (record) => record.has('role') && record.has('message.content') && !record.has('type'),
    isVague: true,
    load: async () => (await import('./cursor/transcript.ts')).readCursorTranscript,
  },
  {
    from: 'cursor',
    tables: ['cursorDiskKV', 'ItemTable'],
    load: async () => (await import('./cursor/store.ts')).readCursorStore,
  },
  {
    from: 'cursor',
    json: (record) =>
      record.has('data.composerId') || (record.has('composerId') && record.has('conversation.bubbleId')),
    load: async () => (await import('./cursor/store.ts')).readCursorRows,
  },
  {
    from: 'opencode',
    json: (record) =>
      record.has('messages.info.role') ||
      (record.has('info.id') && (record.has('info.directory') || record.has('info.projectID'))),
    load: async () => (await import('./opencode/read.ts')).readOpenCodeExport,
  },
  {
    from: 'opencode',
    tables: ['part', 'session_message'],
    load: async () => (await import('./opencode/read.ts')).readOpenCodeStore,
  },
  {
    from: 'opencode',
    json: (record) => record.has('projectID') && record.has('directory') && record.has('time.created'),
    isVague: true,
    load: async () => (await import('./opencode/storage.ts')).readOpenCodeStorage,
  },
  {
    from: 'grok',
    json: (record) => record.has('params.update.sessionUpdate'),
    load: async () => (await import('./grok/updates.ts')).readGrokUpdates,
  },
  {
    from: 'grok',
    json: (record) => record.has('conversations.conversation.id') || record.has('conversations.responses.response'),
    load: async () => (await import('./grok/account.ts')).readGrokAccount,
  },
  {
    from: 'grok',
    json: (record) => record.has('conversation.role'),
    load: async () => (await import('./grok/community.ts')).readGrokExport,
  },
  {
    from: 'grok',
    // Gemini CLI's messages have the same two keys, and a time.
    json: (record) =>
      (typeIn(record, /^(?:system|user|assistant)$/) && record.has('content') && !record.has('timestamp')) ||
      (record.get('role') === 'assistant' && record.has('model_id')),
    isVague: true,
    load: async () => (await import('./grok/history.ts')).readGrokHistory,
  },
  { from: 'grok', tables: ['usage_events'], load: async () => (await import('./grok/community.ts')).readGrokStore },
  {
    from: 'chatgpt',
    json: (record) => hasKey(record, /(?:^|\.)(?:mapping\.[^.]+\.(?:message|parent)|serverResponse\.data)$/),
    load: async () => (await import('./chatgpt/read.ts')).readChatGpt,
  },
  {
    from: 'atif',
    json: (record) =>
      record.get('schema_version')?.startsWith('ATIF-') || (record.has('steps.step_id') && record.has('steps.source')),
    load: async () => (await import('./atif/read.ts')).readAtif,
  },
  {
    from: 'loongsuite',
    json: (record) => record.has('event.name') && hasKey(record, /^gen_ai\./),
    load: async () => (await import('./loongsuite/read.ts')).readLoongSuite,
  },
  {
    from: 'cursor',
    json: (record) => hasKey(record, /^(?:sessions\.)?messages\.role$/),
    load: async () => (await import('./cursor/history-tool.ts')).readCursorJson,
  },
  {
    from: 'grok',
    json: (record) =>
      record.get('role') === 'assistant' && record.has('content') && record.size === (record.has('timestamp') ? 3 : 2),
    isVague: true,
    load: async () => (await import('./grok/community.ts')).readGrokExport,
  },
  {
    from: 'transcript',
    text: /^(?:.*\n){0,8}?[ \t]*(?:<!-- (?:Generated by SpecStory|[\w ]{1,40} Session \S+ \()|_\*\*User(?:: [^()*\n]{1,60}?)?(?: \(.{1,40}\))?\*\*_)/,
    load: async () => (await import('./text/specstory.ts')).readSpecStory,
  },
  {
    from: 'cursor',
    text: /^(?:.*\n){0,8}?_Exported on .{1,80} from Cursor/,
    load: async () => (await import('./cursor/markdown.ts')).readCursorMarkdown,
  },
  {
    from: 'cursor',
    text: /^(?:.*\n){0,8}?\*\*Messages\*\*: \d+ *\n(?:.*\n){0,8}?### \*\*(?:User|Assistant)\*\*/,
    load: async () => (await import('./cursor/history-tool.ts')).readCursorHistoryMarkdown,
  },
  {
    from: 'cursor',
    text: /^(?:.*\n){0,8}?user: *\n(?:.*\n){0,400}?<user_query>/,
    load: async () => (await import('./cursor/transcript.ts')).readCursorText,
  },
  {
    from: 'opencode',
    text: /^(?:.*\n){0,8}?\*\*Session ID:\*\* ses_/,
    load: async () => (await import('./opencode/markdown.ts')).readOpenCodeMarkdown,
  },
  {
    from: 'grok',
    text: /^(?:.*\n){0,8}?## User *\n\n(?:.*\n){1,2000}?## Tools *\n\n- (?:Read|Edit|Execute|ListDir|Search|Web\w+|UseTool|Tool): /,
    load: async () => (await import('./grok/markdown.ts')).readGrokMarkdown,
  },
  {
    from: 'gemini',
    text: /^(?:.*\n){0,8}?(?:## USER 🧑|🧑\S{0,4} ## USER)/,
    load: async () => (await import('./gemini/saved.ts')).readGeminiMarkdown,
  },
  {
    from: 'transcript',
    text: new RegExp(
      String.raw`^(?:(?!${USER_LABEL}).*\n){0,8}?(?:# aider chat started at \d|> Aider v\d|#### .* {2}\n(?:.*\n){0,400}?> Tokens: )`,
    ),
    load: async () => (await import('./text/aider.ts')).readAider,
  },
  {
    from: 'transcript',
    // Its banner, or a prompt and then an answer or folded calls, with no speaker's label ahead.
    text: new RegExp(
      String.raw`^(?:(?!${USER_LABEL}[*\]]{0,2}(?::|\n)).*\n){0,12}?(?:${CLAUDE_BANNER}|[>❯][ \u00A0].*\n(?:(?:[ ✻※∴].*)?\n){0,400}[⏺●] |❯[ \u00A0].*\n\n{1,4}${CLAUDE_FOLDED})`,
    ),
    load: async () => (await import('./text/claude-export.ts')).readClaudeExport,
  },
  {
    from: 'transcript',
    // A copy of its screen from mid-session: a call and its result, with no speaker's label or open code fence ahead.
    text: new RegExp(
      String.raw`^(?:(?!${USER_LABEL}|[\w-]{1,39}: |${FENCE}).*\n|${CODE_BLOCK}){0,400}? {0,8}[⏺●] .*\n(?:(?: .*)?\n){0,12}? {0,10}⎿`,
    ),
    load: async () => (await import('./text/claude-export.ts')).readClaudeExport,
  },
  {
    from: 'transcript',
    // An aider history whose top was cut off in mid-answer, with no speaker's label ahead.
    text: new RegExp(String.raw`^(?:(?!${USER_LABEL}).*\n){0,400}?> (?:Tokens: \d|Applied edit to ).* {2}\n`),
    load: async () => (await import('./text/aider.ts')).readAider,
  },
  PASTED,
];
