import { EXIT, SteerlogError } from '../common/errors.ts';
import { type Rewriter, rewriteStrings } from '../common/rewrite.ts';
import type { Cleared, Redacted, SecretRef } from '../model/gate.ts';
import type { RedactionsFile } from '../model/report/bundle.ts';
import type { Session } from '../model/session.ts';
import { findTokens } from '../secrets/find.ts';
import { MARKER, type Masker } from '../secrets/masker.ts';
import { emailsPass, homeOf, homesPass } from './personal.ts';

/** The only maker of `Redacted` and `Cleared` values. Markers are numbered by first appearance, across all its calls. */
export class Gate {
  private readonly masker: Masker;
  private readonly homes: Set<string>;
  private readonly secrets = new Map<string, SecretRef>();
  private readonly markers = new Map<string, { ruleId: string; marker: string }>();
  private readonly emails = new Map<string, string>();

  constructor(masker: Masker, home: string) {
    this.masker = masker;
    this.homes = new Set([home]);
  }

  learnHome(folder: string | undefined): void {
    if (folder) this.homes.add(folder);
  }

  /** Learns whose home folders the sessions name, and which passwords may stand alone in another session. */
  learn(sessions: readonly Pick<Session, 'cwd'>[], secrets: readonly SecretRef[]): void {
    for (const { cwd } of sessions) this.learnHome(homeOf(cwd));
    for (const secret of secrets) if (!this.secrets.get(secret.id)?.echo) this.secrets.set(secret.id, secret);
  }

  /** A redacted copy of a JSON value. Text that was masked on its way in is scanned again, like any other. */
  redact<Value>(value: Value): Redacted<Value> {
    const passes = [
      this.masker.secretsPass(this.secrets),
      (text: string) => this.masker.echoesPass([...this.secrets.values()])?.(text) ?? [],
      this.numberMarkers,
      emailsPass((address) => this.markerForEmail(address.toLowerCase())),
      homesPass(this.homes),
    ];
    return rewriteStrings(value, ...passes) as Redacted<Value>;
  }

  /** Scans rendered text once more. A hit means that a renderer put a secret together, so the run stops. */
  clear(name: string, text: string): Cleared {
    return this.clearAfter(name, text, () => '');
  }

  /** Clears each piece of a long text as it is rendered, so the refusal comes to whoever takes the pieces. */
  *clearPieces(name: string, render: () => Iterable<string>): Iterable<Cleared> {
    let count = 0;
    const before = (): string => [...render()].slice(0, count).join('');
    for (const piece of render()) {
      yield this.clearAfter(name, piece, before);
      count++;
    }
  }

  private clearAfter(name: string, text: string, before: () => string): Cleared {
    const hit = findTokens(text).find(({ start, end }) => !this.isKept(text.slice(start, end)));
    if (!hit) return text as Cleared;
    const line = (before() + text.slice(0, hit.start)).split('\n').length;
    throw new SteerlogError(
      `${name} would hold a secret (${hit.shape}, line ${line}), so nothing was written. This is a fault in steerlog: please report it, and use --session or --since to leave that session out.`,
      EXIT.gateRefused,
    );
  }

  /** For messages that are not rendered from a report: warnings, errors and questions. */
  pass(text: string): Cleared {
    return this.redact(text) as string as Cleared;
  }

  /** The secrets that reached a redacted value, and the kept ones, by keyed hash. */
  listing(): Redacted<RedactionsFile> {
    const listing: RedactionsFile = {};
    for (const [id, { ruleId, marker }] of this.markers)
      listing[id] = { action: 'redact', replacement: marker, ruleId };
    for (const { id, shape } of this.secrets.values())
      if (this.masker.isKept(id)) listing[id] = { action: 'keep', ruleId: shape };
    return listing as Redacted<RedactionsFile>;
  }

  /** Rendering may have escaped the line break of a wrapped token, so a kept one can show as its first line. */
  private isKept(token: string): boolean {
    if (this.masker.isKept(this.masker.idOf(token))) return true;
    const [firstLine = token] = token.split(/[\s\\]/, 1);
    return [...this.masker.values].some(([id, value]) => this.masker.isKept(id) && value.includes(firstLine));
  }

  private readonly numberMarkers: Rewriter = (text) =>
    Array.from(text.matchAll(MARKER), ({ 0: whole, 1: ruleId = '', 2: id = '', index }) => {
      let entry = this.markers.get(id);
      if (!entry) {
        entry = {
          ruleId,
          marker: this.masker.decisions[id]?.replacement ?? `[REDACTED:${ruleId}:${this.markers.size + 1}]`,
        };
        this.markers.set(id, entry);
      }
      return { start: index, end: index + whole.length, text: entry.marker };
    });

  private markerForEmail(address: string): string {
    const marker = this.emails.get(address) ?? `[REDACTED:email:${this.emails.size + 1}]`;
    this.emails.set(address, marker);
    return marker;
  }
}
