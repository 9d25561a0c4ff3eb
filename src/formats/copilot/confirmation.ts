import { fieldsOf } from '../../common/json.ts';

const [DENIED, SKIPPED] = [0, 5];

/** Whether a call's `isConfirmed` means no. In older files it is a boolean. */
export function wasRefused(isConfirmed: unknown): boolean {
  const answer = fieldsOf(isConfirmed).type;
  return isConfirmed === false || answer === DENIED || answer === SKIPPED;
}
