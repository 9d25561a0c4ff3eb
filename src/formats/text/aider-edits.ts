import type { Fields } from '../../common/json.ts';
import { diffLines } from '../patch.ts';
import type { Lines } from './lines.ts';
import { sectionsOf } from './sections.ts';

const nameOn = (line: string): string => line.trim().replace(/^[*`]+|[*`:]{1,4}$/g, '');

/** The SEARCH/REPLACE blocks of an answer, by the file that is named above each. */
function replacementsIn(answer: Lines): Map<string, { old_string: string; new_string: string }[]> {
  const edits: ReturnType<typeof replacementsIn> = new Map();
  let path = '';
  for (const section of sectionsOf(answer, (index) => /^<{5,9} SEARCH/.test(answer.at(index))).sections) {
    const [{ line }, body] = [section, section.body.toArray()];
    const above = answer
      .part(line - 4, line - 1)
      .toArray()
      .findLast((text) => /^(?!```)\S/.test(text));
    if (above && !/\s/.test(above.trim())) path = nameOn(above);
    const divider = body.findIndex((text) => /^={5,9}\s*$/.test(text));
    const end = body.findIndex((text) => /^>{5,9} REPLACE/.test(text));
    const edit = { old_string: body.slice(0, divider).join('\n'), new_string: body.slice(divider + 1, end).join('\n') };
    if (divider >= 0 && end > divider) edits.get(path)?.push(edit) ?? edits.set(path, [edit]);
  }
  return edits;
}

/** What an answer does to each file, as an edit tool's arguments: in aider's diff, udiff or whole format. */
export function editsIn(answer: Lines): Map<string, Fields> {
  const replacements = replacementsIn(answer);
  const edits = new Map<string, Fields>([...replacements].map(([path, listed]) => [path, { edits: listed }]));
  if (edits.size > 0) return edits;
  const { sections } = sectionsOf(answer, (index) => answer.at(index).startsWith('```'));
  // Every other fence closes a block.
  for (const { line, body } of sections.filter((_, index) => index % 2 === 0)) {
    const block = body.text;
    const [header, patched] = /^--- .*\n\+\+\+ (?:b\/)?(.*)/.exec(block) ?? [];
    const diff = block.slice(header?.length);
    if (patched) edits.set(patched.trim(), { new_string: diffLines(diff, '+'), old_string: diffLines(diff, '-') });
    else edits.set(nameOn(answer.at(line - 2)), { content: block });
  }
  return edits;
}
