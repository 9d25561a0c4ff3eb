import type { Severity } from './report/risks.ts';

/** A user's pattern. It runs in linear time. */
export interface Pattern {
  test(text: string): boolean;
}

export interface TeamRule {
  id: string;
  type?: string;
  severity: Severity;
  reason: string;
  advice?: string;
  program?: Pattern;
  args?: Pattern;
  path?: Pattern;
  access?: 'read' | 'write' | 'delete';
  host?: Pattern;
  tool?: Pattern;
}

/** `steerlog.json` and `.sessiontrail.json` together. They come with the clone, so they can add and lower findings, and no more. */
export interface Config {
  /** The files as they were read. A file's name decides what its text means. */
  files: { path: string; text: string }[];
  rules: TeamRule[];
  /** Names are in lower case. */
  allow: { mcpServers: string[]; hosts: string[]; commands: Pattern[] };
}
