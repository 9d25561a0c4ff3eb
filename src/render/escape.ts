// Transcript text stays text. Every renderer writes it through one of these.

const CONTROLS =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
  /\r\n|\x1b\[[\d;]{0,24}m|[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/**
 * Without the characters that drive a terminal, reorder text or hide it. Line breaks and tabs stay.
 * Each leaves a space: closing the gap could join two harmless halves into a secret that the gate never saw.
 */
export const plain = (text: string): string => text.replace(CONTROLS, (control) => (control === '\r\n' ? '\n' : ' '));

/** Plain, and on one line. */
export const oneLine = (text: string): string =>
  plain(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();

/** Stays as written: a code span that is harmless even if it is not read as one, or brackets that make no link. */
const HARMLESS = /(?<![`\\])`[^`<|[\\]{1,200}`(?!`)|\[\w[\w :.-]{1,80}\](?![([:])/;
/** A sign that Markdown would act on where it stands. */
const ACTIVE =
  /[`|[\]]|\\(?![\w ])|\\(?=_)|(?<! )\*|\*(?! )|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|(?<=\S)[~$]|~(?=~)|&(?=#?\w{1,32};)|<(?![ =])|(?<=[\w"'/])>|^[#>+=-]|(?<=^\d{1,9})[.)](?= |$)|(?<= )#(?=#*$)/;
/** Any other code span. It is escaped as a whole, or its end would pair with the next one's start. */
const SPAN = /(?<![`\\])`([^`]{1,200})`(?!`)/;
const MARKUP = new RegExp(`${HARMLESS.source}|${SPAN.source}|${ACTIVE.source}`, 'g');
/** Every match has one of these. Most text has none, which this tells several times sooner. */
const MAY_ACT = /[`|[\]\\*_~$&<>#]|^[-+=\d]/;

/**
 * As one line of Markdown that shows this text, in a paragraph, a list, a heading or a table.
 * People and agents also read these files unrendered, so only a sign that would act is escaped.
 */
export const markdown = (text: string): string => escaped(oneLine(text), false);

/** As `markdown`, for a list item that an agent will read: a command or a path in a code span stays as it was typed. */
export const markdownItem = (text: string): string => escaped(oneLine(text), true);

function escaped(line: string, keepsSpans: boolean): string {
  if (!MAY_ACT.test(line)) return line;
  // A bare address becomes a link that swallows a backslash or a backtick and ends at `<`, which would free the tag.
  const hasAddress = line.includes('<') && /:\/\/|www\./i.test(line);
  const escapeSign = (sign: string): string => (sign === '<' && hasAddress ? '&lt;' : `\\${sign}`);
  return line.replace(MARKUP, (sign, span: string | undefined, at: number) => {
    if (span === undefined) return sign.length > 1 ? sign : escapeSign(sign);
    const standsFree = at === 0 || ' ("'.includes(line.charAt(at - 1));
    return keepsSpans && standsFree && !hasAddress ? sign : sign.replace(/[`|[\]\\*_~$&<>]/g, escapeSign);
  });
}

function fenceFor(text: string, shortest: number): string {
  let length = shortest;
  if (text.includes('`')) for (const run of text.match(/`+/g) ?? []) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

/** As a Markdown code span. In a table, use `codeCell`. */
export function code(text: string): string {
  const line = oneLine(text) || ' ';
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** As a code span in a table, where even a code span ends at `|`. Parsers disagree on `\|`, so that stays prose. */
export const codeCell = (text: string): string =>
  text.includes('\\|') ? markdown(text) : code(text).replaceAll('|', '\\|');

/** As a fenced Markdown block that the text cannot close. It must start a line, outside any list. */
export function codeBlock(text: string, language = 'text'): string {
  const body = plain(text).trimEnd();
  const fence = fenceFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** As HTML text or a quoted attribute. */
export const html = (text: string): string => plain(text).replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
