import { groupBy, unique } from '../../common/collections.ts';
import { stableId } from '../../common/ids.ts';
import { excerpt } from '../../common/text.ts';
import type { Action } from '../../model/action.ts';
import type { Hallucination } from '../../model/report/hallucinations.ts';
import type { Turn } from '../../model/turn.ts';
import type { Miss } from './miss.ts';

const BASES: Miss['basis'][] = ['transcript', 'git', 'worktree'];

function summaryOf({ kind, reference, from, usedIn, suggestion, isDefault, isMember }: Miss): string {
  const name = `\`${reference}\``;
  const imported = `${usedIn ? `\`${usedIn}\`` : 'The agent'} ${isMember ? 'used' : 'imported'} ${name}`;
  switch (kind) {
    case 'file':
      return `The agent relied on ${name}, which did not exist.`;
    case 'module':
      return `${usedIn || reference[0] === '.' ? imported : `The agent ran ${name}`}, but there was no such module.`;
    case 'package':
      return usedIn
        ? `${imported}, a package that the project did not have.`
        : `The agent tried to install ${name}, which the registry did not have.`;
    case 'symbol':
      return `${imported} from \`${from}\`, which ${isDefault ? 'had no default export' : 'did not export it'}.`;
    case 'script':
      return `The agent ran the ${from} ${from?.endsWith('make') ? 'target' : 'script'} ${name}, which was not defined.`;
    case 'squat':
      return `${name} was installed, and is one slip away from the declared \`${suggestion}\`: it may be a squat.`;
  }
}

/** A relative specifier means something else in each folder, and a symbol in each module. */
function identityOf({ kind, reference, from, usedIn = '' }: Miss): string {
  const specifier = kind === 'symbol' ? (from ?? '') : reference;
  const folder = kind !== 'file' && specifier[0] === '.' ? usedIn.slice(0, usedIn.lastIndexOf('/') + 1) : '';
  return [kind, reference, kind === 'symbol' ? from : '', folder].join('\0');
}

/** One finding for each wrong name, told by its best-proved miss. Those still in the code come first. */
export function findingsOf(misses: Miss[], turns: Turn[]): Hallucination[] {
  if (misses.length === 0) return [];
  const missed = new Set(misses.map(({ action }) => action));
  const sessions = new Set(misses.map(({ action }) => action.session));
  const turnOf = new Map<Action, Turn>();
  for (const turn of turns.filter(({ session }) => sessions.has(session)))
    for (const action of turn.actions) if (missed.has(action)) turnOf.set(action, turn);

  const groups = groupBy(
    misses.filter(({ action }) => turnOf.has(action)),
    identityOf,
  );
  const findings = [...groups].map(([identity, group]): Hallucination => {
    const miss = [...group].sort((a, b) => BASES.indexOf(a.basis) - BASES.indexOf(b.basis))[0] as Miss;
    const { kind, reference, from, basis, action } = miss;
    const { call, session } = action;
    const turn = turnOf.get(action) as Turn;
    const live = group.find(({ status }) => status === 'in_code');
    const usedIn = live?.usedIn ?? miss.usedIn;
    const replacement = group.find((other) => other.replacement)?.replacement;
    const isPath = kind === 'file' || kind === 'script';
    const cause = group.find((other) => other.cause)?.cause;
    return {
      id: stableId('ref', identity),
      category: isPath ? 'hallucinated_file_or_path' : 'hallucinated_import_or_package',
      kind,
      reference,
      from,
      usedIn,
      summary: summaryOf({ ...miss, usedIn }),
      basis,
      evidence: excerpt(miss.evidence, 240),
      namedBy: cause ? 'instructions' : 'agent',
      cause,
      status: live ? 'in_code' : group.some(({ status }) => status === 'repaired') ? 'repaired' : 'unresolved',
      replacement,
      suggestion: replacement ?? group.find((other) => other.suggestion)?.suggestion,
      occurrences: unique(group.map((other) => other.action)).length,
      sessionIds: unique(group.map((other) => other.action.session.id)),
      nodeId: turn.id,
      callId: call.id,
      location: { file: call.file ?? session.file, line: call.line },
      evalCandidate: {
        type: isPath ? 'reference_existence_check' : 'import_existence_check',
        task: excerpt(turn.text, 200),
        target: reference,
      },
    };
  });
  return findings.sort((a, b) => Number(b.status === 'in_code') - Number(a.status === 'in_code'));
}
