import { isCancel, select, text } from '@clack/prompts';
import { SteerlogError } from '../common/errors.ts';
import { excerpt, plural } from '../common/text.ts';
import { saveDecisions } from '../history/decisions.ts';
import { readMasked } from '../history/history.ts';
import type { Decision, Decisions } from '../model/gate.ts';
import { plain } from '../render/escape.ts';
import { findSecrets } from '../secrets/find.ts';
import { openFile } from '../sources/open.ts';
import type { Context } from './context.ts';
import type { SecretPlace } from './secret-places.ts';

const CHOICES = [
  { value: 'redact', label: 'Redact it' },
  { value: 'keep', label: 'Keep it', hint: 'it is no secret' },
  { value: 'edit', label: 'Edit', hint: 'put my own text in its place' },
  { value: 'all', label: 'Redact all the rest' },
];

/** The history holds no secret, so one from an earlier run is fetched from its transcript, if that is still there. */
async function describe(id: string, { masker }: Context, place: SecretPlace | undefined): Promise<string> {
  if (place && !masker.values.has(id)) {
    await openFile(place.file)
      .then((input) => readMasked(input, masker, place.from))
      .catch(() => undefined);
  }
  const value = excerpt(masker.values.get(id) ?? '(its transcript is gone)', 100);
  if (!place?.shown) return value;
  const { line, before, after } = place.shown;
  return `${before.replace(/\s+/g, ' ')}»${value}«${after.replace(/\s+/g, ' ')}\n${place.file}:${line}`;
}

function answered<Value>(answer: Value | symbol): Value {
  if (isCancel(answer))
    throw new SteerlogError('The review was cancelled, so nothing was written. --redact-auto skips it.');
  return answer as Value;
}

/** Asks once about each secret, and remembers the answers. Returns whether any differs from plain redaction. */
export async function review(
  context: Context,
  places: Map<string, SecretPlace>,
  undecided: [id: string, Decision][],
): Promise<boolean> {
  const decisions: Decisions = {};
  const output = process.stderr;
  let choice = '';
  try {
    for (const [index, [id, { ruleId }]] of undecided.entries()) {
      if (choice !== 'all') {
        const message = `${index + 1} of ${plural(undecided.length, 'possible secret')} (${ruleId})\n${plain(await describe(id, context, places.get(id)))}`;
        choice = answered<string>(await select({ message, options: CHOICES, output }));
      }
      const validate = (typed = ''): string | undefined =>
        findSecrets(typed).length > 0 ? 'That looks like a secret too.' : undefined;
      const replacement =
        choice === 'edit' ? answered<string>(await text({ message: 'Text in its place', validate, output })) : '';
      decisions[id] = { action: choice === 'keep' ? 'keep' : 'redact', ruleId, replacement: replacement || undefined };
    }
  } finally {
    Object.assign(context.masker.decisions, decisions);
    saveDecisions(context.store, decisions);
  }
  return Object.values(decisions).some(({ action, replacement }) => action === 'keep' || replacement);
}
