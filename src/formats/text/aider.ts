import { shortHash } from '../../common/ids.ts';
import { timeOf } from '../../common/json.ts';
import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder, uncached } from '../recorder.ts';
import { editsIn } from './aider-edits.ts';
import { isAiders, voicesOf } from './aider-voices.ts';
import { Lines, linesOf } from './lines.ts';
import { sectionsOf } from './sections.ts';

const QUESTION = /^(.{1,200}\?) (?:\(Y\)es\S*.{0,80}: ?|\[[yn]\w*\]:? ?)?([a-z]*)$/i;
/** Older versions name the file in the question, and newer ones above it. */
const FILE_IN_QUESTION = /^Allow (?:creation of new file|edits to(?! file that)) (.+?)(?:\?| which was not previously)/;
const REPORT = /^(?:Aider v|Main model: |Models?: |Tokens: |Applied edit to |Commit |Removed: |Running |\^C )/;
const LINT_REQUEST = '# Fix any errors below';
/** A person may well repeat a shorter answer, such as a file's name. */
const SHORTEST_PLAN = 80;
const FIGURE = /(\d[\d.,]{0,14})([kM]?) (sent|received|cache hit|cache write)/g;
const UNITS: Record<string, number> = { k: 1e3, M: 1e6 };

/** One turn, as far as `/undo` and Ctrl-C need to know it. */
interface Exchange {
  before: string | null;
  commits: Set<string>;
  isAnswered: boolean;
  hasEdited?: true;
}

const upTo = (end: string, text: string): string => (text.includes(end) ? text.slice(0, text.indexOf(end)) : text);

const startOf = (text: string): string => text.trimStart().slice(0, 400).replace(/\s/g, '').slice(0, 100);

const isSameStart = (text: string, other: string | undefined): boolean =>
  other !== undefined && text[0] === other[0] && text[1] === other[1] && startOf(text) === startOf(other);

/** The figures of a report such as `3.2k sent, 66 received`, by their names. */
function tokensIn(report: string): Record<string, number | undefined> {
  const tokens: Record<string, number> = {};
  for (const [, amount = '', unit = '', name = ''] of report.matchAll(FIGURE))
    tokens[name] = Number(amount.replaceAll(',', '')) * (UNITS[unit] ?? 1);
  return tokens;
}

function withoutThinking(answer: Lines): Lines {
  const first = answer.find((index) => answer.widthOf(index) > 0);
  if (!answer.at(first).startsWith('<think')) return answer;
  return answer.part(answer.find((index) => answer.at(index).includes('</think'), first) + 1);
}

class Run {
  readonly recorder = new Recorder();
  version: string | undefined;
  private model: string | undefined;
  private readonly lines: Lines;
  private hasArchitect: boolean | undefined;
  private exchange: Exchange | undefined;
  /** Those with commits that `/undo` can still remove. */
  private readonly committed: Exchange[] = [];
  private answer = Lines.of('');
  private edits: ReturnType<typeof editsIn> | undefined;
  /** Whether the last input went to the model. What follows a command such as `/run` is the person's own doing. */
  private isAsking = false;
  /** What aider may log next as an input of its own: the text of `/ask`, or an architect's answer for its editor. */
  private echo: string | undefined;
  private lastCommand: string | undefined;

  constructor(lines: Lines) {
    this.lines = lines;
  }

  addInput(typed: string): void {
    const [, command, words = ''] = /^[/!]([a-z-]*)(?:\s+|$)(.*)/s.exec(typed) ?? [];
    const isEcho = this.isFromAider(typed);
    const text = command === undefined ? typed : /^(?:ask|code|architect|context)$/.test(command) ? words : '';
    this.echo = command === undefined ? undefined : text;
    this.lastCommand = command;
    if (isEcho) return;
    this.isAsking = text !== '' && text !== '<blank>' && !text.startsWith('!');
    if (!this.isAsking) return;
    this.ask();
    this.recorder.prompt(text);
  }

  addAnswer(whole: Lines): void {
    const lines = withoutThinking(whole);
    const { text } = lines;
    if (text.trim() === '') return;
    this.echo = text.length > SHORTEST_PLAN ? text.trim() : undefined;
    this.answer = lines;
    this.edits = undefined;
    if (this.exchange) this.recorder.reply(text);
  }

  /** `subject` is the message before, which shows what a question is about. */
  addOutput(text: string, subject: string): void {
    const { recorder, model } = this;
    const word = REPORT.exec(text)?.[0];
    // The model also answers the output of `/run`, `/test` and `/web`, with no prompt.
    if (!this.isAsking && (word === 'Tokens: ' || word === 'Applied edit to ')) this.ask().isAnswered = true;
    const { exchange } = this;
    const rest = word ? upTo('\n', text.slice(word.length)) : '';
    const first = upTo(' ', rest);
    if (word === 'Aider v') this.version = first;
    else if (word?.startsWith('M')) this.model = first;
    else if (word === 'Removed: ') this.undo(first);
    else if (text.endsWith('reset and removed from git.')) this.undo(/ommit `?(\w+)`? was reset/.exec(text)?.[1] ?? '');
    else if (!exchange) return;
    else if (word === 'Tokens: ') this.addTokens(exchange, rest);
    else if (word === 'Applied edit to ') {
      exchange.hasEdited = true;
      this.done('edit', this.editOf(rest));
    } else if (!this.isAsking) return;
    else if (word === 'Commit ') {
      // Before it edits, aider commits the person's own changes, and `/undo` leaves those.
      if (!exchange.hasEdited) return;
      if (exchange.commits.size === 0) this.committed.push(exchange);
      exchange.commits.add(first);
    } else if (word === 'Running ') this.done('shell', { command: rest });
    else if (word === '^C ') {
      // It also appears when the person only quits.
      if (!exchange.isAnswered) recorder.interrupt();
    } else if (text.startsWith('litellm.')) {
      exchange.isAnswered = true;
      recorder.apiError(text);
    } else if (text.includes('? ') && /^[nsd]/i.test(QUESTION.exec(text)?.[2] ?? '')) {
      if (text.startsWith('Run shell command'))
        recorder.result(recorder.implied('shell', { command: subject }, model), 'declined', '');
      else if (/^(?:Create new file|Allow (?:edits|creation))/.test(text)) {
        const path = FILE_IN_QUESTION.exec(text)?.[1] ?? subject;
        recorder.result(recorder.implied('edit', this.editOf(path), model), 'declined', '');
      }
    }
  }

  private isFromAider(typed: string): boolean {
    const { echo, lastCommand } = this;
    if (typed.startsWith(LINT_REQUEST) || (lastCommand === 'help' && typed.startsWith('# Question: '))) return true;
    if (!isSameStart(typed, echo)) return false;
    // With no architect, a prompt that only starts as the answer did is a person's quotation of it.
    this.hasArchitect ??= /architect|> Edit the files\?/.test(this.lines.text);
    return this.hasArchitect || lastCommand !== undefined || typed === echo;
  }

  private ask(): Exchange {
    this.isAsking = true;
    this.exchange = { before: this.recorder.head, commits: new Set(), isAnswered: false };
    return this.exchange;
  }

  private editOf(path: string): Record<string, unknown> {
    this.edits ??= editsIn(this.answer);
    return { path, ...(this.edits.get(path) ?? this.edits.get(path.replaceAll('\\', '/'))) };
  }

  /** The history says that a command was started, and not how it ended. */
  private done(tool: 'edit' | 'shell', input: Record<string, unknown>): void {
    const call = this.recorder.implied(tool, input, this.model);
    if (tool === 'edit') this.recorder.result(call, 'ok', '');
  }

  private addTokens(exchange: Exchange, report: string): void {
    const { sent = 0, received: output, 'cache hit': cacheRead = 0, 'cache write': cacheWrite = 0 } = tokensIn(report);
    const input = uncached(sent - cacheWrite, cacheRead);
    this.recorder.usage(this.model, { input, output, cacheRead, cacheWrite });
    exchange.isAnswered = true;
  }

  /** A prompt is abandoned once all of its commits are undone. */
  private undo(commit: string): void {
    const exchange = this.committed.at(-1);
    if (!exchange?.commits.delete(commit) || exchange.commits.size > 0) return;
    this.recorder.rewind(exchange.before);
    this.committed.pop();
    this.exchange = undefined;
  }
}

/** A block of aider's lines as its messages, each with its place in the block. */
const messagesIn = (block: Lines): { text: string; at: number }[] =>
  sectionsOf(block, (index) => isAiders(block.at(index))).sections.map(({ line, body }) => ({
    text: body
      .toArray()
      .reduce(
        (text, more) => `${text}\n${more.trimEnd()}`,
        block
          .at(line - 1)
          .slice(2)
          .trimEnd(),
      )
      .trimEnd(),
    at: line - 1,
  }));

function readRun(lines: Lines, firstLine: number, started: number | undefined): Run {
  const run = new Run(lines);
  const voices = voicesOf(lines);
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && voices[end] === voices[start]) end++;
    const block = lines.part(start, end);
    // The start of a run is its only time.
    run.recorder.at(firstLine + start, run.recorder.events.length === 0 ? started : undefined);
    if (voices[start] === 'user')
      run.addInput(
        block
          .toArray()
          .filter((line) => line !== '')
          .map((line) => line.slice(5).trimEnd())
          .join('\n')
          .trim(),
      );
    else if (voices[start] === 'model') run.addAnswer(block);
    else {
      let subject = '';
      for (const { text, at } of messagesIn(block)) {
        run.recorder.at(firstLine + start + at);
        run.addOutput(text, subject);
        subject = text;
      }
    }
  }
  return run;
}

/** Every run of aider is a session, and all are in one file. */
export const readAider: Reader = (input) => {
  const cwd = /^(.+)[\\/]\.aider\.chat\.history\.md$/.exec(input.name)?.[1];
  const lines = linesOf(input);
  const { before, sections } = sectionsOf(
    lines,
    (index) => lines.first(index) === '#' && /^# aider chat started at (\S+ \S+)/.exec(lines.at(index))?.[1],
  );
  // The top of a long history is often cut off.
  const transcripts = [{ mark: '', line: 0, body: before }, ...sections].map(({ mark: started, line, body }) => {
    const { recorder, version } = readRun(body, line + 1, timeOf(started.replace(' ', 'T')));
    const id = shortHash(`${started}${recorder.events.find((event) => event.kind === 'prompt')?.text}`);
    return recorder.finish(ORIGINS.aider, { id, file: input.name, cwd, clientVersion: version });
  });
  return { transcripts: transcripts.filter(({ events }) => events.length > 0) };
};
