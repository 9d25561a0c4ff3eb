import { append } from '../../common/collections.ts';
import type { Fields } from '../../common/json.ts';
import { diffLines } from '../patch.ts';
import type { Lines } from './lines.ts';
import { sectionsOf } from './sections.ts';

/** aider asks for another fence where a file in the chat holds three backticks. */
const FENCE = /^(?:`{3,4}|<(?:source|code|pre|codeblock|sourcecode)>)/;

const nameOn = (line: string): string =>
  line
    .trim()
    .replace(/^#{1,6} ?/, '')
    .replace(/^[*`]+|[*`:]{1,4}$/g, '')
    .replaceAll('\\_', '_');

const asArguments = (byPath: Map<string, Fields[]>): Map<string, Fields> =>
  new Map([...byPath].map(([path, edits]) => [path, { edits }]));

/** The SEARCH/REPLACE blocks of an answer, by the file that is named above each. */
function replacementsIn(answer: Lines): Map<string, Fields> {
  const edits = new Map<string, Fields[]>();
  let path = '';
  for (const section of sectionsOf(answer, (index) => /^<{5,9} SEARCH/.test(answer.at(index))).sections) {
    const [{ line }, body] = [section, section.body.toArray()];
    const above = answer
      .part(line - 4, line - 1)
      .toArray()
      .findLast((text) => /^\S/.test(text) && !FENCE.test(text) && !text.startsWith('</'));
    const name = nameOn(above ?? '');
    if (name !== '' && (!name.includes(' ') || /^[^ ]{1,80}(?: [^ ]{1,80}){1,3}\.\w{1,5}$/.test(name))) path = name;
    const divider = body.findIndex((text) => /^={5,9}\s*$/.test(text));
    const end = body.findIndex((text) => /^>{5,9} REPLACE/.test(text));
    const edit = { old_string: body.slice(0, divider).join('\n'), new_string: body.slice(divider + 1, end).join('\n') };
    if (divider >= 0 && end > divider) append(edits, path, edit);
  }
  return asArguments(edits);
}

/** The patch format is that of Codex. */
function patchesIn(answer: Lines): Map<string, Fields> {
  const { sections } = sectionsOf(
    answer,
    (index) => answer.first(index) === '*' && /^\*\*\* (?:Add|Update|Delete) File: (.+)/.exec(answer.at(index)),
  );
  return new Map(sections.map(({ mark, body }) => [(mark[1] as string).trim(), { patch: `${mark[0]}\n${body.text}` }]));
}

/** Each fenced block, with the line above it. */
function* blocksIn(answer: Lines): Generator<[above: string, block: Lines]> {
  for (let index = 0; index < answer.length; index++) {
    const fence = FENCE.exec(answer.at(index))?.[0];
    if (!fence) continue;
    const closing = fence.replace('<', '</');
    const end = answer.find((at) => answer.at(at).startsWith(closing), index + 1);
    yield [answer.at(index - 1), answer.part(index + 1, end)];
    index = end;
  }
}

/** Unified diffs, of which a block may hold several and a file may have several, or else whole files. */
function diffsOrFilesIn(answer: Lines): Map<string, Fields> {
  const diffs = new Map<string, Fields[]>();
  const files = new Map<string, Fields>();
  let path: string | undefined;
  function addDiff({ text }: Lines): void {
    const edit = { new_string: diffLines(text, '+'), old_string: diffLines(text, '-') };
    if (path !== undefined) append(diffs, path, edit);
  }
  for (const [above, block] of blocksIn(answer)) {
    const { before, sections } = sectionsOf(
      block,
      (index) => block.at(index).startsWith('--- ') && /^\+\+\+ (?:b\/)?(.+)/.exec(block.at(index + 1))?.[1],
    );
    if (before.at(0).startsWith('@@')) addDiff(before);
    else if (before.length > 0 || sections.length === 0) files.set(nameOn(above), { content: block.text });
    for (const { mark, body } of sections) {
      path = mark.trim();
      addDiff(body.part(1));
    }
  }
  return diffs.size > 0 ? new Map([...files, ...asArguments(diffs)]) : files;
}

/** What an answer does to each file, as an edit tool's arguments, in any of aider's edit formats. */
export function editsIn(answer: Lines): Map<string, Fields> {
  const replacements = replacementsIn(answer);
  if (replacements.size > 0) return replacements;
  const patches = patchesIn(answer);
  return patches.size > 0 ? patches : diffsOrFilesIn(answer);
}

const UNMATCHED =
  /^## SearchReplaceNoExactMatch: .{1,80} lines in (.+)|^UnifiedDiff\w+: .{1,80}\n+(.+?) (?:does not contain|contains multiple)/gm;

/** The files that a report of failed edits names, each as often as an edit of it failed. */
export const unmatchedIn = (report: string): string[] =>
  [...report.matchAll(UNMATCHED)].map(([, replaced, patched]) => (replaced ?? patched ?? '').trim());
