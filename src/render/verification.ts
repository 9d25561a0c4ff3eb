import { plural } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { Checked, Verification } from '../model/verification.ts';
import { oneLine } from './escape.ts';

export function renderVerification({ verified, key, files }: Redacted<Verification>): string {
  const unchanged = (wanted: Checked['kind']): string => {
    const all = files.filter(({ kind }) => kind === wanted);
    const count = all.filter(({ state }) => state === 'unchanged').length;
    return `${count < all.length ? `${count} of ` : ''}${plural(all.length, wanted)}`;
  };
  const labelOf = ({ kind, state }: Checked): string => (verified && kind === 'transcript' ? 'not checked' : state);
  const lines = [
    `The signature is good (key ${key.slice(0, 16)}).`,
    ...files
      .filter(({ state }) => state !== 'unchanged')
      .map((file) => `  ${labelOf(file).padEnd(11)} ${oneLine(file.name)}`),
    `${verified ? 'Verified' : 'FAILED'}: ${unchanged('artifact')} and ${unchanged('transcript')} are as they were signed.`,
  ];
  return `${lines.join('\n')}\n`;
}
