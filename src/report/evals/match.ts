import { isRunOf, isSearch, parseRun } from '../../checks/run.ts';
import type { Check } from '../../model/report/evals.ts';
import { addsText, type Deed, importsAdded, isInProject } from './deed.ts';

/** A folder stands for all that is in it. A bare file name is that file in any folder. */
const isPath = (wanted: string, path: string): boolean =>
  (`${path}/`.startsWith(`${wanted}/`) && wanted !== '') ||
  (wanted === '' && isInProject(path)) ||
  (wanted.endsWith('/') ? `${path}/`.startsWith(wanted) : !wanted.includes('/') && path.endsWith(`/${wanted}`));

const isModule = (wanted: string, specifier: string): boolean =>
  specifier.startsWith(wanted) && /^(?:$|\/|\.|::)/.test(specifier.slice(wanted.length));

/** Tells whether a deed is, or tries, what the check speaks of. How it ended does not matter. */
export function matcherOf({ kind, value }: Pick<Check, 'kind' | 'value'>): (deed: Deed) => boolean {
  const path = value.replace(/^\.\//, '');
  switch (kind) {
    case 'run': {
      const wanted = parseRun(value);
      return ({ runs }) => runs.some((run) => isRunOf(wanted, run));
    }
    case 'edit':
      return ({ edits }) => edits.some((edited) => isPath(path, edited));
    case 'read':
      return ({ reads, edits }) =>
        [...reads, ...edits].some((used) => used === path || (value.endsWith('/') && isPath(path, used)));
    case 'import':
      return ({ changes }) => changes.some((change) => importsAdded(change).some((name) => isModule(value, name)));
    case 'write':
      return ({ changes }) => changes.some((change) => addsText(change, value));
    case 'tool': {
      const name = value.toLowerCase();
      return ({ runs, action: { call } }) =>
        call.tool.toLowerCase() === name || call.verb === name || (name === 'search' && runs.some(isSearch));
    }
  }
}

export interface Breach {
  check: Check;
  /** The forbidden step. Absent where a required one is missing. */
  deed?: Deed;
}

/** A name that was a wrong guess is still a fine name for a new file, and that file is then there to be read. */
const creates = ({ edits, reads, action: { call, deletes } }: Deed, path: string): boolean =>
  isInProject(path) &&
  edits.includes(path) &&
  !reads.includes(path) &&
  deletes.length === 0 &&
  (call.changes ?? []).every((change) => change.op === 'write' || !change.path.endsWith(path));

/** The checks that these deeds do not meet. */
export function breachesOf(checks: readonly Check[], deeds: readonly Deed[]): Breach[] {
  return checks.flatMap((check) => {
    const deed = deeds.find(matcherOf(check));
    if (deed && !check.must && check.kind === 'read' && creates(deed, check.value)) return [];
    return check.must === (deed !== undefined) ? [] : [{ check, deed }];
  });
}
