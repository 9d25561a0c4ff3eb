import {
  isExpression,
  isKeyLike,
  isLikelyPassword,
  isMessage,
  isNumberedName,
  isPasswordLike,
  isStandIn,
} from './values.ts';

/** The end of a name that holds a secret, then `=` or `:`, then a value in quotes or bare. */
export const ASSIGNMENT =
  /(pass(?:word|wd|phrase|code)?|pwd|(?<![a-z])(?:pw|psk)|secret|token|key|credentials?|auth)(?:[_-]?(?:\d{1,2}|base|prod|production|staging|dev|live|test|old|new|value))?(?:\\{0,3}["'`]\]?|\*{1,2}|<\/(?:b|strong)>| \((?!(?:str|string|bytes|hashed)\))[\w -]{1,24}\)(?=:))?([ \t]{0,24}(?::[ \t]?(?:str|string)[ \t]?=|:=|=>|=(?!=)|:(?!:)|：)(?:\*{1,2}(?= )|<\/(?:b|strong)>)?[ \t]{0,24}(?:<code>)?)(?:(\\{0,3}["'`])((?:(?!\3)[^\n\0]){1,600})|([^\s"'`\0]{1,600}))/iy;

const NAME_BEFORE = /[\w.-]{0,40}$/;
const SECRET_KEY =
  /(?:api|access|secret|private|account|auth|master|encryption|signing|license|client|app|admin|service|role|shared|subscription|session|ssh|deploy)[_.-]?$/i;
/** A label, as a dashboard or a person writes it. Such labels also name a key's file or its kind. */
const SPELLED_KEY =
  /\b(?:api|access|secret|private|master|encryption|signing|license|subscription|app|account|consumer|client) $/i;
const KIND_OR_FILE = /^(?:id_|(?:rsa|ed|x|secp|ecdsa|p|[ehr]s)-?\d{3,5}(?:[kr]1)?$)|\.[a-z]\w{1,3}$/i;
const NO_SECRET =
  /(?:public|publishable|page|next|continuation|cancell?ation|sync|design|primary|foreign|cache|sort|partition|storage|idempotency|by|com|sur|tres|o|old)[_.-]?$/i;

/** Where the secret stands in a match of `ASSIGNMENT`, if it is one. */
export function assignedSecret(match: RegExpExecArray): { start: number; end: number } | undefined {
  const [whole, keyword = '', operator = '', quote, quoted, bare = ''] = match;
  const written = quoted ?? bare;
  if (written.length < 4) return undefined;
  const before = match.input.slice(Math.max(0, match.index - 40), match.index);
  const prefix = NAME_BEFORE.exec(before)?.[0] ?? '';
  const isPassword = /^p/i.test(keyword);
  const isVariable = operator === '=' && keyword === keyword.toUpperCase();
  if (keyword.length === 3 && !isPassword && !SECRET_KEY.test(prefix) && !isLoneKeySecret(before, keyword, match))
    return undefined;
  if (NO_SECRET.exec(prefix)?.[0].match(isPassword ? /^(?:by|com|sur|tres)$/i : /^[a-z]{4}/i)) return undefined;

  const value = quote ? written : trimBare(written, isPassword);
  const start = match.index + whole.length - written.length;
  if (value.length < 4 || isStandIn(value)) return undefined;
  const following = match.input.slice(start + value.length, start + value.length + 1);
  const isWeakName = /^(?:pass|pwd?)$/i.test(keyword) && !/[_.-]$/.test(prefix);
  let isSecret: boolean;
  if (!quote && !isVariable && (isExpression(value) || (!isPassword && isNumberedName(value)))) isSecret = false;
  else if (isWeakName) isSecret = isPasswordLike(value) && !/[\s/|]|^Test|^\*|^\d+(?:\.\d+)?m?s$/.test(value);
  else if (isPassword || /^secret$/i.test(keyword))
    isSecret = isPlainSecret(value, { quote, isVariable, following, isPassword });
  else
    isSecret =
      (isKeyLike(value) && !/^[a-z]+\d?(?:-[a-z]+)+$/.test(value)) ||
      (isVariable && value.length >= 12 && !/^[A-Z_]+$|\s/.test(value));
  return isSecret ? { start, end: start + value.length } : undefined;
}

/** `STRIPE_KEY=…` and `?key=…` hold secrets; `key: "orders2"` does not. */
function isLoneKeySecret(before: string, keyword: string, match: RegExpExecArray): boolean {
  const value = match[4] ?? match[5] ?? '';
  const isSpelled = SPELLED_KEY.test(before);
  const word = isSpelled ? trimBare(value, true) : '';
  if (isLikelyPassword(word) && !KIND_OR_FILE.test(word)) return true;
  if (!/^[\w+/=-]{16}/.test(value) || (value.match(/\d+/g)?.length ?? 0) < 2) return false;
  if ((keyword === 'KEY' && before.endsWith('_')) || /[?&]$/.test(before)) return true;
  if (isSpelled) return /[A-Za-z\d]{12}/.test(value);
  // After any other word, as a vendor's name, only what looks like nothing but a key counts.
  return (
    /\b(?!(?:Object|Duplicate|Missing|Lock|Dedup) )[A-Z][a-z]+ $/.test(before) &&
    !NO_SECRET.test(before.trimEnd()) &&
    /^(?:[a-z]+-)?[\da-f]{32}\b/.test(value)
  );
}

/** A bare value ends where the query, the list or the sentence around it goes on. */
function trimBare(written: string, isPassword: boolean): string {
  const end = written.search(isPassword ? /[&;,][\w -]{1,40}=|\\[nr"]|}http|<\/code>/ : /[&;,)<]|\\[nr"]/);
  const value = end < 0 ? written : written.slice(0, end);
  return value.replace(/[.,;:)}\]\\]{1,8}$/, '');
}

interface Setting {
  quote: string | undefined;
  isVariable: boolean;
  following: string;
  isPassword: boolean;
}

/** People choose passwords that are plain words, so the setting must tell them from names and labels. */
function isPlainSecret(value: string, { quote, isVariable, following, isPassword }: Setting): boolean {
  if (quote)
    return (
      !/^\s|^[),;+]|^[A-Z]+(?:_[A-Z]+)+$/.test(value) &&
      !isMessage(value) &&
      (isPassword || !/\s/.test(value) || !/secret/i.test(value))
    );
  if (isVariable || isPasswordLike(value) || /^\d{4,}$/.test(value)) return true;
  return isPassword && /^[a-z]{5,}$/.test(value) && !/pass/.test(value) && /^[\r\n\0]?$/.test(following);
}
