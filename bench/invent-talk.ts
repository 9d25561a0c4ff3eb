// Invented conversations in the proportions of real ones.
//
// Measured on 182 public Claude Code sessions (235 MB; 1,527 prompts; 19,150 calls), since an agent's work is much the
// same whichever client writes it down:
// - 12.5 calls and 4.8 replies for each prompt. Of ten calls about four are commands, three reads, two edits, one a search.
// - The lengths in `LENGTHS`. A result has 47 characters to a line, and 5 in 100 of them need an escape in JSON.
// - Text outside ASCII is in 8% of prompts, 34% of replies, 35% of results and 26% of edits.
// The size of each format's records, in `SHAPES`, was measured on 30 public files of those formats.
import type { Exchange, Talk } from '../test/support/agent-files.ts';

/** In characters: the middle of each of the first nine tenths, and the mean of the last. */
const LENGTHS = {
  prompt: [3, 11, 27, 43, 64, 87, 116, 172, 307, 2483],
  reply: [28, 50, 64, 79, 96, 121, 162, 252, 595, 2074],
  result: [20, 58, 105, 139, 190, 331, 676, 1262, 2565, 11_721],
  command: [17, 29, 42, 59, 80, 102, 128, 180, 326, 1195],
  edit: [65, 151, 258, 397, 558, 755, 1045, 1523, 2365, 7571],
};
const CALLS_PER_PROMPT = 12.5;
const REPLIES_PER_CALL = 0.38;
/** A chat without tools, measured on exports of Cursor and aider. */
const CHAT_REPLY_LENGTH = 2000;

export interface Shape {
  /** It has an answer for each prompt, and few calls or none. */
  isChat?: true;
  /** The size of a real file over its calls, or in a chat over its prompts. Absent where it has little beside the text. */
  bytesPerStep?: number;
  keysPerKilobyte?: number;
}

/** Formats of which no real file was at hand get no bytes beyond their text, which makes their ratios the worst case. */
export const SHAPES: Record<string, Shape> = {
  geminiJson: { bytesPerStep: 9000, keysPerKilobyte: 5 },
  copilotLog: { bytesPerStep: 5600, keysPerKilobyte: 36 },
  copilotJson: { bytesPerStep: 28_000, keysPerKilobyte: 13 },
  copilotCli: { bytesPerStep: 23_000, keysPerKilobyte: 4.5 },
  cursorStore: { bytesPerStep: 32_000, keysPerKilobyte: 6.6 },
  openCodeExport: { bytesPerStep: 5800, keysPerKilobyte: 10 },
  openCodeStore: { bytesPerStep: 5800, keysPerKilobyte: 10 },
  atif: { bytesPerStep: 6200, keysPerKilobyte: 7.7 },
  chatGpt: { isChat: true, bytesPerStep: 12_900, keysPerKilobyte: 11.5 },
  grokAccount: { isChat: true },
  cursorMarkdown: { isChat: true },
  aider: { isChat: true },
  pasted: { isChat: true },
};

const NOUNS = 'order invoice coupon cart customer shipment refund price stock report review address'.split(' ');
const WORDS =
  'the total is rounded before tax so a test of checkout fails when two apply to one and we should keep it in that page'.split(
    ' ',
  );
const OPENINGS = ['Add', 'Now make', 'Why is', 'Rename', 'No, that is wrong:', 'Please check', 'Move', 'Can you sort'];

/** Draws every text afresh, so that no cache can pass for speed. */
class Inventor {
  private state: number;

  constructor(seed: number) {
    this.state = seed * 2654435761 + 1;
  }

  private random(): number {
    this.state = (Math.imul(this.state, 1103515245) + 12345) >>> 0;
    return (this.state >>> 8) / 2 ** 24;
  }

  chance = (share: number): boolean => this.random() < share;
  pick = <Item>(items: Item[]): Item => items[Math.floor(this.random() * items.length)] as Item;
  private name = (): string => `${this.pick(NOUNS)}${Math.floor(this.random() * 40)}`;
  path = (): string => `src/${this.pick(NOUNS)}/${this.name()}.ts`;

  private filled(length: number, piece: () => string): string {
    let text = '';
    while (text.length < length) text += piece();
    return text;
  }

  prose(length: number, isWide: boolean): string {
    const ending = (): string => (this.chance(0.08) ? '.\n' : isWide && this.chance(0.02) ? ' — ' : ' ');
    const text = this.filled(length, () => (this.chance(0.2) ? this.pick(NOUNS) : this.pick(WORDS)) + ending());
    return text.trim() + (isWide ? '…' : '');
  }

  code(length: number, isWide: boolean): string {
    const value = (): string => (this.chance(0.65) ? `"${this.name()}"` : this.name());
    const line = (): string => `${isWide ? '→' : ' '} const ${this.name()} = ${this.name()}.find(${value()});\n`;
    return this.filled(length, line).slice(0, length);
  }

  prompt = (): string =>
    `${this.pick(OPENINGS)} ${this.prose(this.pick(LENGTHS.prompt) - 8, this.chance(0.08))}`.trim();

  private command(): string {
    const step = (): string =>
      this.pick([
        `npm test -- ${this.name()} 2>&1 | tail -20`,
        `git diff --stat ${this.path()}`,
        `grep -rn "${this.name()}" src`,
        `ls src/${this.pick(NOUNS)}`,
        `git commit -m "Sort ${this.name()} by ${this.name()}"`,
      ]);
    return step() + this.filled(this.pick(LENGTHS.command) - 50, () => ` && ${step()}`);
  }

  call(cwd: string): Omit<Exchange, 'prompt' | 'reply'> {
    const output = this.code(this.pick(LENGTHS.result), this.chance(0.35));
    const file_path = `${cwd}/${this.path()}`;
    const tool = this.pick([...Array(4), 'Read', 'Read', 'Read', 'Edit', 'Edit', 'Grep']);
    if (tool === undefined) return { command: this.command(), output };
    if (tool !== 'Edit')
      return { command: '', output, tool, input: tool === 'Read' ? { file_path } : { pattern: this.name() } };
    const edit = this.code(this.pick(LENGTHS.edit), this.chance(0.26));
    const third = Math.floor(edit.length / 3);
    return {
      command: '',
      output,
      tool,
      input: { file_path, old_string: edit.slice(0, third), new_string: edit.slice(third) },
    };
  }
}

/** What a client adds to each step: so many small keys, and so much text, as its copies of results and settings. */
export interface Padding {
  keys: number;
  characters: number;
}

export function inventTalk(seed: number, cwd: string, prompts: number, { isChat }: Shape, padding?: Padding): Talk {
  const invent = new Inventor(seed);
  const unread = (): unknown =>
    padding && {
      marks: Array.from({ length: padding.keys / 4 }, (_, at) => ({ kind: at % 7, line: at, name: 'text', on: true })),
      copy: invent.code(padding.characters, invent.chance(0.35)),
    };
  const exchanges = Array.from({ length: prompts }, (_, turn): Exchange[] => {
    const prompt = invent.prompt();
    if (isChat)
      return [
        {
          prompt,
          command: '',
          output: '',
          reply: invent.prose(CHAT_REPLY_LENGTH, invent.chance(0.34)),
          unread: unread(),
        },
      ];
    return Array.from({ length: CALLS_PER_PROMPT + (turn % 2) / 2 }, (_step, index) => ({
      prompt: index === 0 ? prompt : '',
      ...invent.call(cwd),
      reply: invent.chance(REPLIES_PER_CALL) ? invent.prose(invent.pick(LENGTHS.reply), invent.chance(0.34)) : '',
      unread: unread(),
    }));
  });
  return { seed, cwd, exchanges: exchanges.flat() };
}

/** The padding that brings what `write` gives up to the measured size and count of keys. */
export function paddingFor(shape: Shape, write: (given: Talk) => string): Padding | undefined {
  const { bytesPerStep, keysPerKilobyte = 0 } = shape;
  if (bytesPerStep === undefined) return undefined;
  const padding = { keys: 0, characters: 0 };
  // Keys take bytes too, and escapes and indentation add more, so each round corrects the last.
  for (let round = 0; round < 4; round++) {
    const given = inventTalk(1, '/work/shop', 40, shape, padding);
    const text = write(given);
    const [bytes, keys] = [Buffer.byteLength(text), text.split(/(?<!\\)":/).length].map(
      (sum) => sum / given.exchanges.length,
    ) as [number, number];
    padding.keys = Math.max(0, Math.round(padding.keys + (bytesPerStep / 1000) * keysPerKilobyte - keys));
    padding.characters = Math.max(0, Math.round(padding.characters + (bytesPerStep - bytes) * 0.9));
  }
  return padding;
}
