import { clip } from '../secrets/clip.ts';

/** How programs say that a file, module, name, script or package is not there. `rules/references` reads the lines. */
const ABSENCE =
  /o such (?:file|built)|find module prov|not found for mod|: 404 Not F|ecognized import|sh: not found|Cannot find [mp]|ot resolve "|t resolve '|to resolve import|to load url|o module named|not import name|exported member|an export named|xport named '|atching export|not exported [bf]|locally, but|issing script|cript not found|a script named|" not found|_NO_SCRIPT|o rule to make|contain recipe|code E404|not in (?:this|the npm) reg|FETCH_404|: Not found| - 404|atching distrib|found in (?:reg|the pack)|atching (?:package|version)|nresolved import|(?:undeclared|unlinked) crate|o required module|not in (?:std|GOROOT)|: undefined: |ository not found|fatal: pathspec|Module not found|subpath '|import specifier "|directory not found|packages has a|know how to make|path does not exist|error: (?:the|manifest) path |Could not find '|o default export|'typeof import\(|Error: module '|is not a function|` in module `|o files matching the|No test(?:s| files) found/gm;

const MAX_LINES = 16;
const MAX_LINE_CHARACTERS = 600;
/** Results that went well are mostly the contents of files. An error that a pipe hid stands near one end. */
const EDGE_CHARACTERS = 1500;

/** The lines of a shell result that say that something is absent, wherever they stand in it. */
export function missingLines(text: string, hasFailed: boolean): string[] | undefined {
  const isScanned = hasFailed || text.length <= EDGE_CHARACTERS * 2 || text.includes('No such file');
  const scanned = isScanned ? text : clip(text, EDGE_CHARACTERS, EDGE_CHARACTERS);
  let lines: string[] | undefined;
  ABSENCE.lastIndex = 0;
  for (let match = ABSENCE.exec(scanned); match && lines?.length !== MAX_LINES; match = ABSENCE.exec(scanned)) {
    const start = scanned.lastIndexOf('\n', match.index) + 1;
    const end = scanned.indexOf('\n', match.index) + 1 || scanned.length + 1;
    ABSENCE.lastIndex = end;
    if (end - start > MAX_LINE_CHARACTERS) continue;
    // Splitting and joining copies the line. A slice would keep the whole result alive.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
    const line = ['', ...scanned.slice(start, end - 1).split(/\x1b\[[\d;]*m/), ' '].join('').trim();
    if (!lines?.includes(line)) lines = [...(lines ?? []), line];
  }
  return lines;
}
