// Tells a secret from what stands in its place in code and documents.

const REFERENCE =
  /^(?:\$[{(]|\$[A-Za-z_:]+\d?$|\$[a-z\d_]+$|\$[A-Z_][A-Z\d_]+(?![A-Za-z\d])|\$\d$|%\w+%|%[sdv(]|[<{[(]|#\{|process\.env|import\.meta|os\.(?:env|getenv)|env[.:(]|op:\/\/|vault:|arn:|\.{0,2}\/[a-zU.][a-z\d._-]*(?:\/[^+=]*$|\.\w+$)|\.\.?\/|~\/|https?:\/\/|\\[nrt]|--?[a-z]+(?:-|$))|\$\{|[[<]REDACTED|\]\(/;
const PLACEHOLDER =
  /^(?:[x*.•…_#=-]+|(?:your|my|the|some|a|test|fake|dummy|mock|sample|example|new|old)?[-_ ]?(?:(?:api|access|secret|auth|db)[-_ ]?)?(?:pass(?:word|wd)?|pwd|secret|token|key|value)(?:[-_ ]here)?|(?:your|insert|replace|enter)[-_ ].*|redacted|masked|hidden|todo|tbd|n\/a|test|example|placeholder)$|\.\.\.$|…$|\*\*\*|xxxx|[-_]your[-_]/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|empty|yes|no|on|off|str(?:ing)?|int|number|bool(?:ean)?|bytes|text|any|unknown|object|varchar|required|optional|await|async|new|function|this|self|read|write|inherit|include|omit|default)$/i;
const EXPRESSION = /^[!&*@]?[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$]|::|->|!?[(<[])/;

/** Words that follow "password" in a sentence about passwords: paths, versions and the names of algorithms. */
export const TECHNICAL_WORD =
  /[/=(]|^[a-z]+\d?(?:-[a-z]+\d*)+$|^(?:sha|md|argon|aes|base|utf|pbkdf|oauth|v)-?\d|^\d+-[a-z]+$/i;

/** Where a password is kept, how it is hashed or signed in with, and how long it must be. */
export const TERM =
  /^(?:1password|keepass2|auth0|oauth2?|fido2|[2m]fa|sso|base(?:32|58|64)(?:url)?|argon2(?:id|[id])?|pbkdf2|ed25519|(?:(?:hmac|scram)-)?sha-?(?:1|256|384|512)|aes-?(?:128|256)(?:-gcm|-cbc)?|\d{1,4}[+-]?(?:char(?:acter)?|bit|byte|digit)s?)(?:['’]s|-[a-z]+ed|\+(?:2fa|mfa|pin))?\*{0,2}[.,;:)]?$/i;

export const isStandIn = (value: string): boolean =>
  REFERENCE.test(value) || PLACEHOLDER.test(value) || KEYWORD.test(value);

/** Code, such as `config.token` or `makeKey(seed)`. A password can have the same dot or bracket, but not the words. */
export const isExpression = (value: string): boolean =>
  EXPRESSION.test(value) && (/[(<[]$|\(\)|::|!\[/.test(value) || !/\d{3}|\d[A-Za-z]+\d/.test(value));

/** A name such as `Uint8Array` or `ed25519Seed`: words, with one number between them. */
export const isNumberedName = (value: string): boolean =>
  /^[A-Za-z][a-z_]{0,20}(?:[A-Z][a-z]{1,20}){0,3}\d{1,5}(?:_?[A-Z][a-z]{2,}|_[a-z]{2,}){1,4}$/.test(value);

/** Letters with a digit or a symbol among them: no ordinary word or name. */
export const isPasswordLike = (value: string): boolean =>
  value.length >= 6 && /[A-Za-z]/.test(value) && /\d|[!@#$%^&*+?~]./.test(value) && !TERM.test(value);

/** Unlike other text, so that it can be masked again where nothing says what it is. */
export const isDistinctive = (value: string): boolean =>
  isPasswordLike(value) || (value.length >= 19 && /^\w+(?:[ \xa0-]\w+){3}/.test(value));

/** For a word that only stands near a label, where a path or an algorithm's name is as likely. */
export const isLikelyPassword = (value: string): boolean => isPasswordLike(value) && !TECHNICAL_WORD.test(value);

/** Long and mixed enough for a machine-made key. */
export const isKeyLike = (value: string): boolean =>
  value.length >= 8 &&
  !/\s/.test(value) &&
  (/\d/.test(value) ? /[A-Za-z]/.test(value) : /(?:[A-Z].{0,2}){6}/.test(value) && /[a-z]/.test(value));

export const isLongKey = (value: string): boolean =>
  value.length >= 16 && isKeyLike(value) && /\d.*[a-z].*\d/.test(value) && !/[/=(]/.test(value);

/** What a form or an error says about a password, in the place where the password could stand. */
export const isMessage = (value: string): boolean =>
  /\s/.test(value) && /pass(?:w[od]|ph|c)|\bpasse?\b|\bmust\b|required|invalid/i.test(value);
