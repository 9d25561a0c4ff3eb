import { times } from '../../common/text.ts';
import type { Action, Command } from '../../model/action.ts';
import type { Turn } from '../../model/turn.ts';
import type { Draft } from './draft.ts';
import { headOf, purposeOf, quoted, soleWorkOf, wordsOf } from './facts/step.ts';

/** Where a push goes is the point of it. Of other commands, the subcommand is. */
const nameOf = (command: Command): string[] => (command.args[0] === 'push' ? wordsOf(command) : headOf(command));

function declinedIn(action: Action): { name: string; command: Command } | undefined {
  const command = action.call.outcome === 'declined' ? soleWorkOf(action) : undefined;
  const name = command && quoted(action, nameOf(command));
  return command && name ? { name, command } : undefined;
}

/** The command that the user had just declined when they stated a rule. */
export function declinedBefore(turns: Turn[]): string | undefined {
  const names = turns.flatMap(({ previous, kind, prompt }) => {
    const last = kind === 'correction' || prompt?.via === 'decline' ? previous?.actions.at(-1) : undefined;
    return (last && declinedIn(last)?.name) ?? [];
  });
  const count = names.filter((name) => name === names.at(-1)).length;
  return count === 0 ? undefined : `declined ${names.at(-1)}${count > 1 ? ` ${times(count)}` : ''}`;
}

/** Commands that the user declined again and again, and never let run afterwards. `explained` turns stated a rule. */
export function declinedCommands(turns: Turn[], explained: ReadonlySet<Turn | undefined>): Draft[] {
  const declines = new Map<string, { name: string; turns: Set<Turn>; ranLater?: true }>();
  const programs = new Set<string>();
  for (const turn of turns) {
    for (const action of turn.actions) {
      if (declines.size > 0 && action.call.outcome === 'ok') {
        for (const command of action.commands) {
          const declined = programs.has(command.program) && declines.get(nameOf(command).join(' '));
          if (declined) declined.ranLater = true;
        }
      }
      const { name, command } = declinedIn(action) ?? {};
      if (!name || !command || purposeOf(command) || nameOf(command).length < 2) continue;
      const words = nameOf(command).join(' ');
      programs.add(command.program);
      declines.set(words, declines.get(words) ?? { name, turns: new Set() });
      declines.get(words)?.turns.add(turn);
    }
  }
  return [...declines].flatMap(
    ([
      words,
      {
        name,
        ranLater,
        turns: [...own],
      },
    ]): Draft | [] => {
      if (own.length < 2 || ranLater || own.some((turn) => explained.has(turn))) return [];
      const text = `The user declined ${name} ${times(own.length)}, and never let it run afterwards.`;
      return { kind: 'pitfall', key: `declined ${words}`, text, turns: own, count: own.length, confidence: 0.7 };
    },
  );
}
