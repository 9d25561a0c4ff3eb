export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Gives replacements in order, none overlapping. NUL stands between the strings, and no pattern reads past it. */
export interface Rewriter {
  (text: string): Replacement[];
  /** A replacement can change how the text around it reads, so each changed string is read again, up to this often. */
  rereads?: number;
}

/** No secret, address or home folder is shorter. */
const SHORTEST = 6;
const SHORT = 200;
const BATCH_CHARACTERS = 1 << 20;

type Holder = Record<string | number, unknown>;

/** The value with `replace` applied to each string that is long enough. Only what holds a changed string is copied. */
function mapStrings(value: unknown, replace: (text: string) => string): unknown {
  if (typeof value === 'string') return value.length < SHORTEST ? value : replace(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    let list = value;
    for (let index = 0; index < value.length; index++) {
      const item = mapStrings(value[index], replace);
      if (Object.is(item, value[index])) continue;
      if (list === value) list = value.slice();
      list[index] = item;
    }
    return list;
  }
  let fields = value as Holder;
  for (const name in value) {
    const old = (value as Holder)[name];
    if (typeof old !== 'string' && typeof old !== 'object') continue;
    const item = mapStrings(old, replace);
    if (item === old) continue;
    if (fields === value) fields = { ...value };
    fields[name] = item;
  }
  return fields;
}

/** Rewrites `texts` in place, and says whether any changed. */
function rewriteBatch(texts: string[], passes: Rewriter[], round = 0): boolean {
  let joined: string | undefined;
  let isChanged = false;
  for (const pass of passes) {
    joined ??= joinedWide(texts);
    const replacements = pass(joined);
    if (replacements.length === 0) continue;
    const changed = applyTo(texts, replacements);
    if (round < (pass.rereads ?? 0)) {
      const again = changed.map((index) => texts[index] as string);
      rewriteBatch(again, [pass], round + 1);
      for (const [at, index] of changed.entries()) texts[index] = again[at] as string;
    }
    joined = undefined;
    isChanged = true;
  }
  return isChanged;
}

/**
 * A JSON value with every string rewritten by each pass in turn. It shares its unchanged parts with `value`.
 * Strings are scanned joined: a pattern runs far faster over one long text than over a thousand short ones.
 */
export function rewriteStrings<Value>(value: Value, ...passes: Rewriter[]): Value {
  const changed = new Map<string, string>();
  /** Names, paths and ids recur all through a value, and are scanned once. */
  const shortTexts = new Set<string>();
  let batch: string[] = [];
  let characters = 0;

  function flush(): void {
    const texts = batch.slice();
    if (rewriteBatch(texts, passes))
      for (const [index, text] of texts.entries()) if (text !== batch[index]) changed.set(batch[index] as string, text);
    shortTexts.clear();
    batch = [];
    characters = 0;
  }

  mapStrings(value, (text) => {
    if (text.length <= SHORT && shortTexts.size === shortTexts.add(text).size) return text;
    batch.push(text);
    characters += text.length;
    if (characters > BATCH_CHARACTERS) flush();
    return text;
  });
  flush();
  if (changed.size === 0) return value;
  // Looking a long text up reads all of it, and its length mostly tells enough.
  const lengths = new Set(Array.from(changed.keys(), ({ length }) => length));
  return mapStrings(value, (text) => (lengths.has(text.length) ? (changed.get(text) ?? text) : text)) as Value;
}

/** V8 compiles a pattern apart for narrow and for wide text. The last character makes all of it wide. */
export const joinedWide = (texts: string[]): string => [...texts, '…'].join('\0');

/** Returns the indexes of the texts that it changed. */
function applyTo(texts: string[], replacements: Replacement[]): number[] {
  const changed: number[] = [];
  let next = 0;
  let offset = 0;
  for (let index = 0; index < texts.length && next < replacements.length; index++) {
    const text = texts[index] as string;
    const end = offset + text.length;
    if ((replacements[next] as Replacement).start < end) {
      const pieces: string[] = [];
      let done = 0;
      for (let item = replacements[next]; item && item.start < end; item = replacements[++next]) {
        pieces.push(text.slice(done, Math.max(done, item.start - offset)), item.text);
        done = item.end - offset;
      }
      pieces.push(text.slice(done));
      texts[index] = pieces.join('');
      changed.push(index);
    }
    offset = end + 1;
  }
  return changed;
}
