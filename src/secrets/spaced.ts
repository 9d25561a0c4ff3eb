// Secrets that hold spaces: app passwords, backup codes, seed phrases and passphrases.

import { UNSPEAKABLE } from './randomness.ts';
import { type ContextShape, lineBefore, type Span } from './shape.ts';
import { isMessage, isNumberedName, isPasswordLike, isStandIn, TERM } from './values.ts';

/** How far after its label a secret may start. */
const REACH = 100;

/** Each `run` that starts within reach of a label and holds a secret. `secretIn` gives the part that is one. */
function runsAfter(
  { 0: label, index, input }: RegExpExecArray,
  run: RegExp,
  longest: number,
  secretIn: (text: string, gap: string) => string | undefined,
): Span[] {
  const from = index + label.length;
  const window = input.slice(from, from + REACH + longest);
  const ends = [window.indexOf('\0'), window.indexOf('[REDACTED:')].filter((end) => end >= 0);
  const text = window.slice(0, Math.min(window.length, ...ends));
  const spans: Span[] = [];
  run.lastIndex = 0;
  for (let match = run.exec(text); match && match.index <= REACH; match = run.exec(text)) {
    const secret = secretIn(match[0], text.slice(0, match.index));
    if (!secret) continue;
    const start = from + match.index + match[0].indexOf(secret);
    spans.push({ start, end: start + secret.length });
  }
  return spans;
}

/** Whether the text between a label and a run says "here it is". */
const isIntroduced = (gap: string): boolean => /(?:^|[:=|\n]| is| are| was| to)(?:\W|\d{1,2}[.)]){0,24}$/.test(gap);

/** Hardly a sentence goes four words without one of these, and a passphrase that was drawn from a list has none. */
const SMALL_WORD =
  /^(?:an?|the|and|or|but|not?|i[fnst]|its|to|of|on|a[st]|by|be|so|we|i|my|do|up|for|are|was|has|can|you|now|per|via|too|that|this|with|from|will|have|been|were|when|then|than|must|also|only|used?|into|they|them|your|does|just|here|what|each|same|some|both|should|which|still|because|please|thanks|using|against|after|before|without|between|over|across|again|however|unless|yet)$/i;

/** As no word is written: with a digit among letters, a capital inside, or nothing to pronounce. */
const isOdd = (group: string): boolean =>
  /[A-Za-z]/.test(group) && (/\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(group) || UNSPEAKABLE.test(group));

/** Spelled as short English words are. About one app password in 30,000 has only such groups. */
const SHORT_WORD =
  /^(?:[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|kn|[^\W\daeiouqx])?(?:[aeiouy]|[aeo][aeiou]|i[aeo]|u[aei])(?:[^\W\daeiouhjq][aeioy]|[^\W\daeiouhjqv]?s?|[lnrs][cdfgklmnpt][aeos]?|[cpst]h|ck|[cfpx]t|mp|ff|pps|[dmnrst][aeio][lnrt]|con)$/i;

const GROUPS =
  /(?<![^\W_]|\w-)(?:[^\W_]{4}(?:(?:\\? {1,2}|[\xa0-])[^\W_]{4}(?![^\W_])){2,15}|[^\W_]{5}(?:-[^\W_]{5}){2,7}|[^\W_]{6}(?:-[^\W_]{6}){2,7})(?![^\W_]|-\w)/g;

/** Groups of letters that one line break parts. */
const WRAPPED = /(?<![\w-])(?:[a-z]{4} ){0,4}[a-z]{4} ?\r?\n {0,8}[a-z]{4}(?: [a-z]{4}){0,4}(?![\w:=-])/g;
const hasFourGroups = ({ start, end }: Span): boolean => end - start >= 19;

/** A sentence can have words of the groups' length on either side of them. */
function groupsIn(text: string, isSure: boolean): string | undefined {
  const all = [...text.matchAll(/\w+/g)];
  const isOwn = ([group]: RegExpExecArray): boolean => !SMALL_WORD.test(group) && !/^pass$/i.test(group);
  const groups = all.slice(all.findIndex(isOwn), all.findLastIndex(isOwn) + 1);
  const [first, last] = [groups[0], groups.at(-1)];
  const isLong = groups.length >= 4 && groups.every(isOwn);
  const oddNeeded = isLong ? Number(!isSure) : isSure ? (text.includes('-') ? 1 : 2) : 3;
  if (!first || !last || groups.length < 3 || groups.filter(([group]) => isOdd(group)).length < oddNeeded)
    return undefined;
  const secret = text.slice(first.index, last.index + last[0].length);
  return /^(.)(?:\1|\W)*$|^GHSA-/i.test(secret) ? undefined : secret;
}

/** Four words of four letters are a password only where a label says so at once, or speaks of an app. */
function groupsAfter(match: RegExpExecArray): Span[] {
  const label = match[1] ?? '';
  function secretIn(text: string, gap: string): string | undefined {
    const isQuoted = /^[^\n]*["'`]$/.test(gap);
    const secret = groupsIn(text, label ? isIntroduced(gap) : isQuoted || /^(?::| is) $/.test(gap));
    const isDirect = !/^(?:pass|pwd|)$/.test(label) && /^(?: (?:for|of|on) [\w@. -]+)?(?: is| was)?\W*$/.test(gap);
    if (isQuoted || isDirect || /\bapp/i.test(lineBefore(match, 24))) return secret;
    return secret?.split(/\W+/).every((group) => SHORT_WORD.test(group)) ? undefined : secret;
  }
  const onOneLine = runsAfter(match, GROUPS, 80, secretIn);
  if (onOneLine.some(hasFourGroups)) return onOneLine;
  return onOneLine.concat(runsAfter(match, WRAPPED, 80, secretIn).filter(hasFourGroups));
}

/** The groups that end just ahead of "is the app password". */
function groupsBefore(match: RegExpExecArray): Span | undefined {
  const before = lineBefore(match, 80);
  const [text = ''] = before.slice(0, -1).match(GROUPS)?.slice(-1) ?? [];
  const secret = groupsIn(text, false);
  if (!secret || before.length - before.lastIndexOf(text) - text.length > 2) return undefined;
  const start = match.input.lastIndexOf(secret, match.index);
  return { start, end: start + secret.length };
}

/** Codes, each with a digit, in capitals or in even parts, and what parts a list's items: numbers, bullets, commas, quotes. */
const CODES =
  /(?<![\w./#-])(?:(?:[^\W_]{4,6}(?:-[^\W_]{4,6}){1,11}|(?=[a-z]{0,23}[\dA-Z])[^\W_]{4,24}|[a-z]{4,12}(?=[\s,"'`]{1,8}[a-z]{0,11}\d\w|[ \t]*(?:[\r\n"'`,]|$)))(?![\w(/=:-]|\.\w)(?:[\s,;|"'`*•☐-]|\\n|\d{1,2}[.)]){0,24}){1,48}/g;

function codesIn(text: string, gap: string): string | undefined {
  if (!isIntroduced(gap)) return undefined;
  const words = [...text.replaceAll('\\n', '  ').matchAll(/[^\W_][\w-]{3,}/g)];
  const isCode = ([word]: RegExpExecArray): boolean =>
    (/\d/.test(word) || word.split('-').some(isOdd)) && !TERM.test(word);
  // A code can pass for a word by chance, but then has the length of the others.
  const lengths = new Set(words.filter(isCode).map(([word]) => word.length));
  const codes = words.filter(([word]) => lengths.has(word.length) && !SMALL_WORD.test(word));
  const [first, last] = [codes[0], codes.at(-1)];
  if (!first || !last || codes.filter(isCode).length * 2 < codes.length) return undefined;
  const secret = text.slice(first.index, last.index + last[0].length);
  return secret.length >= 8 && /\d|-/.test(secret) && !isStandIn(secret) && !isNumberedName(secret)
    ? secret
    : undefined;
}

/** No wallet's list of words has the small words that are left out here. They are counted afterwards, or it would backtrack. */
const SEED_WORDS =
  /(?<![\w-])(?:(?!(?:the|and|for|with|are|not|from|was|but|which)\b)[A-Za-z][a-z]{2,11}(?![\w(=:-])(?:[\s,"'|]|\d{1,2}(?!\d)[.):]?){0,16}){1,36}/g;

function seedIn(text: string): string | undefined {
  const words = text.match(/[a-z]+/gi) ?? [];
  // The tables that a database is seeded with are plurals.
  if (words.length < 12 || words.filter((word) => word.endsWith('s')).length * 3 > words.length * 2) return undefined;
  return text.slice(0, text.search(/[a-z][^a-z]*$/) + 1);
}

const PROGRAM =
  /^(?:p?np[mx]|yarn|bunx?|node|make|just|go|cargo|python|uv|docker|sudo|bash|sh|ssh|git|gpg|borg|restic|duplicity|pulumi|psql|pg_\w+|createdb|dropdb|mysql\w*|pytest|rails|bundle|php)$/;
const DESCRIBES =
  /^(?:str(?:ing)?|optional|required|none|empty|stored|hashed|encrypted|set|minimum|min|characters|never|always|wrong|incorrect|invalid|missing|user|field|value|password|passphrase|length|max|bcrypt|hash|blank|plain|expires|see|sent|enter|login|authentication|error|sorry|sudo)$/i;

/** A host, or a chain of properties: one that gives a password says so somewhere. */
const PROPERTY =
  /pass|pw|secret|cred|auth|^(?:this|self|re[qs]|env|config|settings|data|values|form|props|state)\.|[a-z][A-Z]|_|\.(?:key|text|current|com|org|net)$/;

const isOwnWord = (word: string): boolean => !DESCRIBES.test(word) && !SMALL_WORD.test(word) && !TERM.test(word);

/** Unquoted, a variable's value can be followed by the command that it is set for, but not in a file of variables. */
function isAmongVariables(match: RegExpExecArray, after: string): boolean {
  const above = match.input.slice(Math.max(0, match.index - 200), match.index - lineBefore(match).length + 1);
  return /phrase/i.test(match[1] as string) || /^\r?\n[A-Z_]+=/.test(after) || /\b[A-Z_]+=[^\n\0]*\n$/.test(above);
}

/** All the rest of a line, where it is a variable's value or ends as chosen passwords do: `Blue Horse 42!`. */
function wholeLineIn(match: RegExpExecArray, rest: string): string | undefined {
  const [line] = /^[\w!@#$%^&*+?]+(?:[ -][!@$]?\w[\w!@#$%^&*+?]*){1,15}(?= *\r?(?:[\n\0]|$))/.exec(rest) ?? [];
  const joint = match[2] as string;
  const words = line?.split(' ') ?? [];
  const [first = '', second] = words;
  if (!line || !second) return undefined;
  const endsOddly =
    /(?:\d[!@#$%^&*+]|[a-z][@$][a-z]+)[!@#$%^&*+?]*$| [A-Z][a-z]+ ?\d{1,4}$|^[A-Z][a-z]+ (?:19|20)\d\d$/.test(line);
  if (joint === '=') {
    if (PROGRAM.test(second) || line.includes(' $')) return undefined;
    const isValue =
      /^(?:[A-Z][a-z]|\d)/.test(second) ||
      ((words.length >= 4 || endsOddly) && isAmongVariables(match, rest.slice(line.length)));
    return isValue ? line : undefined;
  }
  const isChosen = /^[A-Z]/.test(first) || joint.startsWith(':');
  return endsOddly && isChosen && words.length <= 5 && !/(?:ed|ly)$/.test(first) && words.every(isOwnWord)
    ? line
    : undefined;
}

/** Words that hyphens or dots join, as password managers draw them. */
function joinedIn(label: string, word: string): string | undefined {
  const parts = word.split(/[.-]/);
  const fewest = /phrase/i.test(label) || /^(?=.*\d)(?:[A-Z][a-z]+\d?\b.?)+$/.test(word) ? 3 : 4;
  const isCode = word.includes('.') && (PROPERTY.test(word) || parts.some(({ length }) => length < 3));
  return parts.length >= fewest && !isCode && parts.every(isOwnWord) ? word : undefined;
}

/** The name of a variable that holds a password says so somewhere. */
const VARIABLE = /pass|pw|secret|cred|auth|key|token|env|config|default|admin|input/i;

/** Words that underscores join. */
function underscoredIn(label: string, rest: string): string | undefined {
  const [word] = /^[A-Za-z][a-z]{2,19}\d?(?:_[A-Za-z][a-z]{2,19}\d?){2,15}(?![\w(/=[]|[.-]\w)/.exec(rest) ?? [];
  return word && !VARIABLE.test(word) && joinedIn(label, word.replaceAll('_', '-')) ? word : undefined;
}

/** The words up to the first small one. */
function wordsIn(label: string, joint: string, words: string[]): string | undefined {
  const small = words.findIndex((word) => SMALL_WORD.test(word));
  const own = words.slice(0, small < 0 ? undefined : small);
  if (joint === '=' || joint === ' to ' || !own.every(isOwnWord)) return undefined;
  if (/phrase/i.test(label)) return own.length >= (small < 0 ? 3 : 4) ? own.join(' ') : undefined;
  // Far more sentences say what a password is like than what it is.
  const isStated = joint.startsWith(':') ? small < 0 : !/(?:ed|ing|ly)$/.test(own[0] ?? '');
  return own.length >= 4 && isStated ? own.join(' ') : undefined;
}

function phraseIn(match: RegExpExecArray): Span | Span[] | undefined {
  const { 0: whole, 1: label = '', 2: joint = '', 3: quote, 4: quoted, 5: bare = '', index, input } = match;
  const written = quoted ?? bare;
  const start = index + whole.length - written.length;
  if ((!quote && !joint.trim()) || isStandIn(written)) return undefined;
  if (quote) {
    const isPhrase = written.split(/[ -]/).length >= (joint.trim() ? 2 : 3) && !isMessage(written);
    return isPhrase ? { start, end: start + written.length } : undefined;
  }
  const rest = input.slice(start, start + 400);
  const [first = ''] = rest.split(/\s/, 1);
  const phrase =
    wholeLineIn(match, rest) ??
    (/^\w+[.-]\w/.test(first)
      ? joinedIn(label, written.split(' ', 1)[0] as string)
      : wordsIn(label, joint, written.split(/[ -]/))) ??
    (first.includes('_') ? underscoredIn(label, rest) : undefined);
  if (!phrase) return undefined;
  // The first word may be the whole password. Under a marker of its own it is found again where it stands alone.
  const [gap, end] = [start + first.length, start + phrase.length];
  return gap < end && isPasswordLike(first)
    ? [
        { start, end: gap },
        { start: gap + 1, end },
      ]
    : { start, end };
}

export const SPACED_SHAPES: ContextShape[] = [
  {
    id: 'grouped-password',
    opens: [
      ...['passw', 'passph', 'passc', 'pass:', 'pass=', 'pass =', 'pass"', "pass'", '_pass', 'pass ', 'pw'],
      ...['passe ', 'passe:', 'contraseña', 'senha', 'пароль', '密码', 'パスワード', '_key=', '_token='],
      ...['secret', 'setup key', 'security key', 'license key', 'login', 'auth=', 'auth =', 'smtp', 'gmail'],
    ],
    // The lookahead spares nearly every label the closer look.
    pattern:
      /(?<!REDACTED:[\w-]{0,20})(?:pass(?= (?!is|=))|(_?pass[a-z]*|(?<![a-z])pwd?|contraseña|senha|пароль|密码|パスワード)|secret|\w+ key|_key|_token|login|auth|smtp|gmail)(?=[^\0]{1,100}?\b\w{4,6}(\\? {1,2}|[\xa0-])\w{4,6}(?:\2| ?\r?\n {0,8}(?=\w{4} ))\w{4})/iy,
    locate: groupsAfter,
    reachesAhead: true,
    example: 'app password: <4> <4> <4> <4>',
    harmless: 'The app password will work with that host, and the password must have been sent.',
  },
  {
    id: 'grouped-password',
    opens: [' is the app', ' is my app', ' as the app', ' is the pass', ' is my pass', ' as the pass', ' as my pass'],
    pattern: / [ia]s \w+ (?:app(?:lication|-specific)? )?password/iy,
    locate: groupsBefore,
    example: '<4> <4> <4> <4> is the app password',
    harmless: 'what that form must send is the app password',
  },
  {
    id: 'backup-codes',
    opens: ['backup', 'recovery', 'scratch code', 'emergency', '2fa code'],
    pattern:
      /(?<!REDACTED:)(?:(?:backup|recovery|scratch|emergency|2fa)[ _-]?(?:verification )?codes?|recovery[ _-]?(?:key|password))(?![a-z])/iy,
    locate: (match) => runsAfter(match, CODES, 900, codesIn),
    reachesAhead: true,
    example: 'Backup codes:\n1. <4:digit> <4:digit>\n2. <4:digit> <4:digit>',
    harmless: 'Backup codes: 10 for each user, hashed with sha256 since 2024.',
  },
  {
    id: 'seed-phrase',
    opens: ['mnemonic', 'seed', 'phrase', 'recovery', '12 words', '24 words'],
    pattern:
      /(?<!REDACTED:[\w-]{0,20})(?:mnemonic|(?<!\bre|para|catch)phrase|(?:seed|recovery)[ _-]?words|seed(?=["']? ?[:=]| is )|\d\d words)/iy,
    locate: (match) => runsAfter(match, SEED_WORDS, 600, seedIn),
    reachesAhead: true,
    example: `seed phrase: ${'abandon '.repeat(11)}about.`,
    harmless: 'The seed phrase is shown once, and the user must write all twelve words down before they can go on.',
  },
  {
    id: 'passphrase',
    opens: ['passw', 'passph', 'pass phrase', '_pass=', 'identified by'],
    pattern:
      /(?<!REDACTED:)(pass(?:word|wd| ?phrase)|_pass|identified by)(?: (?:for|of|on) [\w@. -]{1,40}?(?=:| is ))?\**( is:? | was | to |:\** {1,4}|:\r?\n| ?= ?| )(?:(["'`“])(\w[^"`”\n\0]{4,200}?)(?=(?:\3|”)(?!\w))|([a-z]\w{0,19}(?:(?:\.\w{1,20}){2,15}|[!@#$%^&*+?]{0,3}(?:[ -]\w{1,20}){1,15})|[a-z\d]{3,21}(?:_[a-z\d]{3,21}){2,15})(?![\w(/=]))/iy,
    locate: phraseIn,
    example: 'the passphrase is correct horse battery staple.',
    harmless: 'passphrase: optional text that protects the key. The password is stored using salted hashes.',
  },
];
