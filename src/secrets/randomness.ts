const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g;
export const UNSPEAKABLE =
  /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|j[^aeious]|[^aeiounbdt]j|[^aeioun]x|[^aeioutz]z|z[^aeiouyz]|v[^aeiouyg]/i;
const SHORT_WORDS =
  /^(?:is|to|of|in|on|by|id|as|at|or|if|no|up|db|ui|js|ts|ok|an|it|do|be|my|go|html|https?|xml|css|sql)$/i;

/** The number of characters that belong to no pronounceable word. */
function unspeakableLength(piece: string): number {
  let spoken = 0;
  for (const word of piece.match(WORD) ?? []) {
    if (SHORT_WORDS.test(word)) spoken += word.length;
    else if (word.length > 2 && !UNSPEAKABLE.test(word)) spoken += word.length < 4 ? 2 : word.length;
  }
  return piece.length - spoken;
}

const hasBothCases = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

/** Whether letters and digits look drawn at random, as opposed to a name, a number or a hash in hex. */
export function looksRandom(piece: string): boolean {
  if (/^(?:0x)?[\da-f]+$/i.test(piece)) return false;
  // A timestamp says nothing about the name that it ends.
  const letters = piece.replace(/\d{8,}/, '');
  if (hasBothCases(piece)) return unspeakableLength(letters) > letters.length * (letters.length < 32 ? 0.5 : 0.34);
  return piece.length >= 28 && (piece.match(/\d+/g)?.length ?? 0) >= 3 && unspeakableLength(piece) > piece.length * 0.4;
}

/** A lower bar, for text that stands where the rest of a key would. */
export const mayBeRandom = (piece: string): boolean =>
  looksRandom(piece) ||
  (piece.length >= 16 &&
    /[A-Z].*[A-Z]|\d/.test(piece) &&
    /[a-z]/.test(piece) &&
    unspeakableLength(piece) > piece.length * 0.15);

/** Random text that is public by design: digests, public keys, object ids, inline images and build folders. */
const PUBLIC_BEFORE =
  /(?:\bsha(?:1|256|384|512)[-:=]|\bh1:|base64,|ssh-(?:rsa|ed25519) |nistp\d+ |\/nix\/store\/|\/var\/folders\/\w\w\/_*|\/ipfs\/|\/(?:d|folders)\/|\b(?:toolu|tooluse|custom_call|srvtoolu|ses|prt|msg|req|call|resp|fc|rs|ctc|chatcmpl|session|cus|pi|ch|sub|price|prod|evt|acct|user|org|env|trig|dpl|prj|team|pk_(?:live|test))(?:_(?:vrtx|bdrk|\d\d))?[_-])$/i;
const PUBLIC_START = /^(?:\w+=)?(?:sha(?:1|256|384|512)-|iVBORw0KGgo|\/9j\/|R0lGOD|AAAA[BCE]|[A-Z]{1,5}_(?:kw|l[AQ]))/;

const SHORTEST_SECRET = 24;

/** The random part of a run of base64 characters, if it is long enough to be a key. `before` is the text ahead of it. */
export function randomSpan(run: string, before: string): { start: number; end: number } | undefined {
  if (PUBLIC_START.test(run)) return undefined;
  let start = -1;
  let end = 0;
  let random = 0;
  for (const { 0: piece, index } of run.matchAll(/[A-Za-z0-9]{5,}/g)) {
    if (!looksRandom(piece)) continue;
    if (start < 0) start = index;
    end = index + piece.length;
    random += piece.length;
  }
  if (random < 20 || random < (end - start) / 2 || PUBLIC_BEFORE.test(before + run.slice(0, start))) return undefined;
  if (/(?:base64,|\bh1:|SHA256:)$/.test(before)) return undefined;
  // Base64 is cut into pieces by its own `+` and `/`, and a short piece can pass for a word.
  const isMostlyRandom = random > run.length * 0.6 && !/[a-z]{4}[=/]/.test(run.slice(0, start));
  if (isMostlyRandom) return run.length >= SHORTEST_SECRET ? { start: 0, end: run.length } : undefined;
  return end - start >= SHORTEST_SECRET ? { start, end } : undefined;
}
