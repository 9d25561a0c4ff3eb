// The parts of a line in Coograph's format: `[YYYY-MM-DD HH:MM:SS] [AGENT] [SHORT] COMMAND`.

const PICTURES = 0x2400;

/** A session id as it names a file. */
export const fileId = (session: string): string => session.replace(/[^\w-]/g, '').slice(0, 64) || 'unknown';

export const shortId = (session: string): string => fileId(session).slice(0, 8);

export const localStamp = (ts: number): string =>
  new Date(ts - new Date(ts).getTimezoneOffset() * 60_000).toJSON().slice(0, 19).replace('T', ' ');

/** A line break becomes ␊, and so on. Unlike backslash escapes, that leaves every other character as `grep` expects it. */
export const onOneLine = (command: string): string =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it replaces
  command.replace(/[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, (control) =>
    control < ' ' ? String.fromCharCode(PICTURES + control.charCodeAt(0)) : '\uFFFD',
  );

export const fromOneLine = (line: string): string =>
  line.replace(/[\u2400-\u241f]/g, (picture) => String.fromCharCode(picture.charCodeAt(0) - PICTURES));
