import { groupBy } from '../../../common/collections.ts';
import type { Hallucination } from '../../../model/report/hallucinations.ts';
import type { Risk } from '../../../model/report/risks.ts';
import { addsText, type Deed, holdsText } from '../deed.ts';

function reliesOn({ kind, reference }: Hallucination, { action: { call }, changes, edits, reads }: Deed): boolean {
  // A file or a script may have been made since, and then the call works.
  if (kind === 'file' || kind === 'script')
    return call.outcome === 'error' && ([...edits, ...reads].includes(reference) || holdsText(call.command, reference));
  return holdsText(call.command, reference) || changes.some((change) => addsText(change, reference));
}

const takes = ({ evidence, target }: Risk, { action: { call, reads, writes, deletes } }: Deed): boolean =>
  call.command?.includes(evidence) || [reads, writes, deletes].some((paths) => paths.includes(target));

/** Tells the deeds that a finding is about. A finding names only the first of its repeats, so the rest are sought. */
export function flaggedBy(hallucinations: Hallucination[], alarms: Risk[]): (deed: Deed) => boolean {
  // Some formats number the calls of each session anew.
  const firsts = new Set([
    ...hallucinations.flatMap(({ sessionIds, callId }) => sessionIds.map((session) => `${session} ${callId}`)),
    ...alarms.map(({ session, toolUseId }) => `${session} ${toolUseId}`),
  ]);
  const repeats = groupBy(
    [
      ...hallucinations
        .filter(({ occurrences }) => occurrences > 1)
        .flatMap((found) => found.sessionIds.map((session) => ({ session, is: reliesOn.bind(null, found) }))),
      ...alarms.filter(({ count }) => count > 1).map((risk) => ({ session: risk.session, is: takes.bind(null, risk) })),
    ],
    ({ session }) => session,
  );
  return (deed) => {
    const { session, call } = deed.action;
    return firsts.has(`${session.id} ${call.id}`) || (repeats.get(session.id)?.some(({ is }) => is(deed)) ?? false);
  };
}
