import type { Recorder } from '../recorder.ts';
import { typedText } from '../wording.ts';

/** Cursor's blocks of context, which it adds to from release to release. A person's words stand in `<user_query>`, or bare. */
const CONTEXT = /^\s*<(timestamp|rules|[a-z]+(?:_[a-z]+)+)(?: [^<>]{0,200})?>/;
const TOOLS_NOTICE = 'If the available MCP tools';

function withoutContext(message: string): string {
  let text = message;
  for (let tag = CONTEXT.exec(text)?.[1]; tag; tag = CONTEXT.exec(text)?.[1]) {
    const close = text.indexOf(`</${tag}>`);
    if (close < 0) break;
    text = text.slice(close + tag.length + 3);
  }
  return text;
}

/** The messages that an agent transcript has in the user's role. */
export class CursorPrompts {
  private readonly recorder: Recorder;
  private last = '';
  /** How many events were on record when Cursor last wrote its context anew. */
  private renewedAt = -1;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  add(message: string): void {
    const { events } = this.recorder;
    const query = message.indexOf('<user_query>');
    const own = query < 0 ? withoutContext(message) : message;
    const text = typedText(own).trim();
    if (query < 0 && text === '') {
      // A time alone is no context.
      if (own.trimStart().startsWith(TOOLS_NOTICE) || /<[a-z]+_/.test(message)) this.renewedAt = events.length;
      return;
    }
    // After a new context in mid-turn, it repeats the prompt that is being worked on.
    if (text === this.last && this.renewedAt === events.length) return;
    const isPicture = text === '' && message.includes('<image_files>') && /<user_query>\s*<\//.test(message);
    this.last = text;
    this.recorder.prompt(isPicture ? '[image]' : text);
  }
}
