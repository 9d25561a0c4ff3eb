import type { Replacement, Rewriter } from '../common/rewrite.ts';
import { literal } from '../common/text.ts';

const DOMAIN = /(?:@|%40)(?:[A-Za-z0-9\xc0-\xff-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z0-9]|-\w)/g;
const LOCAL_PART = /(?<!\\)(?:\b[OoDd]')?[A-Za-z0-9\xc0-\u024f][\w.%+\xc0-\u024f-]{0,63}$/;
/** `git@host`, `icon@2x.png`, `name@1.2.0-rc.next` and `x@self.weight` are not people. */
const NO_ADDRESS =
  /^git(?:@|%40)|(?:@|%40)(?:v?\d+\.\d|\dx\.|self\.)|\.(?:png|jpe?g|svg|webp|gif|[cm]?[jt]sx?|json|tgz|patch|service|md|ya?ml)$/;

/** Replaces each email address with what `markerFor` gives. */
export function emailsPass(markerFor: (address: string) => string): Rewriter {
  return (text) => {
    const replacements: Replacement[] = [];
    let done = 0;
    for (const { 0: domain, index } of text.matchAll(DOMAIN)) {
      const local = LOCAL_PART.exec(text.slice(Math.max(done, index - 65), index))?.[0];
      if (!local || NO_ADDRESS.test(local + domain)) continue;
      const start = index - local.length;
      // The user of a URL is not an address.
      if (text.startsWith('://', start - 3)) continue;
      done = index + domain.length;
      replacements.push({ start, end: done, text: markerFor(local + domain.replace('%40', '@')) });
    }
    return replacements;
  };
}

/** The home folder that a session's own folder lies in. It may be another machine's. */
export const homeOf = (cwd: string | undefined): string | undefined =>
  /^(?:\/(?:var\/)?home\/[^/]+|\/Users\/[^/]+|\/root(?=\/|$)|[A-Za-z]:[\\/]Users[\\/][^\\/]+)/.exec(cwd ?? '')?.[0];

/** An escape, a colour code, a flag such as `-I`, a side of a diff, and the mounts that hold the same home. */
const LEADS_A_PATH = /(?:\\.|%2F|\[[\d;]*m|\s(?:-[A-Za-z]|[ab])|\/mnt|\/Volumes\/Data)$/;

/** A path that opens its text, its line or a warning. Only the name of a Windows user has spaces. */
const OPENS_A_LINE = /(?:^|[\0\n]) *(?:steerlog: )?(?:[A-Za-z]:\\Users\\[^\\\0\n]+\\)?[^\s\0=]*$/;
/** The rest of an agent's folder for a project, and a transcript in it. Its id keeps a wildcard to one file. */
const NAMES_A_TRANSCRIPT =
  /^[\w%.-]{0,255}(?=\S{0,200}?[\da-f]{7})(?:[\\/][\w.-]{1,100}){1,5}\.(?:jsonl?|txt)(?![\w/\\-])/;

const isCitation = (text: string, start: number, end: number): boolean =>
  NAMES_A_TRANSCRIPT.test(text.slice(end, end + 800)) && OPENS_A_LINE.test(text.slice(Math.max(0, start - 300), start));

/** As Windows, JSON and file addresses spell a home folder, and as agents put it into the name of a project's folder. */
function spellingsOf(home: string): { paths: string[]; names: string[] } {
  const [, drive, rest = ''] = /^(?:([A-Za-z]):)?(.*?)[\\/]*$/s.exec(home) ?? [];
  if (rest.length < 2) return { paths: [], names: [] };
  const parts = rest.split(/[\\/]/);
  const dashed = rest.replace(/[^a-zA-Z0-9]/g, '-');
  // The round trip drops a lone surrogate, which could not be encoded.
  const encoded = `${parts.map((part) => literal(encodeURIComponent(`${Buffer.from(part)}`))).join('%(?:2F|5C)')}(?![\\w.-])`;
  if (drive) {
    const letter = `[${drive.toLowerCase()}${drive.toUpperCase()}]`;
    return {
      paths: [`(?:${letter}(?::|%3A)|/${letter})${parts.map(literal).join('[\\\\/]{1,4}')}`],
      names: [`${letter}-?${dashed}(?![A-Za-z0-9])`, `${letter}%3A${encoded}`],
    };
  }
  // `</root>`, `@/root`, `--root-dir` and `-root x` name no home.
  if (rest === '/root') return { paths: ['(?<![<@*})])/root'], names: ['(?<!-)-root(?=[-/])'] };
  return {
    paths: [parts.map(literal).join('/')],
    names: [`(?:(?<!-)-|(?<=projects/))${dashed.slice(1)}(?![A-Za-z0-9])`, encoded],
  };
}

/**
 * Writes `~` for each home folder. No shell expands that inside a folder's name, so where a transcript is cited it
 * writes `*`, and the path can be opened. In a command that would read as a wildcard that nobody typed.
 */
export function homesPass(homes: Iterable<string>): Rewriter {
  const spellings = [...homes].sort((a, b) => b.length - a.length).map(spellingsOf);
  const [paths, names] = [spellings.flatMap((own) => own.paths), spellings.flatMap((own) => own.names)];
  if (paths.length === 0) return () => [];
  const pattern = new RegExp(`${paths.join('|')}|(${names.join('|')})`, 'g');
  return (text) => {
    const replacements: Replacement[] = [];
    for (const { 0: home, 1: name, index: start } of text.matchAll(pattern)) {
      const end = start + home.length;
      const isPartOfName = !name && /^(?:\w|[.-]\w)/.test(text.slice(end, end + 2));
      const isPartOfPath =
        /[\w.~]/.test(text.charAt(start - 1)) && !LEADS_A_PATH.test(text.slice(Math.max(0, start - 16), start));
      if (isPartOfName || isPartOfPath) continue;
      replacements.push({ start, end, text: name && isCitation(text, start, end) ? '*' : '~' });
    }
    return replacements;
  };
}
