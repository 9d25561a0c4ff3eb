import type { Fact, Origin } from '../model/session.ts';

export const CACHE_TOKENS: Fact[] = ['cacheReadTokens', 'cacheWriteTokens'];
export const TOKENS: Fact[] = ['inputTokens', 'outputTokens', ...CACHE_TOKENS];
const STEERING: Fact[] = ['branches', 'declines', 'interrupts'];
const WORDS_ONLY: Fact[] = [...TOKENS, ...STEERING, 'toolUses', 'toolResults', 'models', 'times'];

/** For messages that any program might have saved. */
export const UNNAMED_AGENT = 'Chat messages';

const FRESH_SHELL = { cwd: false, variables: false };
const KEEPS_FOLDER = { cwd: true, variables: false };
const ONE_TERMINAL = { cwd: true, variables: true };

const origin = (
  from: string,
  sourceType: string,
  agent: string,
  distance: Origin['distance'],
  notRecorded: Fact[],
  shellKeeps = FRESH_SHELL,
): Origin => ({ from, sourceType, agent, distance, notRecorded, shellKeeps });

/** What each format is, and what it never records. The coverage table in the docs is made from this. */
export const ORIGINS = {
  geminiLog: origin('gemini', 'gemini-cli', 'Gemini CLI', 0, []),
  geminiJson: origin('gemini', 'gemini-cli', 'Gemini CLI', 0, ['branches']),
  geminiSaved: origin('gemini', 'gemini-cli', 'Gemini CLI', 3, [...TOKENS, 'models', 'times', 'branches']),
  copilotLog: origin('copilot', 'copilot-chat', 'Copilot Chat', 0, CACHE_TOKENS, ONE_TERMINAL),
  copilotJson: origin('copilot', 'copilot-chat', 'Copilot Chat', 0, [...CACHE_TOKENS, 'branches'], ONE_TERMINAL),
  copilotCli: origin('copilot', 'copilot-cli', 'Copilot CLI', 1, ['branches'], ONE_TERMINAL),
  cursorStore: origin('cursor', 'cursor-store', 'Cursor', 0, [...CACHE_TOKENS, 'branches'], ONE_TERMINAL),
  cursorTranscript: origin(
    'cursor',
    'cursor-transcript',
    'Cursor',
    1,
    [...TOKENS, 'toolResults', 'models', 'branches', 'declines'],
    ONE_TERMINAL,
  ),
  cursorJson: origin('cursor', 'cursor-export', 'Cursor', 2, [...CACHE_TOKENS, 'branches'], ONE_TERMINAL),
  cursorHistoryMarkdown: origin(
    'cursor',
    'cursor-export',
    'Cursor',
    3,
    [...TOKENS, 'models', 'branches'],
    ONE_TERMINAL,
  ),
  cursorMarkdown: origin('cursor', 'cursor-export', 'Cursor', 3, WORDS_ONLY),
  openCodeStore: origin('opencode', 'opencode', 'OpenCode', 0, []),
  openCodeStorage: origin('opencode', 'opencode', 'OpenCode', 1, []),
  openCodeExport: origin('opencode', 'opencode', 'OpenCode', 0, []),
  openCodeMarkdown: origin('opencode', 'opencode', 'OpenCode', 2, [...TOKENS, 'times', 'branches']),
  grokUpdates: origin('grok', 'grok-cli', 'Grok', 0, []),
  grokHistory: origin('grok', 'grok-cli', 'Grok', 1, [...TOKENS, 'times', 'branches']),
  grokMarkdown: origin('grok', 'grok-cli', 'Grok', 3, [...TOKENS, ...STEERING, 'toolResults', 'models', 'times']),
  grokStore: origin('grok', 'grok-cli', 'Grok', 0, [...CACHE_TOKENS, ...STEERING], KEEPS_FOLDER),
  grokExport: origin('grok', 'grok-cli', 'Grok', 3, [...TOKENS, ...STEERING]),
  grokAccount: origin('grok', 'grok-export', 'Grok', 0, [...TOKENS, 'toolResults', 'declines', 'interrupts']),
  chatGpt: origin('chatgpt', 'chatgpt-export', 'ChatGPT', 0, [...TOKENS, 'declines']),
  specStory: origin('transcript', 'specstory', 'SpecStory', 2, [...TOKENS, 'branches']),
  aider: origin('transcript', 'aider', 'aider', 0, ['toolUses']),
  claudeExport: origin(
    'transcript',
    'claude-code-export',
    'Claude Code',
    3,
    [...TOKENS, 'models', 'times', 'branches'],
    KEEPS_FOLDER,
  ),
  pasted: origin('transcript', 'transcript', 'Pasted text', 3, WORDS_ONLY),
  atif: origin('atif', 'atif', 'ATIF', 2, STEERING),
  loongSuite: origin('loongsuite', 'loongsuite', 'LoongSuite', 2, ['branches', 'declines']),
};
