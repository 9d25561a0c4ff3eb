import { remembered } from '../common/remembered.ts';
import { clip } from '../secrets/clip.ts';
import { Sieve } from '../secrets/sieve.ts';

/** How programs say that a file, module, name, script or package is not there. `rules/references` reads the lines. */
const ABSENCE = new Set(
  `o such file|o such built|find module prov|not found for mod|: 404 Not F|ecognized import|sh: not found|
Cannot find m|Cannot find p|ot resolve "|t resolve '|to resolve import|to load url|o module named|
not import name|exported member|an export named|xport named '|atching export|not exported b|not exported f|
locally, but|issing script|cript not found|a script named|" not found|_NO_SCRIPT|o rule to make|contain recipe|
code E404|not in this reg|not in the npm reg|FETCH_404|: Not found| - 404|atching distrib|found in reg|
found in the pack|atching package|atching version|nresolved import|undeclared crate|unlinked crate|
o required module|not in std|not in GOROOT|: undefined: |ository not found|fatal: pathspec|Module not found|
subpath '|import specifier "|directory not found|packages has a|know how to make|path does not exist|
error: the path |error: manifest path |Could not find '|o default export|'typeof import(|Error: module '|
is not a function|\` in module \`|o files matching the|No tests found|No test files found`.split(/\|\n?/),
);

const sieve = remembered(() => new Sieve([{ opens: [...ABSENCE] }]));

const MAX_LINES = 16;
const MAX_LINE_CHARACTERS = 600;
/** Results that went well are mostly the contents of files. An error that a pipe hid stands near one end. */
const EDGE_CHARACTERS = 1500;

/** The lines of a shell result that say that something is absent, wherever they stand in it. */
export function missingLines(text: string, hasFailed: boolean): string[] | undefined {
  const isScanned = hasFailed || text.length <= EDGE_CHARACTERS * 2 || text.includes('No such file');
  const scanned = isScanned ? text : clip(text, EDGE_CHARACTERS, EDGE_CHARACTERS);
  let lines: string[] | undefined;
  let end = 0;
  for (const { start: index, end: wordsEnd } of sieve().leadsIn(scanned)) {
    if (lines?.length === MAX_LINES) break;
    if (index < end || !ABSENCE.has(scanned.slice(index, wordsEnd))) continue;
    const start = scanned.lastIndexOf('\n', index) + 1;
    end = scanned.indexOf('\n', index) + 1 || scanned.length + 1;
    if (end - start > MAX_LINE_CHARACTERS) continue;
    // Splitting and joining copies the line. A slice would keep the whole result alive.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
    const line = ['', ...scanned.slice(start, end - 1).split(/\x1b\[[\d;]*m/), ' '].join('').trim();
    if (!lines?.includes(line)) lines = [...(lines ?? []), line];
  }
  return lines;
}
