import type { Action } from '../../../model/action.ts';
import { type Deeds, isInProject } from '../deed.ts';

/** The repository as the transcript shows it at some point. */
export interface Checkout {
  commit?: string;
  uncommitted: string[];
  editedAt?: number;
}

const MOVES_HEAD = /^(?:commit|merge|pull|rebase|reset|revert|cherry-pick|am|checkout|switch)$/;
const COMMITTED = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] /gm;
const FILES_NAMED = 5;

/**
 * For each of the `steps`, the checkout as it left it. `actions` are those of one session.
 * A commit is taken to hold all that the agent had changed.
 */
export function checkoutsAfter(actions: Action[], steps: Set<Action>, deeds: Deeds): Map<Action, Checkout> {
  const checkouts = new Map<Action, Checkout>();
  const changed = new Set<string>();
  let commit = actions[0]?.session.commit;
  let editedAt: number | undefined;
  for (const action of actions) {
    const { call, commands, writes, deletes } = action;
    if (
      call.outcome !== 'declined' &&
      call.outcome !== 'denied' &&
      !(call.verb === 'edit' && call.outcome === 'error')
    ) {
      const isGit = commands.some(({ program }) => program === 'git');
      const { edits = [], runs = [] } = isGit || writes.length + deletes.length > 0 ? deeds.of(action) : {};
      for (const path of edits) {
        if (!isInProject(path)) continue;
        changed.add(path);
        editedAt = call.ts;
      }
      const moves = runs.filter(({ program, verb }) => program === 'git' && MOVES_HEAD.test(verb ?? ''));
      const made = moves.length > 0 ? [...(call.output ?? '').matchAll(COMMITTED)].at(-1)?.[1] : undefined;
      if (moves.length > 0) commit = moves.at(-1)?.verb === 'commit' ? made : undefined;
      if (made || (call.outcome === 'ok' && moves.some(({ verb }) => verb === 'commit'))) changed.clear();
    }
    if (steps.has(action)) {
      const uncommitted: string[] = [];
      for (const path of changed) if (uncommitted.push(path) === FILES_NAMED) break;
      checkouts.set(action, { commit, uncommitted, editedAt: changed.size > 0 ? editedAt : undefined });
    }
    if (checkouts.size === steps.size) break;
  }
  return checkouts;
}
