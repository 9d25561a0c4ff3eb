import { Gate } from '../gate/gate.ts';
import { withRemovedCheckouts } from '../history/checkouts.ts';
import { loadDecisions } from '../history/decisions.ts';
import { knownPasswords } from '../history/passwords.ts';
import { keyedHasher, storeFolder } from '../history/store.ts';
import type { Judge } from '../model/judge.ts';
import type { Machine, Project } from '../model/project.ts';
import type { Worktree } from '../model/worktree.ts';
import { plain } from '../render/escape.ts';
import { Masker } from '../secrets/masker.ts';
import { print, printNote } from '../sinks/terminal.ts';
import { homeFolder, thisMachine } from '../sources/machine.ts';
import { findProject } from '../sources/project.ts';
import { openWorktree } from '../sources/worktree/index.ts';
import type { JudgeOptions } from './judge-options.ts';
import { endProgress, showProgress } from './progress.ts';

/** What every command works in. */
export interface Context {
  machine: Machine;
  project: Project;
  worktree: Worktree;
  /** The project's folder in the user's state folder. */
  store: string;
  masker: Masker;
  gate: Gate;
  /** The files that the run has read, and must not write. */
  inputs: string[];
  /** Set when `--judge` names one. */
  judge?: Judge;
  /** A line on stderr, unless the run is quiet. */
  note(message: string): void;
  /** Says what a long run is doing, unless it is quiet. See `progress.ts`. */
  progress(text: string, isKnownToBeLong?: boolean): void;
  /** A line on stderr, even then. */
  warn(message: string): void;
}

export interface ContextOptions extends JudgeOptions {
  dir?: string;
  quiet?: boolean;
  history?: boolean;
}

/** The client is loaded with the first question. */
function lazyJudge(context: Context, options: ContextOptions): Judge | undefined {
  const { judge: url, judgeModel: model, judgeTimeout = 60, history } = options;
  if (!url || !model) return undefined;
  const key = context.machine.env.STEERLOG_JUDGE_KEY?.trim();
  const endpoint = { url, model, key, timeoutMs: Math.ceil(judgeTimeout * 1000) };
  let loaded: Promise<Judge> | undefined;
  return {
    model,
    async ask(question, subjects) {
      loaded ??= import('./judge.ts').then(({ CachedJudge }) => new CachedJudge(context, endpoint, history !== false));
      return (await loaded).ask(question, subjects);
    },
  };
}

function printLine(gate: Gate, message: string): void {
  endProgress();
  printNote(gate.pass(`${plain(message)}\n`));
}

export function openContext(options: ContextOptions, machine: Machine = thisMachine()): Context {
  const { dir, quiet } = options;
  const found = findProject(machine, dir);
  const store = storeFolder(machine, found);
  const project = options.history === false ? found : withRemovedCheckouts(found, store);
  const masker = new Masker(keyedHasher(machine), loadDecisions(store));
  const say = (message: string): void => printLine(context.gate, message);
  const context: Context = {
    machine,
    project,
    worktree: openWorktree(project, machine),
    store,
    masker,
    gate: new Gate(masker, machine.home),
    inputs: [],
    note: (message) => void (quiet || say(message)),
    progress: quiet ? () => {} : (text, isKnownToBeLong) => showProgress(context.gate, text, isKnownToBeLong),
    warn: (message) => say(`steerlog: ${message}`),
  };
  if (options.history !== false) context.gate.learn([], knownPasswords(store));
  context.judge = lazyJudge(context, options);
  return context;
}

/** A gate for text that belongs to no project. It remembers nothing, so it needs no key to tell secrets apart. */
export function keylessGate(): Gate {
  let count = 0;
  return new Gate(new Masker(() => String(++count).padStart(16, '0'), {}), homeFolder());
}

/** Prints an error that may have come before there was a context. */
export const printFailure = (message: string): void => printLine(keylessGate(), message);

/** Prints the help or the version. */
export const printPlain = (text: string): void => print(keylessGate().pass(text));
