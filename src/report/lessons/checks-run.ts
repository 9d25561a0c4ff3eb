import { posix } from 'node:path';
import { runsInBackground } from '../../actions/background.ts';
import { testRunOf } from '../../actions/test-run.ts';
import { unique } from '../../common/collections.ts';
import { isInside, resolvePath } from '../../common/paths.ts';
import { plural } from '../../common/text.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Standing } from '../../model/report/lessons.ts';
import {
  headOf,
  isTarget,
  type Purpose,
  purposeOf,
  quoted,
  showsTrouble,
  wordsOf,
  worked,
  workOf,
} from './facts/step.ts';

const MOST_FAILING = 3;

/** One run of a test suite, a linter, a type check or a build. */
interface Run {
  purpose: Purpose;
  name: string;
  /** The name leaves out words that could not be quoted, and these may have narrowed the run. */
  isCut: boolean;
  cwd: string;
  /** The files and folders that it was aimed at, as typed. */
  targets: string[];
  failures: number | undefined;
  index: number;
}

/** Such a file is no target, but for `tsc`, where it chooses what is checked. */
const NAMES_SETTINGS = /^(?:-c|--config\w*|--project|-p|--rootdir|--settings)$/;

/** JavaScript's runners take the start of a path as a filter. */
const TAKES_FILTER = /\b(?:jest|vitest|playwright|p?npm|yarn|bun)\b/;

/** Without the `::test`, `:12` or `/...` that narrows or widens one. */
const targetsOf = ({ program, args }: Command): string[] =>
  args
    .filter(
      (arg, index) =>
        isTarget(arg) &&
        (program === 'tsc' || !NAMES_SETTINGS.test(args[index - 1] ?? '')) &&
        !/\bmanage\.py$/.test(arg),
    )
    .map((arg) => arg.replace(/::.*|:\d+$|\.\.\.$/, ''));

/** A pass ends a failure, unless it plainly ran something else, or only a part of what failed. */
function ends(pass: Run, failure: Run): boolean {
  if (pass.purpose !== failure.purpose) return false;
  // A name that does not say what failed would send the next agent nowhere.
  if (!failure.targets.every((target) => failure.name.includes(target))) return true;
  const isElsewhere = !isInside(pass.cwd, failure.cwd) && !isInside(failure.cwd, pass.cwd) && pass.cwd !== failure.cwd;
  const mayBeMistyped = failure.purpose === 'test' && !failure.failures;
  const covers = (target: string): boolean =>
    pass.targets.some((own) => {
      const [passed, failed] = [resolvePath(pass.cwd, own), resolvePath(failure.cwd, target)];
      if (isInside(passed, failed) || (TAKES_FILTER.test(pass.name) && failed.startsWith(passed))) return true;
      // The failure may have come of a wrong folder.
      const isNamesake = /\w\.\w+$/.test(own) && posix.basename(own) === posix.basename(target);
      return !isElsewhere && (own === target || (mayBeMistyped && isNamesake));
    });
  if (pass.targets.length > 0 && failure.targets.length > 0) return failure.targets.every(covers);
  return !isElsewhere && !pass.name.startsWith(`${failure.name} `);
}

const labelOf = ({ name, isCut }: Run): string => (isCut ? `${name} …` : name);

const ranToItsEnd = ({ call: { outcome, output } }: Action, { conditional }: Command): boolean =>
  outcome === 'ok' && !conditional && !runsInBackground(output);

/** A pipe hid the run's exit code. A failure from before the last edit stands only if the run printed errors. */
function afterHiddenEnding(failures: Run[], run: Run, editedAt: number, hasErrors: boolean): Run[] {
  return failures.flatMap((earlier) => {
    if (earlier.index >= editedAt || !ends(run, earlier)) return earlier;
    return hasErrors ? { ...earlier, index: run.index, failures: undefined } : [];
  });
}

/** The checks that passed after the last edit, and those whose failure no pass has ended. */
export function checksIn(
  actions: Action[],
  editedAt: number,
  folderOf: (path: string) => string | undefined,
): Pick<Standing, 'passing' | 'failing'> {
  const passes = new Map<Purpose, Run>();
  let failures: Run[] = [];
  for (const [index, action] of actions.entries()) {
    const work = workOf(action);
    for (const command of work) {
      const purpose = purposeOf(command);
      const whole = purpose && quoted(action, wordsOf(command));
      const name = purpose && (whole ?? quoted(action, headOf(command)))?.slice(1, -1);
      if (!purpose || !name) continue;
      const tests = purpose === 'test' ? testRunOf(action) : undefined;
      const failed = tests ? tests.result === 'failed' : work.length === 1 && action.call.outcome === 'error';
      const { cwd } = command;
      const run = { purpose, name, isCut: !whole, cwd, targets: targetsOf(command), failures: tests?.failures, index };
      if (!failed && !worked(action, command)) {
        if (index > editedAt && ranToItsEnd(action, command))
          failures = afterHiddenEnding(failures, run, editedAt, showsTrouble(action));
        continue;
      }
      // A later failure tells the present state of what it covers.
      failures = failures.filter((earlier) => !ends(run, earlier));
      if (failed) {
        failures.push(run);
        passes.delete(purpose);
      } else passes.set(purpose, run);
    }
  }
  function detailOf({ failures: count, cwd }: Run): string {
    const folder = folderOf(cwd) ?? '.';
    return [count && plural(count, 'test'), folder !== '.' && `in \`${folder}\``].filter(Boolean).join(', ');
  }
  const open = failures.slice(-MOST_FAILING);
  const isOpen = ({ purpose }: Run): boolean => open.some((failure) => failure.purpose === purpose);
  return {
    passing: unique([...passes.values()].filter((run) => run.index >= editedAt && !isOpen(run)).map(labelOf)),
    failing: open.map((run) => ({ command: labelOf(run), detail: detailOf(run), editedSince: run.index < editedAt })),
  };
}
