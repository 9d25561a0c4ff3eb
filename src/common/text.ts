/** Stands where the middle of a long text was let go. One letter beyond Latin-1 would double the size of all of it. */
export const GAP = '\n[...]\n';

/** One line of at most `limit` characters, ending on a whole word and never inside a marker. For masked text only. */
export function excerpt(text: string, limit: number): string {
  const start = text.length > limit * 2 ? text.trimStart().slice(0, limit * 2) : text;
  const flat = start.replace(/\s{2,}|[^\S ]/g, ' ').trim();
  if (flat.length <= limit && start === text) return flat;
  const space = flat.lastIndexOf(' ', limit - 1);
  // Joining copies. A `+` would keep all of `flat` alive.
  if (space > limit / 2) return [flat.slice(0, space), '…'].join('');
  // Half an address or marker would no longer be recognised by the gate.
  const cut = flat.slice(0, limit - 1);
  return `${cut.replace(/\[REDACTED[^\]]{0,80}$|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{0,80}$|[\uD800-\uDBFF]$/, '').trimEnd()}…`;
}

/** With thousands separators. `toLocaleString` takes longer to start than a small run does. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const times = (count: number): string => ['once', 'twice'][count - 1] ?? plural(count, 'time');

export const isoTime = (ts: number | undefined): string | null => (ts === undefined ? null : new Date(ts).toJSON());

/** Text as a pattern that matches just that text, in JavaScript, Python and RE2. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
