import type { Call } from '../model/event.ts';
import { clip } from '../secrets/clip.ts';
import { type Recorder, shared } from './recorder.ts';

/** An account's export holds years of answers, so less of each is kept than of an agent's. */
export const keepAnswer = (text: string): string => clip(text, 260, 100);

/** Enough for a query, or to tell one program from another. */
const HOSTED_INPUT = 80;

/** A chat service runs its tools on its own machines, so none is a command or an edit in the project. */
export function recordHostedCall(recorder: Recorder, tool: string, input: string, model: string | undefined): Call {
  const call = recorder.call(undefined, 'hosted', { input: clip(input, HOSTED_INPUT) }, model);
  call.tool = shared(tool);
  if (/^(?:brows|web|x_?\w*search)/i.test(tool)) call.verb = 'web-search';
  return call;
}
