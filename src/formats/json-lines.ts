import { type Fields, isFields, parseJson } from '../common/json.ts';
import type { Cursor, Input, ReadContext } from '../model/format.ts';

const SPREAD_OUT = 'its record is spread over several lines. `jq -c .` puts each on one';

/** The whole objects in a line that is not one value: two writers can share a line, and a crash can cut one short. */
function salvage(text: string): { records: unknown[]; damaged: boolean } {
  const records: unknown[] = [];
  let depth = 0;
  let start = 0;
  let end = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if (character === '{' && depth++ === 0) start = index;
    else if (character === '}' && --depth === 0) {
      const record = parseJson(text.slice(start, index + 1));
      if (record === undefined) break;
      records.push(record);
      end = index + 1;
    }
  }
  const rest = text.slice(end).replaceAll('\0', '').trim();
  // A comma follows each record of a list that was written one to a line.
  if (rest === '' || (rest === ',' && records.length > 0)) return { records, damaged: false };
  // After a crash in mid-line, the next record is appended to the stump.
  const restart = Math.max(rest.lastIndexOf('{"parentUuid"'), rest.lastIndexOf('{"timestamp"'));
  const appended = restart > 0 ? parseJson(rest.slice(restart)) : undefined;
  return { records: appended === undefined ? records : [...records, appended], damaged: true };
}

/**
 * Visits each JSON object of a JSONL input, going on after `context.earlier` if there is one.
 * `parseLean` may give a record without the parts that its reader never uses.
 */
export function readJsonLines(
  input: Input,
  context: ReadContext,
  visit: (record: Fields, line: number) => void,
  parseLean?: (bytes: Buffer) => Fields | undefined,
): Cursor | undefined {
  const take = (record: unknown, line: number): void => {
    if (isFields(record)) visit(record, line);
    else if (Array.isArray(record) && record.every(isFields)) for (const item of record) visit(item, line);
    else context.unknown('(not an object)');
  };
  return input.lines((bytes, line) => {
    const record = parseLean?.(bytes) ?? parseJson(bytes.toString());
    if (record !== undefined) return take(record, line);
    const { records, damaged } = salvage(bytes.toString());
    const opensSpreadRecord = bytes.length <= 2 && (bytes[0] === 0x7b || bytes[0] === 0x5b);
    if (damaged) context.skip(line, opensSpreadRecord ? SPREAD_OUT : 'it is not valid JSON');
    for (const whole of records) take(whole, line);
  }, context.earlier?.bookmark.cursor);
}
