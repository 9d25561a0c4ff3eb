import { errorCode, fileError } from '../common/errors.ts';
import type { Cleared } from '../model/gate.ts';

/** Prints on stdout, and tells whether it was taken: a feed must not go on into a pipe that nobody reads. */
export async function feed(text: Cleared): Promise<boolean> {
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  const error = await new Promise((done) => process.stdout.write(text, done));
  if (error && errorCode(error) !== 'EPIPE') throw fileError('write', 'stdout', error);
  return !error;
}
