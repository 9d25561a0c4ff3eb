import type { HookedAgent } from '../model/hooks.ts';

const EVENTS = { command: 'PreToolUse', prompt: 'UserPromptSubmit', start: 'SessionStart', end: 'SessionEnd' };

export const HOOKED_AGENTS: HookedAgent[] = [
  {
    id: 'claude',
    name: 'Claude Code',
    logName: 'claude-code',
    events: EVENTS,
    shellTool: 'Bash|PowerShell',
    layout: 'groups',
    timeout: 5,
    folder: { variable: 'CLAUDE_CONFIG_DIR', fallback: '.claude' },
    file: 'settings.json',
  },
  {
    id: 'codex',
    name: 'Codex',
    logName: 'codex-cli',
    events: EVENTS,
    shellTool: 'Bash',
    layout: 'groups',
    // Codex allows a hook at the end of a session no more.
    timeout: 3,
    folder: { variable: 'CODEX_HOME', fallback: '.codex' },
    file: 'hooks.json',
    afterInstall: 'Codex runs new hooks only once you trust them. It asks at its next start.',
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    logName: 'opencode',
    events: EVENTS,
    layout: 'plugin',
    folder: { variable: 'XDG_CONFIG_HOME', below: 'opencode', fallback: '.config/opencode' },
    file: 'plugins/steerlog.js',
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    logName: 'gemini-cli',
    events: { ...EVENTS, command: 'BeforeTool', prompt: 'BeforeAgent' },
    shellTool: 'run_shell_command',
    layout: 'groups',
    timeout: 5000,
    allowsComments: true,
    folder: { variable: 'GEMINI_CLI_HOME', below: '.gemini', fallback: '.gemini' },
    file: 'settings.json',
  },
  {
    id: 'cursor',
    name: 'Cursor',
    logName: 'cursor',
    // A hook ahead of a command or prompt would have to allow or deny it.
    events: { command: 'afterShellExecution', start: 'sessionStart', end: 'sessionEnd' },
    layout: 'flat',
    folder: { fallback: '.cursor' },
    file: 'hooks.json',
  },
];
