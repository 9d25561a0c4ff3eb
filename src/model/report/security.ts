import type { Risk } from './risks.ts';

export interface Mention {
  id: string;
  text: string;
}

/** The answers to the five questions of `--security`. */
export interface Security {
  project: string;
  /** The changed files, by the sensitive area that their names suggest. */
  surfaces: { name: string; files: string[] }[];
  /** A package manager changes the manifest with no edit on record. */
  installed: string[];
  aboutTests: Risk[];
  alarms: Risk[];
  /** How many other findings are medium or low. */
  lesser: number;
  madeUp: Mention[];
  rules: Mention[];
  evals: Mention[];
  notChecked: string[];
}
