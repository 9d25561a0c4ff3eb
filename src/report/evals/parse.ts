import { distance } from 'fastest-levenshtein';
import { describeCheck } from '../../checks/check.ts';
import { SteerlogError } from '../../common/errors.ts';
import { type Fields, fieldsOf, isFields, parseJson } from '../../common/json.ts';
import { excerpt } from '../../common/text.ts';
import type { Check, EvalCase } from '../../model/report/evals.ts';
import { requestIn } from './input/input.ts';

/** What a field has to be, in words, and the test of it. */
type Shape = [expected: string, test: (value: unknown) => boolean];

const KINDS: Check['kind'][] = ['run', 'edit', 'read', 'import', 'write', 'tool'];
/** Of a kept case. One without a version, as written by hand or by a run, is of version 1. */
export const CASE_VERSION = 1;
const MAX_VALUE_LENGTH = 500;
const MAX_CHECKS = 100;

const isText = (value: unknown): value is string => typeof value === 'string';
const matching = (pattern: RegExp) => (value: unknown) => isText(value) && pattern.test(value);
const TEXT: Shape = ['a text', isText];
const FILLED: Shape = ['a text that is not empty', matching(/\S/)];
const TEXTS: Shape = ['a list of texts', (value) => Array.isArray(value) && value.every(isText)];
const FLAG: Shape = ['true or false', (value) => typeof value === 'boolean'];
const TIME: Shape = ['a time in ISO 8601', (value) => isText(value) && !Number.isNaN(Date.parse(value))];

const CASE: Record<string, Shape> = {
  id: ['a name of letters, digits, "_", "." and "-"', matching(/^[\w.-]{1,100}$/)],
  input: FILLED,
  checks: [`a list of at most ${MAX_CHECKS} checks`, (value) => Array.isArray(value) && value.length <= MAX_CHECKS],
  rubric: FILLED,
  scope: ['"task" or "any"', matching(/^(?:task|any)$/)],
  commit: ['a commit hash', matching(/^[0-9a-f]{7,64}$/i)],
  branch: TEXT,
  replayable: FLAG,
  untrusted: FLAG,
  type: TEXT,
  task: TEXT,
  context: TEXT,
  failure_mode: TEXT,
  expected_behavior: TEXTS,
  sourceNodeIds: TEXTS,
  count: ['a whole number', (value) => Number.isInteger(value) && (value as number) >= 0],
  rejected: TEXT,
  userWords: TEXT,
  accepted: TEXT,
  origin: ['an object', isFields],
};
const CHECK: Record<string, Shape> = {
  must: FLAG,
  kind: [`one of ${KINDS.join(', ')}`, (value) => KINDS.includes(value as Check['kind'])],
  value: [
    `a text of 1 to ${MAX_VALUE_LENGTH} characters`,
    (value) => FILLED[1](value) && (value as string).length <= MAX_VALUE_LENGTH,
  ],
};
const ORIGIN: Record<string, Shape> = { session: TEXT, time: TIME, uncommitted: TEXTS, editedAt: TIME };

type Refuse = (field: string, problem: string) => never;

/** The known fields that have a value. Others are dropped: a harness would run some of them as code. */
function fieldsBy(shapes: Record<string, Shape>, given: Fields, required: string[], refuse: Refuse): Fields {
  const fields: Fields = {};
  for (const name in shapes) {
    const [expected, test] = shapes[name] as Shape;
    const value = given[name] ?? undefined;
    if (value === undefined ? required.includes(name) : !test(value))
      refuse(name, `${value === undefined ? 'is missing. It ' : ''}must be ${expected}`);
    if (value !== undefined) fields[name] = value;
  }
  return fields;
}

/** Other fields are allowed, so one of these with a slip in its name would change the verdict in silence. */
const DECISIVE = ['scope', 'checks', 'rubric', 'commit', 'replayable'];
const sortedLetters = (name: string): string => [...name].sort().join('');

function refuseSlips(record: Fields, refuse: Refuse): void {
  for (const given of Object.keys(record).filter((name) => name.length < 20)) {
    const name = given.trim().toLowerCase();
    const isNear = (known: string): boolean =>
      (name.length !== known.length && distance(name, known) === 1) || sortedLetters(name) === sortedLetters(known);
    const meant = DECISIVE.find((known) => !(known in record) && isNear(known));
    if (meant) refuse(given, `is no field. Did you mean "${meant}"? If not, give that too`);
  }
}

function caseFrom(record: Fields, refuse: Refuse): EvalCase {
  const below =
    (parent: string): Refuse =>
    (field, problem) =>
      refuse(`${parent}.${field}`, problem);
  if (typeof record.version === 'number' && record.version > CASE_VERSION)
    refuse('version', `is ${record.version}, and this steerlog knows ${CASE_VERSION}. Upgrade steerlog`);
  refuseSlips(record, refuse);
  const given = fieldsBy(CASE, record, ['id', 'input'], refuse) as Partial<EvalCase> & Pick<EvalCase, 'id' | 'input'>;
  const checks = (given.checks ?? []).map(
    (check, index) => fieldsBy(CHECK, fieldsOf(check), Object.keys(CHECK), below(`checks[${index}]`)) as Check,
  );
  const glob = given.origin
    ? -1
    : checks.findIndex(({ kind, value }) => /^(?:edit|read)$/.test(kind) && value.includes('*'));
  if (glob >= 0)
    refuse(`checks[${glob}].value`, 'is a plain path, and takes no *. Name a file, or a folder that ends in /');
  if (checks.length === 0 && !given.rubric)
    refuse('checks', 'is empty or missing, and there is no "rubric". Give one of them');
  if (checks.length > 0 && !checks.some(({ must }) => must))
    refuse('checks', 'needs a check with "must": true, or an agent that does nothing would pass');
  const { file, line } = fieldsOf(given.origin?.location);
  const origin = given.origin && fieldsBy(ORIGIN, given.origin, [], below('origin'));
  return {
    source: 'steerlog',
    type: 'correction_adherence',
    task: given.task ?? excerpt(requestIn(given.input).request, 100),
    context: '',
    failure_mode: '',
    sourceNodeIds: [],
    count: 1,
    scope: 'task',
    rejected: '',
    userWords: null,
    accepted: null,
    commit: null,
    branch: null,
    replayable: true,
    rubric: null,
    ...given,
    // These follow from the checks, which may have been edited.
    expected_behavior: checks.length > 0 ? checks.map(describeCheck) : [given.rubric as string],
    checks,
    needsJudge: checks.length === 0,
    origin: origin
      ? {
          session: '',
          time: null,
          uncommitted: [],
          editedAt: null,
          ...origin,
          location: { file: isText(file) ? file : '', line: typeof line === 'number' ? line : 0 },
        }
      : null,
  };
}

/** The cases in a file that a run wrote or a person edited. The first malformed one stops it. */
export function parseCases(name: string, text: string): EvalCase[] {
  if (/^\uFFFD{0,2}(?:.\0|\0.)/s.test(text))
    throw new SteerlogError(`${name} is saved as UTF-16. Save it as UTF-8 and run again.`);
  const lineOf = new Map<string, number>();
  return text.split(/\r\n?|\n/).flatMap((row, index) => {
    if (row.trim() === '') return [];
    const place = `${name}:${index + 1}`;
    const refuse: Refuse = (field, problem) => {
      throw new SteerlogError(`${place}: "${field}" ${problem}.`);
    };
    const record = parseJson(row.trim());
    if (!isFields(record))
      throw new SteerlogError(`${place}: this line is not a JSON object. Each case takes one whole line.`);
    const item = caseFrom(record, refuse);
    if (lineOf.has(item.id)) refuse('id', `is also that of line ${lineOf.get(item.id)}. Give each case its own`);
    lineOf.set(item.id, index + 1);
    return [item];
  });
}
