import { groupBy } from '../common/collections.ts';
import { type Replacement, type Rewriter, rewriteStrings } from '../common/rewrite.ts';
import { literal } from '../common/text.ts';
import type { Decisions, SecretRef } from '../model/gate.ts';
import { findSecrets } from './find.ts';
import { isDistinctive } from './values.ts';

/** A masked secret between the reader and the gate, which gives it its number. */
export const MARKER = /\[REDACTED:([a-z0-9-]{1,40}):([0-9a-f]{16})\]/g;

interface Echo extends Replacement {
  secret: SecretRef;
}

const markerFor = ({ shape, id }: SecretRef): string => `[REDACTED:${shape}:${id}]`;

function checksumOf(text: string, start: number, end: number): number {
  let sum = 0;
  for (let index = start; index < end; index++) sum = (sum * 31 + text.charCodeAt(index)) % 1021;
  return sum;
}

/** Replaces secrets with markers that carry a keyed hash, so that one secret has one marker wherever it stands. */
export class Masker {
  /** The secrets met in this run, by id, for the review. They are never stored. */
  readonly values = new Map<string, string>();
  readonly decisions: Decisions;
  private readonly keyedHash: (value: string) => string;
  private readonly ids = new Map<string, string>();

  constructor(keyedHash: (value: string) => string, decisions: Decisions) {
    this.keyedHash = keyedHash;
    this.decisions = decisions;
  }

  idOf(value: string): string {
    let id = this.ids.get(value);
    if (!id) {
      id = this.keyedHash(value).slice(0, 16);
      this.ids.set(value, id);
    }
    return id;
  }

  isKept(id: string): boolean {
    return this.decisions[id]?.action === 'keep';
  }

  /** A masked copy, and the secrets that were in it, `known` and kept ones included. */
  mask<Value>(value: Value, known: readonly SecretRef[] = []): { masked: Value; secrets: SecretRef[] } {
    const found = new Map(known.map((secret) => [secret.id, secret]));
    const masked = rewriteStrings(value, this.secretsPass(found));
    const secrets = [...found.values()];
    const echoes = this.echoesPass(secrets);
    return { masked: echoes ? rewriteStrings(masked, echoes) : masked, secrets };
  }

  secretsPass(found: Map<string, SecretRef>): Rewriter {
    const pass: Rewriter = (text) =>
      findSecrets(text).flatMap(({ start, end, shape, by }) => {
        const value = text.slice(start, end);
        const secret: SecretRef = { id: this.idOf(value), shape };
        if (by === 'context' && value.length >= 7 && value.length <= 200 && isDistinctive(value)) {
          secret.echo = { lead: value.slice(0, 2), length: value.length, checksum: checksumOf(text, start, end) };
        }
        if (!found.get(secret.id)?.echo) found.set(secret.id, secret);
        this.values.set(secret.id, value);
        return this.isKept(secret.id) ? [] : [{ start, end, text: markerFor(secret) }];
      });
    pass.rereads = 4;
    return pass;
  }

  /** Finds a password again where nothing around it says what it is. */
  echoesPass(secrets: readonly SecretRef[]): ((text: string) => Echo[]) | undefined {
    const sought = secrets.flatMap((secret) =>
      secret.echo && !this.isKept(secret.id) ? [{ secret, ...secret.echo }] : [],
    );
    if (sought.length === 0) return undefined;
    const byLead = groupBy(
      sought.sort((a, b) => b.length - a.length),
      ({ lead }) => lead,
    );
    const leads = new RegExp([...byLead.keys()].map(literal).join('|'), 'g');
    return (text) => {
      const replacements: Echo[] = [];
      for (leads.lastIndex = 0; leads.test(text); ) {
        const start = leads.lastIndex - 2;
        const echo = byLead.get(text.slice(start, start + 2))?.find(({ secret, length, checksum }) => {
          const end = start + length;
          if (end > text.length || /[A-Za-z0-9]/.test(text.charAt(end))) return false;
          return checksumOf(text, start, end) === checksum && this.idOf(text.slice(start, end)) === secret.id;
        });
        if (echo)
          replacements.push({ start, end: start + echo.length, text: markerFor(echo.secret), secret: echo.secret });
        leads.lastIndex = start + (echo?.length ?? 1);
      }
      return replacements;
    };
  }
}
