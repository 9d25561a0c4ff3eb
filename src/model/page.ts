import type { Concern } from './concern.ts';
import type { Outcome } from './event.ts';
import type { Node, NodeKind } from './report/tree.ts';

// What report.html carries for its script. Every byte is scanned and written on each run, so a field is left out where
// it has nothing to say, turns and sessions are named by their index, and repeated names by their index in `words`.

export type PageAction = [toolWord: number, subject: string, line: number, outcome?: Outcome];

export interface PageTurn {
  id: string;
  session: number;
  parent?: number;
  kind: NodeKind;
  /** A correction that the classifier is unsure of. */
  isDoubtful?: true;
  rework?: Node['rework'];
  text: string;
  /** How many characters of the prompt were left out. */
  cut?: number;
  reply?: string;
  apiErrors?: string[];
  /** Seconds since 1970. */
  time?: number;
  ms?: number;
  costUsd?: number;
  unpriced?: true;
  modelWord?: number;
  tokens?: [input: number, output: number, cached: number];
  nudges?: number;
  reverts?: number[];
  fileWord: number;
  line: number;
  actions?: PageAction[];
  moreActions?: number;
}

export interface PageSession {
  id: string;
  title: string;
  agent: string;
  time?: number;
  prompts: number;
  corrections: number;
  costUsd?: number | null;
  unpriced?: true;
  ms?: number | null;
  isFork?: true;
  /** Its source keeps no tool calls, so a turn without any may still have made some. */
  lacksActions?: true;
}

export interface PageConcern extends Omit<Concern, 'nodeId'> {
  turn?: number;
}

export interface PageLesson {
  id: string;
  kind: string;
  text: string;
  note?: string;
  turns: number[];
  verdict?: string;
  breaches?: { turn?: number; line: number; evidence: string }[];
}

export interface PageChain {
  id: string;
  label: string;
  wrong: number;
  mistake: string;
  corrections: number[];
  resolved?: number;
  fix: string;
  toll: string;
}

export interface PageData {
  project: string;
  scope: string;
  /** The first and the last time on record, in seconds since 1970. */
  span?: [number, number];
  headline: string;
  spending: string;
  figures: { name: string; value: string; note: string }[];
  memory?: string;
  sessions: PageSession[];
  turns: PageTurn[];
  words: string[];
  concerns: PageConcern[];
  lessons: PageLesson[];
  chains: PageChain[];
  models: { head: string[]; rows: string[][] };
  pricesNote: string;
  gaps: string[];
  warnings: string[];
}
