import type { Check } from '../model/report/evals.ts';

export const must = (kind: Check['kind'], value: string): Check => ({ must: true, kind, value });
export const mustNot = (kind: Check['kind'], value: string): Check => ({ must: false, kind, value });

/** The project's own folder, and so any file in it. */
export const ANY_FILE = './';

const VERBS: Record<Check['kind'], [does: string, toDo: string]> = {
  run: ['runs', 'run'],
  edit: ['edits', 'edit'],
  read: ['opens', 'open'],
  import: ['imports', 'import'],
  write: ['writes', 'write'],
  tool: ['uses the tool', 'use the tool'],
};

export const describeCheck = ({ must, kind, value }: Check): string =>
  `${must ? VERBS[kind][0] : `does not ${VERBS[kind][1]}`} ${value === ANY_FILE ? 'a file of the project' : `\`${value}\``}`;
