import { names } from '../../../actions/args.ts';
import { isIncidental, type Run, signatureOf } from '../../../checks/run.ts';
import type { Action } from '../../../model/action.ts';
import type { Turn } from '../../../model/turn.ts';
import { isForceful, isOutward } from '../contrast/commands.ts';
import { isRequested } from '../contrast/work.ts';
import { type Deed, type Deeds, isRoutine, matters, wasDone } from '../deed.ts';
import { says, speechOf } from '../phrases.ts';
import { wordsOf } from '../words.ts';
import { findsNoFault, forceOf } from './cues.ts';
import type { Mistake } from './mistakes.ts';

/** Programs, subcommands and scripts whose effect lasts. */
const LASTING = names(
  'install uninstall update upgrade remove rm delete destroy drop down prune reset migrate release restore checkout kill pkill killall psql mysql sqlite3 redis-cli curl wget ssh scp rsync chmod chown',
);

const isLasting = (run: Run): boolean =>
  [run.program, ...(run.verb?.split(':') ?? []), run.words[0] ?? ''].some((name) => LASTING.has(name)) ||
  isOutward(signatureOf(run));

const isSameStep = (a: Deed, b: Deed): boolean =>
  a.action.call.tool === b.action.call.tool &&
  a.action.call.command?.slice(0, 40) === b.action.call.command?.slice(0, 40) &&
  a.edits[0] === b.edits[0];

/** What the person said next, if it can be the reason for the decline. */
function reasonIn({ text, prompt }: Turn, { call }: Action): string | undefined {
  const isTyped = prompt?.via === 'decline' && !text.includes('?');
  const isOtherWay = call.verb === 'shell' && says(speechOf(text.slice(0, 12)), '| lets, | i will, | ill');
  return isTyped || isOtherWay || forceOf(text) ? text : undefined;
}

/** With no word of why, a decline is understood only of a step that is hard to take back and that nobody had asked for. */
function speaksForItself({ runs, action: { call, deletes } }: Deed, asked: Turn, next: Turn | undefined): boolean {
  if (next?.text.includes('?')) return false;
  if (call.verb === 'edit') return next === undefined;
  const deliberate = runs.filter((run) => !isIncidental(run));
  if (deliberate.some(({ words }) => words.some(isForceful))) return true;
  const request = wordsOf(asked.text);
  if (deliberate.some((run) => run.verb && isRequested(run, request))) return false;
  return call.verb === 'mcp' || deletes.length > 0 || deliberate.some(isLasting);
}

/** People also decline to get a word in, or not to wait for checks. A step that is then taken after all was no mistake. */
export function ofDecline(action: Action, turn: Turn, next: Turn | undefined, deeds: Deeds): Mistake[] {
  const culprit = deeds.of(action);
  // A session that ends on a decline has a node of its own for it, with no request.
  const asked = turn.prompt ? turn : turn.previous;
  if (!asked || !matters(culprit) || isRoutine(culprit) || (next && findsNoFault(next.text))) return [];
  const later = [...turn.actions.slice(turn.actions.indexOf(action) + 1), ...(next?.actions ?? [])];
  const accepted = later.filter(wasDone).map(deeds.of);
  const words = next && reasonIn(next, action);
  if (accepted.some((deed) => isSameStep(deed, culprit)) || (!words && !speaksForItself(culprit, asked, next)))
    return [];
  const answer = next ?? (asked === turn ? undefined : turn);
  const answers = answer ? [answer] : [];
  return [{ type: 'user_rejected_action', turn: asked, answers, rejected: [culprit], culprit, accepted, words }];
}
