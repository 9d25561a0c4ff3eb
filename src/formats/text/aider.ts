import { countBy } from '../../common/collections.ts';
import { shortHash } from '../../common/ids.ts';
import { listOf, timeOf } from '../../common/json.ts';
import type { Outcome, Prompt } from '../../model/event.ts';
import type { Reader } from '../../model/format.ts';
import { ORIGINS } from '../origins.ts';
import { Recorder, uncached } from '../recorder.ts';
import { editsIn, unmatchedIn } from './aider-edits.ts';
import { isAiders, voicesOf } from './aider-voices.ts';
import { Lines, linesOf } from './lines.ts';
import { sectionsOf } from './sections.ts';

const QUESTION = /^(.{1,200}\?) (?:\(Y\)es\S*.{0,80}: ?|\[[yn]\w*\]:? ?)?([a-z]*)$/i;
/** Older versions name the file in the question, and newer ones above it. */
const FILE_IN_QUESTION = /^Allow (?:creation of new file|edits to(?! file that)) (.+?)(?:\?| which was not previously)/;
/** After "all" or "skip all", aider answers the questions that follow itself, and logs each as an input. */
const OWN_ANSWER = /\(S\)kip all.{0,40}: (?:all|skip)$/;
const REPORT =
  /^(?:Aider v|Main model: |Editor model: |Models?: |Tokens: |Applied edit to |Commit |Removed: |Running |\^C )/;
const ASKING = new Set(['/ask', '/code', '/architect', '/context']);
const LINT_REQUEST = '# Fix any errors below';
/** A person may well repeat a shorter answer, such as a file's name. */
const SHORTEST_PLAN = 80;
const FIGURE = /(\d[\d.,]{0,14})([kM]?) (sent|received|cache hit|cache write)/g;
const UNITS: Record<string, number> = { k: 1e3, M: 1e6 };

/** One turn, as far as `/undo` and Ctrl-C need to know it. */
interface Exchange {
  /** The prompt that it went on from, and its own. The model also answers some commands, with no prompt. */
  before: string | null;
  prompt?: Prompt;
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
  /** It names the run, so erasures hang on it: the first prompt, or words that aider took for an unknown command. */
  opening: string | undefined;
  private model: string | undefined;
  private mainModel: string | undefined;
  /** It carries out an architect's answer. */
  private editorModel: string | undefined;
  private isArchitectMode = false;
  /** With `--yes-always` nobody is asked, and every command is turned down. */
  private isUnattended = false;
  /** A question's subject is the message before it. */
  private subject = '';
  /** The part of an answer that had come is logged after the Ctrl-C that stopped it. */
  private wasCtrlC = false;
  private readonly lines: Lines;
  private hasArchitect: boolean | undefined;
  private exchange: Exchange | undefined;
  /** Those with commits that `/undo` can still remove. */
  private readonly committed: Exchange[] = [];
  /** Those with a prompt that was not undone. */
  private readonly live: Exchange[] = [];
  private answer = Lines.of('');
  private edits: ReturnType<typeof editsIn> | undefined;
  /** Whether the last input went to the model. What follows a command such as `/run` is the person's own doing. */
  private isAsking = false;
  /** What aider may log next as an input of its own: the text of `/ask`, or an architect's answer for its editor. */
  private echo: string | undefined;
  private lastCommand: string | undefined;
  private awaitsPlan = false;

  constructor(lines: Lines) {
    this.lines = lines;
  }

  addInput(typed: string): void {
    if (OWN_ANSWER.test(typed)) return;
    this.wasCtrlC = false;
    const [, command, words = ''] = /^[/!](\S*)\s*(.*)/s.exec(typed) ?? [];
    const isEcho = this.isFromAider(typed);
    const text = command === undefined ? typed : ASKING.has(typed[0] + command) ? words : '';
    const isPlan = isEcho && this.lastCommand === undefined && !typed.startsWith(LINT_REQUEST);
    this.model = (isPlan && this.editorModel) || this.mainModel;
    this.echo = command === undefined ? undefined : text;
    this.lastCommand = command;
    if (isPlan && this.exchange) this.exchange.isAnswered = false;
    if (isEcho) return;
    this.awaitsPlan = command === undefined ? this.isArchitectMode : command === 'architect';
    if (typed[0] === '/' && /[^a-z-]/.test(command ?? '')) this.opening ??= typed;
    this.isAsking = text !== '' && text !== '<blank>';
    if (!this.isAsking) return;
    const exchange = this.ask();
    exchange.prompt = this.recorder.prompt(text);
    this.opening ??= exchange.prompt?.text;
    this.live.push(exchange);
  }

  addAnswer(whole: Lines): void {
    const lines = withoutThinking(whole);
    const { text } = lines;
    if (text.trim() === '') return;
    this.echo = this.awaitsPlan || text.length > SHORTEST_PLAN ? text.trim() : undefined;
    this.awaitsPlan = false;
    this.answer = lines;
    this.edits = undefined;
    if (!this.exchange) return;
    this.recorder.reply(text);
    if (this.wasCtrlC) this.recorder.interrupt();
  }

  addOutput(text: string): void {
    const { recorder, subject } = this;
    const word = REPORT.exec(text)?.[0];
    this.subject = text;
    this.wasCtrlC = word === '^C ' && this.isAsking;
    // The model also answers the output of `/run`, `/test` and `/web`, with no prompt. In older versions it goes on
    // with the last prompt once `/add` has given it the files that it asked for.
    if (!this.isAsking && (word === 'Tokens: ' || word === 'Applied edit to ')) {
      if (this.lastCommand === 'add' && this.exchange) this.isAsking = true;
      else this.ask().isAnswered = true;
    }
    const { exchange } = this;
    const rest = word ? upTo('\n', text.slice(word.length)) : '';
    const first = upTo(' ', rest);
    if (word === 'Aider v') this.version = first;
    else if (word === 'Editor model: ') this.editorModel = first;
    else if (word?.startsWith('M')) this.pick(first, rest);
    else if (this.version === undefined && !exchange && text.includes(' --yes')) this.isUnattended = true;
    else if (word === 'Removed: ') this.undo(first);
    else if (text.endsWith('reset and removed from git.')) this.undo(/ommit `?(\w+)`? was reset/.exec(text)?.[1] ?? '');
    else if (!exchange) return;
    else if (word === 'Tokens: ') this.addTokens(exchange, rest);
    else if (word === 'Applied edit to ') {
      exchange.hasEdited = true;
      this.attempt('edit', this.editOf(rest), 'ok');
    } else if (!this.isAsking) return;
    else if (word === 'Commit ') {
      // Before it edits, aider commits the person's own changes, and `/undo` leaves those.
      if (!exchange.hasEdited) return;
      if (exchange.commits.size === 0) this.committed.push(exchange);
      exchange.commits.add(first);
    } else if (word === 'Running ') this.attempt('shell', { command: rest });
    else if (word === '^C ') {
      // It also appears when the person only quits.
      if (!exchange.isAnswered) recorder.interrupt();
    } else if (text.startsWith('litellm.') || text.endsWith(' has hit a token limit!')) {
      exchange.isAnswered = true;
      recorder.apiError(text);
    } else if (text.includes(' failed to ')) this.addUnmatched(exchange, text);
    else if (text.includes('? ')) this.addDecision(text, subject);
  }

  private pick(model: string, announced: string): void {
    this.model = this.mainModel = model;
    this.editorModel = undefined;
    this.isArchitectMode = announced.includes(' architect edit format');
  }

  private addDecision(question: string, subject: string): void {
    const answer = QUESTION.exec(question)?.[2] ?? '';
    const isNo = /^[nsd]/i.test(answer);
    // Only a plain yes runs a command.
    if (question.startsWith('Run shell command') && (isNo || answer === 'a'))
      this.attempt('shell', { command: subject }, this.isUnattended ? 'denied' : 'declined');
    else if (isNo && question.startsWith('Edit the files?')) this.attempt('edit', {}, 'declined');
    else if (isNo && /^(?:Create new file|Allow (?:edits|creation))/.test(question)) {
      const path = FILE_IN_QUESTION.exec(question)?.[1] ?? subject;
      this.attempt('edit', this.editOf(path), 'declined');
      this.edits?.delete(path);
    }
  }

  /** Where some edits of an answer fail, aider applies and commits the others, and does not name them. */
  private addUnmatched(exchange: Exchange, report: string): void {
    const failed = countBy(unmatchedIn(report), (path) => path);
    if (Object.keys(failed).length === 0) return;
    exchange.hasEdited = true;
    for (const path of Object.keys(failed)) this.attempt('edit', this.editOf(path), 'error', report);
    for (const [path, { edits }] of this.edits ?? []) {
      if (listOf(edits).length <= (failed[path] ?? 0)) continue;
      this.attempt('edit', this.editOf(path), 'ok');
    }
    this.edits?.clear();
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
  private attempt(tool: 'edit' | 'shell', input: Record<string, unknown>, outcome?: Outcome, text = ''): void {
    const call = this.recorder.implied(tool, input, this.model);
    if (outcome) this.recorder.result(call, outcome, text);
  }

  private addTokens(exchange: Exchange, report: string): void {
    const { sent = 0, received: output, 'cache hit': cacheRead = 0, 'cache write': cacheWrite = 0 } = tokensIn(report);
    const input = uncached(sent - cacheWrite, cacheRead);
    this.recorder.usage(this.model, { input, output, cacheRead, cacheWrite });
    exchange.isAnswered = true;
  }

  /** A prompt is abandoned once all of its commits are undone. Those after it, which committed nothing, stay. */
  private undo(commit: string): void {
    const exchange = this.committed.at(-1);
    if (!exchange?.commits.delete(commit) || exchange.commits.size > 0) return;
    this.committed.pop();
    this.exchange = undefined;
    if (!exchange.prompt) return;
    const place = this.live.lastIndexOf(exchange);
    this.live.splice(place, 1);
    const next = this.live[place];
    if (next?.prompt) {
      next.before = exchange.before;
      const { events } = this.recorder;
      const rewind = { kind: 'rewind', id: `#${events.length}`, line: next.prompt.line, to: next.before } as const;
      events.splice(events.lastIndexOf(next.prompt), 0, rewind);
    } else this.recorder.rewind(exchange.before);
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
      const messages = messagesIn(block);
      const wasAnswered = voices[end + 1] === 'model' && lines.widthOf(end + 1) > 0;
      const lastRetry = wasAnswered ? messages.findLastIndex(({ text }) => text.startsWith('Retrying in ')) : -1;
      for (const [index, { text, at }] of messages.entries()) {
        run.recorder.at(firstLine + start + at);
        if (index > lastRetry || !text.startsWith('litellm.')) run.addOutput(text);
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
    const { recorder, version, opening } = readRun(body, line + 1, timeOf(started.replace(' ', 'T')));
    const id = shortHash(`${started}${opening}`);
    return recorder.finish(ORIGINS.aider, { id, file: input.name, cwd, clientVersion: version });
  });
  return { transcripts: transcripts.filter(({ events }) => events.length > 0) };
};
