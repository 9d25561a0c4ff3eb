import { commandLine } from '../../actions/args.ts';
import { runsOf } from '../../checks/run.ts';
import { fieldsOf, parseJson, stringOf } from '../../common/json.ts';
import { excerpt } from '../../common/text.ts';
import type { Change } from '../../model/event.ts';
import type { Check } from '../../model/report/evals.ts';
import type { Deed } from './deed.ts';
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
  return end > limit / 2 ? `${text.slice(0, end)}\n[…]` : excerpt(text, limit);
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

/** The new lines of an edit, from just before the first that holds a wanted text. */
function describeChange({ op, path, added = '', removed = '' }: Change, wanted: string[], limit: number): string {
  const before = new Set(removed.split('\n'));
  const lines = added.split('\n').filter((line) => line.trim() !== '' && !before.has(line));
  const first = added.length > limit ? lines.findIndex((line) => wanted.some((text) => line.includes(text))) : 0;
  const shown = lines.slice(Math.max(0, first), Math.max(0, first) + limit / 10).map((line) => `+${line}`);
  const gone = lines.length === 0 && removed ? [`(takes out: ${excerpt(removed, 100)})`] : [];
  return [`${EDIT_VERBS[op]} ${path}`, opening([...shown, ...gone].join('\n'), limit)].join('\n').trimEnd();
}

function describeDeed(deed: Deed, wanted: string[], limit: number): string {
  const { command, changes, verb, input } = deed.action.call;
  if (command !== undefined) return `$ ${opening(command, limit * 2)}`;
  const plan = verb === 'plan' ? stringOf(fieldsOf(parseJson(input ?? '')).plan) : undefined;
  if (plan) return `Propose this plan:\n${opening(plan, limit * 2)}`;
  if (!changes?.length) return headline(deed, limit);
  const holding = deed.changes.filter(({ path, added }) =>
    wanted.some((text) => path.endsWith(text) || added?.includes(text)),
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
