import { isTestCommand, testRunOf } from '../../../actions/test-run.ts';
import { groupBy, unique } from '../../../common/collections.ts';
import { times } from '../../../common/text.ts';
import type { Action } from '../../../model/action.ts';
import type { Turn } from '../../../model/turn.ts';
import type { Draft } from '../draft.ts';
import type { Material } from '../material.ts';
import { COMPLAINT_FINDERS, hasComplaint } from './complaints.ts';
import { type Episode, type Sighting, worked } from './step.ts';
import { WORKAROUND_FINDERS } from './workarounds.ts';

interface Seen extends Sighting {
  turn: Turn;
  action: Action;
}

const MOST_FACTS = 100;
const LOOK_AHEAD = 8;
const LOOK_BACK = 40;

const hasFailed = (action: Action): boolean =>
  action.call.outcome === 'error' ||
  action.call.outcome === 'timeout' ||
  (action.commands.some((command) => command.captured && isTestCommand(command)) &&
    testRunOf(action)?.result === 'failed');

function episodeAt({ actions }: Turn, index: number, { isRisky, projectPath }: Material): Episode {
  const action = actions[index] as Action;
  const next = actions.slice(index + 1, index + 1 + LOOK_AHEAD).filter(({ call }) => call.file === action.call.file);
  const end = next.findIndex((other) => other.call.verb === 'edit' || other.writes.length > 0 || isRisky(other));
  const later = next.slice(0, end < 0 ? undefined : end);
  // A runner echoes the command that it runs, so a call's output cannot have suggested that call's own words.
  const heard = [...actions.slice(Math.max(0, index - LOOK_BACK), index + 1), ...later];
  return {
    action,
    later,
    wasSuggested: (word) => heard.some(({ call }) => call.output?.includes(word) && !call.command?.includes(word)),
    folderOf: (path) => projectPath(path, action.session),
  };
}

function sightingsIn(turn: Turn, material: Material): Seen[] {
  const seen: Seen[] = [];
  for (const [index, action] of turn.actions.entries()) {
    if (action.commands.length === 0) continue;
    const complains = hasComplaint(action);
    const failed = hasFailed(action);
    if (!complains && !failed) continue;
    const episode = episodeAt(turn, index, material);
    const found = [...(complains ? COMPLAINT_FINDERS : []), ...WORKAROUND_FINDERS].flatMap(
      (find) => find(episode) ?? [],
    );
    const sighting = found.find(({ hasRemedy }) => hasRemedy) ?? found[0];
    if (sighting) seen.push({ ...sighting, turn, action });
  }
  return seen;
}

/** How often a fact's failing command ran well, before and after it was last seen to fail. */
interface Passes {
  before: number;
  after: number;
}

function passesOf(facts: Seen[], turns: Turn[]): Map<Seen, Passes> {
  const passes = new Map(facts.map((fact) => [fact, { before: 0, after: 0 }]));
  const byProgram = groupBy(facts, ({ failed }) => failed?.program);
  const failedAt = new Set(facts.map(({ action }) => action));
  const behind = new Set<Action>();
  for (const { actions } of turns) {
    for (const action of actions) {
      for (const command of action.commands) {
        const watched = byProgram.get(command.program);
        if (!watched || command.guarded || command.conditional) continue;
        for (const fact of watched) {
          if (action !== fact.action && fact.failed?.matches(command) && worked(action, command))
            (passes.get(fact) as Passes)[behind.has(fact.action) ? 'after' : 'before']++;
        }
      }
      if (failedAt.has(action)) behind.add(action);
    }
  }
  return passes;
}

/** What failing commands, and those that then worked, show about the project and the machine. */
export function commandFacts(material: Material): Draft[] {
  const all = material.turns.flatMap((turn) => sightingsIn(turn, material));
  if (all.length === 0) return [];
  const groups = [...groupBy(all, ({ key }) => key).values()].sort((a, b) => b.length - a.length).slice(0, MOST_FACTS);
  const passes = passesOf(
    groups.flatMap((group) => group.slice(-1)),
    material.turns,
  );
  return groups.map((group) => {
    const { key, text, needs, gist } = (group.findLast(({ hasRemedy }) => hasRemedy) ?? group.at(-1)) as Seen;
    const { before, after } = passes.get(group.at(-1) as Seen) as Passes;
    const turns = unique(group.map(({ turn }) => turn));
    const count = turns.length;
    return {
      kind: 'fact',
      key,
      text,
      note: count > 1 ? `met ${times(count)}` : undefined,
      turns,
      count,
      // A command that has mostly worked failed for a passing reason, or on someone else's machine.
      confidence: count < needs || before > count * 2 ? 0.4 : Math.min(0.95, 0.7 + 0.1 * (count - needs)),
      obsolete: after > 0 ? 'the command worked later' : undefined,
      gist,
    };
  });
}
