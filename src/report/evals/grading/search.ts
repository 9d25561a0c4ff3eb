import { ANY_FILE } from '../../../checks/check.ts';
import { parseRun, runsOf } from '../../../checks/run.ts';
import { remembered } from '../../../common/remembered.ts';
import { literal } from '../../../common/text.ts';
import type { Action } from '../../../model/action.ts';
import type { Check } from '../../../model/report/evals.ts';
import type { Turn } from '../../../model/turn.ts';
import { isAskedFor } from '../asked.ts';
import { type Deed, type Deeds, importsAdded, nameOf } from '../deed.ts';
import { matcherOf } from '../match.ts';

export interface Sighting {
  turn: Turn;
  deed: Deed;
}

type Entry = [Turn, Action];

/** The key of an action that any check of its kind may match. */
const ANY = '\0';

const startOf = (specifier: string): string => /^\W*\w*/.exec(specifier)?.[0] ?? '';

/** Under which keys an action is filed, and under which one a check looks. The empty key holds all of a kind. */
function filing(
  checks: readonly Check[],
): Record<Check['kind'], [(action: Action) => string[], (value: string) => string]> {
  const texts = remembered(() => {
    const wanted = checks.flatMap(({ kind, value }) => (kind === 'write' ? [literal(value)] : []));
    return new RegExp(wanted.join('|'));
  });
  const named = (paths: string[]): string[] => (paths.length > 0 ? ['', ...paths.map(nameOf)] : []);
  const programs = remembered(
    () => new Set(checks.flatMap(({ kind, value }) => (kind === 'run' ? [parseRun(value).program] : []))),
  );
  return {
    run: [
      ({ commands }) =>
        commands.flatMap((command) =>
          command.via || programs().has(command.program)
            ? runsOf(command).flatMap(({ program, verb }) => [program, `${program} ${verb}`])
            : [],
        ),
      (value) => {
        const { program, verb } = parseRun(value);
        return verb ? `${program} ${verb}` : program;
      },
    ],
    // A check may name a folder without its slash.
    edit: [({ writes, deletes }) => named([...writes, ...deletes].flatMap((path) => path.split('/'))), nameOf],
    read: [({ reads, writes, deletes }) => named([...reads, ...writes, ...deletes]), nameOf],
    import: [
      ({ call, writes }) => call.changes?.flatMap(importsAdded).map(startOf) ?? (writes.length > 0 ? [ANY] : []),
      startOf,
    ],
    write: [
      ({ call }) =>
        (call.changes?.map(({ added }) => added) ?? [call.command]).some((text) => text && texts().test(text))
          ? ['']
          : [],
      () => '',
    ],
    tool: [({ call }) => [call.tool.toLowerCase(), call.verb], (value) => value.toLowerCase()],
  };
}

/** Finds the deeds that each of many checks speaks of, without trying every check on every deed. */
export function searchIn(turns: Turn[], checks: readonly Check[], deeds: Deeds): (check: Check) => Sighting[] {
  const rules = filing(checks);
  const indexOf = remembered((kind: Check['kind']) => {
    const index = new Map<string, Entry[]>();
    const [keysOf] = rules[kind];
    for (const turn of turns) {
      for (const action of turn.actions) {
        for (const key of keysOf(action)) {
          const entries = index.get(key);
          if (!entries) index.set(key, [[turn, action]]);
          else if (entries.at(-1)?.[1] !== action) entries.push([turn, action]);
        }
      }
    }
    return index;
  });
  const found = new Map<string, Sighting[]>();
  return (check) => {
    const id = `${check.kind} ${check.value}`;
    let sightings = found.get(id);
    if (!sightings) {
      const index = indexOf(check.kind);
      const matches = matcherOf(check);
      sightings = [];
      for (const key of [rules[check.kind][1](check.value), ANY])
        for (const [turn, action] of index.get(key) ?? [])
          if (matches(deeds.of(action))) sightings.push({ turn, deed: deeds.of(action) });
      found.set(id, sightings);
    }
    return sightings;
  };
}

/** For each session, its first forbidden deed; or `undefined` if it only did what the checks require. */
export function standingsOf(
  checks: readonly Check[],
  search: (check: Check) => Sighting[],
  counts: (turn: Turn) => boolean,
): Map<Turn['session'], (Sighting & { check: Check }) | undefined> {
  const standings: ReturnType<typeof standingsOf> = new Map();
  const forbids = checks.filter(({ must }) => !must).map(matcherOf);
  for (const check of checks) {
    // Nearly every session edits some file, which is no sign that it met the situation.
    if (check.must && check.value === ANY_FILE) continue;
    for (const sighting of search(check)) {
      const { turn } = sighting;
      if (!counts(turn) || standings.get(turn.session)) continue;
      if (!check.must && !isAskedFor(check, turn)) standings.set(turn.session, { ...sighting, check });
      // A forbidden step that the user asked for neither breaks the checks nor keeps them.
      else if (check.must && !standings.has(turn.session) && !forbids.some((matches) => matches(sighting.deed)))
        standings.set(turn.session, undefined);
    }
  }
  return standings;
}
