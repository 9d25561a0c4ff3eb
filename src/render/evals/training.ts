import { GAP, literal } from '../../common/text.ts';
import type { EvalCase } from '../../model/report/evals.ts';
import { type Cases, jsonLines } from '../evals-jsonl.ts';

/** The mark of a cut stands alone, and in `out[...] = x` it is code. */
const CUT = new RegExp(`(?:^|\\s)[+-]?${literal(GAP.trim())}(?:\\s|$)`);

/** A step with its middle cut out would teach a model to write the cut. */
export const isTrainable = ({ accepted, rejected }: EvalCase): boolean =>
  accepted !== null && accepted !== rejected && rejected !== '' && !CUT.test(accepted) && !accepted.endsWith('…');

const user = (content: string) => ({ role: 'user', content });
const assistant = (content: string | null) => ({ role: 'assistant', content });

export const sftLines = (cases: Cases): string =>
  jsonLines(cases.filter(isTrainable).map(({ input, accepted }) => ({ messages: [user(input), assistant(accepted)] })));

export const dpoLines = (cases: Cases): string =>
  jsonLines(
    cases.filter(isTrainable).map(({ input, accepted, rejected }) => ({
      input: { messages: [user(input)] },
      preferred_output: [assistant(accepted)],
      non_preferred_output: [assistant(rejected)],
    })),
  );
