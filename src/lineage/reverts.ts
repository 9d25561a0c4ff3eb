import { fitted } from '../common/collections.ts';
import { resolvePath } from '../common/paths.ts';
import type { Turn } from '../model/turn.ts';
import { Authorship, carriesOver } from './authorship.ts';
import { Ledger, type Piece } from './ledger.ts';
import { deletionsOf, gitStepsOf, undoesByGit } from './undoing.ts';
import { bySession, changedFiles, isIdle, says, tookEffect } from './work.ts';

/** How many turns back "that" can lie. */
const REACH = 4;
const NOTES = /\.(?:md|txt|log|out|json|png)$|\/[^./]+$/;

/** The person asks for work to be undone, or says that they undid it. */
const speaksOfUndoing = (turn: Turn): boolean =>
  (says(turn, 'revert') || says(turn, 'reverted') || says(turn, 'rewind')) && !says(turn, 'spare');

/** Or the agent answers an objection by saying that it will undo its work. */
const isCalledOff = (turn: Turn): boolean =>
  speaksOfUndoing(turn) || (turn.kind === 'correction' && says(turn, 'agent reverts'));

const wantsChange = (turn: Turn): boolean => turn.kind === 'correction' || speaksOfUndoing(turn);

/** Deleting a plan, or what has served its purpose, is tidying up. Writing the same lines elsewhere is a move. */
function isGivenUp(turn: Turn, piece: Piece): boolean {
  const isTidying = turn.kind === 'checkpoint' || says(turn, 'works') || NOTES.test(piece.path);
  return (wantsChange(turn) || !isTidying) && !carriesOver(turn, piece.turn, piece.path);
}

const mayUndo = (turn: Turn): boolean =>
  isCalledOff(turn) || turn.actions.some((action) => action.deletes.length > 0 || undoesByGit(action));

/** Enters a turn's calls in the ledger, and returns the earlier work that its commands threw away. */
function runCommands(turn: Turn, ledger: Ledger): Set<Piece> {
  const lost = new Set<Piece>();
  const lose = (pieces: Piece[], isSure = false): void => {
    // An agent that changes a file to try something and restores it has lost nothing of earlier turns.
    const tried = new Set(isSure ? [] : pieces.flatMap((piece) => (piece.turn === turn ? piece.path : [])));
    for (const piece of pieces) if (piece.turn !== turn && !tried.has(piece.path)) lost.add(piece);
  };
  const isAsked = wantsChange(turn);
  for (const action of turn.actions) {
    if (!tookEffect(action)) continue;
    // Unasked, a file that goes and is then changed again has only moved, as to another branch.
    if (!isAsked && lost.size > 0) {
      for (const piece of lost)
        if (action.writes.includes(piece.path) || action.deletes.includes(piece.path)) lost.delete(piece);
    }
    for (const path of deletionsOf(action)) {
      for (const piece of ledger.remove(path)) if (piece.turn !== turn && isGivenUp(turn, piece)) lost.add(piece);
    }
    ledger.record(turn, action);
    for (const step of gitStepsOf(action)) {
      if (step.does === 'commit') ledger.commit(step.sha, step.amends);
      else if (step.does === 'restore') lose(ledger.restore(step.paths, step.from), isAsked);
      else if (step.does === 'revert') lose(ledger.revert(step.revisions), true);
      else if (step.does === 'reset') {
        const pieces = ledger.reset(step.revisions[0]);
        // The person may have committed and merged it unseen, which a reset to a branch then catches up with.
        if (isAsked || /^(?:HEAD|@|[\da-f]{7})/.test(step.revisions[0] ?? 'HEAD')) lose(pieces, isAsked);
      } else if (step.does === 'unstash') for (const piece of ledger.unstash()) lost.delete(piece);
      else {
        const pieces = ledger.stash();
        if (isCalledOff(turn)) lose(pieces, true);
      }
    }
  }
  return lost;
}

/** The work that the agent's edits took back, after the person asked for that. */
function editedAway(turn: Turn, ledger: Ledger, authorship: Authorship): Piece[] {
  return turn.actions.filter(tookEffect).flatMap(({ call, cwd }) =>
    (call.changes ?? []).flatMap((change) => {
      const pieces = ledger.workOn(resolvePath(cwd, change.path)).filter((piece) => piece.turn !== turn);
      if (says(turn, 'rewind') && pieces.length > 1) return pieces.slice(1);
      const author = authorship.rewrittenBy(change) ?? pieces.at(-1)?.turn;
      return pieces.filter((piece) => piece.turn === author);
    }),
  );
}

/** Where no edit shows what "that" was, it is the last work done. */
function lastWork(turn: Turn, ledger: Ledger): Piece[] {
  let earlier = turn.previous;
  for (let steps = 0; earlier && steps < REACH; steps++, earlier = earlier.previous) {
    const pieces = ledger.workOf(earlier);
    if (pieces.size > 0 && earlier.status === 'accepted') return [...pieces];
  }
  return [];
}

function spokenAway(turn: Turn, ledger: Ledger, authorship: Authorship): Piece[] {
  if (says(turn, 'reverted')) return lastWork(turn, ledger);
  const pieces = editedAway(turn, ledger, authorship);
  if (pieces.length > 0) return pieces;
  const ranUndo = turn.actions.some((action) => tookEffect(action) && undoesByGit(action));
  // An agent that answered and left the files alone, or changed others, did not undo anything.
  return (ranUndo && changedFiles(turn).size === 0) || isIdle(turn) ? lastWork(turn, ledger) : [];
}

function markSession(turns: Turn[]): void {
  const ledger = new Ledger();
  const authorship = new Authorship();
  const gone = new Set<Piece>();
  for (const turn of turns) {
    const lost = runCommands(turn, ledger);
    if (isCalledOff(turn)) {
      const spoken = lost.size > 0 ? editedAway(turn, ledger, authorship) : spokenAway(turn, ledger, authorship);
      for (const piece of spoken) lost.add(piece);
    }
    authorship.record(turn);
    // A rollback that was itself rewound does not stand.
    if (turn.status === 'abandoned') continue;
    const fresh = [...lost].filter((piece) => !gone.has(piece));
    for (const piece of fresh) gone.add(piece);
    const reverts: Turn[] = [];
    for (const author of new Set(fresh.map((piece) => piece.turn))) {
      const work = [...ledger.workOf(author)];
      const isMostlyGone = work.filter((piece) => gone.has(piece)).length * 2 > work.length;
      if (isMostlyGone) author.status = 'abandoned';
      if (isMostlyGone || isCalledOff(turn)) reverts.push(author);
    }
    turn.reverts = fitted(reverts.sort((a, b) => (a.prompt?.line ?? 0) - (b.prompt?.line ?? 0)));
  }
}

/** Finds work that was thrown away without a rewind. A turn is abandoned when that hit most of the files it changed. */
export function markReverts(turns: Turn[]): void {
  for (const [, own] of bySession(turns)) {
    const last = own.findLastIndex((turn) => turn.previous !== undefined && mayUndo(turn));
    if (last > 0) markSession(own.slice(0, last + 1));
  }
}
