import type { Recall } from '../model/analysis.ts';

/** Recalls nothing. */
export const afresh: Recall = (_session, _stage, _grounds, work) => work();
