import { ASSIGNMENT, assignedSecret } from './assignment.ts';
import { type ContextShape, lineBefore } from './shape.ts';
import { SPACED_SHAPES } from './spaced.ts';
import { TABLE_COLUMN } from './table.ts';
import {
  isExpression,
  isKeyLike,
  isLikelyPassword,
  isLongKey,
  isPasswordLike,
  isStandIn,
  TECHNICAL_WORD,
} from './values.ts';

const NAME_ENDS = ['pass', 'secret', 'token', 'key'];

type Test = (value: string, match: RegExpExecArray) => boolean;

/** For a pattern whose last matching group is the secret, and ends the match. */
const lastGroup =
  (isSecret: Test = () => true): ContextShape['locate'] =>
  (match) => {
    const value = match.findLast((group) => group !== undefined) as string;
    const end = match.index + match[0].length;
    return !isStandIn(value) && isSecret(value, match) ? { start: end - value.length, end } : undefined;
  };

const TAKES_PASSWORD: Record<string, RegExp> = {
  p: /\b(?:sshpass|login|mongo\w*|7z[ar]?|sqlcmd)\b(?:(?! -p)[^|;&])*$/,
  P: /\b(?:sqlcmd|bcp|zip|unzip|mosquitto_\w+)\b[^|;&]*$/,
  a: /\b(?:redis|valkey)-cli\b[^|;&]*$/,
  w: /\b(?:ldap\w+|add-generic-password)\b[^|;&]*$/,
};

function isSecretInProse(value: string, match: RegExpExecArray): boolean {
  const [whole, quote] = match;
  if (isExpression(value) || TECHNICAL_WORD.test(value)) return false;
  if (/^(?:secret|token|key)/i.test(whole)) return isLongKey(value);
  // A plain word is a name where a field is renamed, and a folder after `pwd`.
  const isName = /^pwd/i.test(whole)
    ? !/^\d+$/.test(value)
    : /^\w+`/.test(whole) && /\brenam\w+ (?:\w+ ){0,3}\S*$/i.test(lineBefore(match));
  const isStated = / (?:is|was|to):? |^IDENTIFIED|^PASSWORD '/.test(whole) && !isName;
  return isPasswordLike(value) || (isStated && (quote !== '' || /^\d+$/.test(value)));
}

export const CONTEXT_SHAPES: ContextShape[] = [
  {
    id: 'private-key',
    opens: ['private key'],
    // The body may be cut off, indented, quoted, numbered as a file view, or hold `\n` as two characters.
    pattern:
      /PRIVATE KEY(?: BLOCK)?-----((?:(?:[\s"'`,+>#*|→]|\\+[nr]|\d{1,6}[\t→]){0,40}(?:[A-Za-z0-9/=][A-Za-z0-9+/=]{15,4000}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\\0]{1,80})){1,400}(?:(?:\s|\\+[nr]){1,12}[A-Za-z0-9+/=]{1,15}(?=(?:\s|\\+[nr]){1,12}-----END))?)/y,
    locate: (match) => {
      const end = match.index + match[0].length;
      const body = (match[1] as string).replace(/^(?:\s|\\+[nr])+/, '');
      return /END [A-Z ]{0,20}$/.test(lineBefore(match).slice(0, -1)) ? undefined : { start: end - body.length, end };
    },
    example: '-----BEGIN EC PRIVATE KEY-----\n<64>\n<20>',
    harmless: 'The file starts with -----BEGIN PRIVATE KEY----- and is not checked in.',
  },
  {
    id: 'url-password',
    opens: ['://'],
    // Only in a web address is a slash after the colon more likely a path than a part of the password.
    pattern:
      /:\/\/[^\s:/?#"'<>\0]{0,100}:([^\s/"<>\0]{1,200}|(?<!(?:https?|wss?|file):\/\/[^/]{0,101})(?!\d{2,5}\/)[^\s"<>@\0]{1,200})(?=@[\w[$%{<])/y,
    locate: lastGroup((value) => !/^\d{2,5}[?#,]/.test(value)),
    example: 'postgres://app:<12>@db.example.com/shop',
    harmless: 'http://localhost:3000/users/@me',
  },
  {
    id: 'url-token',
    opens: ['://', '?sig', '&sig', '?x-', '&x-', '?code=', '&code=', '?sessionid=', '&sessionid='],
    pattern:
      /(?::\/\/([\w-]{20,200})(?=@)|[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature|code|sessionid)=([\w%+/=.-]{16,600}))/y,
    locate: lastGroup(isKeyLike),
    example: 'https://1<31:hex>a@errors.example.com/4',
    harmless: 'https://example.com/search?code=typescript-examples',
  },
  {
    id: 'auth-header',
    opens: ['bearer', 'authorization'],
    pattern:
      /(?:[Bb]earer|BEARER|[Aa]uthorization\\?["']?[ \t]?[:=,][ \t]{0,4}\\?["']?(?:(?:Basic|basic|[Tt]oken|Bot|Api-?[Kk]ey) )?)[ \t]{0,4}([\w+/~=-][\w.+/~=-]{6,4000}[\w=])/y,
    locate: lastGroup((value) => (isKeyLike(value) || value.endsWith('=')) && !isExpression(value)),
    example: 'Authorization: Bearer 1<31:hex>a',
    harmless: 'Authorization: Bearer <token>, known as bearer authentication',
  },
  {
    id: 'cookie',
    opens: ['cookie'],
    pattern:
      /[Cc]ookie\\?["']?(?::| (?=["']))[ \t]{0,4}\\?["']?[\w.-]{1,60}=([^\s;"'\\\0]{1,2000}(?:; ?(?![Pp]ath|[Dd]omain|[Ee]xpires|Max-Age|SameSite)[\w.-]{1,60}=[^\s;"'\\\0]{1,2000}){0,40})/y,
    locate: lastGroup((value) => value.length >= 12),
    example: 'Cookie: theme=dark; sid=<32:hex>',
    harmless: 'Set-Cookie: theme=dark; Path=/',
  },
  {
    id: 'assignment',
    opens: [...NAME_ENDS, 'pw', 'psk', 'credential', 'auth'],
    pattern: ASSIGNMENT,
    locate: assignedSecret,
    example: 'DB_PASSWORD=<12>',
    harmless: 'login(password: string, token: AuthToken) with apiKey: process.env.API_KEY_1',
  },
  {
    id: 'password-flag',
    opens: NAME_ENDS,
    pattern:
      /(?<=--[a-z-]{0,30}|-store|-key)((?<=-|store|key)pass(?:word|wd|phrase)?|secret|token|(?<=api-?|access-|secret-)key)[ \t]{1,4}(?:"([^"\n\0]{4,200})|'([^'\n\0]{4,200})|([^\s"'`\0]{4,600}))/y,
    locate: lastGroup(
      (value, match) =>
        isPasswordLike(value) ||
        isKeyLike(value) ||
        (/^pass/.test(match[1] ?? '') && / --?\w+[ =]\S+ --[a-z-]+$/.test(lineBefore(match))),
    ),
    example: 'docker login --password <11>1',
    harmless: 'the --password flag and --token $TOKEN',
  },
  {
    id: 'password-option',
    opens: [' -p', ' -a', ' -w', ' -u', ' --user', ' --proxy-user'],
    pattern:
      / (?:-([pPawu])|--(?:proxy-)?(u)ser)([ =]?)(?:(["'])([^\s"'`\0][^"'`\n\0]{2,200})(?=\4(?!\w))|["']?([^\s"'`\0]{3,200}))/y,
    locate: (match) => {
      const [whole, short, , gap, , quoted, bare = ''] = match;
      const written = quoted ?? bare;
      const letter = short ?? 'u';
      const value = letter === 'u' ? written.slice(written.indexOf(':') + 1 || written.length) : written;
      if (value === '' || isStandIn(value)) return undefined;
      const before = lineBefore(match);
      const takesIt =
        letter === 'u'
          ? /\b(?:curl|http|wget)\b|^\s*$/.test(before) && !/^\d+$|^\/\//.test(value)
          : TAKES_PASSWORD[letter]?.test(before) ||
            (letter === 'p' && !gap && /\b(?:mysql|mariadb)\w*\b[^|;&]*$/.test(before));
      const end = match.index + whole.length;
      return takesIt && !/^\d{1,5}(?::\d+)?$/.test(value) ? { start: end - value.length, end } : undefined;
    },
    example: 'mysql -u root -p<12> shop',
    harmless: 'mkdir -p build && docker run -u 1000:1000 -p 8080:80 mysql',
  },
  {
    id: 'named-setting',
    opens: NAME_ENDS,
    // Between name and value: a space, a flag, a table cell, a line break, an attribute, a default or a call.
    pattern:
      /(password|(?<=_)pass|secret|token|key)["']?(?: (?:--body|-b) |(?<=_[a-z]{3,8}) |\t|(?:\*\*)? \| |(?:, ?|\( ?| (?:\|\||\?\?) )(?=["'])| value=|,?\r?\n[ \t]{1,24}"?value"?: |(?:(?: is:?|:|(?<=(?:^|[\n\0]|# )(?:\w{1,12}[ _])?[a-z]{3,8})) ?(?:\r?\n){1,2}| ?\r?\n)(?:```\w{0,12}\r?\n)?[ \t]{0,24}(?=\S{6,200}\r?(?:[\n\0]|$)))["'`]?([^\s"'`\0]{6,600})/iy,
    locate: lastGroup(
      (value, [whole, name = '']) =>
        !isExpression(value) &&
        (/^pass/i.test(name) || /^secret (?:\|\||\?\?)/i.test(whole)
          ? isLikelyPassword(value)
          : isLongKey(value) && !/[.:]/.test(value)),
    ),
    example: 'gh secret set DEPLOY_TOKEN --body 1<30:hex>a1',
    harmless: 'set DEPLOY_TOKEN first, then run ["GITHUB_TOKEN", "S3_BUCKET_1"]',
  },
  TABLE_COLUMN,
  ...SPACED_SHAPES,
  {
    id: 'user-and-password',
    opens: ['cred', 'login', 'auth', 'user/pass'],
    pattern:
      /(?:(?:cred(?:ential)?s|login|user\/pass(?:word)?)(?: are| is| with| as|:) [\w.@+-]{2,60}(?: ?\/ ?|:)|auth ?= ?\w{0,20}\(["'][^"'\n\0]{1,60}["'], ?["'])([^\s"'`/\0]{5,200}[^\s"'`\0.,;:)])/iy,
    locate: lastGroup((value) => isLikelyPassword(value) && !isExpression(value)),
    example: 'the creds are admin / <11>1',
    harmless: 'login with GitHub / OAuth2 or login: src/login2.ts',
  },
  {
    id: 'connection-password',
    opens: ['@tcp(', '@unix(', ':5432:'],
    pattern: /(?<=\w:([^\s:"'\0]{4,200}))(?=@(?:tcp|unix)\()|:5432:[\w*-]{1,63}:[\w*-]{1,63}:([^\s"'\0]{4,200})/y,
    locate: lastGroup(),
    example: 'app:<12>@tcp(db:3306)/shop',
    harmless: 'ports: 127.0.0.1:5432:5432',
  },
  {
    id: 'piped-password',
    opens: ['echo '],
    pattern:
      /echo (?:-n )?(?:["']([^"'|$\n\0]{6,200})|["']?([^\s"'|\0]{6,600}))(?=["']? \| (?:sudo -S|[^\n|\0]{1,120}(?:--password-stdin|--with-token|secret (?:put|set) )))/y,
    locate: lastGroup(),
    example: 'echo <12> | docker login -u ci --password-stdin',
    harmless: 'echo $TOKEN | gh auth login --with-token',
  },
  {
    id: 'password-in-prose',
    opens: [...NAME_ENDS, 'pw'],
    pattern:
      /(?:pass(?:word|phrase|code|wort)|(?<![a-z])pw(?:d(?= is))?|(?<=mot de )passe|secret|token|(?<=api[ _]|access |secret |the |my )key)`?(?: (?:for|of|on|to) (?:the |my |our )?[\w@.-]{1,40}(?:(?: [a-z]{1,20}){0,3}?(?= (?:is|was) |:)|(?: \w{1,20})??))?(?: (?:is|was|to|as|ist|est|should be|will be|is now|is still|-|->|[–—→])|['’]s)?:?[ >](["'`]?)([^\s"'`<\0]{5,200}[^\s"'`<\0.,;:)?*])/iy,
    locate: lastGroup(isSecretInProse),
    example: 'the admin password is <11>1',
    harmless: 'the password is required on step 2',
  },
  {
    id: 'password-in-prose',
    opens: [...NAME_ENDS, 'pw'],
    // The shape above can take the password for the thing that it opens, or that thing's name for the password.
    pattern:
      /(?:pass(?:word|phrase|code)|(?<![a-z])pw|secret|token|(?<=api[ _]|access |secret |the |my )key)`?(?: to (?!\S{1,200}(?::| is| was) )| (?:for|of|on|to)(?: [\w@.-]{1,40}){2,6}?(?::| is| was) ["'`]?)()([^\s"'`<\0]{5,200}[^\s"'`<\0.,;:)?*])/iy,
    locate: lastGroup(isSecretInProse),
    example: 'I set the password to <11>1 and it is fine',
    harmless: 'the password to server01 is required',
  },
  {
    id: 'password-in-prose',
    opens: [' as the pass', ' as my pass', ' as pass'],
    pattern:
      /(?<=[\s"'`]([^\s"'`\0]{6,100})["'`]?) as (?:the |my )?password(?! \w+ing| (?:hash|field|input|column|manager|store))/iy,
    locate: (match) => {
      const value = match[1] as string;
      const start = match.input.lastIndexOf(value, match.index);
      const isSecret = isLikelyPassword(value) && !isStandIn(value) && !isExpression(value);
      return isSecret ? { start, end: start + value.length } : undefined;
    },
    example: 'use <11>1 as the password',
    harmless: 'use argon2id as the password hash, and bcrypt as the password',
  },
  {
    id: 'password-in-prose',
    opens: ['contraseña', 'senha', 'пароль', 'identified by'],
    pattern:
      /(?:[Cc]ontraseña|[Ss]enha|[Пп]ароль|IDENTIFIED BY|identified by)(?: es| é| -|:)? (["'`]?)([^\s"'`<\0]{5,200}[^\s"'`<\0.,;:)?*])/y,
    locate: lastGroup(isSecretInProse),
    example: 'la contraseña es <11>1',
    harmless: 'each row is identified by `orderId`',
  },
  {
    id: 'password-in-prose',
    opens: ['密码', '密碼', 'パスワード'],
    pattern: /(?:密[码碼]|パスワード)[是为為は：: ]{1,3}([!-~]{6,200})/y,
    locate: lastGroup(isPasswordLike),
    example: '密码是<11>1',
    harmless: '密码是 required',
  },
];
