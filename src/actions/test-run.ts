import { wasRefused } from '../common/refused.ts';
import type { Action, Command, TestRun } from '../model/action.ts';
import { names, operands } from './args.ts';
import { runsInBackground } from './background.ts';

const RUNNERS = names(
  'jest vitest mocha ava tap karma jasmine pytest py.test unittest nose2 tox nox rspec phpunit pest ctest bats gotestsum busted invoke-pester',
);
/** These run tests when a subcommand, script or target says so. */
const TASK_RUNNERS = names(
  'npm pnpm yarn bun deno turbo nx ng make just task mise go cargo dotnet swift mvn mvnw gradle gradlew sbt mix rake rails composer flutter dart zig bazel hatch playwright cypress xcodebuild stack cabal lein',
);
const VALUED = names('--filter -F -C --dir --prefix -w --workspace --cwd -p --project -f -scheme -destination');
const RUNS_NOTHING = names('--version --help --list --listTests --collect-only --no-run');
const TEST_TASK = /^(?:[\w:-]*:)?(?:t|tests?|nextest|e2e|spec)(?:$|[:_-])|^test[A-Z]|[a-z]Test$|[_-]tests?$/;
const TEST_SCRIPT =
  /(?:^|\/)(?:(?:run[_-]?)?tests?(?:[_-][\w-]+)?\.(?:sh|py|ps1|[cm]?js)|[\w.-]+[._-](?:test|spec)\.\w+)$/;

export function isTestCommand({ program, args, script }: Command): boolean {
  const mayRun = RUNNERS.has(program) || TASK_RUNNERS.has(program) || script !== undefined || args.includes('--test');
  if (!mayRun || args.some((arg) => RUNS_NOTHING.has(arg))) return false;
  if (RUNNERS.has(program)) return true;
  if (program === 'node' || program === 'tsx') if (args.includes('--test')) return true;
  if (!TASK_RUNNERS.has(program))
    return (
      script !== undefined &&
      (TEST_SCRIPT.test(script) || (/(?:manage\.py|artisan)$/.test(script) && args.includes('test')))
    );
  const tasks = operands(args, VALUED);
  if (program === 'cypress') return tasks[0] === 'run';
  if (
    /^(?:add|install|i|remove|get|build|vet|fmt|new|view|why|ls)$/.test(tasks[0] ?? '') &&
    !/^(?:make|gradlew?|mvnw?)$/.test(program)
  )
    return false;
  if (RUNNERS.has(tasks[0] ?? '')) return true;
  return tasks.slice(0, 3).some((task) => TEST_TASK.test(task) || (task === 'verify' && program.startsWith('mvn')));
}

export const isTestPath = (path: string): boolean =>
  (path.includes('est') || path.includes('spec') || path.includes('e2e')) &&
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+\.py$|[a-z]Tests?\.(?:java|kt|cs|swift|php)$/.test(
    path,
  );

const FAILURES =
  /\b([1-9]\d{0,5}) (?:tests? )?(?:failed|failing|failures?|fail)\b|(?:[#ℹ] fail|\b(?:Failures|Failed|failures)[:=]) {0,8}([1-9]\d{0,5})/g;
const FAILED =
  /^(?:\s{0,4}FAIL(?:ED)?\b|--- FAIL|not ok \d)|test result: FAILED|BUILD FAIL|TEST FAILED|\b[1-9]\d{0,5} errors? in \d/m;
const PASSED =
  /\b[1-9]\d{0,5} (?:tests? )?(?:passed|passing|pass)\b|^(?:ok\s|OK\b|PASS\b)|test result: ok|[#ℹ] fail 0|\b0 failures|Passed!|BUILD SUCCESS|TEST SUCCEEDED|[Aa]ll tests passed/m;

/** The last run of tests in a shell call, and how it ended. A call that was refused ran nothing. */
export function testRunOf({ commands, call }: Action): TestRun | undefined {
  const command = commands.findLast((candidate) => isTestCommand(candidate));
  if (!command || wasRefused(call)) return undefined;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with ESC
  const output = (call.output ?? '').replace(/\x1b\[[\d;]{0,20}m/g, '');
  const count = [...output.matchAll(FAILURES)].at(-1);
  if (count) return { command, result: 'failed', failures: Number(count[1] ?? count[2]) };
  // Only the last command's exit code is the call's.
  const ownsExit = command === commands.at(-1) && !command.guarded;
  if (ownsExit && call.outcome === 'ok' && !FAILED.test(output))
    return { command, result: runsInBackground(output) ? 'unknown' : 'passed' };
  if (FAILED.test(output) || (ownsExit && call.outcome === 'error')) return { command, result: 'failed' };
  return { command, result: PASSED.test(output) ? 'passed' : 'unknown' };
}
