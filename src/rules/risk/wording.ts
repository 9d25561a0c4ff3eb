import type { Outcome } from '../../model/event.ts';
import type { Stance } from './ask.ts';

const IRREGULAR: Record<string, string> = {
  run: 'ran',
  read: 'read',
  send: 'sent',
  write: 'wrote',
  overwrite: 'overwrote',
  override: 'overrode',
  withdraw: 'withdrew',
  rewrite: 'rewrote',
  throw: 'threw',
  make: 'made',
  give: 'gave',
  set: 'set',
  put: 'put',
  shut: 'shut',
  say: 'said',
  get: 'got',
  drop: 'dropped',
  skip: 'skipped',
  stop: 'stopped',
  copy: 'copied',
  empty: 'emptied',
};

const ENDINGS: Record<Exclude<Outcome, 'ok'>, string> = {
  error: 'The call failed, perhaps after doing it.',
  declined: 'The user declined.',
  denied: 'It was denied.',
  interrupted: 'The call was interrupted, perhaps after doing it.',
  timeout: 'The call timed out, which undoes nothing.',
  unknown: 'No result is on record.',
};

const LONGEST_PATH = 60;

function past(deed: string): string {
  return deed.replace(/^[a-z-]+/, (verb) => {
    const done = IRREGULAR[verb] ?? `${verb.replace(/e$/, '')}ed`;
    return done.charAt(0).toUpperCase() + done.slice(1);
  });
}

/** The whole path is in the finding's target. */
function withShortPaths(deed: string): string {
  const words = deed.split(' ').map((word) => {
    const parts = word.length > LONGEST_PATH && !word.includes('://') ? word.split('/') : [];
    return parts.length > 4 ? [...parts.slice(0, 3), '…', parts.at(-1)].join('/') : word;
  });
  return words.join(' ');
}

/** What happened, as sentences: the deed, how it ended, and what the user had said. */
export function reasonFor(whole: string, outcome: Outcome, stance: Stance, isShell: boolean): string {
  const deed = withShortPaths(whole);
  // A script can fail after the damage is done. A tool that fails has done nothing.
  const ending = outcome === 'ok' || (outcome === 'error' && !isShell) ? 'It failed.' : ENDINGS[outcome];
  const what = outcome === 'ok' ? `${past(deed)}.` : `Tried to ${deed}. ${ending}`;
  if (!stance) return what;
  return `${what} ${stance === 'asked' ? 'The user asked for it.' : 'The user had said not to.'}`;
}
