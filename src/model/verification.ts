/** A file that has `grown` still starts with the bytes that were signed. */
export type State = 'unchanged' | 'grown' | 'changed' | 'missing';

export interface Checked {
  kind: 'artifact' | 'transcript';
  name: string;
  state: State;
}

/** What `verify` found behind a good signature. */
export interface Verification {
  verified: boolean;
  key: string;
  generatedAt: string;
  files: Checked[];
  notOnDisk: string[];
}
