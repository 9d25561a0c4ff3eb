import { commandLine } from '../../actions/args.ts';
import { runsOf } from '../../checks/run.ts';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { excerpt, GAP } from '../../common/text.ts';
import type { Change } from '../../model/event.ts';
import type { Check } from '../../model/report/evals.ts';
import { type Deed, newLines } from './deed.ts';
import { matcherOf } from './match.ts';

/** Without the project's own folder, so that an agent in a clone is not sent back to the real checkout. */
export function portable(text: string, roots: readonly string[]): string {
  let result = text;
  for (const root of roots) {
    for (const form of root[1] === ':' ? [root, root.replaceAll('/', '\\')] : [root]) {
      if (!result.includes(form)) continue;
      const [first, ...rest] = result.split(form);
      const after = rest.map((piece) =>
        /^[\w-]/.test(piece) ? form + piece : /^[/\\][\w.@]/.test(piece) ? piece.slice(1) : `.${piece}`,
      );
      result = first + after.join('');
    }
  }
  return result;
}

/** Whole lines from the start, up to about `limit` characters. */
export function opening(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = text.lastIndexOf('\n', limit);
  if (end > limit / 2) return text.slice(0, end) + GAP.trimEnd();
  return text.slice(0, end + 1) + excerpt(text.slice(end + 1), limit - end - 1);
}

const EDIT_VERBS = { write: 'Write', edit: 'Edit', delete: 'Delete' };

/** One line that says what a deed was. */
export function headline({ action: { call }, changes, reads }: Deed, limit = 160): string {
  if (call.command !== undefined) return `$ ${excerpt(call.command, limit)}`;
  const [change] = changes;
  if (change) return `${EDIT_VERBS[change.op]} ${change.path}`;
  if (call.verb === 'read') return `Read ${reads[0] ?? ''}`;
  if (call.verb === 'search') return `Search ${reads[0] ?? '.'} for ${excerpt(call.pattern ?? '*', 80)}`;
  const kind = call.verb === 'other' || call.verb === 'mcp' ? '' : ` (${call.verb})`;
  return `Use ${call.tool}${kind} ${excerpt(call.url ?? call.input ?? '', limit)}`.trimEnd();
}

/** The part of a deed that a check speaks of: one command of a long script, or one file of many. */
export function evidenceOf(check: Check, deed: Deed): string {
  const matches = matcherOf(check);
  const { commands, call } = deed.action;
  const command =
    check.kind === 'run' && commands.length > 1 && commands.find((one) => matches({ ...deed, runs: runsOf(one) }));
  if (command) return `$ ${excerpt([...(command.via ?? []), commandLine(command)].join(' '), 100)}`;
  const change = call.changes && deed.changes.find((one) => matches({ ...deed, edits: [one.path], changes: [one] }));
  return headline(change ? { ...deed, changes: [change] } : deed, 100);
}

/** Of lines that do not all fit, those from just before the first that holds a wanted text. */
function linesFrom(lines: string[], wanted: string[], limit: number): string[] {
  const at = lines.findIndex((line) => wanted.some((text) => line.includes(text)));
  let first = Math.max(0, at);
  for (let room = limit / 3; first > 0 && room > (lines[first - 1] as string).length; )
    room -= (lines[--first] as string).length + 2;
  return lines.join('\n+').length > limit ? lines.slice(first, first + limit / 10) : lines;
}

function describeChange({ op, path, added, removed }: Change, wanted: string[], limit: number): string {
  const lines = linesFrom(newLines(added, removed), wanted, limit).map((line) => `+${line}`);
  const lost = newLines(removed, added);
  const gone = (lines.length === 0 ? lost : lost.filter((line) => wanted.includes(line))).join('\n');
  const shown = [...(gone ? [`(takes out: ${excerpt(gone, Math.min(limit / 2, 240))})`] : []), ...lines];
  return [`${EDIT_VERBS[op]} ${path}`, opening(shown.join('\n'), limit)].join('\n').trimEnd();
}

export const planIn = ({ action: { call } }: Deed): string | undefined =>
  call.verb === 'plan' ? stringOf(fieldsOf(parseJson(call.input ?? '')).plan) : undefined;

/** A deed as text, from where it has one of the `wanted` texts. */
export function describeDeed(deed: Deed, wanted: string[], limit: number): string {
  const { command, changes } = deed.action.call;
  if (command !== undefined) return `$ ${opening(command, limit * 2)}`;
  const plan = planIn(deed);
  if (plan)
    return `Propose this plan:\n${opening(linesFrom(plan.split('\n'), wanted, limit * 2).join('\n'), limit * 2)}`;
  if (!changes?.length) return headline(deed, limit);
  const holding = deed.changes.filter(({ path, added, removed }) =>
    wanted.some((text) => path.endsWith(text) || added?.includes(text) || removed?.includes(text)),
  );
  return (holding.length > 0 ? holding : deed.changes)
    .slice(0, 3)
    .map((change) => describeChange(change, wanted, limit))
    .join('\n');
}

/** A step as text: the deeds that the checks speak of, or else its first few. `limit` is for each deed. */
export function describeStep(deeds: Deed[], checks: readonly Check[], limit: number): string {
  const spokenOf = new Set(checks.map((check) => deeds.find(matcherOf(check))));
  const telling = deeds.filter((deed) => spokenOf.has(deed));
  const wanted = checks.map(({ value }) => value);
  return (telling.length > 0 ? telling : deeds.slice(0, 3)).map((deed) => describeDeed(deed, wanted, limit)).join('\n');
}
