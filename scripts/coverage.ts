// The table of what each format records, in docs/formats.md. Run it to bring that page up to date.
import { readFileSync, writeFileSync } from 'node:fs';
import { CLAUDE } from '../src/formats/claude/read.ts';
import { CODEX } from '../src/formats/codex/read.ts';
import { ORIGINS } from '../src/formats/origins.ts';
import type { Fact } from '../src/model/session.ts';

const ALL = { claude: CLAUDE, codex: CODEX, ...ORIGINS };

/** `client`: files that the real client wrote for steerlog's tests. `public`: other people's real files. */
type Tried = 'client, public' | 'client' | 'public' | 'no';

const FORMS: Record<keyof typeof ALL, [form: string, Tried]> = {
  claude: ['Claude Code', 'client, public'],
  codex: ['Codex', 'client, public'],
  geminiLog: ['JSONL log', 'client, public'],
  geminiJson: ['session JSON', 'client, public'],
  geminiSaved: ['saved or shared chat', 'client'],
  copilotLog: ['VS Code mutation log', 'public'],
  copilotJson: ['VS Code chat JSON', 'public'],
  copilotCli: ['CLI events', 'client, public'],
  cursorStore: ['`state.vscdb`', 'public'],
  cursorTranscript: ['agent transcript', 'public'],
  cursorJson: ['exported JSON', 'no'],
  cursorHistoryMarkdown: ["cursor-history's Markdown", 'no'],
  cursorMarkdown: ['exported Markdown', 'public'],
  openCodeStore: ['`opencode.db`', 'client'],
  openCodeStorage: ['`storage/` files', 'client'],
  openCodeExport: ['export', 'client, public'],
  openCodeMarkdown: ['`/export` Markdown', 'client, public'],
  grokUpdates: ['`updates.jsonl`', 'client, public'],
  grokHistory: ['`chat_history.jsonl`', 'client, public'],
  grokMarkdown: ['`/export` Markdown', 'client'],
  grokAccount: ['account export', 'no'],
  grokStore: ['community `grok.db`', 'no'],
  grokExport: ['community export', 'no'],
  chatGpt: ['account export', 'public'],
  specStory: ['SpecStory', 'public'],
  aider: ['aider', 'public'],
  claudeExport: ["Claude Code's `/export`", 'client, public'],
  pasted: ['pasted text', 'public'],
  atif: ['trajectory', 'public'],
  loongSuite: ['event log', 'public'],
};

const COLUMNS: [string, Fact][] = [
  ['Branches', 'branches'],
  ['Declines', 'declines'],
  ['Interrupts', 'interrupts'],
  ['Tool calls', 'toolUses'],
  ['Results', 'toolResults'],
  ['Models', 'models'],
  ['Tokens', 'outputTokens'],
  ['Cache', 'cacheReadTokens'],
  ['Times', 'times'],
];

export const PAGE = new URL('../docs/formats.md', import.meta.url);

/** The page with its table made anew. */
export function withCoverage(page: string): string {
  const head = ['`--from`', 'Form', ...COLUMNS.map(([title]) => title), 'Tried on real files'];
  const rows = Object.entries(FORMS).map(([name, [form, tried]]) => {
    const { from, notRecorded } = ALL[name as keyof typeof ALL];
    return [`\`${from}\``, form, ...COLUMNS.map(([, fact]) => (notRecorded.includes(fact) ? '–' : 'yes')), tried];
  });
  // Padded as the formatter pads it.
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const table = [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |\n`)
    .join('');
  const [before, , after] = page.split(/<!-- \/?coverage -->\n/);
  return `${before}<!-- coverage -->\n${table}<!-- /coverage -->\n${after}`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, withCoverage(readFileSync(PAGE, 'utf8')));
