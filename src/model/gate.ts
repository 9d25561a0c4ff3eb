declare const redacted: unique symbol;
declare const cleared: unique symbol;

/** A value whose every string passed the gate. Renderers take nothing else. */
export type Redacted<Value> = Value & { readonly [redacted]: true };

/** Rendered text that was scanned once more. Sinks take nothing else. */
export type Cleared = string & { readonly [cleared]: true };

/** What is remembered of a secret. */
export interface SecretRef {
  /** A keyed hash. */
  id: string;
  shape: string;
  /** For a secret that only its context gave away: enough to find it where it stands alone, too little to guess it. */
  echo?: { lead: string; length: number; checksum: number };
  /** Here it only stands alone, and another session gave it away. */
  isBare?: true;
}

export interface Decision {
  action: 'redact' | 'keep';
  ruleId: string;
  /** The user's own text in place of the marker. */
  replacement?: string;
}

/** By keyed hash. */
export type Decisions = Record<string, Decision>;
